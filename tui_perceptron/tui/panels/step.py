"""One row's arithmetic."""

from textual.binding import Binding

from ...report.result_grids import step_grid
from ...report.sentences import step_lines
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room


class StepPanel(Panel):
    BINDINGS = [
        Binding("space", "request('step', 1)", "next row"),
        Binding("b,backspace", "request('step', -1)", "back"),
        Binding("f", "request('step_epoch', 1)", "finish epoch"),
        Binding("u", "request('step_epoch', -1)", "undo epoch"),
        Binding("enter", "request('run_on')", "run on"),
        Binding("n", "next", "neuron"),
        Binding("x", "request('export')", "export"),
    ]

    def __init__(self) -> None:
        self._sums, self._table = Note(classes="fitted"), PagedTable()
        super().__init__(self._sums, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.stepped

    def room(self, state: Workspace) -> Room:
        if self.app.size.height < 24:
            return "all"
        return "more" if state.stepped and state.stepped.model.inputs.width > 2 else "usual"

    def on_resize(self) -> None:
        self.redraw()

    def draw(self, state: Workspace) -> str | None:
        if state.stepped is None:
            return "Press F8 to present one row\nand see its arithmetic."
        step, model = state.stepped.step, state.stepped.model
        self.place %= len(model.weights)
        self._sums.show(*step_lines(step, model, self.place, most=max(4, self.size.width // 12)))
        name = model.targets.names[self.place]
        fits = model.weights.size <= 3 and self.app.size.width >= 80  # all of AND, at 80x24
        self._table.set_class(fits, "bare")
        self._table.show(
            step_grid(step, model, self.place, max(9, self.size.width - 38)), f"neuron {name}"
        )
        return None
