"""Types of arrays, and ways to take their rows."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def blocks(rows: int, width: int, fewest: int = 1024) -> Iterator[slice]:
    """Return slices of rows small enough for the cache, and for Stop to be seen between them."""
    size = max(fewest, 100_000 // width)
    return (slice(start, start + size) for start in range(0, rows, size))


def as_slice(rows: Indices) -> Indices | slice:
    """Return consecutive rows as a slice, so that taking them copies nothing."""
    is_run = len(rows) > 1 and rows[-1] - rows[0] == len(rows) - 1 and (np.diff(rows) == 1).all()
    return slice(rows[0], rows[-1] + 1) if is_run else rows


def subsample(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """Return at most `most` rows: always the same ones, but no regular pattern of them."""
    return rows if len(rows) <= most else rows[_some_of(len(rows), most)]


@lru_cache(maxsize=4)  # each column of a table asks for the same ones
def _some_of(rows: int, most: int) -> Indices:
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
