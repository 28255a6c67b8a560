"""Writes a sheet as a text file, with each cell as it was typed."""

import csv
import io
from pathlib import Path

from ..base.errors import refusal
from ..base.stop import Stop
from ..options.reading import NO_SEPARATOR, SPACES, Reading
from ..reader.sheets import holds_only_its_table
from ..storage.atomic import atomic_open
from ..storage.replacing import is_nonempty_file
from ..table.cells import is_number
from ..table.sheet import Sheet
from .exports import safe_cell

_OTHER_FORMATS = (
    *(".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".arff", ".parquet"),
    *(".gz", ".bz2", ".xz", ".zip"),
)


def require_text_name(path: Path) -> None:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise refusal("saved_as_text", path=path.name)


def require_sheet_path(path: Path, reading: Reading | None = None) -> None:
    """Refuse a name that promises another format, and a file that holds more than a table.

    Under the `reading` that the sheet was made with, skipped lines are more than its table.
    """
    require_text_name(path)
    source = str(path.absolute())
    if is_nonempty_file(path) and not holds_only_its_table(source, reading or Reading(), Stop()):
        raise refusal("more_than_a_table", path=path.name)


def write_sheet(sheet: Sheet, path: Path) -> None:
    text = sheet_text(sheet)
    with atomic_open(path, "ascii" if text.isascii() else "utf-8-sig") as file:
        file.write(text)


def sheet_text(sheet: Sheet) -> str:
    rows = sheet.records
    while len(rows) > 1 and not any(rows[-1]):
        rows.pop()
    if sheet.separator is None:  # text that was pasted, or inert in a workbook, is no formula
        rows = [[cell if is_number(cell) else safe_cell(cell) for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator_for(sheet), lineterminator="\n").writerows(rows)
    return text.getvalue()


def separator_for(sheet: Sheet) -> str:
    """Return the sheet's own separator, unless that could no longer keep its cells apart."""
    cells = (cell for column in sheet.columns for cell in (column.name, *column.cells))
    is_ambiguous = sheet.separator == SPACES and not all(it and " " not in it for it in cells)
    if sheet.separator and sheet.separator != NO_SEPARATOR and not is_ambiguous:
        return sheet.separator
    return ";" if sheet.decimal == "," else ","
