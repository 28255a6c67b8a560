"""Partial dependence plots, which show the prediction against one column over the data."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.dates import date_axis
from ..table.variable import Variable, label_text
from .figure import Axis, Figure, Series, series_style

MAX_PLOTTED_ROWS = 300
MAX_MARKER_ROWS = 60
MAX_BINNED_ROWS = 20_000
AVERAGED_CELLS = 20_000  # rows times inputs, for each point of the curve
POINTS, BINS, MAX_SHOWN_LABELS = 60, 12, 30


def scatter_series(label: str, x: Floats, y: Floats, index: int = 0) -> Series:
    """Return rows as a series. Many rows get fine dots, which show where they crowd."""
    marker, colour = series_style(index)
    if len(x) > MAX_MARKER_ROWS and not index:
        return Series(label, x, y, "fine", colour)
    return Series(label, x, y, marker, colour, "rows")


def effects_figure(matched: MatchedTable, rows: Indices, column: int, neuron: int) -> Figure:
    """Plot the partial dependence: the rows' mean prediction as one column is set to each value."""
    model = matched.model
    variable, target = model.inputs.variables[column], model.targets.neuron_targets[neuron]
    grid = np.linspace(variable.minimum, variable.maximum, POINTS)
    if variable.labels:
        grid = np.arange(float(min(len(variable.labels), MAX_SHOWN_LABELS)))
    at = model.targets.variables.index(target)
    span = model.targets.spans[at]
    nets = _nets_at(matched, rows, variable, grid)
    sampled = subsample(rows, MAX_BINNED_ROWS if target.labels else MAX_PLOTTED_ROWS)
    x, y = variable.read(matched.inputs[variable.name], sampled), matched.y_true(sampled)[:, at]
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if target.labels:
        label = 1 if len(target.labels) == 2 else neuron - span.start
        y_axis = Axis(f"share of {target.name}={label_text(target.labels[label])}", limits=(0, 1))
        answers = model.answers(nets)[:, at] == label
        curve = model.probabilities(nets, span)[:, label] if model.gives_probabilities else answers
        x, y = _bin_means(x, 1.0 * (y == label))
    else:
        y_axis, curve = Axis(target.name), model.answers(nets)[:, at]
    means = np.ma.masked_invalid(curve.reshape(len(grid), -1) * 1.0).mean(axis=1).filled(np.nan)
    title = variable.name
    if variable.calendar:
        title, origin, unit = date_axis(title, grid[0], grid[-1], variable.calendar.layout)
        x, grid = (x - origin) / unit, (grid - origin) / unit
    data = scatter_series("rows", x, y)
    if variable.labels:
        answer = Series("answer", grid, means, "diamond", "yellow")
        names = tuple(map(label_text, variable.labels[: len(grid)]))
        return Figure(Axis(variable.name, names=names), y_axis, (data, answer))
    answer = Series("answer", grid, means, "fine", "yellow", "line")
    return Figure(Axis(title), y_axis, (data, answer))


def rank_columns(model: Perceptron, importance: Mapping[str, float]) -> list[int]:
    """Return the input variables' indices: numeric ones first, then by falling importance."""
    keys = [(bool(it.labels), -importance.get(it.name, 0.0)) for it in model.inputs.variables]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _nets_at(matched: MatchedTable, rows: Indices, variable: Variable, grid: Floats) -> Floats:
    """Return the net inputs of one subsample of rows, with the variable at each value in turn."""
    sampled = subsample(rows, min(200, max(10, AVERAGED_CELLS // matched.model.inputs.width)))
    values = np.repeat(grid, len(sampled))
    if variable.calendar:
        # A cycle that the grid is too coarse for would show as a false one, so rows keep theirs.
        own = np.tile(variable.read(matched.inputs[variable.name], sampled), len(grid))
        step = grid[1] - grid[0]
        if period := 7 * (step > 1) or 1 * (step > 1 / 8):
            values += (np.nan_to_num(own) - values + period / 2) % period - period / 2
    columns = {
        each.name: each.column_of(
            values
            if each is variable
            else np.tile(each.read(matched.inputs[each.name], sampled), len(grid))
        )
        for each in matched.model.inputs.variables
    }
    return matched.model.net_inputs(columns, np.arange(len(grid) * len(sampled)))


def _bin_means(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Return the means of x and y for each distinct x or, if there are many, each quantile bin."""
    edges = np.unique(x)
    if len(edges) > MAX_SHOWN_LABELS:
        edges = np.quantile(x, np.arange(BINS) / BINS)
    bins = np.unique(np.searchsorted(edges, x, "right"), return_inverse=True)[1]
    return np.bincount(bins, x) / np.bincount(bins), np.bincount(bins, y) / np.bincount(bins)
