"""The verdicts in full, with every note and equation."""

from collections.abc import Iterator

from rich.text import Text
from textual.containers import VerticalScroll

from ...network.equation import equations
from ...network.history import Run
from ...network.roles import role_notes
from ...network.words import brief
from ...report.sentences import equation_line, outcome_line, test_line
from ..state import Workspace
from ..widgets.text import Note, plain
from .panel import Panel, Room, no_model


class WhyPanel(Panel):
    def __init__(self) -> None:
        self._text = Note()
        scroll = VerticalScroll(self._text)
        super().__init__(scroll, focus=scroll)

    def sources(self, state: Workspace) -> object:
        return super().sources(state), state.roles

    def room(self, state: Workspace) -> Room:
        return "all"

    def draw(self, state: Workspace) -> str | None:
        if state.run:
            self._text.show(*_account(state, state.run))
        elif state.opened:
            table = state.opened.table
            self._text.show(no_model(state), *table.notes, *role_notes(table, state.roles))
        else:
            return no_model(state)
        return None


def _account(state: Workspace, run: Run) -> Iterator[str | Text]:
    yield plain(outcome_line(run.model), "bold")
    if run.diagnosis:
        for verdict in run.diagnosis.verdicts.values():
            yield from ("", verdict)
        floor = run.diagnosis.floor
        how = "exact, by least squares" if floor.exact else "an estimate, from an automatic run"
        yield from ("", f"The floor, the least E within reach, is {brief(floor.error)} ({how}).")
    if test := state.test:
        yield from ("", plain(test_line(test), "bold"))
    if notes := dict.fromkeys([*run.notes, *(test.notes if test else ())]):
        yield from ("", plain("Notes", "bold"))
        yield from notes
    if state.model:
        yield from ("", plain("In your own units (Alt+C copies)", "bold"))
        yield from (equation_line(each, most=50) for each in equations(state.model)[:20])
    if run.command:
        yield from ("", plain("To repeat it", "bold"), run.command[:2000])
