"""One row's arithmetic."""

import math

from textual.binding import Binding

from ...report.sentences import step_lines
from ...report.step_grids import step_grid
from ..actions import Action
from ..state import WORKING, Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel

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
        Binding("n", "next", "neuron", id="neurons"),
        Binding("x", Action.EXPORT.binding, "export"),
    ]

    def __init__(self) -> None:
        self._sums, self._table = Note(classes="fitted"), PagedTable()
        super().__init__(self._sums, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.stepped

    def preferred_height(self, state: Workspace, width: int) -> int:
        if (stepped := state.stepped) is None:
            return 7
        # By the longest that its numbers can be, so that the frame keeps still from step to step.
        model = stepped.model
        sums = 22 * min(_max_terms(width), model.inputs.width + 1) + 12
        output = 12 * min(_max_terms(width), len(model.weights)) * model.activation.is_joint + 40
        lines = sum(math.ceil(it / width) for it in (sums, output, 44 + 30 * bool(model.decay)))
        return lines + min(model.inputs.width, 6) + 2

    def on_resize(self) -> None:
        self.redraw()

    def draw(self, state: Workspace) -> str | None:
        if state.stepped is None:
            hint = "Press F8 to present one row\nand see its arithmetic."
            return WORKING if state.is_busy else hint
        step, model = state.stepped.step, state.stepped.model
        self.selection %= len(model.weights)
        self._sums.show(*step_lines(step, model, self.selection, _max_terms(self.size.width)))
        self._table.digits = 4 if self.size.width < 60 else 5  # so that After stays in view
        grid = step_grid(step, model, self.selection, max(7, self.size.width - 41))
        self._table.show(grid, f"neuron {model.targets.names[self.selection]}")
        return None


def _max_terms(width: int) -> int:
    return max(4, width // 12)
