"""Tables out, as CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from ..base.numbers import in_full
from ..base.stop import Stop
from ..base.text import printable
from ..storage.atomic import is_stream, writing
from .grid import Cell, Grid

_HARMLESS = re.compile(r"[-+/ ]+|[=@]|[-+]\d+([.,]\d+)?%?")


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


def csv_text(grid: Grid) -> str:
    text = io.StringIO()
    write_csv(grid, text, Stop())
    return text.getvalue()


def _safe(row: Iterable[Cell]) -> list[str]:
    return [safe_cell(cell) for cell in row]


def safe_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        text = printable(cell)
        runs = text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
        return "'" + text if runs else text  # the apostrophe tells a spreadsheet that it is text
    return "" if cell is None or not math.isfinite(cell) else in_full(cell)
