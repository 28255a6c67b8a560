"""Writes grids as CSV that is safe from formula injection in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TextIO

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..base.numbers import format_exact
from ..base.stop import Stop, ignore
from ..base.text import printable
from ..storage.atomic import atomic_open, is_stream
from .grid import Cell, Grid

CHUNK_CELLS = 200_000
_HARMLESS = re.compile(r"[-+/ ]+|[=@]|[-+]\d+([.,]\d+)?%?")


def write_csv(
    grid: Grid, file: TextIO, stop: Stop, on_progress: Callable[[float], object] = ignore
) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(safe_cell, grid.headers))
    if grid.columns is None:
        for row in grid:
            stop.check()
            writer.writerow(map(safe_cell, row))
        return
    size = max(1, CHUNK_CELLS // len(grid.headers))
    for start in range(0, grid.length, size):
        stop.check()
        on_progress(start / grid.length)
        columns = list(map(_format_column, grid.columns(start, min(start + size, grid.length))))
        # A lone empty cell is quoted, or its row would pass for a blank line.
        lone = [text or '""' for text in columns[0]] if len(columns) == 1 else None
        file.write("\n".join(lone or map(",".join, zip(*columns, strict=True))) + "\n")


def _format_column(column: NDArray[Any]) -> list[str]:
    cells = column.tolist()
    if column.dtype.kind == "O":
        return list(map({cell: _quote(safe_cell(cell)) for cell in set(cells)}.__getitem__, cells))
    # msgspec writes the same shortest digits as repr, ten times as fast, but not its exponents.
    texts = (msgspec.json.encode(cells)[1:-1].decode() + ",").replace(".0,", ",").split(",")[:-1]
    for at in np.flatnonzero(~((abs(column) >= 1e-4) & (abs(column) < 1e15))).tolist():
        texts[at] = safe_cell(cells[at])
    return texts


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def export_csv(
    grid: Grid, path: Path, stop: Stop, on_progress: Callable[[float], object] = ignore
) -> None:
    def write(encoding: str) -> None:
        with atomic_open(path, encoding, "strict") as file:
            write_csv(grid, file, stop, on_progress)

    try:
        write("utf-8" if is_stream(path) else "ascii")
    except UnicodeEncodeError:
        write("utf-8-sig")  # Excel takes a file without this mark for the local code page


def csv_text(grid: Grid) -> str:
    text = io.StringIO()
    write_csv(grid, text, Stop())
    return text.getvalue()


def safe_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        text = printable(cell)
        if text.lstrip().startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text):
            return "'" + text  # the apostrophe tells a spreadsheet that it is text
        return text
    return "" if cell is None or not math.isfinite(cell) else format_exact(cell)
