"""Converters from text or a Python value to an option's value. A bad one raises `REJECTIONS`."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

Convert = Callable[[Any], Any]
REJECTIONS = (ValueError, TypeError, OverflowError, LookupError)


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
