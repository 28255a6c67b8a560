"""The plots of the labs: a comparison, a series, pictures, noise and the error surface."""

from dataclasses import replace

import numpy as np
from textual.binding import Binding

from ...base.arrays import Floats
from ...base.errors import InputError
from ...base.stop import Stop
from ...experiments.inspection import accuracy_by_noise
from ...learning.dataset import Dataset
from ...learning.exact import least_squares
from ...model.matched import match_table
from ...operations.train import replay_of
from ...plots.figure import Figure, Gallery
from ...plots.layer import series_figure
from ...plots.learning import comparison_figure
from ...plots.pictures import (
    MAX_PICTURES,
    answers_gallery,
    evaluation_rows,
    noise_figure,
    rows_title,
    table_gallery,
    weights_gallery,
)
from ...plots.surface import default_axes, free_weights, surface_figure
from ...plots.terminal_gallery import pictures_in_view
from ..actions import Action
from ..state import Workspace
from ..terminal import look_of
from ..voice import FOR_APP
from .panel import no_model_message, no_outputs_message
from .plots import PlotPanel, cycle_axis, rows_to_plot
from .step import STEP_KEYS

MAX_INLINE_SOLVE_CELLS = 200_000


class ComparedPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "epochs or score")]

    def sources(self, state: Workspace) -> object:
        return state.runs, state.marked, state.file_comparison

    def figure(self, state: Workspace) -> Figure | str:
        if (comparison := state.comparison) is None:
            return no_model_message(state)
        return comparison_figure(comparison, comparison.counts_epochs != self.selection % 2)


class SeriesPanel(PlotPanel):
    BINDINGS = [
        Binding("f", Action.FORECAST.binding, "forecast"),
        Binding("n", "next", "next target", id="targets"),
    ]

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.forecast

    def figure(self, state: Workspace) -> Figure | str:
        if (outputs := state.outputs) is None or not outputs.matched.targets:
            return no_outputs_message(state)
        if stepped := state.stepped:
            outputs = replace(outputs, matched=match_table(stepped.model, outputs.matched.table))
        target = self.selection % len(outputs.matched.targets)
        ahead = state.forecast.answers[0] if state.forecast else None
        return series_figure(outputs.matched, outputs.split, target, ahead)


class PicturesPanel(PlotPanel):
    BINDINGS = [
        Binding("enter", "flip", "rows or weights"),
        Binding("right,pagedown", "page(1)", "later ones"),
        Binding("left,pageup", "page(-1)", "earlier ones", show=False),
    ]

    _shows_weights = False
    _first = _count = 0

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.roles, state.canvas

    def figure(self, state: Workspace) -> Gallery | str:
        model = state.model_in_view
        if self._shows_weights or not state.opened:
            if not (model and model.canvas):
                return "Press F5 to train, and see the weights.\nEnter goes back to the rows."
            return weights_gallery(model, model.canvas, self._clamp_first(len(model.weights)))
        outputs = state.outputs
        if outputs and (canvas := outputs.matched.model.canvas):
            matched, tested = outputs.matched, outputs.split.test if outputs.split else np.arange(0)
            rows = tested if len(tested) else np.arange(len(matched.table))
            first = self._clamp_first(len(rows))
            title = f"{rows_title('test' * bool(len(tested)))} from {first + 1:,} of {len(rows):,}"
            return answers_gallery(matched, canvas, rows[first:], f"{title}; →wrong answer")
        if state.canvas is None:
            return no_model_message(state)
        table = state.opened.table
        first = self._clamp_first(len(table))
        rows = np.arange(first, min(first + MAX_PICTURES, len(table)))
        title = f"Rows from {first + 1:,} of {len(table):,}"
        return table_gallery(state.canvas, table, state.roles, rows, title)

    def action_flip(self) -> None:
        self._shows_weights, self._first = not self._shows_weights, 0
        self.redraw()

    def action_page(self, by: int) -> None:
        if isinstance(self.drawing, Gallery):
            step = min(pictures_in_view(self.drawing, *self.size, look_of(self.app)), MAX_PICTURES)
            if self._first + by * step < self._count:
                self._first = max(0, self._first + by * step)
                self.redraw()

    def _clamp_first(self, count: int) -> int:
        self._first, self._count = self._first if self._first < count else 0, count
        return self._first


class TemplatesPanel(PicturesPanel):
    _shows_weights = True


class NoisePanel(PlotPanel):
    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := rows_to_plot(state), str):
            return shown
        matched, sets = shown
        rows, title = evaluation_rows(sets)

        def work(stop: Stop) -> Figure:
            return noise_figure(accuracy_by_noise(matched, rows, stop), title)

        return self.compute_async((matched.model, matched.table), work)


class SurfacePanel(PlotPanel):
    BINDINGS = [
        *STEP_KEYS,
        Binding("right", "turn(0, 1)", "x axis"),
        Binding("up", "turn(1, 1)", "y axis"),
        Binding("left", "turn(0, -1)", "previous weight across", show=False),
        Binding("down", "turn(1, -1)", "previous weight up", show=False),
        Binding("n", "next", "neuron", id="neurons"),
    ]

    _axes = (0, 1)
    _weights: list[int] = []

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(trajectory := self._weight_path(state), str):
            return trajectory
        dataset, path, goal = trajectory
        if self._weights != free_weights(dataset):
            try:
                self._axes = default_axes(dataset)
            except InputError as error:
                return FOR_APP.explain(error)
            self._weights = free_weights(dataset)
        neuron = self.selection % dataset.n_neurons
        return surface_figure(dataset, path, goal, neuron, self._axes)

    def action_turn(self, axis: int, by: int) -> None:
        self._axes = cycle_axis(self._axes, axis, by, self._weights)
        self.redraw()

    def _weight_path(self, state: Workspace) -> tuple[Dataset, Floats, Floats | None] | str:
        """Return the dataset, the weights along the way and the solved ones, or why not."""
        if stepped := state.stepped:
            dataset = stepped.stepper.dataset
            quick = dataset.train.size < MAX_INLINE_SOLVE_CELLS and dataset.seeks_least_error
            solved = least_squares(dataset, Stop()) if quick else None
            path = stepped.stepper.path_to(stepped.step)
            return dataset, path, solved.weights if solved else None
        run = state.run
        if not (run and state.opened and state.is_current(run.setup)):
            return "Press Space to take a step,\nor F5 to see the whole path."
        if run.model.outcome == "stopped":
            return "The path is drawn when a run has come to its end."
        model, table = run.model, state.opened.table

        def work(stop: Stop) -> tuple[Dataset, Floats, Floats | None]:
            replay = replay_of(run, table, stop)
            return replay.dataset, replay.path(stop), model.weights if model.exact else None

        return self.compute_async(model, work)
