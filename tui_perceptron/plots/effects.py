"""Partial dependence plots, which show the prediction against one column or a pair."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.dates import date_axis, with_cycle_value
from ..table.lookup import TableAxis
from ..table.table import Column
from ..table.variable import Variable, label_text
from .figure import Axis, Figure, Series, series_style

MAX_PLOTTED_ROWS = 300
MAX_MARKER_ROWS = 60
MAX_BINNED_ROWS = 20_000
AVERAGED_CELLS = 20_000  # rows times inputs, for each point of the curve
POINTS, BINS, MAX_SHOWN_LABELS, MAX_PAIR_CURVES = 60, 12, 30, 4


def scatter_series(label: str, x: Floats, y: Floats, index: int = 0) -> Series:
    """Return rows as a series. Many rows get fine dots, which show where they crowd."""
    marker, colour = series_style(index)
    if len(x) > MAX_MARKER_ROWS and not index:
        return Series(label, x, y, "fine", colour)
    return Series(label, x, y, marker, colour, "rows")


def effects_figure(matched: MatchedTable, rows: Indices, name: str, neuron: int) -> Figure:
    """Plot the partial dependence: the rows' mean prediction as a column is set to each value.

    A pair has such a curve along its first column for a few values of its second.
    """
    model, targets = matched.model, matched.model.targets
    lookup = next((each for each in model.inputs.lookups if each.name == name), None)
    pair = lookup if lookup and lookup.is_pair else None
    variables = {each.name: each for each in model.inputs.variables}
    across = lookup.axes[0] if lookup else _whole_axis(variables[name])
    variable, target = across.variable, targets.neuron_targets[neuron]
    grid = np.array(across.points)
    if not across.is_discrete:
        grid = np.linspace(*across.usual_range, POINTS)
    at = targets.variables.index(target)
    span = targets.spans[at]
    label = 1 if len(target.labels or ()) == 2 else neuron - span.start

    def mean_answers(*held: tuple[TableAxis, Floats]) -> Floats:
        nets = _nets_at(matched, rows, [(across, grid), *held])
        curve = model.answers(nets)[:, at]
        if target.labels:
            has_shares = model.gives_probabilities
            curve = (
                model.probabilities(nets, span)[:, label] if has_shares else 1.0 * (curve == label)
            )
        means = np.ma.masked_invalid(curve.reshape(len(grid), -1)).mean(axis=1)
        return np.asarray(means.filled(np.nan))

    y_axis = Axis(target.name)
    if target.labels:
        y_axis = Axis(f"share of {target.name}={label_text(target.labels[label])}", limits=(0, 1))
    title, origin, unit = across.name, 0.0, 1.0
    if variable.calendar and not across.cycle:
        title, origin, unit = date_axis(title, grid[0], grid[-1], variable.calendar.layout)
    places = np.arange(float(len(grid))) if across.is_discrete else (grid - origin) / unit
    x_axis = Axis(title, names=tuple(map(across.text_of, across.points)) * across.is_discrete)
    if pair:
        second, curves = pair.axes[1], []
        for index, value in enumerate(_few_values(matched, rows, second)):
            means = mean_answers((second, np.full(len(grid), value)))
            legend = f"{second.name} " * (not index) + second.text_of(value)
            curves.append(
                Series(
                    legend,
                    places,
                    means,
                    *series_style(index),
                    "rows" if across.is_discrete and not across.cycle else "line",
                )
            )
        return Figure(x_axis, y_axis, tuple(curves))
    sampled = subsample(rows, MAX_BINNED_ROWS if target.labels else MAX_PLOTTED_ROWS)
    x, y = variable.read(matched.inputs[name], sampled), matched.y_true(sampled)[:, at]
    is_shown = (x >= grid[0]) & (x <= grid[-1]) if lookup else ~np.isnan(x)
    x, y = x[is_shown], y[is_shown]
    if target.labels:
        x, y = _bin_means(x, 1.0 * (y == label))
    answer = Series("answer", places, mean_answers(), "fine", "yellow", "line")
    if variable.labels:
        answer = replace(answer, marker="diamond", shape="points")
    return Figure(x_axis, y_axis, (scatter_series("rows", (x - origin) / unit, y), answer))


def rank_terms(model: Perceptron, importance: Mapping[str, float]) -> list[str]:
    """Name the columns in use and the pairs, by falling importance.

    A plain layer's numbers come before its labels, whose plots say less.
    """
    names = {each.name: bool(each.labels) for each in model.inputs.used_variables}
    if model.settings.improve:
        names = dict.fromkeys([*names, *(each.name for each in model.inputs.lookups)], False)
    return sorted(names, key=lambda name: (names[name], -importance.get(name, 0.0)))


def _whole_axis(variable: Variable) -> TableAxis:
    return TableAxis(
        variable, tuple(map(float, range(len(variable.labels or ()))))[:MAX_SHOWN_LABELS]
    )


def _few_values(matched: MatchedTable, rows: Indices, axis: TableAxis) -> list[float]:
    """Choose a low, a middle and a high value of a number, or some of the labels."""
    if axis.is_discrete:
        return list(axis.points[:: -(-len(axis.points) // MAX_PAIR_CURVES)])
    values = axis.variable.read(matched.inputs[axis.name], subsample(rows, MAX_BINNED_ROWS))
    values = np.nan_to_num(values, nan=axis.variable.median)
    usual = np.unique(np.quantile(values, [0.1, 0.5, 0.9], method="nearest"))
    return list(usual.tolist()) if len(usual) > 1 else [axis.points[0], axis.points[-1]]


def _nets_at(matched: MatchedTable, rows: Indices, grids: list[tuple[TableAxis, Floats]]) -> Floats:
    """Return the net inputs of one subsample of rows, with the axes at each value in turn."""
    recipe, steps = matched.model.inputs, len(grids[0][1])
    sampled = subsample(rows, min(200, max(10, AVERAGED_CELLS // recipe.width)))
    cells = {name: np.tile(it, steps) for name, it in recipe.cells(matched.inputs, sampled).items()}
    for axis, grid in grids:
        values, own = np.repeat(grid, len(sampled)), cells[axis.variable.name]
        if axis.cycle:
            values = with_cycle_value(
                axis.cycle, np.nan_to_num(own, nan=axis.variable.median), values
            )
        elif axis.variable.calendar:
            # A cycle too fine for the grid would show as a false one, so the rows keep theirs.
            step = grid[1] - grid[0]
            if period := 7 * (step > 1) or 1 * (step > 1 / 8):
                values += (np.nan_to_num(own) - values + period / 2) % period - period / 2
        cells[axis.variable.name] = values
    columns = {each.name: each.column_of(cells[each.name]) for each in recipe.used_variables}
    columns |= {name: Column(name, np.zeros(len(values))) for name in recipe.unused}
    return matched.model.net_inputs(columns, np.arange(len(values)))


def _bin_means(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the means of x and y for each distinct x or, if there are many, each quantile bin."""
    edges = np.unique(x)
    if len(edges) > MAX_SHOWN_LABELS:
        edges = np.quantile(x, np.arange(BINS) / BINS)
    bins = np.unique(np.searchsorted(edges, x, "right"), return_inverse=True)[1]
    return np.bincount(bins, x) / np.bincount(bins), np.bincount(bins, y) / np.bincount(bins)
