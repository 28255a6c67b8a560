"""Ranges of a file's lines, written as 4,7-9."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from .conversions import is_collection, whole_number

LAST_LINE = 10**12


def ranges_in(text: str) -> list[tuple[int, int]]:
    """Parse ranges into their first and last lines.

    >>> ranges_in("4, 7-9")
    [(4, 4), (7, 9)]
    """
    found = []
    for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*-\s*", "-", text))):
        first, dash, last = part.partition("-")
        start = whole_number(1, LAST_LINE, first)
        found.append((start, whole_number(start, LAST_LINE, last) if dash else start))
    return found


def ranges_text(lines: Iterable[int]) -> str:
    """Write line numbers as ranges.

    >>> ranges_text([9, 4, 7, 8])
    '4,7-9'
    """
    runs = groupby(enumerate(sorted(set(lines))), lambda pair: pair[1] - pair[0])
    return _join_ranges((each[0][1], each[-1][1]) for each in (list(run) for _, run in runs))


def read_ranges(given: Any) -> str:
    text = ",".join(map(str, given)) if is_collection(given) else str(given or "")
    return _join_ranges(ranges_in(text))


def _join_ranges(ranges: Iterable[tuple[int, int]]) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
