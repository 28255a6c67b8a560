"""The exported code that turns the text of a date into days, as `parse_dates` does."""

from .dates import (
    CLOCK,
    COMPACT,
    COMPACT_MONTH,
    ISO,
    MONTH_STEMS,
    PIVOT_YEAR,
    SECONDS_A_DAY,
    SERIAL,
    SERIALS,
)
from .syntax_tree import Assignment, Node, op
from .variable import Calendar

DAYS_TO_1970 = 719_469.0  # from the last day of February in the year 0


def date_code(name: str, text: Node, calendar: Calendar) -> tuple[Node, dict[str, Node], Node]:
    """Write the days since 1970, the value of each cycle, and whether the text is no date."""
    runs = Assignment(f"{name}_runs", op("digit_runs", text), "text")
    numbers: list[Node] = [
        Assignment(f"{name}_n{at}", op("nth_number", runs, float(at)), "number")
        for at in range(1, 7)
    ]
    fields = _fields(name, text, numbers, calendar.layout)
    if calendar.layout not in (ISO, CLOCK):  # a database or a spreadsheet may have rewritten it
        tests = [op(">", numbers[0], 999.0), op(">", 1e4, numbers[0]), op(">", numbers[2], 0.0)]
        tests += [op("==", fields["m"], 0.0)] * ("m%m" in calendar.layout)
        is_iso = Assignment(f"{name}_is_iso", op("all", *tests), "truth")
        as_iso = _fields(name, text, numbers, ISO)
        fields = {key: op("cases", is_iso, as_iso[key], own) for key, own in fields.items()}
    year, month, day, hour = (
        Assignment(f"{name}_{title}", fields[key], "number")
        for key, title in zip("YmdH", ("year", "month", "day", "hour"), strict=True)
    )
    is_bad = [op(">", 1.0, month), op(">", month, 12.0), op(">", 1.0, day)]
    is_bad += [op(">", 1670.0, year), op(">", year, 2270.0)]
    whole: Node = Assignment(f"{name}_days", _days_since_1970(year, month, day), "number")
    is_bad.append(op(">=", whole, _days_since_1970(year, op("+", month, 1.0), 1.0)))
    if calendar.layout == CLOCK:
        whole, is_bad = 0.0, [op(">", hour, 23.0), op("==", _holds(text, ":", "."), 0.0)]
    half_day = op("cases", op(">", 12.0, hour), _holds(text, "pm"), op("neg", _holds(text, "am")))
    hours = op("+", hour, op("*", 12.0, half_day))
    seconds = op("sum", op("*", 3600.0, hours), op("*", 60.0, fields["M"]), fields["S"])
    days = op("+", whole, op("/", seconds, float(SECONDS_A_DAY))) if calendar.has_time else whole
    weekday = _remainder(op("+", whole, 3.0), 7.0)
    return (
        days,
        {"weekday": weekday, "month": op("-", month, 1.0), "hour": hours},
        op("any", *is_bad),
    )


def _fields(name: str, text: Node, numbers: list[Node], layout: str) -> dict[str, Node]:
    """Say which of a text's numbers is each field of a layout, by its letter in strptime."""
    if layout == COMPACT:
        pairs = (
            _remainder(_quotient(it, size), 100.0)
            for it in numbers[:2]
            for size in (1e4, 100.0, 1.0)
        )
        return dict(zip("YmdHMS", pairs, strict=True)) | {"Y": _quotient(numbers[0], 1e4)}
    fields: dict[str, Node] = {"Y": 1970.0, "m": 1.0, "d": 1.0, "H": 0.0, "M": 0.0, "S": 0.0}
    if layout == SERIAL:
        return fields | _civil_date(name, numbers[0])
    if layout == COMPACT_MONTH:
        return fields | {"Y": _quotient(numbers[0], 100.0), "m": _remainder(numbers[0], 100.0)}
    parts = (f"{layout} {CLOCK}" if "%d" in layout else layout).split()
    for part, number in zip((it for it in parts if it != "m%m"), numbers, strict=False):
        if part in ("%y", "%Y"):
            century = op(
                "cases",
                op(">", number, 99.0),
                0.0,
                op(">=", number, float(PIVOT_YEAR)),
                1900.0,
                2000.0,
            )
            fields["Y"] = op("+", number, century) if part == "%y" else number
        else:
            fields[part[-1]] = op("-", op("*", 3.0, number), 2.0) if part == "q%m" else number
    if "m%m" in parts:
        cases = ((_holds_any(text, *it), float(at)) for at, it in enumerate(MONTH_STEMS, 1))
        named = op("cases", *(each for case in cases for each in case), 0.0)
        fields["m"] = Assignment(f"{name}_named", named, "number")
    return fields


def _days_since_1970(year: Node, month: Node, day: Node) -> Node:
    """Count in years that begin with March, so that a leap day is the last of its year."""
    years = op("-", year, op("cases", op(">", 3.0, month), 1.0, 0.0))
    months = op("+", month, op("cases", op(">", 3.0, month), 9.0, -3.0))
    leap_days = op(
        "-", op("+", _quotient(years, 4.0), _quotient(years, 400.0)), _quotient(years, 100.0)
    )
    in_year = _quotient(op("+", op("*", 153.0, months), 2.0), 5.0)
    return op("sum", op("*", 365.0, years), leap_days, in_year, day, -DAYS_TO_1970)


def _civil_date(name: str, serial: Node) -> dict[str, Node]:
    """Undo that for a spreadsheet's day, from 1 March 1900 until the leap years change in 2100."""
    days = op("-", serial, 61.0)
    years = _quotient(op("+", op("*", 4.0, days), 3.0), 1461.0)
    in_year = Assignment(
        f"{name}_in_year", op("-", days, _quotient(op("*", 1461.0, years), 4.0)), "number"
    )
    months = _quotient(op("+", op("*", 5.0, in_year), 2.0), 153.0)
    is_next_year = op("cases", op(">", months, 9.0), 1.0, 0.0)
    is_known = op(
        "all", op(">=", serial, float(SERIALS.start)), op(">", float(SERIALS.stop), serial)
    )
    return {
        "Y": op("cases", is_known, op("sum", 1900.0, years, is_next_year), 0.0),
        "m": op("sum", 3.0, months, op("*", -12.0, is_next_year)),
        "d": op("-", op("+", in_year, 1.0), _quotient(op("+", op("*", 153.0, months), 2.0), 5.0)),
    }


def _holds(text: Node, *words: str) -> Node:
    return op("cases", _holds_any(text, *words), 1.0, 0.0)


def _holds_any(text: Node, *words: str) -> Node:
    # Not every language sets case aside beyond ASCII.
    cased = ([it] if it.isascii() else [it, it.title(), it.upper()] for it in words)
    return op("any", *(op("holds", text, it) for its in cased for it in its))


def _quotient(number: Node, by: float) -> Node:
    return op("floor", op("/", number, by))


def _remainder(number: Node, by: float) -> Node:
    return op("-", number, op("*", by, _quotient(number, by)))
