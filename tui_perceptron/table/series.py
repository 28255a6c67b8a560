"""A series as a table: each row's inputs are the values at the times before it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.findings import Finding
from ..options.settings import MAX_WINDOW
from .cadence import Cadence, fit_cadence
from .dates import cycle_values
from .groups import group_codes
from .table import Column, Columns, Table
from .time_order import Times, require_oldest_first, times_of

APART = MAX_WINDOW + 1  # steps, which no window reaches over


def lag_name(target: str, steps: int) -> str:
    return f"{target}(t-{steps})"


def lag_names(targets: Iterable[str], window: int) -> list[str]:
    """
    >>> lag_names(["y"], 2)
    ['y(t-2)', 'y(t-1)']
    """
    return [lag_name(name, steps) for name in targets for steps in range(window, 0, -1)]


@dataclass(frozen=True, eq=False)
class Timeline:
    """The rows of a table that have a time: group after group, and the oldest first in each."""

    table: Table
    order: Indices
    steps: Indices
    """For each row in `order`, the steps since the one before it. Over 1 is a gap."""
    starts: Indices
    """The index in `order` at which each group begins."""
    time_columns: Sequence[int]
    group_columns: Sequence[int]
    times: Times | None
    cadence: Cadence | None

    @property
    def by_group(self) -> list[Indices]:
        return np.split(self.order, self.starts[1:])

    @property
    def time_name(self) -> str:
        return " ".join(self.table.names[at] for at in self.time_columns) or "date"

    @cached_property
    def is_plain(self) -> bool:
        """Whether each row is just one step after the row above it."""
        is_whole = len(self.order) == len(self.table) and bool(np.all(self.steps[1:] == 1))
        return is_whole and bool(np.all(np.diff(self.order) == 1))

    @property
    def notes(self) -> list[Finding]:
        notes, column = [], self.time_name
        if len(self.starts) > 1:
            names = [self.table.names[at] for at in self.group_columns]
            notes.append(Finding("series_apart", series=len(self.starts), columns=names))
        if self.cadence is None:
            return notes
        if any(np.any(np.diff(rows) < 0) for rows in self.by_group):
            notes.append(Finding("put_in_order", column=column))
        if not self.cadence.step:
            notes.append(Finding("uneven_times", column=column))
        elif len(gaps := np.setdiff1d(np.flatnonzero(self.steps > 1), self.starts)):
            line = self.table.line(self.order[gaps[0]])
            notes.append(Finding("skipped_times", column=column, gaps=len(gaps), line=line))
        return notes

    def lags(self, values: NDArray[np.floating], window: int) -> list[NDArray[np.floating]]:
        """Return each row's value `window` steps earlier, and so on down to 1, or else NaN."""
        if self.is_plain:  # the lags can be views of one array
            padded = np.concatenate([np.full(window, np.nan, dtype=values.dtype), values])
            return [padded[start:][: len(values)] for start in range(window)]
        places = np.zeros(len(values), dtype=np.int64)
        places[self.order] = np.cumsum(np.minimum(self.steps, window + 1))
        padded = np.full(window + places.max() + 1, np.nan, dtype=values.dtype)
        padded[window + places[self.order]] = values[self.order]
        return [padded[start + places] for start in range(window)]

    def first_rows(self, window: int) -> Indices:
        """Return the rows whose window would reach back before their series."""
        elapsed = np.cumsum(self.steps)
        begun = np.repeat(elapsed[self.starts], np.diff(self.starts, append=len(self.order)))
        return self.order[elapsed - begun < window]


def timeline_of(
    table: Table,
    time_columns: Sequence[int],
    group_columns: Sequence[int],
    layout: str = "",
    cadence: Cadence | None = None,
    is_dated: bool = True,
) -> Timeline:
    """Put a table's rows in order. A model gives the `layout` and `cadence` that it learnt."""

    def find() -> Timeline:
        times = times_of(table, time_columns, layout) if is_dated else None
        return _find_timeline(table, time_columns, group_columns, times, cadence)

    key = "timeline", tuple(time_columns), tuple(group_columns), layout, cadence, is_dated
    return table.cached(key, find)


def lag_columns(timeline: Timeline, targets: Columns, window: int) -> dict[str, Column]:
    """Shift the targets into the input columns that `lag_names` names."""
    return {
        name: replace(column, name=name, values=values, typed=None, merged=())
        for target, column in targets.items()
        for name, values in zip(
            lag_names([target], window), timeline.lags(column.values, window), strict=True
        )
    }


def _find_timeline(
    table: Table,
    time_columns: Sequence[int],
    group_columns: Sequence[int],
    times: Times | None,
    cadence: Cadence | None,
) -> Timeline:
    groups = np.zeros(len(table), dtype=np.int64)
    if group_columns:
        groups = group_codes([table.columns[at] for at in group_columns])
    is_placed = np.ones(len(table), dtype=bool) if times is None else ~np.isnan(times.values)
    for at in group_columns:
        is_placed &= ~np.isnan(table.columns[at].values)
    if not len(rows := np.flatnonzero(is_placed)):
        raise refusal("no_complete_row", column=table.names[(*time_columns, *group_columns, 0)[0]])
    order = rows[np.lexsort([*([] if times is None else [times.values[rows]]), groups[rows]])]
    goes_on = np.diff(groups[order]) == 0
    if times is None:
        require_oldest_first(table)
        steps, cadence = np.ones(len(goes_on)) if group_columns else np.diff(_places(table)), None
    else:
        ordered = times.values[order]
        twice = np.flatnonzero(goes_on & (np.diff(ordered) == 0))
        if len(twice) and not (times.kind == "date" and _are_clock_changes(ordered[twice])):
            lines = sorted(map(table.line, order[twice[0] :][:2]))
            raise refusal("same_time", lines=lines, time=times.texts(ordered[twice[:1]])[0])
        cadence = cadence or fit_cadence(
            ordered, goes_on & (np.diff(ordered) > 0), times.kind == "date"
        )
        steps = cadence.steps_between(ordered)
    steps = np.append(APART, np.where(goes_on, np.minimum(steps, APART), APART)).astype(np.int64)
    starts = np.flatnonzero(np.append(True, ~goes_on))
    return Timeline(table, order, steps, starts, time_columns, group_columns, times, cadence)


def _are_clock_changes(days: Floats) -> bool:
    """Tell whether these all fall in the small hours of a Sunday, which summer time repeats."""
    hours = cycle_values("hour", days)
    return bool(np.all((cycle_values("weekday", days) == 6) & (hours >= 1) & (hours <= 3)))


def _places(table: Table) -> Indices:
    """Return each row's step in the file. A row of empty cells keeps its own, as a gap."""
    lines = table.all_lines
    # In a lone column such a row is a blank line, unless the whole file is spaced out.
    if len(table.columns) == 1 and len(lines) > 1 and np.median(np.diff(lines)) == 1:
        return lines
    return np.arange(len(table)) + np.searchsorted(table.vacant_lines, lines)
