"""Counts and lists as they appear in sentences."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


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
