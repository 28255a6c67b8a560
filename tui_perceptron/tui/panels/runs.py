"""This data's runs."""

import textwrap
from typing import Literal

from textual.binding import Binding

from ...base.numbers import brief
from ...experiments.history import COMMON_E, Run, scales_differ
from ...model.perceptron import Perceptron
from ...options.settings import SETTINGS
from ...report.grid import Cell, grid_of
from ...report.words import percent
from ..intents import RunPicked
from ..messages import ask_for
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room, no_model

_HEADERS = (
    "Run",
    "New rows",
    "Training",
    "Outcome",
    "Epochs",
    "E",
    "Speed",
    "Epsilon",
    "Activation",
    "Decay",
    "Data",
)


class RunsPanel(Panel):
    BINDINGS = [
        Binding("enter", "on_run('recall')", "bring it back"),
        Binding("space", "on_run('mark')", "mark to compare"),
        Binding("c", "on_run('copy')", "copy the command"),
    ]

    def __init__(self) -> None:
        self._table, self._command = PagedTable(), Note(classes="fitted")
        super().__init__(self._table, self._command, focus=self._table)
        self._followed: object = None

    def sources(self, state: Workspace) -> object:
        return state.runs, state.chosen, state.marked, state.opened

    def room(self, state: Workspace) -> Room:
        return "more"

    def draw(self, state: Workspace) -> str | None:
        if not state.runs:
            return no_model(state)
        rescaled = scales_differ(state.runs)
        rows = [_row(state, run, rescaled) for run in reversed(state.runs)]
        headers = [COMMON_E if rescaled and each == "E" else each for each in _HEADERS]
        if any(run.model.weighs_classes for run in state.runs):
            headers.insert(2, "By class")
            for row, run in zip(rows, reversed(state.runs), strict=True):
                row.insert(2, _by_class(run))
        if any(run.model.inputs.derived for run in state.runs):
            headers.insert(place := headers.index("Outcome"), "Derived")
            for row, run in zip(rows, reversed(state.runs), strict=True):
                row.insert(place, len(run.model.inputs.derived))
        self._table.show(grid_of(headers, rows), "> chosen  * marked")
        if (state.chosen, state.opened) != self._followed:
            self._followed = state.chosen, state.opened
            self._table.go_to(sum(run.number > (state.chosen or 0) for run in state.runs))
        self.on_paged_table_moved()
        return None

    def on_resize(self) -> None:
        self.on_paged_table_moved()

    def on_paged_table_moved(self) -> None:
        if run := self._highlighted():
            width, height = max(20, self.size.width), max(1, self.size.height // 2)
            text = _repeating(self.state, run)
            rest = " … (C copies)"
            self._command.show(
                *textwrap.wrap(
                    text, width, max_lines=height, placeholder=rest, break_on_hyphens=False
                )
            )

    def action_on_run(self, purpose: Literal["recall", "mark", "copy"]) -> None:
        if run := self._highlighted():
            ask_for(RunPicked(run.number, purpose), self)

    def _highlighted(self) -> Run | None:
        runs = self.state.runs
        return runs[-1 - self._table.row] if self._table.row < len(runs) else None


def _repeating(state: Workspace, run: Run) -> str:
    if not run.command:
        return "This model was opened from a file."
    caveats = [] if state.is_current(run.setup) else ["On the data as it was"]
    if run.model.outcome == "stopped":
        caveats.append("Without the Stop")
    opening = f"{', '.join(caveats).capitalize()}: " if caveats else ""
    return opening + run.command[:2000]


def _on_new_rows(run: Run) -> str | None:
    if (scored := run.test or run.validation) is None:
        return None
    if len(run.model.weights) == len(scored.rmse) == 1:
        return brief(next(iter(scored.rmse.values())))
    return _in_users_terms(run.model, scored.accuracy, scored.error)


def _by_class(run: Run) -> str | None:
    scored = run.test or run.validation
    return percent(scored.sole_class.balanced()[0]) if scored and scored.sole_class else None


def _on_training_rows(run: Run) -> str | None:
    accuracy = run.diagnosis.accuracy if run.diagnosis else None
    unknown = accuracy is None and run.model.targets.only_classes
    if unknown or run.model.outcome == "diverged":
        return None
    return _in_users_terms(run.model, accuracy, run.model.error)


def _in_users_terms(model: Perceptron, accuracy: float | None, error: float) -> str:
    """The same figure whatever the activation and its limits, which E is not."""
    if accuracy is not None and model.targets.only_classes:
        return percent(accuracy)
    if len(model.weights) > 1:
        return f"E {brief(error * model.to_common_scale, 3)}"
    return brief(error * float(model.targets.scaling.gain[0]))


def _row(state: Workspace, run: Run, rescaled: bool) -> list[Cell]:
    model = run.model
    error = model.error * (model.to_common_scale if rescaled else 1)
    marks = (">" if run.number == state.chosen else " ") + (
        "*" if run.number in state.marked else " "
    )
    speed, epsilon = (
        SETTINGS[name].write(getattr(model.settings, name)) for name in ("speed", "epsilon")
    )
    return [
        f"{marks}{run.number}",
        _on_new_rows(run),
        _on_training_rows(run),
        "exact" if model.exact else model.outcome,
        model.epochs,
        None if model.outcome == "diverged" else brief(error),
        speed + (" ↓" if model.settings.linear_speed else ""),
        epsilon,
        model.activation.name,
        model.decay,
        "this" if state.is_current(run.setup) else "older" if run.setup else model.origin.table,
    ]
