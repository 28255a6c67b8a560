"""Tables out, as CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from ..network.errors import Stop
from ..network.words import in_full, printable
from .atomic import is_stream, writing

Cell = str | int | float | None

_HARMLESS = re.compile(r"[-+/ ]+|[=@]|[-+]\d+([.,]\d+)?%?")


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
    def write(encoding: str) -> None:
        with writing(path, encoding, "strict") as file:
            write_csv(grid, file, stop)

    try:
        write("utf-8" if is_stream(path) else "ascii")
    except UnicodeEncodeError:
        write("utf-8-sig")  # Excel takes a file without this mark for the local code page


def header_line(grid: Grid) -> str:
    """The first line of its export, without the line end."""
    text = io.StringIO()
    write_csv(grid_of(grid.headers, []), text, Stop())
    return text.getvalue()[:-1]


def _safe(row: Iterable[Cell]) -> list[str]:
    return [_safe_cell(cell) for cell in row]


def _safe_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        text = printable(cell)
        runs = text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
        return "'" + text if runs else text  # the apostrophe tells a spreadsheet that it is text
    return "" if cell is None or not math.isfinite(cell) else in_full(cell)
