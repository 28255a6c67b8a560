"""Makes sheets to type in, from a file's cells or from pasted text."""

import csv
import io
import math
from contextlib import suppress
from dataclasses import dataclass, replace

from ..base.errors import InputError, refusal
from ..base.stop import Stop, ignore
from ..base.text import tidy
from ..options.reading import NO_SEPARATOR, Reading
from ..table.cells import decimal_votes, is_number, is_word, parse_number
from ..table.sheet import Sheet, SheetColumn, require_editable
from ..table.table import Column, Expectation, Table
from .delimited.layout import SAMPLE_LINES
from .delimited.rows import read_text
from .delimited.separators import choose_separator, split_lines
from .formats import OpenedTable, detect_encoding, open_table
from .job import ReadJob, Text
from .source import read_bytes

_NAME = "What was pasted"
_OTHER_MARK = str.maketrans(".,", ",.")


@dataclass(frozen=True)
class Paste:
    rows: list[list[str]]
    decimal: str | None
    """The decimal mark that the pasted numbers or their sheet show, if they show one."""
    whole: Sheet | None = None
    """The text as a table of its own, if it has several rows and columns and the sheet is blank."""
    as_column: "Paste | None" = None
    """The text as one column, if a spreadsheet may have given it as that."""

    @property
    def ambiguous_cell(self) -> str | None:
        """Return a cell such as 1,250, if nothing tells which number it is."""
        pairs = ((cell, parse_number(cell)) for row in self.rows for cell in row)
        differing = (cell for cell, pair in pairs if pair and pair[0] != pair[1])
        return None if self.decimal else next(differing, None)


def sheet_of(opened: OpenedTable, stop: Stop) -> tuple[Sheet, OpenedTable]:
    """Read the file again, keeping its cells as typed. Return the sheet and that new reading."""
    require_editable(len(opened.table), len(opened.table.columns))
    every = Expectation(keeps_all=True)
    again = open_table(opened.source, opened.requested, stop, expected=every)
    separator = again.detected.separator if again.format == "text" else None
    return as_sheet(again.table, again.detected.decimal, separator), again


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


def read_pasted(text: str, sheet: Sheet) -> Paste:
    if "\r" not in text.replace("\r\r", ""):  # tmux makes this of Windows' line ends
        text = text.replace("\r\r", "\n")
    lines = io.StringIO(text.replace("\0", ""), newline=None).readlines()
    require_editable(len(lines), 1)
    known = sheet.decimal if sheet.shows_decimal else None
    try:
        by_tabs = list(csv.reader(lines, "excel-tab"))  # as a spreadsheet gives them
        rows, separator = _split_cells(lines, known) or (by_tabs, "\t")
    except csv.Error as error:
        raise refusal("not_a_table", file=_NAME, why=str(error)) from None
    pasted = _with_decimal(rows, separator, known)
    if sheet.is_blank and len(lines) > 1:
        pasted = replace(pasted, whole=_as_table(lines))
    if _may_be_a_column(lines, rows, separator, sheet):
        pasted = replace(pasted, as_column=_with_decimal(by_tabs, "\t", known))
    return pasted


def _with_decimal(rows: list[list[str]], separator: str, known: str | None) -> Paste:
    """Settle the decimal mark: by the pasted numbers, then the sheet, then the separator."""
    rows = [[tidy(cell) for cell in row] or [""] for row in rows]
    cells = [cell for row in rows for cell in row]
    votes = decimal_votes(cells)
    usual = "," if separator == ";" else "."
    if votes[","] or votes["."]:
        known = max(".,", key=votes.__getitem__)
    elif votes and (separator == "," or all(usual in it for it in cells if decimal_votes([it]))):
        known = known or usual
    return Paste(rows, known)


def _may_be_a_column(lines: list[str], rows: list[list[str]], separator: str, sheet: Sheet) -> bool:
    """Tell whether this may be a spreadsheet's one column, with 1,250 or New York cut in two."""
    if separator == "\t":
        return False
    numbers = [parse_number(line) for line in lines if line.strip()]
    if all(pair and not math.isnan(pair[0]) for pair in numbers):  # in thousands
        return True
    are_its_rows = separator == sheet.separator and len(rows[-1]) == len(sheet.columns)
    if sheet.is_blank or are_its_rows:
        return False
    has_words = any(is_word(cell) for row in rows[1:] or rows for cell in row)
    return has_words or (all(numbers) and not sheet.shows_decimal)


def unify_decimal_mark(
    sheet: Sheet, rows: list[list[str]], mark: str | None
) -> tuple[Sheet, list[list[str]]]:
    """Give the sheet the decimal mark of these rows if it has none, or else respell them."""
    keeps_its_own = sheet.shows_decimal or sheet.separator == ","
    shared = sheet.decimal if keeps_its_own else mark or sheet.decimal
    if mark not in (shared, None):
        rows = [[it.translate(_OTHER_MARK) if is_number(it) else it for it in row] for row in rows]
    return sheet.with_decimal(shared), rows


def _split_cells(lines: list[str], decimal: str | None) -> tuple[list[list[str]], str] | None:
    """Cut lines without tabs as a file's are, if that gives several columns."""
    if any("\t" in line for line in lines):
        return None
    separator = choose_separator(lines[:SAMPLE_LINES], Reading(decimal=decimal))
    rows = [line.cells for line in split_lines(lines, 1, separator)]
    # A lone line is one cell, as Smith, J and 1,5 are, unless it can only be several numbers.
    is_cell = len(rows) == 1 and (is_number("".join(lines)) or not all(map(is_number, rows[0])))
    return (rows, separator) if not is_cell and any(len(row) > 1 for row in rows) else None


def _as_table(lines: list[str]) -> Sheet | None:
    text = Text("".join(lines).encode(errors="replace"), "utf-8")
    with suppress(InputError):  # its cells are pasted as they are, to be corrected in the sheet
        job = ReadJob(_NAME, Reading(), Expectation(keeps_all=True), Stop(), ignore, None)
        table = read_text(text, job).table
        sheet = as_sheet(table, None, None)
        columns = tuple(replace(it, cells=tuple(map(tidy, it.cells))) for it in sheet.columns)
        return replace(sheet, columns=columns) if len(columns) > 1 else None
    return None
