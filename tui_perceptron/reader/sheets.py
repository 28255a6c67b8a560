"""A file's cells, just as they were typed, as a sheet to go on typing in."""

import csv
import io

from ..base.errors import InputError
from ..base.stop import Stop
from ..options.reading import NO_SEPARATOR, Reading
from ..table.cells import is_number
from ..table.expectation import Expectation
from ..table.sheet import Sheet, SheetColumn, require_editable
from ..table.table import Column, Table
from .formats import Opened, detect_encoding, open_table
from .job import Text
from .source import read_bytes


def sheet_of(opened: Opened, stop: Stop) -> tuple[Sheet, Opened]:
    """Read the file again, keeping its cells as typed. Return the sheet and that new reading."""
    require_editable(len(opened.table), len(opened.table.columns))
    every = Expectation(keeps_all=True)
    again = open_table(opened.source, opened.asked, stop, expected=every)
    separator = again.decided.separator if again.format == "text" else None
    return as_sheet(again.table, again.decided.decimal, separator), again


def as_sheet(table: Table, decimal: str | None, separator: str | None) -> Sheet:
    """Make a sheet of a table whose reader kept its cells."""
    columns = (
        SheetColumn(column.name, _cells(column), decimal or ".", _is_declared_text(column))
        for column in table.with_vacant_rows().columns
    )
    return Sheet(tuple(columns), table.named, separator)


def holds_only_its_table(source: str, reading: Reading, stop: Stop) -> bool:
    """Tell whether a sheet made from this file would keep all that is in it."""
    try:
        sheet = sheet_of(open_table(source, reading, stop), stop)[0]
        data = read_bytes(source, stop)
        text = Text(data, reading.encoding or detect_encoding(data))
        lines = io.StringIO(text.open().read(), newline="")
        found = list(csv.reader(lines, delimiter=sheet.separator or NO_SEPARATOR))
    except (InputError, UnicodeError, csv.Error):
        return False
    return sheet.separator is not None and _with_text(found) == _with_text(sheet.records)


def _with_text(rows: list[list[str]]) -> list[list[str]]:
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


def _cells(column: Column) -> tuple[str, ...]:
    if column.typed is not None:
        return tuple(cell.strip() for cell in column.typed)
    return tuple("" if it is None else str(it) for it in column.cells(slice(None)))


def _is_declared_text(column: Column) -> bool:
    return column.is_category or (column.is_text and all(map(is_number, column.labels or ())))
