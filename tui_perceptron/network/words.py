"""Numbers and lists as they appear in sentences."""

import math
import re
from collections.abc import Sequence

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def brief(value: float, digits: int = 4) -> str:
    """A rounded number, with an exponent only where it would otherwise be long.

    >>> brief(0.164617), brief(123456.7), brief(2.5e-7), brief(-0.0)
    ('0.1646', '123457', '2.5e-7', '0')
    """
    if 10**digits <= abs(value) + 0.5 < 1e10:
        return f"{value:.0f}"
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def in_full(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def percent(share: float) -> str:
    """A share as a percentage that says 100% only when it is all."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}".replace(".0%", "%")


def listed(items: Sequence[object], most: int = 5) -> str:
    """
    >>> listed(range(1, 9), most=3)
    '1, 2, 3 and 5 more'
    """
    shown = ", ".join(str(item) for item in items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def line_list(numbers: Sequence[int]) -> str:
    """
    >>> line_list([4]), line_list([4, 7])
    ('line 4', 'lines 4, 7')
    """
    return f"line{'' if len(numbers) == 1 else 's'} {listed(numbers)}"


def round_up(value: float, digits: int) -> float:
    """The least number of so many significant digits that is not below a positive value."""
    unit = 10.0 ** (math.floor(math.log10(value)) - digits + 1)
    return float(f"{math.ceil(value / unit) * unit:.{digits}g}")


def printable(text: str) -> str:
    """Users' text without the characters that would command a terminal or reorder a line."""
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)
