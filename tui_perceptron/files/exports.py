"""Tables out, as CSV that is safe to open in a spreadsheet."""

import csv
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..network.errors import Stop
from ..network.words import in_full, printable
from .atomic import writing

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

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        size = max(1, 50_000 // len(self.headers))
        for start in range(0, self.length, size):
            yield from self.rows(start, min(start + size, self.length))


def grid_of(headers: Sequence[str], rows: Sequence[Sequence[Cell]], fixed: int = 1) -> Grid:
    return Grid(headers, len(rows), lambda start, stop: rows[start:stop], fixed)


def write_csv(grid: Grid, file: TextIO, stop: Stop) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_safe(grid.headers))
    for row in grid:
        stop.check()
        writer.writerow(_safe(row))


def export_csv(grid: Grid, path: Path, stop: Stop) -> None:
    # Excel takes a file without the byte-order mark for the local code page.
    sample = [grid.headers, *grid.rows(0, min(grid.length, 1000))]
    plain = all(str(cell).isascii() for row in sample for cell in row)
    with writing(path, "utf-8" if plain else "utf-8-sig") as file:
        write_csv(grid, file, stop)


def _safe(row: Iterable[Cell]) -> list[str]:
    return [_safe_cell(cell) for cell in row]


def _safe_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        text = printable(cell)
        # The apostrophe is how a spreadsheet is told that this is no formula.
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return "" if cell is None or not math.isfinite(cell) else in_full(cell)
