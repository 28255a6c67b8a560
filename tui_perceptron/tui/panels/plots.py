"""The plots."""

from collections.abc import Callable

from textual.binding import Binding

from ...base.arrays import Indices
from ...model.matched import MatchedTable, match_table
from ...plots.effects import effects_figure, telling_columns
from ...plots.figure import Figure
from ...plots.layer import bars_figure, fit_figure, line_figure, telling_inputs
from ...plots.learning import runs_figure, speed_figure
from ...plots.scores import roc_figure
from ..actions import Action
from ..intents import ThresholdMoved
from ..messages import ask_for
from ..state import Workspace
from ..widgets.plot import Plot
from .panel import Panel, no_model, no_outputs
from .results import THRESHOLD_KEYS


class PlotPanel(Panel):
    def __init__(self) -> None:
        self._plot = Plot()
        super().__init__(self._plot, focus=self._plot)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.stepped

    def figure(self, state: Workspace) -> Figure | str:
        """The figure, or the reason why there is none."""
        raise NotImplementedError

    def draw(self, state: Workspace) -> str | None:
        figure = self.figure(state)
        if isinstance(figure, str):
            return figure
        self._plot.show(figure)
        return None


class SpeedPanel(PlotPanel):
    BINDINGS = [Binding("enter", Action.ADOPT.call, "use the best speed")]

    def sources(self, state: Workspace) -> object:
        return [state.curve]

    def figure(self, state: Workspace) -> Figure | str:
        if (curve := state.curve) is None:
            return "Press F6 to sweep the speeds.\nEach run at a fixed Speed adds its point too."
        return speed_figure(curve.points, curve.best, curve.safe_speed)


class ErrorPanel(PlotPanel):
    def sources(self, state: Workspace) -> object:
        return state.run, state.marked

    def figure(self, state: Workspace) -> Figure | str:
        run = state.run
        if run is None or not len(run.curve.points):
            return "Press F5 to train,\nand see E fall epoch by epoch."
        marked = [each for each in state.runs if each.number in state.marked or each is run]
        return runs_figure(marked, run)


class FitPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "next neuron")]

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := _shown_rows(state), str):
            return shown
        matched, rows = shown
        return fit_figure(matched, rows, self.place % len(matched.model.weights))


class LinePanel(PlotPanel):
    BINDINGS = [
        Binding("right", "turn(0, 1)", "input across"),
        Binding("up", "turn(1, 1)", "input up"),
        Binding("left", "turn(0, -1)", "previous input across", show=False),
        Binding("down", "turn(1, -1)", "previous input up", show=False),
        Binding("n", "next", "next target"),
    ]
    _axes = (0, 1)
    _axes_for: list[str] | None = None

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := _shown_rows(state), str):
            return shown
        matched, rows = shown
        model = matched.model
        if self._axes_for != model.inputs.names:
            self._axes_for, self._axes = model.inputs.names, telling_inputs(model)
        marked = state.stepped.step.row if state.stepped else None
        target = self.place % len(model.targets.variables)
        return line_figure(matched, next(iter(rows.values())), self._axes, target, marked)

    def action_turn(self, axis: int, by: int) -> None:
        inputs, axes = len(self._axes_for or ()), list(self._axes)
        if inputs > 1:
            axes[axis] = (axes[axis] + by) % inputs
            if axes[0] == axes[1]:
                axes[1 - axis] = self._axes[axis]
            self._axes = axes[0], axes[1]
            self.redraw()


class EffectsPanel(PlotPanel):
    BINDINGS = [
        Binding("right", "turn(1)", "next column"),
        Binding("left", "turn(-1)", "previous column", show=False),
        Binding("n", "next", "next neuron"),
    ]
    _turns = 0

    def figure(self, state: Workspace) -> Figure | str:
        if isinstance(shown := _shown_rows(state), str):
            return shown
        matched, rows = shown
        model, diagnosis = matched.model, state.run.diagnosis if state.run else None
        columns = telling_columns(model, diagnosis.importance if diagnosis else {})
        column = columns[self._turns % len(columns)]
        some = next(iter(rows.values()))
        return effects_figure(matched, some, column, self.place % len(model.weights))

    def action_turn(self, by: int) -> None:
        self._turns += by
        self.redraw()


class BarsPanel(PlotPanel):
    BINDINGS = [Binding("n", "next", "next neuron")]

    def figure(self, state: Workspace) -> Figure | str:
        model = state.stepped.model if state.stepped else state.model
        return bars_figure(model, self.place % len(model.weights)) if model else no_model(state)


class RocPanel(PlotPanel):
    BINDINGS = [
        *THRESHOLD_KEYS,
        Binding("right", "move_threshold(-0.01)", "a little lower", show=False),
        Binding("left", "move_threshold(0.01)", "a little higher", show=False),
        Binding("n", "next", "next target"),
    ]

    def figure(self, state: Workspace) -> Figure | str:
        if state.model is None:
            return no_model(state)
        if not state.model.targets.has_two_classes:
            return "The ROC curve is for a target of two classes."
        figure = state.scored and roc_figure(state.scored, self.place)
        return figure or "Press F7 to test the model\non rows of both classes."

    def action_move_threshold(self, by: float) -> None:
        ask_for(ThresholdMoved(by), self)


PLOT_PANELS: dict[str, Callable[[], Panel]] = {
    "speed": SpeedPanel,
    "error": ErrorPanel,
    "fit": FitPanel,
    "line": LinePanel,
    "effects": EffectsPanel,
    "bars": BarsPanel,
    "roc": RocPanel,
}


def _shown_rows(state: Workspace) -> tuple[MatchedTable, dict[str, Indices]] | str:
    """The model in view with rows that have targets, by set; or why there are none."""
    if stepped := state.stepped:
        sample = stepped.stepper.sample
        return match_table(stepped.model, sample.table), {"train": sample.split.train}
    if (outputs := state.outputs) is None:
        return no_outputs(state)
    matched, split = outputs.matched, outputs.split
    if split:
        return matched, {"train": split.train, "test": split.test}
    rows, _ = matched.scorable_rows()
    comparable = matched.targets and all(
        target.is_text or not matched.targets[target.name].is_text
        for target in matched.model.targets.variables
    )
    if not (len(rows) and comparable):
        return "This table has no targets to plot."
    return matched, {"rows": rows}
