"""The answer against one column, over the data."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.table import Column
from ..table.variable import Variable, label_text
from .figure import Axis, Figure, Series, style

MOST_PLOTTED_ROWS = 300
MANY_ROWS = 60
MOST_BINNED_ROWS = 20_000
AVERAGED_CELLS = 20_000  # rows times inputs, for each point of the curve
POINTS, BINS, MOST_SHOWN_LABELS = 60, 12, 30


def cloud(label: str, x: Floats, y: Floats, place: int = 0) -> Series:
    """Many rows are drawn finely, so that it shows where they crowd."""
    marker, colour = style(place)
    if len(x) > MANY_ROWS and not place:
        return Series(label, x, y, "fine", colour)
    return Series(label, x, y, marker, colour, "rows")


def effects_figure(matched: MatchedTable, rows: Indices, column: int, neuron: int) -> Figure:
    """The curve is the rows' mean answer, when each is given that value and keeps its others."""
    model = matched.model
    variable, target = model.inputs.variables[column], model.targets.neuron_targets[neuron]
    along = np.linspace(variable.minimum, variable.maximum, POINTS)
    if variable.labels:
        along = np.arange(float(min(len(variable.labels), MOST_SHOWN_LABELS)))
    at = model.targets.variables.index(target)
    span = model.targets.spans[at]
    nets = _nets_along(matched, rows, variable, along)
    some = subsample(rows, MOST_BINNED_ROWS if target.labels else MOST_PLOTTED_ROWS)
    x, y = variable.read(matched.inputs[variable.name], some), matched.y_true(some)[:, at]
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if target.labels:
        label = 1 if len(target.labels) == 2 else neuron - span.start
        up = Axis(f"share of {target.name}={label_text(target.labels[label])}", limits=(0, 1))
        answers = model.answers(nets)[:, at] == label
        curve = model.probabilities(nets, span)[:, label] if model.gives_probabilities else answers
        x, y = _binned(x, 1.0 * (y == label))
    else:
        up, curve = Axis(target.name), model.answers(nets)[:, at]
    means = np.ma.masked_invalid(curve.reshape(len(along), -1) * 1.0).mean(axis=1).filled(np.nan)
    data = cloud("rows", x, y)
    if variable.labels:
        answer = Series("answer", along, means, "diamond", "yellow")
        names = tuple(map(label_text, variable.labels[: len(along)]))
        across = Axis(variable.name, names=names)
        return Figure(across, up, (data, answer))
    answer = Series("answer", along, means, "fine", "yellow", "line")
    return Figure(Axis(variable.name), up, (data, answer))


def telling_columns(model: Perceptron, importance: Mapping[str, float]) -> list[int]:
    """Places among its variables: numbers before labels, and those that matter most first."""
    keys = [(bool(it.labels), -importance.get(it.name, 0.0)) for it in model.inputs.variables]
    return sorted(range(len(keys)), key=keys.__getitem__)


def _nets_along(matched: MatchedTable, rows: Indices, variable: Variable, along: Floats) -> Floats:
    """Of the same few rows for each value in turn."""
    some = subsample(rows, min(200, max(10, AVERAGED_CELLS // matched.model.inputs.width)))
    columns = {
        name: Column(name, np.tile(column.values[some], len(along)), column.labels)
        for name, column in matched.inputs.items()
    }
    labels = tuple(map(label_text, variable.labels)) if variable.labels else None
    columns[variable.name] = Column(variable.name, np.repeat(along, len(some)), labels)
    return matched.model.net_inputs(columns, np.arange(len(along) * len(some)))


def _binned(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means over each distinct x, or over stretches of about as many rows each."""
    edges = np.unique(x)
    if len(edges) > MOST_SHOWN_LABELS:
        edges = np.quantile(x, np.arange(BINS) / BINS)
    bins = np.unique(np.searchsorted(edges, x, "right"), return_inverse=True)[1]
    return np.bincount(bins, x) / np.bincount(bins), np.bincount(bins, y) / np.bincount(bins)
