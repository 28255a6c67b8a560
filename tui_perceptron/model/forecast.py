"""A series, continued: each answer becomes an input of the next."""

from dataclasses import dataclass

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.findings import Finding
from ..base.stop import Stop
from ..table.series import lag_names, times_of
from ..table.table import Column
from ..table.variable import UNSEEN, label_text
from .matched import MatchedTable
from .perceptron import Perceptron


@dataclass(frozen=True, eq=False)
class Forecast:
    matched: MatchedTable
    answers: Floats
    """A row for each step, as in `Perceptron.answers`."""
    held_from: int | None
    """The first step that would have gone below 0, in a series that never did."""

    @property
    def notes(self) -> list[Finding]:
        """Name the first step that is a whole training range outside it, and any held at 0."""
        targets = self.matched.model.targets.variables
        low, high = np.array([(each.minimum, each.maximum) for each in targets]).T
        near = (self.answers >= 2 * low - high) & (self.answers <= 2 * high - low)
        far = np.flatnonzero(~(near | [bool(each.labels) for each in targets]).all(axis=1))
        notes = [Finding("forecast_runs_off", step=int(step) + 1) for step in far[:1]]
        return notes + [Finding("forecast_held", step=self.held_from)] * bool(self.held_from)


def require_window(model: Perceptron) -> int:
    if not model.settings.window:
        raise refusal("no_window")
    return model.settings.window


def forecast_of(matched: MatchedTable, steps: int, stop: Stop) -> Forecast:
    model, table = matched.model, matched.table
    targets, window = model.targets.variables, require_window(model)
    if not matched.targets:
        raise refusal("empty_series", table=table.name, series=[each.name for each in targets])
    known = _last_values(matched, window)
    values = np.vstack([known, np.full((steps, len(targets)), np.nan)])
    lows = [min(each.minimum, matched.targets[each.name].extent[0]) for each in targets]
    floors, held_from = np.where(np.array(lows) >= 0, 0.0, -np.inf), None
    for step in range(steps):
        stop.check()
        answers = model.answers(_nets_after(model, values[step : step + window]))[0]
        if held_from is None and (answers < floors).any():
            held_from = step + 1
        values[window + step] = np.maximum(answers, floors)
        if not np.isfinite(values[window + step]).all():
            break
    return Forecast(matched, values[window:], held_from)


def _nets_after(model: Perceptron, window: Floats) -> Floats:
    targets = model.targets.variables
    if not (model.inputs.derived or model.targets.has_classes):  # each value is one input
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = model.inputs.scaling.apply(window.T.reshape(1, -1))
            return model.weights[:, 0] + scaled @ model.weights[:, 1:].T
    columns = {
        name: Column(name, np.array([value]), tuple(map(label_text, target.labels or ())) or None)
        for target, values in zip(targets, window.T, strict=True)
        for name, value in zip(lag_names([target.name], len(window)), values, strict=True)
    }
    return model.net_inputs(columns, np.arange(1))


def _last_values(matched: MatchedTable, window: int) -> Floats:
    table, targets = matched.table, matched.model.targets.variables
    if len(table) < window:
        raise refusal("short_series", table=table.name, rows=len(table), window=window)
    rows = np.arange(len(table) - window, len(table))
    known = matched.y_true(rows)
    gaps = np.isnan(known) | ((known == UNSEEN) & [bool(each.labels) for each in targets])
    after_vacancies = rows[1:][np.diff(times_of(table)[rows]) > 1]
    lines = [*table.all_lines[rows[gaps.any(axis=1)]], *table.all_lines[after_vacancies] - 1]
    if lines:
        raise refusal("gap_at_the_end", window=window, line=int(max(lines)))
    return known
