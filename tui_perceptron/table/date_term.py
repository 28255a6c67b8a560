"""The term of a column of dates: a trend, and an effect for each weekday, month or hour."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from .cells import Notation
from .dates import CLOCK, MONTH_NAMES, cycle_values, format_dates
from .row_code import RowCode
from .syntax_tree import Node, op
from .table import Column
from .terms import Cells, Feature, Term, indicator
from .variable import Calendar, Variable, learn_variable

CYCLE_LABELS = {
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
    "month": MONTH_NAMES,
    "hour": tuple(map(str, range(24))),
}
MIN_SPANS = {"weekday": 14, "month": 366, "hour": 2}  # days; enough for its values to recur
MAX_SURVEYED_ROWS = 20_000


class DateTerm(Term):
    @property
    def calendar(self) -> Calendar:
        assert self.variable.calendar is not None
        return self.variable.calendar

    @property
    def origin(self) -> float:
        """The day from which the trend counts."""
        return float(np.floor(self.variable.minimum))

    def value_features(self) -> list[Feature]:
        seen, features = self.variable, []
        if self.calendar.has_trend:
            name = f"days({seen.name} - {format_dates([self.origin])[0]})"
            low, high, fill = (it - self.origin for it in (seen.minimum, seen.maximum, seen.median))
            features.append(Feature(name, low, high, False, seen.name, fill))
        for cycle, values in self.calendar.cycles:
            names = (f"{cycle}({seen.name})={CYCLE_LABELS[cycle][value]}" for value in values)
            features += [indicator(name, seen.name, 0.0, 1 / len(values)) for name in names]
        return features

    def values(self, cells: Cells) -> Floats:
        days = cells[self.variable.name]
        parts = [days[None] - self.origin] * self.calendar.has_trend
        for cycle, values in self.calendar.cycles:
            one_hot = 1.0 * (cycle_values(cycle, days) == np.array(values)[:, None])
            one_hot[:, ~one_hot.any(axis=0)] = 1 / len(values)  # an unseen one is the average
            parts.append(one_hot)
        return np.where(np.isnan(days), np.nan, np.vstack(parts))

    def value_code(self, row: RowCode) -> tuple[list[Node], Node]:
        name = self.variable.name
        code: list[Node] = [op("-", row.cells[name], self.origin)] * self.calendar.has_trend
        for cycle, values in self.calendar.cycles:
            tests = (op("==", row.cycles[name][cycle], float(value)) for value in values)
            code += [op("cases", test, 1.0, 0.0) for test in tests]
        return code, op("cases", row.gaps[name], 1.0, 0.0)

    def centre(self, slopes: Floats) -> Floats:
        total = np.zeros(len(slopes))
        for part, span in self.parts():
            if part != "trend":
                total += (shared := slopes[:, span].mean(axis=1))
                slopes[:, span] -= shared[:, None]
        return total

    def parts(self) -> Iterator[tuple[str, slice]]:
        """Yield the trend and each cycle, with the slice of the term's features that it makes."""
        start = int(self.calendar.has_trend)
        yield from [("trend", slice(0, 1))] * start
        for cycle, values in self.calendar.cycles:
            yield cycle, slice(start, start := start + len(values))

    def without(self, parts: set[str]) -> Variable:
        """Return its variable without these parts."""
        cycles = tuple(each for each in self.calendar.cycles if each[0] not in parts)
        has_trend = self.calendar.has_trend and "trend" not in parts
        calendar = replace(self.calendar, has_trend=has_trend, cycles=cycles)
        return replace(self.variable, calendar=calendar)


def learn_date_variable(name: str, column: Column, rows: Indices) -> Variable:
    """Learn the range of some dates, with the trend and every cycle that they span enough of."""
    dates = column.dates
    assert dates is not None
    has_time = dates.layout == CLOCK or bool(np.any(column.days(rows) % 1 > 0))
    calendar = Calendar(dates.layout, has_time)
    # The cells that were no dates are gaps for this model ever after.
    unusual = (cell for cell, label in column.notation.spellings if label is None)
    notation = Notation(spellings=tuple((cell, None) for cell in (*unusual, *sorted(dates.gaps))))
    days = Variable(name, 0.0, 0.0, None, calendar=calendar).read(column, rows)
    seen = learn_variable(name, Column(name, days), np.arange(len(rows)), as_labels=False)
    some = subsample(days[~np.isnan(days)], MAX_SURVEYED_ROWS)
    is_clock, steps = dates.layout == CLOCK, np.diff(np.unique(np.floor(some)))
    spanned = [cycle for cycle, span in MIN_SPANS.items() if seen.maximum - seen.minimum >= span]
    if len(steps) and steps.min() >= 28 and "weekday" in spanned:  # months begin on any weekday
        spanned.remove("weekday")
    found = {it: np.unique(cycle_values(it, some)) for it in (["hour"] if is_clock else spanned)}
    cycles = tuple((it, tuple(values.tolist())) for it, values in found.items() if len(values) > 1)
    return replace(
        seen,
        notation=notation,
        calendar=replace(calendar, has_trend=not (is_clock and cycles), cycles=cycles),
    )
