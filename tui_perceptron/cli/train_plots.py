"""The plots of `train`."""

from collections.abc import Iterator

from ..base.errors import InputError
from ..base.stop import Stop
from ..experiments.diagnosis import Diagnosis
from ..experiments.history import Run
from ..learning.dataset import Dataset
from ..learning.replay import Replay
from ..learning.training import Result
from ..model.matched import match_table
from ..plots.decision import line_figure
from ..plots.effects import effects_figure, telling_columns
from ..plots.figure import Figure
from ..plots.layer import layer_diagram, weight_bars
from ..plots.surface import first_axes, surface_figure
from ..report.words import listed
from ..table.roles import column_names, find_column
from .flags import Flags
from .plotting import MAX_PLOTTED_NEURONS, AnswerPlots, Plotters, curve_plotters

MAX_PLOTTED_COLUMNS = 4


def answer_plots(result: Result) -> AnswerPlots | None:
    if result.model.outcome == "diverged":
        return None
    matched = match_table(result.model, result.dataset.table)
    return AnswerPlots(matched, result.dataset.split, result.test or result.validation)


def training_plotters(
    flags: Flags, result: Result, diagnosis: Diagnosis | None, answers: AnswerPlots | None
) -> Plotters:
    model, dataset, axes = result.model, result.dataset, requested_axes(flags, result.dataset)
    replay = Replay(dataset, model.settings, model.epochs)

    def surface() -> Iterator[Figure]:
        weights = (axes[0] + 1, axes[1] + 1) if axes else first_axes(dataset)
        goal = model.weights if model.exact else None
        yield surface_figure(dataset, replay.path(Stop()), goal, 0, weights)

    run = Run(1, model, result.curve, diagnosis=diagnosis)
    plotters = {**curve_plotters([run], lambda _: replay), "surface": surface}
    if answers is None:
        return plotters
    rows = dataset.split.train
    columns = telling_columns(model, diagnosis.importance if diagnosis else {})
    neurons = range(min(len(model.weights), MAX_PLOTTED_NEURONS))
    return {
        **plotters,
        "line": lambda: [line_figure(answers.matched, rows, axes, 0)],
        "effects": lambda: (
            effects_figure(answers.matched, rows, at, 0) for at in columns[:MAX_PLOTTED_COLUMNS]
        ),
        "bars": lambda: (weight_bars(model, neuron) for neuron in neurons),
        "layer": lambda: [layer_diagram(model, 0)],
        **answers.plotters,
    }


def requested_axes(flags: Flags, dataset: Dataset) -> tuple[int, int] | None:
    inputs = dataset.inputs

    def feature(ref: str) -> int:
        if ref in inputs.names:
            return inputs.names.index(ref)
        column = column_names(dataset.table, dataset.roles)[find_column(dataset.table, ref)]
        if column not in (columns := [each.column for each in inputs.features]):
            raise InputError(f"--axes takes two inputs: {listed(inputs.names, 10)}.")
        return columns.index(column)

    axes = flags["axes"]
    return (feature(axes[0]), feature(axes[1])) if axes else None
