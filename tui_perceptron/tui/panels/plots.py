"""The panels that plot a run, a model or the table."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

import numpy as np
from textual.binding import Binding

from ...base.arrays import Indices
from ...base.stop import Stop
from ...model.matched import MatchedTable, match_table
from ...operations.train import replay_of
from ...plots.data import scatter_figure
from ...plots.decision import decision_figure, top_features
from ...plots.effects import effects_figure, rank_terms
from ...plots.figure import Bars, Diagram, Drawing, Figure
from ...plots.layer import fit_figure, importance_bars, layer_diagram, roc_figure, weight_bars
from ...plots.learning import mistakes_figure, runs_figure, speed_figure
from ...plots.terminal_renderer import caption_of
from ...table.roles import columns_by_role
from ..actions import Action
from ..intents import TermPicked, WorkRequested
from ..messages import post_intent
from ..state import WORKING, Workspace
from ..widgets.frame import BORDER_MARGIN
from ..widgets.paged_table import scrolling_keys
from ..widgets.plot import Plot
from .panel import Panel, no_model_message, no_outputs_message
from .results import THRESHOLD_KEYS

_Value = TypeVar("_Value")
Axes = tuple[int, int]


class PlotPanel(Panel):
    BINDINGS = [Binding("x", Action.SAVE_PLOT.binding, "save")]

    def __init__(self) -> None:
        self._plot = Plot()
        self.first = 0
        """The index of the first item in view, in a plot that scrolls."""
        super().__init__(self._plot, focus=self._plot)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.stepped, state.computed.get(type(self).__name__)

    def compute_async(self, key: object, work: Callable[[Stop], _Value]) -> _Value | str:
        """Return what a worker computed for this key, or a message until there is a result."""
        result = self.state.computed.get(name := type(self).__name__)
        if result and result.key == key:
            return cast("_Value | str", result.value)
        post_intent(WorkRequested(name, key, work), self)
        return WORKING

    def figure(self, state: Workspace) -> Drawing | str:
        """Return the figure, or the reason why there is none."""
        raise NotImplementedError

    def draw(self, state: Workspace) -> str | None:
        figure = self.figure(state)
        self.drawing = None if isinstance(figure, str) else figure
        if isinstance(figure, str):
            return figure
        self._plot.show(figure, self.first, bool(self.box and self.box[2:] == self.outer_size))
        self.on_resize()
        return None

    def caption(self, drawing: Drawing, width: int) -> str:
        return caption_of(drawing, width)

    def on_resize(self) -> None:
        if self.drawing and self.box:
            self.show_caption(self.caption(self.drawing, self.box.width - BORDER_MARGIN))


class SpeedPanel(PlotPanel):
    BINDINGS = [Binding("enter", Action.USE_BEST_SPEED.binding, "use the best speed")]

    def sources(self, state: Workspace) -> object:
        return [state.curve]

    def figure(self, state: Workspace) -> Figure | str:
        if (curve := state.curve) is None:
            hint = "Press F6 to sweep the speeds.\nEach run at a fixed Speed adds its point too."
            return WORKING if state.is_busy else hint
        return speed_figure(curve.points, curve.best, curve.safe_speed)


class ErrorPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "E, MSE or mistakes")]

    def sources(self, state: Workspace) -> object:
        return state.run, state.marked, state.computed.get(type(self).__name__)

    def figure(self, state: Workspace) -> Figure | str:
        run = state.run
        if run is None or not len(run.curve.points):
            hint = "Press F5 to train,\nand see E fall epoch by epoch."
            return WORKING if state.is_busy else hint
        runs = [each for each in state.runs if each.number in state.marked or each is run]
        countable = all(it.model.targets.only_classes and state.is_current(it.setup) for it in runs)
        measure = self.selection % (2 + countable)
        if measure < 2 or not state.opened or run.model.outcome == "stopped":
            return runs_figure(runs, run, squared=measure == 1)
        table = state.opened.table

        def work(stop: Stop) -> Figure:
            return mistakes_figure(runs, [replay_of(it, table, stop).mistakes(stop) for it in runs])

        return self.compute_async([each.model for each in runs], work)


class FitPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "next neuron", id="neurons")]

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := rows_to_plot(state), str):
            return shown
        matched, rows = shown
        return fit_figure(matched, rows, self.selection % len(matched.model.weights))


class LinePanel(PlotPanel):
    BINDINGS = [
        Binding("right", "turn(0, 1)", "x axis"),
        Binding("up", "turn(1, 1)", "y axis"),
        Binding("left", "turn(0, -1)", "previous input across", show=False),
        Binding("down", "turn(1, -1)", "previous input up", show=False),
        Binding("enter", "reset_axes", "all inputs"),
        Binding("n", "next", "next target", id="targets"),
    ]
    _axes: Axes | None = None
    _axes_names: list[str] | None = None

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := rows_to_plot(state), str):
            return shown
        matched, rows = shown
        model = matched.model
        if self._axes_names != model.inputs.names:
            self._axes_names, self._axes = model.inputs.names, None
        marked = state.stepped.step.row if state.stepped else None
        target = self.selection % len(model.targets.variables)
        return decision_figure(matched, next(iter(rows.values())), self._axes, target, marked)

    def action_turn(self, axis: int, by: int) -> None:
        if model := self.state.model_in_view:
            axes = self._axes or top_features(model)
            self._axes = cycle_axis(axes, axis, by, range(model.inputs.width))
            self.redraw()

    def action_reset_axes(self) -> None:
        self._axes = None
        self.redraw()


class EffectsPanel(PlotPanel):
    BINDINGS = [
        Binding("right", "turn(1)", "next term"),
        Binding("left", "turn(-1)", "previous term", show=False),
        Binding("n", "turn(0, 1)", "next neuron", id="neurons"),
    ]

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.term

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := rows_to_plot(state), str):
            return shown
        (matched, rows), (names, at) = shown, self._terms()
        neuron = state.term[1] % len(matched.model.weights)
        return effects_figure(matched, next(iter(rows.values())), names[at], neuron)

    def action_turn(self, by: int, neurons: int = 0) -> None:
        names, at = self._terms()
        if names:
            name, neuron = names[(at + by) % len(names)], self.state.term[1] + neurons
            post_intent(TermPicked(name, "choose", neuron), self)

    def _terms(self) -> tuple[list[str], int]:
        """Return the names of the terms that can be plotted, and the index of the chosen one."""
        state, model = self.state, self.state.model_in_view
        names = rank_terms(model, state.run.term_importance if state.run else {}) if model else []
        return names, names.index(state.term[0]) if state.term[0] in names else 0


class ScatterPanel(PlotPanel):
    BINDINGS = [
        Binding("right", "next", "next input", id="inputs"),
        Binding("left", "next(-1)", "previous input", show=False),
    ]

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles, state.settings.window

    def inactive_keys(self) -> list[str]:
        return ["inputs"] if self.state.settings.window or len(self.state.roles.inputs) < 2 else []

    def figure(self, state: Workspace) -> Figure | str:
        if not (state.opened and state.roles.targets):
            return "Press * to choose a target."
        is_series = bool(state.settings.window)
        return scatter_figure(state.opened.table, state.roles, is_series, self.selection)


class RocPanel(PlotPanel):
    BINDINGS = [
        *THRESHOLD_KEYS,
        Binding("right", "move_threshold(-0.01)", "a little lower", show=False),
        Binding("left", "move_threshold(0.01)", "a little higher", show=False),
        Binding("n", "next", "next target", id="targets"),
    ]

    def figure(self, state: Workspace) -> Figure | str:
        if state.model is None:
            return no_model_message(state)
        if not state.model.targets.has_two_classes:
            return "The ROC curve is for a target of two classes."
        figure = state.scores and roc_figure(state.scores, self.selection)
        return figure or "Press F7 to test the model\non rows of both classes."


def cycle_axis(axes: Axes, axis: int, by: int, choices: Sequence[int]) -> Axes:
    """Move one axis on to another of the choices. If the other axis has that one, they swap."""
    if len(choices) < 2 or axes[axis] not in choices:
        return axes
    moved = choices[(choices.index(axes[axis]) + by) % len(choices)]
    other = axes[axis] if moved == axes[1 - axis] else axes[1 - axis]
    return (other, moved) if axis else (moved, other)


def rows_to_plot(state: Workspace) -> tuple[MatchedTable, dict[str, Indices]] | str:
    """Return the model in view with its rows that have targets, by set, or why there are none."""
    if stepped := state.stepped:
        dataset = stepped.stepper.dataset
        return match_table(stepped.model, dataset.table), {"train": dataset.split.train}
    if (outputs := state.outputs) is None:
        return no_outputs_message(state)
    matched, split = outputs.matched, outputs.split
    if split:
        return matched, split.sets
    rows, _ = matched.scorable_rows()
    comparable = matched.targets and all(
        target.is_text or not matched.targets[target.name].is_text
        for target in matched.model.targets.variables
    )
    if not (len(rows) and comparable):
        return "This table has no targets to plot."
    return matched, {"rows": rows}


class LayerPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "next neuron", id="neurons")]

    def sources(self, state: Workspace) -> object:
        window = state.settings.window
        return state.model_in_view or (state.opened, state.roles, state.neurons, window)

    def figure(self, state: Workspace) -> Diagram | str:
        if model := state.model_in_view:
            return layer_diagram(model, self.selection % len(model.weights))
        if not (state.opened and (neurons := state.neurons)):
            return no_model_message(state)
        columns = columns_by_role(state.opened.table, state.roles, state.settings)[0]
        inputs = ["bias", *columns]
        unknown = np.broadcast_to(np.nan, (len(neurons), len(inputs)))
        return Diagram(inputs, neurons, unknown, self.selection % len(neurons), "f")


class _BarsPanel(PlotPanel):
    BINDINGS = [*scrolling_keys("bars", "bar")]

    def bars(self, state: Workspace) -> Bars | str:
        raise NotImplementedError

    def figure(self, state: Workspace) -> Bars | str:
        if not isinstance(bars := self.bars(state), str):
            self.first = max(0, min(self.first, len(bars.names) - self._page_size))
        return bars

    def caption(self, drawing: Drawing, width: int) -> str:
        count = len(drawing.names) if isinstance(drawing, Bars) else 0
        last = min(count, self.first + self._page_size)
        where = f"  ↓ {self.first + 1:,}-{last:,} of {count:,}" * (count > self._page_size)
        return super().caption(drawing, width - len(where)) + where

    def action_move(self, by: int) -> None:
        self.first += by
        self.redraw()

    def action_page(self, by: int) -> None:
        self.action_move(by * self._page_size)

    @property
    def _page_size(self) -> int:
        return max(1, self.box.height - 2) if self.box else 1


class WeightBarsPanel(_BarsPanel):
    BINDINGS = [Binding("n", "next", "next neuron", id="neurons")]

    def bars(self, state: Workspace) -> Bars | str:
        if (model := state.model_in_view) is None:
            return no_model_message(state)
        return weight_bars(model, self.selection % len(model.weights))


class ImpactPanel(_BarsPanel):
    def bars(self, state: Workspace) -> Bars | str:
        if not (state.run and state.model):
            return no_model_message(state)
        if state.run.diagnosis and state.run.diagnosis.importance:
            return importance_bars(state.run.diagnosis.importance)
        is_coming = state.is_current(state.run.setup) and not state.run.diagnosis
        if is_coming and state.model.outcome != "stopped":
            return WORKING
        return "Train to the end with F5,\nand see which inputs matter."
