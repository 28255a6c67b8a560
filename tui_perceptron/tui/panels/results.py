"""The tables of a model's answers: its outputs and its test scores."""

from textual.binding import Binding

from ...report.result_grids import outputs_grid, score_grids
from ...report.sentences import test_line
from ..actions import Action
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note, plain
from .panel import Panel, no_model, no_outputs


class OutputsPanel(Panel):
    BINDINGS = [Binding("x", Action.EXPORT.call, "export")]

    def __init__(self) -> None:
        self._table = PagedTable()
        super().__init__(self._table, focus=self._table)

    def draw(self, state: Workspace) -> str | None:
        if (outputs := state.outputs) is None:
            return no_outputs(state)
        caption = "" if outputs.split else outputs.matched.table.name
        self._table.show(outputs_grid(outputs.matched, outputs.split), caption)
        return None


class TestPanel(Panel):
    BINDINGS = [
        Binding("f", Action.TEST_FILE.call, "test on a file"),
        Binding("n", "next", "next target"),
    ]

    def __init__(self) -> None:
        self._summary, self._table = Note(classes="fitted"), PagedTable()
        super().__init__(self._summary, self._table, focus=self._table)

    def draw(self, state: Workspace) -> str | None:
        if state.model is None:
            return no_model(state)
        if (test := state.test) is None:
            return "Press F7 to test the model."
        grids = score_grids(test)
        self.place %= len(grids)
        self._summary.show(plain(test_line(test), "bold"))
        table = state.other_table.matched.table.name if state.other_table else "held-out rows"
        more = f", table {self.place + 1} of {len(grids)}" if len(grids) > 1 else ""
        self._table.show(grids[self.place], table + more)
        return None
