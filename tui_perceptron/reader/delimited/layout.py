"""Decides from the first lines how the whole of a text table is laid out."""

import csv
import re
from dataclasses import dataclass
from itertools import islice

from ...base.errors import refusal, refusal_of
from ...base.findings import Finding
from ...options.reading import SPACES, Reading
from ...table.cells import ambiguous_number, cell_at, decimal_votes, parse_number
from ...table.schema import require_column_limit
from ...table.table import Expectation
from ..job import Text
from .header import HeaderFinder
from .separators import Line, choose_separator, split_lines

SAMPLE_LINES = 400
SAMPLE_CHARACTERS = 30_000
MAX_LINE_LENGTH = 5_000_000

_PADDED = re.compile(r"(?<![\d.])0\d{4,}")  # shorter ones may be months or times of day


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    """The decimal mark, or None if nothing in the first lines tells."""
    names: list[str] | None
    width: int
    skipped: int
    """The number of lines above the header, or above the data if there is no header."""
    first_line: int
    notes: tuple[Finding, ...] = ()
    in_cells: bool = False
    """Whether the text was made from a format that keeps its cells apart by itself."""
    only_rows: bool = False
    """Whether the text can hold no comments and no totals."""
    padded: frozenset[int] = frozenset()
    """The columns whose numbers are filled out with zeros, as postcodes are."""
    spaced_quotes: bool = False
    """Whether quoted cells follow a space, where other programs take the quotes for text."""


def find_layout(text: Text, name: str, reading: Reading, expected: Expectation) -> Layout:
    skip = reading.skip or 0
    texts = _first_lines(text, skip)
    try:
        separator = choose_separator(texts, reading)
        lines = split_lines(texts, skip + 1, separator)
    except csv.Error as error:
        raise refusal("not_a_table", file=name, why=str(error)) from None
    if not lines:
        raise refusal("no_lines", file=name, skip=skip)
    require_column_limit(max(line.extent for line in lines), name)
    finder = HeaderFinder(lines, separator, reading, expected)
    header, body = finder.header, lines[finder.start :]
    if not body:
        raise refusal("only_a_header", file=name)
    skipped = (header or body[0]).first - 1
    notes = finder.notes
    above = [line.first for line in lines[: finder.start]]
    for unused, is_title in (
        ([number for number in above if number <= skipped], True),
        ([number for number in above if number > skipped + 1], False),
    ):
        if unused:
            last = unused[-1] if len(unused) > 1 else None
            notes.append(Finding("skipped_lines", first=unused[0], last=last, above=is_title))
    decimal = reading.decimal or _decimal_mark(body, separator, notes)
    return Layout(
        separator=separator,
        decimal=decimal,
        names=header.cells if header else None,
        width=max(finder.width, len(header.cells) if header else 0),
        skipped=skipped,
        first_line=lines[finder.start - 1].last + 1 if header else body[0].first,
        notes=tuple(notes),
        padded=_padded_columns(body),
        spaced_quotes=separator != SPACES and any(f'{separator} "' in line.text for line in body),
    )


def _padded_columns(body: list[Line]) -> frozenset[int]:
    cells = (pair for line in body if _PADDED.search(line.text) for pair in enumerate(line.cells))
    return frozenset(index for index, cell in cells if _PADDED.fullmatch(cell))


def _first_lines(text: Text, skip: int) -> list[str]:
    stream = text.open()
    texts: list[str] = []
    size = filled = 0
    for line in islice(iter(lambda: stream.readline(MAX_LINE_LENGTH), ""), skip, None):
        if len(line) == MAX_LINE_LENGTH:
            raise refusal("long_line", line=skip + len(texts) + 1)
        texts.append(line.replace("\0", ""))
        size += len(line)
        filled += not line.isspace()
        if filled >= SAMPLE_LINES or (size > SAMPLE_CHARACTERS and filled >= 8):
            break
    return texts


def _decimal_mark(body: list[Line], separator: str, notes: list[Finding]) -> str | None:
    """Return the mark that these lines show, or None if nothing tells. A guess adds a note."""
    cells = [cell for line in body for cell in line.filled if "." in cell or "," in cell]
    if needed := [mark for mark, _ in decimal_votes(cells).most_common() if mark]:
        return needed[0]
    # What is left reads either way, as 1,234 and 1.234 do: go by the separator's customs.
    ambiguous = [cell for cell in cells if parse_number(cell)]
    marks = {mark for cell in ambiguous for mark in ".," if mark in cell}
    if separator != ";" or len(marks) != 1:
        return "." if separator == "," or marks == {"."} else None
    if marks == {"."} and any(cell.isdecimal() for line in body for cell in line.filled):
        # Semicolons go with decimal commas, so beside whole numbers this may well be thousands.
        line = next(line for line in body if ambiguous[0] in line.cells)
        at = cell_at(line.first, line.cells.index(ambiguous[0]) + 1)
        raise refusal_of(ambiguous_number(at, ambiguous[0]))
    notes.append(Finding("mark_in_doubt", cell=ambiguous[0]))
    return marks.pop()
