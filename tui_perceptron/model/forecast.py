"""A series, continued: each answer becomes an input of the next."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop
from ..table.series import Timeline, lag_names
from ..table.variable import UNSEEN
from .matched import MatchedTable
from .perceptron import Perceptron

MAX_CHECKED_TIMES = 25


@dataclass(frozen=True, eq=False)
class Forecast:
    matched: MatchedTable
    timeline: Timeline
    answers: Floats
    """They have the shape (series, steps, targets), and the form of `Perceptron.answers`."""
    held_from: int | None
    """The first step that would have gone below 0, in a series that never did."""

    @property
    def steps(self) -> int:
        return int(self.answers.shape[1])

    @property
    def groups(self) -> dict[str, list[str | float | None]]:
        """Whose series each answer is of, by column, in the order of series and then steps."""
        rows = np.repeat(self.timeline.order[self.timeline.starts], self.steps)
        columns = (self.matched.table.columns[at] for at in self.timeline.group_columns)
        return {column.name: column.cells(rows) for column in columns}

    @cached_property
    def dates(self) -> list[str] | None:
        """The time of each answer in that order, if the series has evenly spaced times."""
        times, cadence = self.timeline.times, self.timeline.cadence
        if not (times and cadence and cadence.step):
            return None
        recent = times.values[self.timeline.by_group[0][-MAX_CHECKED_TIMES:]]
        if not cadence.foretells(recent):
            return None
        lasts = (times.values[rows[-1]] for rows in self.timeline.by_group)
        return times.texts(np.concatenate([cadence.following(it, self.steps) for it in lasts]))

    @property
    def notes(self) -> list[Finding]:
        """Name the first step that is a whole training range outside it, and any held at 0."""
        targets = self.matched.model.targets.variables
        low, high = np.array([(each.minimum, each.maximum) for each in targets]).T
        near = (self.answers >= 2 * low - high) & (self.answers <= 2 * high - low)
        far = np.flatnonzero(~(near | [bool(each.labels) for each in targets]).all(axis=(0, 2)))
        notes = [Finding("forecast_runs_off", step=int(step) + 1) for step in far[:1]]
        return notes + [Finding("forecast_held", step=self.held_from)] * bool(self.held_from)


def require_window(model: Perceptron) -> int:
    if not model.settings.window:
        raise refusal("no_window")
    return model.settings.window


def forecast_of(matched: MatchedTable, steps: int, stop: Stop) -> Forecast:
    """Continue each of the table's series from its last window."""
    model, table, timeline = matched.model, matched.table, matched.timeline
    targets, window = model.targets.variables, require_window(model)
    if not (matched.targets and timeline):
        raise refusal("empty_series", table=table.name, series=[each.name for each in targets])
    by_group = timeline.by_group
    values = np.full((len(by_group), window + steps, len(targets)), np.nan)
    for own, rows, end in zip(values, by_group, np.cumsum([*map(len, by_group)]), strict=True):
        own[:window] = _last_values(matched, timeline, rows[-window:], timeline.steps[:end])
    lows = [min(each.minimum, matched.targets[each.name].extent[0]) for each in targets]
    floors, held_from = np.where(np.array(lows) >= 0, 0.0, -np.inf), None
    for step in range(steps):
        stop.check()
        answers = model.answers(_nets_after(model, values[:, step : step + window]))
        if held_from is None and (answers < floors).any():
            held_from = step + 1
        values[:, window + step] = np.maximum(answers, floors)
        if not np.isfinite(values[:, window + step]).all():
            break
    return Forecast(matched, timeline, values[:, window:], held_from)


def _nets_after(model: Perceptron, windows: Floats) -> Floats:
    """Return the net inputs for windows of shape (series, window, targets)."""
    targets = model.targets.variables
    if not (model.inputs.derived or model.targets.has_classes):  # each value is one input
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = model.inputs.scaling.apply(windows.swapaxes(1, 2).reshape(len(windows), -1))
            return model.weights[:, 0] + scaled @ model.weights[:, 1:].T
    columns = {
        name: target.column_of(values)
        for target, lags in zip(targets, windows.T, strict=True)
        for name, values in zip(lag_names([target.name], len(lags)), lags, strict=True)
    }
    return model.net_inputs(columns, np.arange(len(windows)))


def _last_values(
    matched: MatchedTable, timeline: Timeline, rows: Indices, steps: Indices
) -> Floats:
    """Return the values of a series' last `rows`. `steps` are the timeline's, up to the last."""
    table, targets = matched.table, matched.model.targets.variables
    if len(rows) < (window := require_window(matched.model)):
        raise refusal("short_series", table=table.name, rows=len(rows), window=window)
    known = matched.y_true(rows)
    gaps = np.isnan(known) | ((known == UNSEEN) & [bool(each.labels) for each in targets])
    after_skips = table.all_lines[rows[1:][steps[-window:][1:] > 1]]
    if timeline.cadence and len(after_skips):
        line = int(after_skips[-1])
        raise refusal("skip_at_the_end", window=window, column=timeline.time_name, line=line)
    if lines := [*table.all_lines[rows[gaps.any(axis=1)]], *after_skips - 1]:
        raise refusal("gap_at_the_end", window=window, line=int(max(lines)))
    return known
