"""The panels that tabulate results: outputs, scores, a comparison of runs and a forecast."""

import asyncio
import math

from textual.binding import Binding

from ...base.arrays import Indices
from ...model.evaluation import Evaluation
from ...model.matched import MatchedTable
from ...model.perceptron import Perceptron
from ...model.predictions import rows_worst_first
from ...report.grid import Cell
from ...report.result_grids import forecast_grid, outputs_grid, score_grids, worst_grid
from ...report.run_grids import comparison_grid
from ...report.sentences import probability_line, test_line, validation_line
from ...table.split import Split
from ..actions import Action
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note, plain
from .panel import Panel, no_model_message, no_outputs_message

PREFERRED_ROWS = 11
MAX_LISTED_WEIGHTS = 200
MAX_INLINE_SORT_CELLS = 500_000  # more are sorted by a worker

THRESHOLD_KEYS = [
    Binding("plus,equals_sign", "move_threshold(0.05)", "raise threshold", id="threshold"),
    Binding("minus", "move_threshold(-0.05)", "lower", id="threshold"),
]


class _GridPanel(Panel):
    def __init__(self) -> None:
        self._table = PagedTable()
        super().__init__(self._table, focus=self._table)


class OutputsPanel(_GridPanel):
    BINDINGS = [
        Binding("enter", "flip", "worst first or as in the file"),
        Binding("x", Action.EXPORT.binding, "export"),
    ]
    _worst_first = True
    _cached_order: tuple[object, Indices | None] = None, None

    def preferred_height(self, state: Workspace, width: int) -> int:
        source = state.other_table.matched if state.other_table else state.opened
        return 1 + min(len(source.table) if source else 0, PREFERRED_ROWS)

    def draw(self, state: Workspace) -> str | None:
        if (outputs := state.outputs) is None:
            return no_outputs_message(state)
        matched = outputs.matched
        is_sorted = self._worst_first and matched.targets
        order = self._order(matched, outputs.split) if is_sorted else None
        caption = [matched.table.name] * (not outputs.split) + ["worst first"] * (order is not None)
        grid = outputs_grid(matched, outputs.split, order)
        self._table.show(grid, ", ".join(caption), _style_mistake)
        return None

    def action_flip(self) -> None:
        self._worst_first, self._table.row = not self._worst_first, 0
        self.redraw()

    def _order(self, matched: MatchedTable, split: Split | None) -> Indices | None:
        """Return the row indices, worst first, or None while a worker is still sorting them."""
        key = matched.model, matched.table
        if self._cached_order[0] != key:
            quick = len(matched.table) * matched.model.inputs.width <= MAX_INLINE_SORT_CELLS
            self._cached_order = key, rows_worst_first(matched, split) if quick else None
            if not quick and matched.model.outcome != "stopped":  # else it may still be training
                sorting = self._sort(key, matched, split)
                self.run_worker(sorting, exclusive=True, exit_on_error=False)
        return self._cached_order[1]

    async def _sort(self, key: object, matched: MatchedTable, split: Split | None) -> None:
        self._cached_order = key, await asyncio.to_thread(rows_worst_first, matched, split)
        self.redraw()


class TestPanel(Panel):
    BINDINGS = [
        *THRESHOLD_KEYS,
        Binding("f", Action.TEST_FILE.binding, "test on a file"),
        Binding("n", "next", "next target", id="targets"),
    ]

    def __init__(self) -> None:
        self._summary, self._table = Note(classes="fitted"), PagedTable()
        self._worst = PagedTable(is_aside=True)
        super().__init__(self._summary, self._table, self._worst, focus=self._table)

    def preferred_height(self, state: Workspace, width: int) -> int:
        if not (state.scores and state.model):
            return 1
        summary = sum(math.ceil(len(line) / width) for line in _summary(state.scores, state.model))
        return summary + 1 + max(grid.length for grid in score_grids(state.scores))

    def draw(self, state: Workspace) -> str | None:
        if state.model is None:
            return no_model_message(state)
        if (scores := state.scores) is None:
            return "Press F7 to test the model."
        grids = score_grids(scores)
        self.selection %= len(grids)
        line, *odds = _summary(scores, state.model)
        is_crowded = 4 < grids[self.selection].length >= self.size.height - 2
        self._summary.show(plain(line, "bold"), *odds * (not is_crowded))
        table = f"{scores.folds}-fold cross-validation" if scores.folds else "held-out rows"
        table = f"{scores.folds} later parts" if scores.folds and scores.split == "time" else table
        if state.other_table and state.other_table.test:
            table = state.other_table.matched.table.name
        more = f", table {self.selection + 1} of {len(grids)}" if len(grids) > 1 else ""
        grid, is_confusion = grids[self.selection], self.selection >= bool(scores.numbers)
        self._table.show(grid, table + more, _style_confusion if is_confusion else None)
        self._worst.show(worst_grid(scores, state.model))
        return None

    def redraw(self) -> None:
        super().redraw()
        spare = self.size.height - self.preferred_height(self.state, max(1, self.size.width))
        has_mistakes = self._table.display and self._worst.grid.length > 0
        self._table.share_room(self._worst, spare, has_mistakes)

    def on_resize(self) -> None:
        self.redraw()


def _summary(scores: Evaluation, model: Perceptron) -> list[str]:
    line = validation_line(scores) if scores.folds else test_line(scores)
    return [line, *filter(None, [probability_line(scores, model)])]


def _style_mistake(_row: int, _column: int, cell: Cell) -> str:
    return "bold red" if cell == "NO" else ""


def _style_confusion(row: int, column: int, cell: Cell) -> str:
    if type(cell) is not int:
        return ""
    return "dim" if not cell else "green" if column == row + 1 else "bold red"


class ComparePanel(_GridPanel):
    BINDINGS = [
        Binding("enter", Action.USE_BEST_RUN.binding, "use the best"),
        Binding("f", Action.COMPARE_ON_FILE.binding, "answer a file"),
        Binding("c", Action.COMPARE.binding, "compare another"),
        Binding("h", Action.REPORT.binding, "report"),
        Binding("x", Action.EXPORT.binding, "export"),
    ]

    def sources(self, state: Workspace) -> object:
        return state.runs, state.marked, state.file_comparison

    def preferred_height(self, state: Workspace, width: int) -> int:
        comparison = state.comparison
        return 1 + comparison_grid(comparison, MAX_LISTED_WEIGHTS).length if comparison else 1

    def hides_plots(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if (comparison := state.comparison) is None:
            return no_model_message(state)
        self._table.show(comparison_grid(comparison, MAX_LISTED_WEIGHTS), "Alt+E: the curves")
        return None


class ForecastPanel(_GridPanel):
    BINDINGS = [
        Binding("f", Action.FORECAST.binding, "forecast again"),
        Binding("x", Action.EXPORT.binding, "export"),
    ]

    def sources(self, state: Workspace) -> object:
        return state.forecast

    def preferred_height(self, state: Workspace, width: int) -> int:
        return 3  # the series says more than its numbers

    def draw(self, state: Workspace) -> str | None:
        if state.forecast is None:
            return "Press F to forecast."
        self._table.show(forecast_grid(state.forecast))
        return None
