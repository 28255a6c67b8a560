"""Turns one sheet of a workbook into CSV text, to be read as any other table is."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from typing import Any

from ..network.errors import InputError
from ..network.words import in_full, listed
from .source import require_small

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_as_csv(data: bytes, name: str, wanted: str | None) -> tuple[bytes, str, list[str]]:
    """The sheet's text, its name, and the names of all the sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        require_small(sum(member.file_size for member in archive.infolist()), name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = book.sheet_names
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
        first: tuple[str, list[list[Any]]] | None = None
        for sheet in shown if wanted is None else [_find_sheet(names, wanted, name)]:
            cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
            rows = cells.to_python(skip_empty_area=False)
            if rows and (first is None or _is_table(rows)):
                first = sheet, rows
            if _is_table(rows):
                break
    except CalamineError as error:
        raise InputError(
            f"{name} is not a workbook that can be read ({error}). Save it as .xlsx or .csv."
        ) from None
    if first is None:
        raise InputError(
            f"{name} has only empty sheets." if wanted is None else f"Sheet {wanted} is empty."
        )
    text = io.StringIO()
    csv.writer(text).writerows([_cell_text(cell) for cell in row] for row in first[1])
    return text.getvalue().encode(), first[0], names


def _find_sheet(names: list[str], wanted: str, book: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise InputError(f"{book} has no sheet {wanted}. Its sheets are {listed(names, 10)}.")
    return known[wanted.casefold()]


def _is_table(rows: list[list[Any]]) -> bool:
    """Unlike a sheet of notes, a table has several rows with a number beside another cell."""
    with_numbers = (row for row in rows[:200] if any(type(cell) in (int, float) for cell in row))
    return sum(len(row) - row.count("") > 1 for row in with_numbers) > 1


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return re.sub(r"[\r\n]+", " ", str(cell))
    text = in_full(cell)
    # A fourth decimal keeps 1.234 from passing for thousands.
    return text + "0" if re.search(r"\.\d{3}$", text) else text
