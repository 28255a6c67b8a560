"""A file's cells, just as they were typed, as a sheet to go on typing in."""

import csv
import io

from ..base.errors import InputError, refusal
from ..base.stop import Stop
from ..options.reading import NO_SEPARATOR, Reading
from ..table.cells import is_number
from ..table.expectation import Expectation
from ..table.sheet import Sheet, SheetColumn, require_editable
from ..table.table import Column
from .decoding import Text, encoding_of
from .delimited.separators import choose_separator, split_lines
from .formats import Opened, open_table
from .source import read_bytes


def sheet_of(opened: Opened, stop: Stop) -> tuple[Sheet, Opened]:
    """The file is read again, as only then are its cells kept. That reading comes with it."""
    require_editable(len(opened.table), len(opened.table.columns))
    every = Expectation(keeps_all=True)
    again = open_table(opened.source, opened.asked, stop, expected=every)
    table, decimal = again.table.with_vacant_rows(), again.decided.decimal or "."
    columns = (
        SheetColumn(column.name, _cells(column), decimal, _is_declared_text(column))
        for column in table.columns
    )
    separator = again.decided.separator if again.format == "text" else None
    return Sheet(tuple(columns), table.named, separator), again


def holds_only_its_table(source: str, stop: Stop) -> bool:
    """Whether a sheet made from this file would keep all that is in it."""
    try:
        sheet = sheet_of(open_table(source, Reading(), stop), stop)[0]
        data = read_bytes(source, stop)
        lines = io.StringIO(Text(data, encoding_of(data)).open().read(), newline="")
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


def pasted_cells(text: str) -> list[list[str]]:
    """A spreadsheet puts tabs between them. Other lines are cut as a file's would be.

    >>> pasted_cells("a\\t1,5\\r\\n\\t2\\r\\n"), pasted_cells("a,1\\nb,2"), pasted_cells("Smith, J")
    ([['a', '1,5'], ['', '2']], [['a', '1'], ['b', '2']], [['Smith, J']])
    """
    if "\r" not in text.replace("\r\r", ""):  # tmux makes this of Windows' line ends
        text = text.replace("\r\r", "\n")
    lines = io.StringIO(text.replace("\0", ""), newline=None).readlines()
    # A column of decimal commas comes from a spreadsheet with no tab in it.
    lone = len(lines) < 2 or all(is_number(line) or not line.strip() for line in lines[1:])
    try:
        if "\t" in text or lone:
            rows = list(csv.reader(lines, "excel-tab"))
        else:
            rows = [it.cells for it in split_lines(lines, 1, choose_separator(lines, Reading()))]
    except csv.Error as error:
        raise refusal("not_a_table", file="What was pasted", why=str(error)) from None
    return [[" ".join(cell.split()) for cell in row] or [""] for row in rows]
