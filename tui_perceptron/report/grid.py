"""A lazy table of results, and its formatting as aligned text."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from ..base.numbers import brief
from ..base.text import printable

Cell = str | int | float | None


@dataclass(frozen=True, eq=False)
class Grid:
    """A table of results whose rows are made only when asked for. It is shown or exported."""

    headers: Sequence[str]
    length: int
    rows: Callable[[int, int], Sequence[Sequence[Cell]]]
    """This returns the rows from a start index up to, but not including, a stop."""
    fixed: int = 1
    """This many leading columns name the row, and so stay in view."""
    columns: Callable[[int, int], Sequence[NDArray[Any]]] | None = None
    """This returns the same cells as one array a column, a fast path for large grids."""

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
    """Format a cell for reading. Exports keep every digit instead."""
    if isinstance(cell, str):
        return printable(cell)
    if cell is None or math.isnan(cell):
        return ""
    return str(cell) if isinstance(cell, int) else brief(cell, digits)


def align_grid(grid: Grid, width: int, digits: int = 6) -> list[str]:
    """Format a grid as text. Columns that do not fit wrap into a block with the same row names."""
    rows = list(grid)
    columns = []
    for index, header in enumerate(grid.headers):
        texts = [cell_text(header), *(cell_text(row[index], digits) for row in rows)]
        size = max(map(cell_len, texts))
        left = any(isinstance(row[index], str) for row in rows)
        pads = (" " * (size - cell_len(text)) for text in texts)
        pairs = zip(texts, pads, strict=True)
        columns.append([text + pad if left else pad + text for text, pad in pairs])
    blocks = [columns[: grid.fixed + 1]]
    for column in columns[grid.fixed + 1 :]:
        if sum(cell_len(each[0]) + 2 for each in [*blocks[-1], column]) - 2 > width:
            blocks.append(columns[: grid.fixed])
        blocks[-1].append(column)
    lines = [["  ".join(row).rstrip() for row in zip(*block, strict=True)] for block in blocks]
    return [line for block in lines for line in ("", *block)][1:]
