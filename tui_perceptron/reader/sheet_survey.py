"""What calamine does not tell of a sheet, read from its XML: far cells, formulas, ODS merges."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers import expat

import numpy as np

from ..base.errors import refusal
from ..base.stop import Stop

Position = tuple[int, int]
"""A row and a column, from 0."""

MAX_DENSE_CELLS = 2_000_000  # calamine holds every cell out to the farthest, filled or not
MAX_SPARSITY = 100  # cells for each filled one, beyond those
WIDE_GAP = (1_000, 50)  # rows, columns
MAX_STRAYS = 100

_REFERENCE = rb' r="([A-Z]{1,3})([0-9]{1,9})"'
_FILLED = re.compile(rb"(?s)<(?:\w+:)?c\b[^>]*?" + _REFERENCE + rb"[^>]*(?<!/)>.*?</(?:\w+:)?c>")
_FORMULA = re.compile(
    _REFERENCE + rb"([^>]*)>\s*<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)


@dataclass
class Survey:
    uncomputed: list[Position] = field(default_factory=list)
    """The formulas that were saved without their values."""
    merged: list[tuple[Position, Position]] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    without_strays: bytes | None = None
    """The workbook without the stray cells, if it had any."""


def cell_name(position: Position) -> str:
    """Return a cell's name as a spreadsheet shows it.

    >>> cell_name((0, 0)), cell_name((9, 27))
    ('A1', 'AB10')
    """
    letters, number = "", position[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{position[0] + 1}"


def survey_xlsx(archive: zipfile.ZipFile, sheet: str) -> Survey:
    book, survey = archive.read("xl/workbook.xml"), Survey()
    try:
        xml = archive.read(path := _sheet_path(archive, book, sheet))
    except KeyError as error:
        raise ElementTree.ParseError(error) from None
    if _cell_count_bound(xml) > max(MAX_DENSE_CELLS, len(xml)):
        survey.strays = _find_strays([_position(cell) for cell in _FILLED.finditer(xml)], sheet)
        strays = {name.encode() for name in survey.strays}
        xml = _FILLED.sub(lambda cell: b"" if cell[1] + cell[2] in strays else cell[0], xml)
        survey.without_strays = _with_member(archive, path, xml)
    formulas = list(_FORMULA.finditer(xml)) if re.search(rb"[<:]f[ >]", xml) else []
    # XlsxWriter puts 0 for every value, and asks the spreadsheet to work them out.
    zeroed = b'fullCalcOnLoad="1"' in book and all(cell[4] == b"0" for cell in formulas)
    survey.uncomputed = [
        _position(cell) for cell in formulas if zeroed or not (cell[4] or b't="str"' in cell[3])
    ]
    return survey


def survey_ods(archive: zipfile.ZipFile, stop: Stop) -> dict[str, Survey]:
    """Survey all the sheets of an ODS file, as calamine reads them all at once."""
    walk, parser = _OdsWalk(stop), expat.ParserCreate()
    parser.StartElementHandler = walk.enter
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    walk.end_sheet()
    return walk.surveys


class _OdsWalk:
    _row: int
    _height: int

    def __init__(self, stop: Stop) -> None:
        self.surveys: dict[str, Survey] = {}
        self._stop = stop
        self._begin("")

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.end_sheet()
            self._begin(attributes.get("table:name", ""))
        elif tag == "table:table-row":
            self._stop.check()
            self._row, self._column = self._row + self._height, 0
            self._height = int(attributes.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)

    def end_sheet(self) -> None:
        _require_compact(self._first, self._last, self._filled, self._name)

    def _begin(self, name: str) -> None:
        self._name, self._survey = name, self.surveys.setdefault(name, Survey())
        self._row = self._height = self._column = self._filled = 0
        self._first = self._last = (0, 0)

    def _cell(self, attributes: dict[str, str]) -> None:
        row, column = position = self._row, self._column
        width = int(attributes.get("table:number-columns-repeated", 1))
        self._column += width
        if "office:value-type" in attributes:
            top, left = self._first if self._filled else position
            self._first = top, min(left, column)
            self._last = row + self._height - 1, max(self._last[1], self._column - 1)
            self._filled += width * self._height
        elif "table:formula" in attributes:
            self._survey.uncomputed.append(position)
        if (rows := int(attributes.get("table:number-rows-spanned", 1))) > 1:
            self._survey.merged.append((position, (row + rows - 1, column)))


def _sheet_path(archive: zipfile.ZipFile, book: bytes, sheet: str) -> str:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    attributes = {each.get("name"): each.attrib for each in sheets}[sheet]
    ids = {name.rpartition("}")[2]: value for name, value in attributes.items()}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {link.get("Id"): link.attrib["Target"] for link in links}[ids["id"]]
    return str(PurePosixPath("/xl", target)).lstrip("/")


def _cell_count_bound(xml: bytes) -> int:
    """Return a quick bound on the rows times the columns, out to the farthest cell."""
    last = re.search(rb'[0-9]+(?=")', xml[xml.rfind(b' r="') :][:30])
    wide = set(re.findall(rb' r="([A-Z]{2,3})', xml))
    return int(last[0] if last else 0) * max(map(_column_number, wide), default=26)


def _position(cell: re.Match[bytes]) -> Position:
    return int(cell[2]) - 1, _column_number(cell[1]) - 1


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))


def _find_strays(filled: list[Position], sheet: str) -> list[str]:
    """Return the few cells that a wide gap sets apart from the rest."""
    if not filled:
        return []
    positions, far = np.array(filled), np.zeros(len(filled), dtype=bool)
    for along, gap in zip(positions.T, WIDE_GAP, strict=True):
        used = np.unique(along)
        stretch = np.cumsum(np.diff(used, prepend=used[0]) > gap)[np.searchsorted(used, along)]
        far |= stretch != np.bincount(stretch).argmax()
    if far.sum() > MAX_STRAYS or far.all():
        far[:] = False
    near = positions[~far]
    _require_compact(tuple(near.min(0).tolist()), tuple(near.max(0).tolist()), len(near), sheet)
    return [cell_name(position) for position in positions[far].tolist()]


def _require_compact(first: Position, last: Position, filled: int, sheet: str) -> None:
    area = (last[0] - first[0] + 1) * (last[1] - first[1] + 1)
    if area > max(MAX_DENSE_CELLS, MAX_SPARSITY * filled):
        raise refusal("scattered_cells", sheet=sheet, filled=filled, last=cell_name(last))


def _with_member(archive: zipfile.ZipFile, path: str, content: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, content if name == path else archive.read(name))
    return buffer.getvalue()
