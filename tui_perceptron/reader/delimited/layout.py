"""Decides from the first lines how the whole of a text table is laid out."""

import csv
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from ...base.errors import InputError
from ...options.reading import Reading
from ...table.cells import decimal_evidence, either_way, readings
from ...table.expectation import Expectation
from ...table.gathering import require_narrow
from ..decoding import Text
from .heading import Heading
from .separators import Line, choose_separator, split_lines

SAMPLE_LINES = 400
SAMPLE_CHARACTERS = 30_000
LONGEST_LINE = 5_000_000


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None
    """None where nothing in the first lines tells."""
    names: list[str] | None
    width: int
    skipped: int
    """Lines above the header, or above the data if there is no header."""
    first_line: int
    notes: tuple[str, ...] = ()
    in_cells: bool = False
    """Whether it was made from a format that keeps its cells apart by itself."""
    only_rows: bool = False
    """Whether it can hold no comments and no totals."""


def find_layout(text: Text, name: str, reading: Reading, expected: Expectation) -> Layout:
    skip = reading.skip or 0
    texts = _first_lines(text, skip)
    try:
        separator = choose_separator(texts, reading)
        lines = split_lines(texts, skip + 1, separator)
    except csv.Error as error:
        raise InputError(f"{name} is not a table: {error}. Check its quotes.") from None
    if not lines:
        raise InputError(f"{name} has no rows{f' after line {skip}' if skip else ''}.")
    require_narrow(max(line.extent for line in lines), name)
    heading = Heading(lines, separator, reading, expected)
    header, body = heading.header, lines[heading.start :]
    if not body:
        raise InputError(
            f"{name} has a header but no rows. If that line is data, give --no-header."
        )
    skipped = (header or body[0]).first - 1
    notes = heading.notes
    above = [line.first for line in lines[: heading.start]]
    for unused, place in (
        ([number for number in above if number <= skipped], "above the table"),
        ([number for number in above if number > skipped + 1], "under the header"),
    ):
        if unused:
            span = f"line {unused[0]}" if len(unused) == 1 else f"lines {unused[0]} to {unused[-1]}"
            notes.append(f"Skipped {span}, {place}.")
    decimal = reading.decimal or _decimal_mark(body, separator, notes)
    return Layout(
        separator=separator,
        decimal=decimal,
        names=header.cells if header else None,
        width=max(heading.width, len(header.cells) if header else 0),
        skipped=skipped,
        first_line=lines[heading.start - 1].last + 1 if header else body[0].first,
        notes=tuple(notes),
    )


def _first_lines(text: Text, skip: int) -> list[str]:
    stream = text.open()
    texts: list[str] = []
    size = filled = 0
    for line in islice(iter(lambda: stream.readline(LONGEST_LINE), ""), skip, None):
        if len(line) == LONGEST_LINE:
            raise InputError(f"Line {skip + len(texts) + 1} is too long for a row of a table.")
        texts.append(line.replace("\0", ""))
        size += len(line)
        filled += not line.isspace()
        if filled >= SAMPLE_LINES or (size > SAMPLE_CHARACTERS and filled >= 8):
            break
    return texts


def _decimal_mark(body: list[Line], separator: str, notes: list[str]) -> str | None:
    cells = [cell for line in body for cell in line.filled if "." in cell or "," in cell]
    if votes := Counter(filter(None, map(decimal_evidence, cells))):
        return votes.most_common(1)[0][0]
    # What is left reads either way, as 1,234 and 1.234 do: go by the separator's customs.
    doubtful = [cell for cell in cells if readings(cell)]
    marks = {mark for cell in doubtful for mark in ".," if mark in cell}
    if separator != ";" or len(marks) != 1:
        return "." if separator == "," or marks == {"."} else None
    if marks == {"."} and any(cell.isdecimal() for line in body for cell in line.filled):
        # Semicolons go with decimal commas, so beside whole numbers this may well be thousands.
        line = next(line for line in body if doubtful[0] in line.cells)
        where = f"Line {line.first}, column {line.cells.index(doubtful[0]) + 1}"
        raise InputError(either_way(where, doubtful[0]))
    notes.append(f"The mark in {doubtful[0]} was taken for a decimal mark; --decimal changes that.")
    return marks.pop()
