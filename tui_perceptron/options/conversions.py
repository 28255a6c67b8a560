"""Converters from text or a Python value to an option's value. A bad one raises `REJECTIONS`."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

Convert = Callable[[Any], Any]
REJECTIONS = (ValueError, TypeError, OverflowError, LookupError)
LAST_LINE = 10**12


def read_number(given: Any) -> float:
    """Read a finite number as people type it.

    >>> read_number("0,5")
    0.5
    """
    if isinstance(given, str):
        given = given.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return require_between(float(given), -math.inf, math.inf)


def require_between(value: float, above: float, below: float) -> float:
    if not above < value < below:
        raise ValueError
    return value


def positive(given: Any) -> float:
    return require_between(read_number(given), 0, math.inf)


def non_negative(below: float, given: Any) -> float:
    value = read_number(given)
    return value and require_between(value, 0, below)


def fraction(given: Any) -> float:
    percent = isinstance(given, str) and given.endswith("%")
    return non_negative(1, read_number(given[:-1]) / 100 if percent else given)


def whole_number(minimum: int, maximum: int, given: Any) -> int:
    # "10,000" must not pass for 10.
    value = read_number(re.sub(r"[ ,](?=\d{3}\b)", "", given) if isinstance(given, str) else given)
    if not value.is_integer() or not minimum <= value <= maximum:
        raise ValueError
    return int(value)


def split_list(text: str) -> list[str]:
    """Split a list of numbers at commas, or at spaces if it has any: commas are then decimal."""
    return re.split(r",?\s+" if " " in text.strip() else ",", text.strip())


def inclusive_range(start: float, stop: float, step: float, maximum: int) -> list[float]:
    """Return a range with both ends. A long one is cut to `maximum` + 1 values, to be refused."""
    steps = math.floor(min((stop - start) / step + 1e-9, maximum))
    return [float(f"{start + index * step:.12g}") for index in range(steps + 1)]


def is_collection(given: Any) -> bool:
    return hasattr(given, "__iter__") and not isinstance(given, str)


def split_items(given: Any) -> tuple[str, ...]:
    """Read one text or several. Semicolons separate them too, as in a field of the form."""
    texts = given if is_collection(given) else [given]
    parts = (part for each in texts for part in str(each).split(";"))
    return () if given is None else tuple(dict.fromkeys(filter(None, map(str.strip, parts))))


def optional(convert: Convert, word: str = "auto") -> Convert:
    def convert_optional(given: Any) -> Any:
        unset = given is None or (isinstance(given, str) and given.strip().lower() in ("", word))
        return None if unset else convert(given)

    return convert_optional


def on_or_off(given: Any) -> bool:
    return bool((False, True, "off", "on", "no", "yes").index(given) % 2)


def text_or_none(given: Any) -> str | None:
    return None if given is None else str(given)


def column_refs(given: Any) -> tuple[str | int, ...]:
    """Read one column or several, by name or number."""
    refs = () if given is None else tuple(given) if is_collection(given) else (given,)
    return tuple(ref if isinstance(ref, str) else operator.index(ref) for ref in refs)


def parse_ranges(text: str) -> list[tuple[int, int]]:
    """Parse ranges into their first and last lines.

    >>> parse_ranges("4, 7-9")
    [(4, 4), (7, 9)]
    """
    found = []
    for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*-\s*", "-", text))):
        first, dash, last = part.partition("-")
        start = whole_number(1, LAST_LINE, first)
        found.append((start, whole_number(start, LAST_LINE, last) if dash else start))
    return found


def format_ranges(lines: Iterable[int]) -> str:
    """Write line numbers as ranges.

    >>> format_ranges([9, 4, 7, 8])
    '4,7-9'
    """
    runs = groupby(enumerate(sorted(set(lines))), lambda pair: pair[1] - pair[0])
    return _join_ranges((each[0][1], each[-1][1]) for each in (list(run) for _, run in runs))


def read_ranges(given: Any) -> str:
    text = ",".join(map(str, given)) if is_collection(given) else str(given or "")
    return _join_ranges(parse_ranges(text))


def _join_ranges(ranges: Iterable[tuple[int, int]]) -> str:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)
