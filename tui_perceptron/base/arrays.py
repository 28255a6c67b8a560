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


def subsample_runs(rows: int, runs: int, length: int) -> Indices:
    """Return evenly spread runs of consecutive rows, or all the rows if they are no more."""
    if rows <= runs * length:
        return np.arange(rows)
    starts = np.linspace(0, rows - length, runs).astype(np.int64)
    return (starts[:, None] + np.arange(length)).ravel()


def renumber(values: NDArray[Any]) -> Indices:
    """Replace each value with its rank among the different values, from 0."""
    if len(values) and 0 <= float(values.max()) - float(low := values.min()) < 4 * len(values):
        offsets = (values - low).astype(np.int64)
        if np.array_equal(offsets, values - low):  # whole numbers need no sorting
            return np.asarray(np.cumsum(np.bincount(offsets) > 0)[offsets] - 1)
    return np.unique(values, return_inverse=True)[1]


def renumber_pairs(first: Indices, second: Indices) -> Indices:
    """Rank each row's pair of codes among the different pairs, by the first and then the second."""
    return renumber(first * (second.max() + 1) + second)
