"""The tables of a model's answers: its outputs, its scores and its inputs' impact."""

import asyncio

from textual.binding import Binding

from ...base.arrays import Indices
from ...model.matched import MatchedTable
from ...model.responses import rows_worst_first
from ...report.result_grids import outputs_grid
from ...report.score_grids import importance_grid, score_grids
from ...report.sentences import odds_line, test_line, validation_line
from ...table.split import Split
from ..actions import Action
from ..intents import ThresholdMoved
from ..messages import ask_for
from ..state import Workspace
from ..terminal import TALL
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note, plain
from .panel import Panel, Room, no_model, no_outputs

SORTED_AT_ONCE = 500_000  # cells; more are sorted by a worker

THRESHOLD_KEYS = [
    Binding("plus,equals_sign", "move_threshold(0.05)", "raise the threshold"),
    Binding("minus", "move_threshold(-0.05)", "lower it"),
]


class OutputsPanel(Panel):
    BINDINGS = [
        Binding("enter", "flip", "worst first or as in the file"),
        Binding("x", Action.EXPORT.call, "export"),
    ]

    def __init__(self) -> None:
        self._table = PagedTable()
        self._worst_first = True
        self._sorted: tuple[object, Indices | None] = None, None
        super().__init__(self._table, focus=self._table)

    def draw(self, state: Workspace) -> str | None:
        if (outputs := state.outputs) is None:
            return no_outputs(state)
        matched = outputs.matched
        order = (
            self._order(matched, outputs.split) if self._worst_first and matched.targets else None
        )
        caption = [matched.table.name] * (not outputs.split) + ["worst first"] * (order is not None)
        self._table.show(outputs_grid(matched, outputs.split, order), ", ".join(caption))
        return None

    def action_flip(self) -> None:
        self._worst_first, self._table.row = not self._worst_first, 0
        self.redraw()

    def _order(self, matched: MatchedTable, split: Split | None) -> Indices | None:
        """None until a worker has found it."""
        key = matched.model, matched.table
        if self._sorted[0] != key:
            quick = len(matched.table) * matched.model.inputs.width <= SORTED_AT_ONCE
            self._sorted = key, rows_worst_first(matched, split) if quick else None
            if not quick and matched.model.outcome != "stopped":  # else it may still be training
                self.run_worker(
                    self._sort(key, matched, split), exclusive=True, exit_on_error=False
                )
        return self._sorted[1]

    async def _sort(self, key: object, matched: MatchedTable, split: Split | None) -> None:
        self._sorted = key, await asyncio.to_thread(rows_worst_first, matched, split)
        self.redraw()


class TestPanel(Panel):
    BINDINGS = [
        *THRESHOLD_KEYS,
        Binding("f", Action.TEST_FILE.call, "test on a file"),
        Binding("n", "next", "next target"),
    ]

    def __init__(self) -> None:
        self._summary, self._table = Note(classes="fitted"), PagedTable()
        super().__init__(self._summary, self._table, focus=self._table)

    def room(self, state: Workspace) -> Room:
        return (
            "more"
            if state.scored and state.scored.classes and self.app.size.height < TALL
            else "usual"
        )

    def draw(self, state: Workspace) -> str | None:
        if state.model is None:
            return no_model(state)
        if (scored := state.scored) is None:
            return "Press F7 to test the model."
        grids = score_grids(scored)
        self.place %= len(grids)
        line = validation_line(scored) if scored.folds else test_line(scored)
        self._summary.show(plain(line, "bold"), *filter(None, [odds_line(scored, state.model)]))
        table = f"{scored.folds}-fold cross-validation" if scored.folds else "held-out rows"
        table = f"{scored.folds} later stretches" if scored.folds and scored.in_time else table
        if state.other_table and state.other_table.test:
            table = state.other_table.matched.table.name
        more = f", table {self.place + 1} of {len(grids)}" if len(grids) > 1 else ""
        self._table.show(grids[self.place], table + more)
        return None

    def action_move_threshold(self, by: float) -> None:
        ask_for(ThresholdMoved(by), self)


class ImpactPanel(Panel):
    def __init__(self) -> None:
        self._table = PagedTable()
        super().__init__(self._table, focus=self._table)

    def draw(self, state: Workspace) -> str | None:
        if not (state.run and state.model):
            return no_model(state)
        if not (state.run.diagnosis and state.run.diagnosis.importance):
            return "Train to the end with F5,\nand see which inputs matter."
        self._table.show(importance_grid(state.run.diagnosis.importance), "how far each moves S")
        return None
