"""The verdicts in full, with every note and equation."""

from collections.abc import Iterator

from rich.text import Text
from textual.containers import VerticalScroll

from ...base.numbers import brief
from ...experiments.facts import Floor
from ...experiments.history import Run
from ...report.equation_text import equation_lines
from ...report.sentences import outcome_line, test_line, validation_line, validation_method
from ..state import Workspace
from ..voice import FOR_APP
from ..widgets.text import Note, plain
from .panel import Panel, no_model
from .runs import repeating

USUAL_LINES = 20


class WhyPanel(Panel):
    def __init__(self) -> None:
        self._text = Note()
        scroll = VerticalScroll(self._text)
        super().__init__(scroll, focus=scroll)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.roles

    def lines_wanted(self, state: Workspace, width: int) -> int:
        return USUAL_LINES

    def covers(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if state.run:
            self._text.show(*_account(state, state.run))
        elif state.opened:
            self._text.show(no_model(state), *map(FOR_APP.words, state.notices))
        else:
            return no_model(state)
        return None


def _floor_sentence(floor: Floor, error: float) -> str:
    if floor.beaten_by(error):
        return (
            f"The floor, the least E within reach, is not known: the rule gets to"
            f" {brief(floor.error)} in an automatic run, and these weights do better."
        )
    how = "exact, by least squares" if floor.exact else "an estimate, from an automatic run"
    return f"The floor, the least E within reach, is {brief(floor.error)} ({how})."


def _account(state: Workspace, run: Run) -> Iterator[str | Text]:
    if run.validation:
        yield from (
            plain(validation_line(run.validation), "bold"),
            validation_method(run.validation),
            "",
        )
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
        yield from equation_lines(state.model, most=50)[:20]
    if run.command:
        yield from ("", plain("To repeat it", "bold"), repeating(state, run))
