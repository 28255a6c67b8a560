"""Plots of a trained layer: its fit, weights and diagram, a time series, and the ROC curve."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Floats, Indices, subsample
from ..base.numbers import brief
from ..model.evaluation import Evaluation
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron
from ..table.split import Split
from .effects import MAX_PLOTTED_ROWS, scatter_series
from .figure import Axis, Bars, Diagram, Figure, Guide, Series

MAX_SERIES_ROWS = 400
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


def importance_bars(importance: Mapping[str, float]) -> Bars:
    return Bars("how far each moves S", [*importance], [*importance.values()], as_percent=True)


def layer_diagram(model: Perceptron, neuron: int) -> Diagram:
    first = 0 if model.settings.bias else 1
    inputs = ["bias", *model.inputs.names][first:]
    names, f = model.targets.short_names, model.activation.name
    return Diagram(inputs, names, model.weights[:, first:], neuron, f)


def series_figure(
    matched: MatchedTable, split: Split | None, target: int, ahead: Floats | None = None
) -> Figure:
    """Plot the end of the first series, with its one-step-ahead predictions and any forecast."""
    table, timeline = matched.table, matched.timeline
    every = timeline.by_group[0] if timeline else np.arange(len(table))
    name = matched.model.targets.variables[target].name
    if timeline and len(timeline.starts) > 1:
        groups = (table.columns[at] for at in timeline.group_columns)
        name += f" of {', '.join(f'{it.name} {it.text_of(it.values[every[0]])}' for it in groups)}"
    shown = MAX_SERIES_ROWS if ahead is None else min(MAX_SERIES_ROWS, max(60, 3 * len(ahead)))
    rows, times = every[-shown:], np.arange(1, len(every) + 1)[-shown:]
    series = [
        Series("target", times, matched.y_true(rows)[:, target], "fine", "cyan", "line"),
        Series("output", times, matched.answers(rows)[:, target], "plus", "yellow", "dashes"),
    ]
    guides = []
    tested = np.flatnonzero(np.isin(every, split.test if split else []))
    if len(tested) and tested[0] + 1 >= times[0]:
        guides.append(Guide("test", tested[0] + 0.5, "dashed", "green"))
    if ahead is not None:
        later = len(every) + np.arange(1, len(ahead) + 1)
        series.append(Series("forecast", later, ahead[:, target], "star", "magenta", "line"))
        guides.append(Guide("", len(every) + 0.5, "dashed", "magenta"))
    title = "t"
    if timeline and timeline.times:
        title += f" ({' to '.join(timeline.times.texts(timeline.times.values[rows[[0, -1]]]))})"
    return Figure(Axis(title, whole=True, guides=tuple(guides)), Axis(name), tuple(series))


def roc_figure(scored: Evaluation, target: int = 0) -> Figure | None:
    """Plot the ROC curve of one of the binary targets, or return None if there is none."""
    ranked = [(score, score.ranking) for score in scored.classes.values() if score.ranking]
    if not ranked:
        return None
    score, ranking = ranked[target % len(ranked)]
    (first, second), (specificity, sensitivity) = score.labels, score.recall.values()
    fpr, tpr = ranking.false_positives, ranking.true_positives
    return Figure(
        Axis(f"{first} taken for {second}", limits=(0, 1)),
        Axis(f"{second} found", limits=(0, 1)),
        (
            Series("", [0, 1], [0, 1], "fine", "default", "line"),
            Series(f"AUC {brief(ranking.auc, 3)}", fpr, tpr, "fine", "cyan", "line"),
            Series("threshold", [1 - (specificity or 0)], [sensitivity or 0], "diamond", "yellow"),
        ),
    )
