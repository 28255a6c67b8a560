"""Plots of a trained layer: its outputs against the targets, its weights, and its diagram."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Indices, subsample
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from .effects import MAX_PLOTTED_ROWS, scatter_series
from .figure import Axis, Bars, Diagram, Figure, Series

MAX_UNSORTED_BARS = 11  # more are sorted by size, as not all are in view


def fit_figure(matched: MatchedTable, rows: dict[str, Indices], neuron: int) -> Figure:
    model, series = matched.model, []
    for index, (name, all_rows) in enumerate(rows.items()):
        if len(sampled := subsample(all_rows, MAX_PLOTTED_ROWS)):
            y_true = model.targets.scaling.undo(model.targets.encode(matched.targets, sampled))
            outputs = model.activation(model.net_inputs(matched.inputs, sampled))
            y_pred = model.targets.scaling.undo(outputs)
            series.append(scatter_series(name, y_true[:, neuron], y_pred[:, neuron], index))
    targets = np.concatenate([np.asarray(each.x) for each in series])
    ends = [targets.min(), targets.max()]
    ideal = Series("ideal", ends, ends, "fine", "default", "line")
    return Figure(Axis(f"target {model.targets.names[neuron]}"), Axis("output"), (ideal, *series))


def weight_bars(model: Perceptron, neuron: int) -> Bars:
    names = ["w0", *(f"w{number} {name}" for number, name in enumerate(model.inputs.names, 1))]
    weights, title = model.weights[neuron], f"weights of {model.targets.short_names[neuron]}"
    if len(names) <= MAX_UNSORTED_BARS:
        return Bars(title, names, weights.tolist())
    order = np.argsort(-np.abs(weights), kind="stable")
    return Bars(f"{title}, by size", [names[at] for at in order], weights[order].tolist())


def impact_bars(importance: Mapping[str, float]) -> Bars:
    return Bars("how far each moves S", [*importance], [*importance.values()], as_percent=True)


def layer_diagram(model: Perceptron, neuron: int) -> Diagram:
    first = 0 if model.settings.bias else 1
    inputs = ["bias", *model.inputs.names][first:]
    names, f = model.targets.short_names, model.activation.name
    return Diagram(inputs, names, model.weights[:, first:], neuron, f)
