"""Formats counts, percentages and lists for sentences."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    """
    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(fraction: float) -> str:
    """Format a fraction as a percentage, which never rounds up to 100%."""
    return f"{min(fraction, 0.999) if fraction < 1 else fraction:.1%}".replace(".0%", "%")


def list_text(items: Sequence[object], limit: int = 5) -> str:
    """
    >>> list_text(range(1, 9), limit=3)
    '1, 2, 3 and 5 more'
    """
    shown = ", ".join(str(item) for item in items[:limit])
    return f"{shown} and {len(items) - limit:,} more" if len(items) > limit else shown


def format_line_numbers(numbers: Sequence[int]) -> str:
    """
    >>> format_line_numbers([4]), format_line_numbers([4, 7])
    ('line 4', 'lines 4, 7')
    """
    return f"line{'' if len(numbers) == 1 else 's'} {list_text(numbers)}"
