"""A table of results, apart from how it is shown."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.numbers import brief
from ..base.text import printable

Cell = str | int | float | None


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of results whose rows are made only when asked for. It is shown or exported."""

    headers: Sequence[str]
    length: int
    rows: Callable[[int, int], Sequence[Sequence[Cell]]]
    """The rows from a start to before a stop."""
    fixed: int = 1
    """How many first columns name the row, and so stay in view."""
    columns: Callable[[int, int], Sequence[NDArray[Any]]] | None = None
    """The same cells as arrays, where they are many."""

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        size = max(1, 50_000 // len(self.headers))
        for start in range(0, self.length, size):
            yield from self.rows(start, min(start + size, self.length))


def grid_of(headers: Sequence[str], rows: Sequence[Sequence[Cell]], fixed: int = 1) -> Grid:
    return Grid(headers, len(rows), lambda start, stop: rows[start:stop], fixed)


def grid_by_columns(
    headers: Sequence[str],
    length: int,
    columns: Callable[[int, int], Sequence[NDArray[Any]]],
    fixed: int,
) -> Grid:
    def rows(start: int, stop: int) -> list[Sequence[Cell]]:
        cells = (
            np.where(np.isfinite(it), it, np.array(None)) if it.dtype.kind == "f" else it
            for it in columns(start, stop)
        )
        return list(zip(*(each.tolist() for each in cells), strict=True))

    return Grid(headers, length, rows, fixed, columns)


def cell_text(cell: Cell, digits: int = 5) -> str:
    """A cell for reading; exports keep every digit."""
    if isinstance(cell, str):
        return printable(cell)
    if cell is None or math.isnan(cell):
        return ""
    return str(cell) if isinstance(cell, int) else brief(cell, digits)
