"""Cuts the first lines of a file into cells, with the separator that makes the best table."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, takewhile

from ...options.reading import NO_SEPARATOR, SEPARATORS, SPACES, Reading
from ...table.cells import is_missing, is_number, split_unit

_TOKEN = re.compile(r'"((?:[^"]|"")*)"|([^ \t\n]+)')
_UNSPLIT = re.compile(r"[;\t|]|\d,|,\d|\d +-?\d+[ .]|^\d+ .* -?\d+$")


@dataclass(frozen=True)
class Line:
    first: int
    """The line's number in the file. A quoted line break makes `last` differ."""
    last: int
    text: str
    cells: list[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @cached_property
    def extent(self) -> int:
        """Count the cells, without the empty ones at the end."""
        return max((index for index, cell in enumerate(self.cells, 1) if cell), default=0)


def split_lines(texts: Sequence[str], first: int, separator: str) -> list[Line]:
    """Split the lines that are not blank into cells, and number them from `first`."""
    lines = []
    if separator == SPACES:
        for number, text in enumerate(texts, first):
            cells = [(bare or quoted).strip() for quoted, bare in _TOKEN.findall(text)]
            lines.append(Line(number, number, text, cells))
    else:
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
        done = 0
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            lines.append(Line(first + done, first + reader.line_num - 1, texts[done], stripped))
            done = reader.line_num
    return [line for line in lines if line.filled]


def modal_width(lines: Sequence[Line]) -> int:
    # Later lines count double: titles stand at the top.
    widths = Counter(len(line.cells) for line in [*lines, *lines[len(lines) // 2 :]])
    return widths.most_common(1)[0][0]


def choose_separator(texts: Sequence[str], reading: Reading) -> str:
    if reading.separator:
        return reading.separator
    # A line that closes a quoted cell is no comment.
    texts = [t for t in texts if not t.startswith(("# ", "```")) or t.count('"') % 2] or texts
    joined = "".join(texts)
    candidates = [
        separator
        for separator in SEPARATORS.values()
        if separator in joined.replace("\t", "\t ") or separator == NO_SEPARATOR
    ]
    scores = {each: _score(split_lines(texts, 1, each), each) for each in candidates}
    best = max(scores, key=lambda separator: scores[separator])
    if best == "," and _is_lone_column(split_lines(texts, 1, NO_SEPARATOR), reading):
        return NO_SEPARATOR
    if best == "," and _is_spaced(split_lines(texts, 1, SPACES)):
        return SPACES
    if best == SPACES and _share_a_unit(split_lines(texts, 1, NO_SEPARATOR)):
        return NO_SEPARATOR
    return best


def _score(lines: list[Line], separator: str) -> float:
    """Score a separator from 0 to 1, by how far the lines are of one width and hold numbers."""
    if not lines:
        return 0.0
    width = modal_width(lines)
    if width == 1 and separator != NO_SEPARATOR:
        return -1.0
    start = next(index for index, line in enumerate(lines) if len(line.cells) == width)
    body = lines[max(start, min(len(lines) // 2, 100)) :]
    regular = [line for line in body if len(line.cells) == width] or [lines[start]]
    scores = [_cell_score(cell) for line in regular[-40:] for cell in line.filled]
    consistency = (len(regular) + len(body)) / (2 * len(body))
    return round(consistency * sum(scores) / len(scores), 9)


def _cell_score(cell: str) -> float:
    if is_missing(cell) or is_number(cell):
        return 1.0
    return 0.1 if _UNSPLIT.search(cell) or cell.endswith(",") else 0.3 if "," in cell else 0.5


def _is_spaced(lines: list[Line]) -> bool:
    """Tell whether the header shows that lines such as "red 1,5" are cut at spaces, not commas."""
    rows = list(takewhile(lambda line: any(map(is_number, line.cells)), reversed(lines)))
    if not 0 < len(rows) < len(lines):
        return False
    header = lines[-len(rows) - 1]
    one_width = all(1 < len(row.cells) == len(header.cells) for row in rows)
    return one_width and all(
        is_number(cell) for line in (header, *rows) for cell in line.cells if "," in cell
    )


def _share_a_unit(lines: list[Line]) -> bool:
    """Tell whether lines such as "2 kg" are one column, as a lone name above them shows."""
    cells = filterfalse(is_missing, (line.cells[0] for line in lines[1:]))
    units = {parts and parts[1] for parts in map(split_unit, cells)}
    return len(units) == 1 and None not in units and " " not in lines[0].cells[0]


def _is_lone_column(lines: list[Line], reading: Reading) -> bool:
    """Tell whether lines such as 1,5 are one column of decimals, and not two of whole numbers."""
    cells = [line.cells[0] for line in lines]
    start = next((index for index, cell in enumerate(cells) if is_number(cell)), len(cells))
    body = [cell for cell in cells[start:] if not is_missing(cell)]
    if not body or not all(map(is_number, body)):
        return False
    one_name = start > 0 and "," not in cells[start - 1] and not cells[start - 1].startswith("#")
    directly_above = lines[start - 1].last + 1 == lines[start].first
    leading_zero = any(re.search(r",0\d", cell) for cell in body)
    return reading.decimal == "," or (one_name and directly_above) or leading_zero
