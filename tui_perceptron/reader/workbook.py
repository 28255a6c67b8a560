"""Turns one sheet of a workbook into CSV text, to be read as any other table is."""

import csv
import io
import re
import zipfile
from bisect import bisect
from collections import defaultdict
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from ..base.errors import refusal
from ..base.findings import Finding
from ..table.cells import number_as_cell
from .archives import ZIP, find_named, open_zip
from .delimited.layout import find_layout
from .delimited.rows import layout_reading, read_rows
from .job import ReadJob, ReadResult, Text
from .sheet_survey import Survey, survey_ods, survey_xlsx
from .source import require_byte_limit

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class _Sheet:
    name: str
    rows: dict[int, list[Any]]
    """The rows that hold something, by their number from 0."""
    left: int
    """The index of the column at which the rows begin."""
    survey: Survey


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_EXCEL))


def read_workbook(data: bytes, job: ReadJob) -> ReadResult:
    sheet, names = _choose_sheet(data, job)
    _fill_merged(sheet)
    uncomputed: dict[int, list[int]] = defaultdict(list)
    for row, column in sheet.survey.uncomputed:
        cells, index = sheet.rows.setdefault(row, []), column - sheet.left
        cells += [""] * (index + 1 - len(cells))
        cells[index] = "?"
        uncomputed[index].append(row + 1)
    text = Text(_as_csv(sheet, job).encode(), "utf-8")
    layout = find_layout(text, job.name, replace(job.reading, separator=","), job.expected)
    table = read_rows(text, replace(layout, in_cells=True), job, uncomputed=uncomputed)
    notes = []
    if len(names) > 1 and job.reading.sheet is None:
        notes.append(Finding("sheet_chosen", sheet=sheet.name, sheets=names, member=job.member))
    if sheet.survey.strays:
        notes.append(Finding("far_cells", cells=sheet.survey.strays))
    indices = tuple(sheet.left + index for index in table.sheet_columns)
    first_row = table.line(0) - 1
    merged = {left for (top, left), (end, _) in sheet.survey.merged if end > max(top, first_row)}
    columns = tuple(
        replace(it, notation=replace(it.notation, has_merged_cells=True)) if index in merged else it
        for index, it in zip(indices, table.columns, strict=True)
    )
    table = replace(table, columns=columns, notes=(*notes, *table.notes), sheet_columns=indices)
    return ReadResult(table, "workbook", replace(layout_reading(layout), sheet=sheet.name))


class _Book:
    def __init__(self, data: bytes, archive: zipfile.ZipFile | None, job: ReadJob) -> None:
        from python_calamine import SheetVisibleEnum

        parts = {each.filename: each.file_size for each in archive.infolist()} if archive else {}
        require_byte_limit(sum(parts.values()), job.name)
        self._stop = job.stop
        self._xlsx = archive if "xl/workbook.xml" in parts else None
        self._ods = survey_ods(archive, job.stop) if archive and "content.xml" in parts else {}
        self._cells = _open_book(data)
        self.names: list[str] = self._cells.sheet_names
        sheets = self._cells.sheets_metadata
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> _Sheet:
        survey = survey_xlsx(self._xlsx, name) if self._xlsx else self._ods.get(name, Survey())
        book = _open_book(survey.without_strays) if survey.without_strays else self._cells
        self._stop.check()
        cells = book.get_sheet_by_name(name, load_merged_cells=not self._ods)
        survey.merged += [] if self._ods else cells.merged_cell_ranges
        start = cells.start[1] if cells.start else 0
        left = min([start, *(column for _, column in survey.uncomputed)])
        rows = {}
        for number, row in enumerate(cells.iter_rows() if cells.start else ()):
            self._stop.check()
            if row.count("") < len(row):
                rows[number] = [*[""] * (start - left), *row]
        return _Sheet(name, rows, left, survey)


def _open_book(data: bytes) -> Any:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _choose_sheet(data: bytes, job: ReadJob) -> tuple[_Sheet, list[str]]:
    """Return the sheet asked for, or else the first that looks like a table, and all names."""
    from python_calamine import CalamineError

    first, requested = None, job.reading.sheet
    try:
        with open_zip(data, job.name) if data.startswith(ZIP) else nullcontext() as archive:
            book = _Book(data, archive, job)
            candidates = [_find_sheet(book.names, job)] if requested else book.visible
            for sheet in map(book.sheet, candidates):
                if _is_table(sheet):
                    return sheet, book.names
                first = first or (sheet if sheet.rows else None)
    except (CalamineError, ExpatError, ParseError) as error:
        raise refusal("damaged_workbook", file=job.name, why=str(error)) from None
    if first is None:
        raise refusal("empty_sheet", file=job.name, sheet=requested)
    return first, book.names


def _find_sheet(names: list[str], job: ReadJob) -> str:
    if (name := find_named(names, job.reading.sheet or "")) is None:
        raise refusal("no_sheet", file=job.name, sheet=job.reading.sheet, sheets=names)
    return name


def _is_table(sheet: _Sheet) -> bool:
    """Tell a table from a sheet of notes: it has several rows with a number beside another cell."""
    rows = islice(sheet.rows.values(), 200)
    with_numbers = (row for row in rows if any(type(cell) in (int, float) for cell in row))
    return sum(len(row) - row.count("") > 1 for row in with_numbers) > 1


def _fill_merged(sheet: _Sheet) -> None:
    """Copy each cell that is merged over several rows into all of them."""
    numbers = list(sheet.rows)
    for (top, column), (bottom, _) in sheet.survey.merged:
        index = column - sheet.left
        if 0 <= index < len(sheet.rows.get(top, ())):
            for number in numbers[bisect(numbers, top) : bisect(numbers, bottom)]:
                sheet.rows[number][index] = sheet.rows[top][index]


def _as_csv(sheet: _Sheet, job: ReadJob) -> str:
    text, width, last = io.StringIO(), max(map(len, sheet.rows.values())), max(sheet.rows)
    writer, written = csv.writer(text), 0
    for number, row in sorted(sheet.rows.items()):
        if number % 100 == 0:
            job.progress(number / (last + 1))
        text.write(("," * (width - 1) * bool(written) + "\n") * (number - written))
        writer.writerow([*map(_cell_text, row), *[""] * (width - len(row))])
        written = number + 1
    return text.getvalue()


def _cell_text(cell: object) -> str:
    return number_as_cell(cell) if isinstance(cell, float) else re.sub(r"[\r\n]+", " ", str(cell))
