"""Tells titles, the header and the first row of data apart."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...base.errors import refusal
from ...base.findings import Finding
from ...base.text import fold
from ...options.reading import SPACES, Reading
from ...table.cells import is_measurement, is_missing, is_number, is_word
from ...table.table import Expectation
from .separators import Line, modal_width

_UNIT = re.compile(
    r"[(\[].*[)\]]|units?|[-%°$€].?|[kcmµμ]?(m|g|s|l|м|г|с)[23²³]?|кг|см|мм|\w{1,3}/\w{1,3}|", re.I
)
P_NAME_RECURS = 0.2  # the probability that a name is also a label in its own column
_NO_HEADER = re.compile(r"```|# [^,;\t|:]+: ")  # as in "# Source: a survey"
_BOUND = re.compile(r"[<>≤≥~≈]=? ?-?[\d.,]+")


class HeaderFinder:
    """The search for `header`, a line or None, and `start`, the index of the first data line."""

    def __init__(
        self, lines: Sequence[Line], separator: str, reading: Reading, expected: Expectation
    ) -> None:
        self.lines = lines
        self.width = modal_width(lines)
        self.notes: list[Finding] = []
        self._header_requested = bool(reading.header)
        self._spaced = separator == SPACES
        self._body = [line for line in lines[len(lines) // 2 :] if len(line.cells) == self.width]
        self._body = self._body or [line for line in lines if len(line.cells) == self.width]
        self._extent = sorted(line.extent for line in self._body)[len(self._body) // 2]
        self._numeric = [index for index in range(self.width) if self._holds_numbers(index)]
        self.header: Line | None = None
        self.start = 0
        if reading.skip is None or reading.header is None:
            self._find(expected)
        if reading.header and self.header is None:
            self.header, self.start = self._as_header(lines[self.start]), self.start + 1
            if self._lacks_one(self.header) and self.width == self._extent and lines[self.start :]:
                self.header = self._with_row_names(self.header)
        elif reading.header is False and self.header is not None:
            self.start = [line.first for line in lines].index(self.header.first)
            self.header = None
        if reading.header is not None:
            self.notes.clear()

    def _find(self, expected: Expectation) -> None:
        if not self._numeric:
            self._find_among_text(expected)
            return
        self.start = self._first_data_line()
        above = [self._as_header(line) for line in self.lines[: self.start]]
        if candidates := [line for line in above[-3:] if self._could_name_columns(line)]:
            self.header = max(reversed(candidates), key=_header_score)
        elif above and self._is_short_header(above[-1], expected):
            self.header = self._with_row_names(above[-1])
        elif self._is_numeric_header(self.lines[self.start], expected):
            self.header, self.start = self.lines[self.start], self.start + 1

    def _holds_numbers(self, index: int) -> bool:
        numbers, words = _count_numbers_and_words([line.cells[index] for line in self._body[-30:]])
        return numbers > 0 and 2 * numbers >= words

    def _count_kinds(self, line: Line) -> tuple[int, int]:
        """Count the numbers and the words that a line has in the columns of numbers."""
        cells = [line.cells[index] for index in self._numeric if index < len(line.cells)]
        return _count_numbers_and_words(cells)

    def _is_names(self, line: Line) -> bool:
        numbers, words = self._count_kinds(line)
        return words > 2 * numbers or (words > 0 and _is_series(line))

    def _is_clean(self, line: Line) -> bool:
        numbers, words = self._count_kinds(line)
        fits = len(line.cells) == self.width or not self._spaced
        return numbers > 0 and not words and fits and not line.text.startswith("# ")

    def _first_data_line(self) -> int:
        lines = self.lines
        clean = [index for index, line in enumerate(lines) if self._is_clean(line)]
        start = clean[0] if clean else len(lines) // 2
        headers = (index for index, line in enumerate(lines[:30]) if self._is_full_header(line))
        header = next(headers, None)
        if header is not None and start < header < clean[-1] and self._is_preamble(header):
            start = next(index for index in clean if index > header)
        # Rows with gaps or a stray word are data too: they are reported, not skipped.
        while start and self._is_damaged_data(start - 1):
            start -= 1
        if not any(map(self._could_name_columns, lines[:start])):
            while start < min(3, len(lines) - 2) and self._is_counts(start):
                start += 1
        return start

    def _is_counts(self, index: int) -> bool:
        """Tell whether a short line of whole numbers gives the table's size, as "150,4" does."""
        line, extent = self.lines[index], self._extent
        are_counts = all(re.fullmatch("[0-9]{1,9}", cell) for cell in line.filled)
        if line.extent >= extent or not are_counts:
            return False
        rows = sum(each.extent >= extent for each in self.lines)
        # A spreadsheet pads it to the width of the rows, and then only its numbers tell.
        sizes = {rows, extent, extent - 1} & set(map(int, line.filled))
        return len(line.cells) < extent or (bool(sizes) and len(line.filled) == line.extent)

    def _is_full_header(self, line: Line) -> bool:
        return self._is_names(line) and len(line.filled) >= self._extent

    def _is_preamble(self, header: int) -> bool:
        """Tell whether lines above a header only look like data, as "Rows, 150" does."""
        above = self.lines[:header]
        set_apart = above[-1].last + 1 < self.lines[header].first and len(above) <= 10
        return set_apart or all(line.extent < self._extent for line in above)

    def _is_damaged_data(self, index: int) -> bool:
        line = self.lines[index]
        numbers, words = self._count_kinds(line)
        above = map(self._as_header, self.lines[:index][-3:])
        under_names = any(map(self._could_name_columns, above))
        if self._is_names(line) or line.text.startswith(("# ", "```")):
            return under_names and any(map(_BOUND.fullmatch, line.filled))
        if under_names:
            return True
        title = line.extent < self._extent or (self._spaced and words)
        if title and len(line.cells) != self.width:
            return False
        labels = {cell for each in self._body for cell in each.filled}
        return numbers > 0 or all(is_missing(cell) or cell in labels for cell in line.filled)

    def _could_name_columns(self, line: Line) -> bool:
        if not self._is_names(line) or _NO_HEADER.match(line.text):
            return False
        has_hash = self._spaced and line.cells[0] == "#"
        if has_hash and not all(row.cells[0].isdecimal() for row in self._body):
            return False  # the mark of a comment, and not the name of the rows' numbers
        if len(line.cells) != self.width and (self._spaced or _is_prose(line)):
            return False
        only_a_title = self._extent > 1 and line.extent == 1
        return len(line.cells) >= self._extent <= 2 * len(line.filled) and not only_a_title

    def _is_short_header(self, line: Line, expected: Expectation) -> bool:
        adjacent = line.last + 1 == self.lines[self.start].first
        short = 1 < len(line.filled) == len(line.cells) < self._extent
        if not (adjacent and short) or _is_prose(line):
            return False
        if all(map(is_number, line.filled)) and not line.text.startswith('"'):
            return self._spaced and _is_aligned(line, self.lines[self.start])  # or else counts
        if not self._spaced or line.text.startswith('"'):
            return True
        # Between spaces it is a title, unless something speaks for names.
        rows = self.lines[self.start :]
        counted = all(row.cells[0] == str(number) for number, row in enumerate(rows, 1))
        known = {fold(cell) for cell in line.cells} <= expected.names
        return self._lacks_one(line) and (counted or known or _is_aligned(line, rows[0]))

    def _lacks_one(self, header: Line) -> bool:
        return len(header.cells) + 1 == self.width

    def _with_row_names(self, header: Line) -> Line:
        """Add the name that R and pandas omit for the row names. Refuse other short headers."""
        row = self.lines[self.start]
        quoted = row.text.startswith('"') and row.text.count('"') < 2 * len(row.cells)
        lacks_one = self._lacks_one(header)
        if not (lacks_one and (quoted or self._header_requested or _is_aligned(header, row))):
            raise refusal(
                "short_header",
                line=row.first,
                cells=row.extent,
                header=header.first,
                names=len(header.cells),
                skip=header.last,
                lacks_one=lacks_one,
            )
        return replace(header, cells=["", *header.cells])

    def _is_numeric_header(self, line: Line, expected: Expectation) -> bool:
        """Tell whether a line of numbers names the columns, as pandas' 0,1,2 and years do."""
        if len(line.filled) < 2 or line is self.lines[-1]:
            return False
        if {fold(cell) for cell in line.filled} <= expected.names:
            return True
        counts = line.filled == [str(number) for number in range(len(line.filled))]
        are_years = _is_series(line) and all(map(_is_year, filter(is_number, line.filled)))
        if not (counts or are_years):
            return False
        rest = [each for each in self._body if each is not line]
        columns = [[each.cells[index] for each in rest] for index in self._numeric]
        if counts:
            decimals = sum(
                not any(cell.lstrip("-").isdecimal() for cell in cells) for cells in columns
            )
            named = len(line.filled) > 3 or not line.cells[0] or 2 * decimals > len(columns)
        else:
            named = not any(_is_year(cell) for cells in columns for cell in cells)
        self._note_doubt(line, named)
        return named

    def _find_among_text(self, expected: Expectation) -> None:
        """Find the header where there are no numbers, as a line whose cells do not come again."""
        self.start = [line.extent >= self._extent for line in self.lines].index(True)
        line, rest = self.lines[self.start], self.lines[self.start + 1 :]
        columns = [
            (cell, Counter(each.cells[index] for each in rest if index < len(each.cells)))
            for index, cell in enumerate(line.cells)
            if cell
        ]
        repeats = sum(cell in below for cell, below in columns)
        # The probability that a row would bring these new labels, from how many others occur once.
        probability = math.prod(
            (sum(uses == 1 for uses in below.values()) + 0.5) / (len(rest) + 1)
            for cell, below in columns
            if cell not in below
        )
        named = probability < P_NAME_RECURS**repeats and any(map(is_word, line.filled))
        if expected.names:
            named = any(fold(cell) in expected.names for cell in line.filled)
        elif 0 < repeats < len(columns):
            self._note_doubt(line, named)
        if named:
            self.header, self.start = line, self.start + 1

    def _note_doubt(self, line: Line, named: bool) -> None:
        self.notes.append(Finding("header_in_doubt", line=line.first, named=named))

    def _as_header(self, line: Line) -> Line:
        """Return a line without NumPy's "# ", and with two-word names kept together."""
        if self._spaced and len(line.cells) != self.width:
            text = line.text.removeprefix("#").strip()
            for cells in (text.split(), re.split(r"\s{2,}|\t", text)):
                if len(cells) == self.width:
                    return replace(line, cells=cells)
        elif line.cells[0].startswith("# ") and not line.cells[0].startswith("# of"):
            return replace(line, cells=[line.cells[0][2:], *line.cells[1:]])
        return line


def _count_numbers_and_words(cells: list[str]) -> tuple[int, int]:
    numbers = sum(is_number(cell) or is_measurement(cell) for cell in cells)
    return numbers, sum(not is_missing(cell) for cell in cells) - numbers


def _header_score(line: Line) -> tuple[bool, int]:
    units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in line.filled) > len(line.filled)
    return not units, len(set(line.filled))


def _is_aligned(header: Line, row: Line) -> bool:
    """Tell whether the names end where the cells after the first do, as in a printed frame."""
    above, below = ([word.end() for word in re.finditer(r"\S+", e.text)] for e in (header, row))
    return above == below[1:]


def _is_prose(line: Line) -> bool:
    return ", " in line.text or line.text.startswith(("#", "%", "//"))


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _is_series(line: Line) -> bool:
    """Tell whether a line's numbers are years or rise in equal steps, as in id,2019,2020."""
    numbers = [cell for cell in line.filled if is_number(cell)]
    if not numbers or not all(cell.isdecimal() and len(cell) < 10 for cell in numbers):
        return False
    steps = {int(second) - int(first) for first, second in pairwise(numbers)}
    even = len(numbers) > 2 and len(steps) == 1 and min(steps) > 0
    return even or (all(map(_is_year, numbers)) and 0 not in steps)
