"""The Runs panel, which lists this data's runs, and the Why panel, which explains one in full."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal

from rich.text import Text
from textual.binding import Binding
from textual.containers import VerticalScroll

from ...base.numbers import brief
from ...experiments.comparison import setting_text, varied_settings
from ...experiments.facts import Floor
from ...experiments.history import Run
from ...model.evaluation import Evaluation
from ...model.perceptron import Perceptron
from ...options.settings import SETTINGS
from ...report.equation_text import equation_lines
from ...report.formatting import percent
from ...report.grid import Cell, grid_of
from ...report.run_grids import common_errors, outcome_of
from ...report.sentences import outcome_line, test_line, validation_line, validation_method
from ..actions import Action
from ..intents import RunPicked
from ..messages import post_intent
from ..state import Workspace
from ..voice import FOR_APP
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note, plain
from .panel import Panel, no_model_message

WHY_HEIGHT = 20
MAX_LISTED_TARGETS = 2  # by their RMSEs; more are summed up as E
LEADING_SETTINGS = 2  # of those that differ; more would push the scores out of view


class RunsPanel(Panel):
    BINDINGS = [
        Binding("enter", "on_run('recall')", "bring it back"),
        Binding("space", "on_run('mark')", "mark to compare"),
        Binding("c", "on_run('copy')", "copy the command"),
        Binding("minus", "on_run('unmark')", "unmark all"),
        Binding("h", Action.REPORT.binding, "report"),
    ]

    def __init__(self) -> None:
        self._table, self._command = PagedTable(), Note(classes="fitted")
        super().__init__(self._table, self._command, focus=self._table)
        self._last_chosen: object = None

    def sources(self, state: Workspace) -> object:
        return state.runs, state.chosen, state.marked, state.opened

    def preferred_height(self, state: Workspace, width: int) -> int:
        return len(state.runs) + 3

    def draw(self, state: Workspace) -> str | None:
        if not state.runs:
            return no_model_message(state)
        columns = _columns(state, state.runs[::-1])
        rows = list(zip(*columns.values(), strict=True))
        self._table.show(grid_of(list(columns), rows), "> chosen  * marked")
        if (state.chosen, state.opened) != self._last_chosen:
            self._last_chosen = state.chosen, state.opened
            self._table.go_to(sum(run.number > (state.chosen or 0) for run in state.runs))
        self.on_paged_table_moved()
        return None

    def on_resize(self) -> None:
        self.on_paged_table_moved()

    def on_paged_table_moved(self) -> None:
        if run := self._run_at_cursor():
            width, height = self.size
            room = max(1, min(height // 2, height - 1 - len(self.state.runs)))
            wrapper = textwrap.TextWrapper(max(20, width), break_on_hyphens=False, max_lines=room)
            wrapper.placeholder = " … (C copies)"
            self._command.show(*wrapper.wrap(repeat_command(self.state, run)))

    def action_on_run(self, purpose: Literal["recall", "mark", "unmark", "copy"]) -> None:
        if run := self._run_at_cursor():
            post_intent(RunPicked(run.number, purpose), self)

    def _run_at_cursor(self) -> Run | None:
        runs = self.state.runs
        return runs[-1 - self._table.row] if self._table.row < len(runs) else None


def repeat_command(state: Workspace, run: Run) -> str:
    if not run.command:
        return "This model was opened from a file."
    caveats = [] if state.is_current(run.setup) else ["On the data as it was"]
    if state.edits and not caveats:
        caveats.append("Once the table is saved")
    if run.model.outcome == "stopped":
        caveats.append("Without the Stop")
    opening = f"{', '.join(caveats).capitalize()}: " if caveats else ""
    return opening + run.command[:2000]


def _score(run: Run, scores: Evaluation | None) -> str | None:
    if scores is None:
        return None
    if len(run.model.weights) == len(scores.rmse) <= MAX_LISTED_TARGETS:
        return ", ".join(map(brief, scores.rmse.values()))
    return _format_score(run.model, scores.accuracy, scores.error)


def _balanced_score(run: Run) -> str | None:
    scores = run.test or run.validation
    return (
        percent(scores.sole_class.balanced_accuracy()[0]) if scores and scores.sole_class else None
    )


def _training_score(run: Run) -> str | None:
    accuracy = run.training_accuracy
    unknown = accuracy is None and run.model.targets.only_classes
    if unknown or run.model.outcome == "diverged":
        return None
    return _format_score(run.model, accuracy, run.model.error)


def _format_score(model: Perceptron, accuracy: float | None, error: float) -> str:
    """Format a score so that, unlike E, it does not depend on the activation or its limits."""
    if accuracy is not None and model.targets.only_classes:
        return percent(accuracy)
    units = " of logs" * model.targets.logs
    if len(model.weights) > 1:
        return f"E {brief(error * model.to_common_scale, 3)}{units}"
    return brief(error * float(model.targets.scaling.gain[0])) + units


def _columns(state: Workspace, runs: Sequence[Run]) -> dict[str, Sequence[Cell]]:
    """Return the Runs table by column. The settings that differ come first, beside the scores."""

    def run_label(run: Run) -> str:
        chosen, mark = run.number == state.chosen, run.number in state.marked
        return f"{'>' if chosen else ' '}{'*' if mark else ' '}{run.number}"

    def data_of(run: Run) -> str:
        older = "older" if run.setup else run.model.origin.table
        return "this" if state.is_current(run.setup) else older

    models, (error_name, errors) = [run.model for run in runs], common_errors(runs)
    settings = [
        (SETTINGS[name].label, [setting_text(run, name)[:16] for run in runs])
        for name in varied_settings(runs)
        if name != "derive"
    ]
    columns: dict[str, Sequence[Cell]] = {
        "Run": list(map(run_label, runs)),
        **dict(settings[:LEADING_SETTINGS]),
        "New rows": [_score(run, run.validation or run.test) for run in runs],
        "Test": [_score(run, run.validation and run.test) for run in runs],
        "By class": list(map(_balanced_score, runs)) * any(it.weighs_classes for it in models),
        "Training": list(map(_training_score, runs)),
        "Derived": [len(it.inputs.derived) for it in models]
        * any(it.inputs.derived for it in models),
        "Outcome": list(map(outcome_of, models)),
        "Epochs": [model.epochs for model in models],
        error_name: [None if error is None else brief(error) for error in errors],
        **dict(settings[LEADING_SETTINGS:]),
    }
    # What auto chose tells more than that it was auto.
    columns["Activation"] = [model.activation.name for model in models]
    columns["Decay"] = [model.decay for model in models]
    columns["Data"] = list(map(data_of, runs))
    return {name: cells for name, cells in columns.items() if any(it is not None for it in cells)}


class WhyPanel(Panel):
    def __init__(self) -> None:
        self._text = Note()
        scroll = VerticalScroll(self._text)
        super().__init__(scroll, focus=scroll)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.roles

    def preferred_height(self, state: Workspace, width: int) -> int:
        return WHY_HEIGHT

    def hides_plots(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if state.run:
            self._text.show(*_explain_run(state, state.run))
        elif state.opened:
            self._text.show(no_model_message(state), *map(FOR_APP.words, state.notices))
        else:
            return no_model_message(state)
        return None


def _floor_sentence(floor: Floor, error: float) -> str:
    if floor.beaten_by(error):
        return (
            f"The floor, the least E within reach, is not known: the rule gets to"
            f" {brief(floor.error)} in an automatic run, and these weights do better."
        )
    how = "exact, by least squares" if floor.exact else "an estimate, from an automatic run"
    return f"The floor, the least E within reach, is {brief(floor.error)} ({how})."


def _explain_run(state: Workspace, run: Run) -> Iterator[str | Text]:
    if run.validation:
        yield plain(validation_line(run.validation), "bold")
        yield from (validation_method(run.validation), "")
    yield plain(outcome_line(run.model), "bold")
    if run.diagnosis:
        for verdict in run.diagnosis.verdicts:
            yield from ("", FOR_APP.words(verdict))
        yield from ("", _floor_sentence(run.diagnosis.floor, run.model.error))
    if test := state.test:
        yield from ("", plain(test_line(test), "bold"))
    if notes := dict.fromkeys(map(FOR_APP.words, [*run.notes, *(test.notes if test else ())])):
        yield from ("", plain("Notes", "bold"))
        yield from notes
    if state.model:
        yield from ("", plain("In your own units (Alt+C copies)", "bold"))
        yield from equation_lines(state.model, max_terms=50)[:20]
    if run.command:
        yield from ("", plain("To repeat it", "bold"), repeat_command(state, run))
