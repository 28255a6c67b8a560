"""One row's arithmetic."""

from typing import Literal

from textual.binding import Binding

from ...report.sentences import step_lines
from ...report.step_grids import step_grid
from ..actions import Action
from ..intents import StepTaken
from ..messages import ask_for
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room

STEP_KEYS = [
    Binding("space", "step(1, 'row')", "next row"),
    Binding("b,backspace", "step(-1, 'row')", "back"),
    Binding("f", "step(1, 'epoch')", "finish epoch"),
]


class StepPanel(Panel):
    BINDINGS = [
        *STEP_KEYS,
        Binding("u", "step(-1, 'epoch')", "undo epoch"),
        Binding("enter", "step(1, 'run')", "run on"),
        Binding("n", "next", "neuron"),
        Binding("x", Action.EXPORT.call, "export"),
    ]

    def __init__(self) -> None:
        self._sums, self._table = Note(classes="fitted"), PagedTable()
        super().__init__(self._sums, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.stepped

    def room(self, state: Workspace) -> Room:
        model = state.stepped.model if state.stepped else None
        long_sums = model and (model.decay or model.activation.is_joint)
        if self.app.size.height < (30 if long_sums else 24):
            return "all"
        return "more" if model and model.inputs.width > 2 else "usual"

    def action_step(self, direction: int, by: Literal["row", "epoch", "run"]) -> None:
        ask_for(StepTaken(direction, by), self)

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
