"""The tables of the labs: the marked runs side by side, and a forecast."""

from textual.binding import Binding

from ...report.result_grids import forecast_grid
from ...report.run_grids import comparison_grid
from ..actions import Action
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from .panel import Panel, no_model

MOST_LISTED_WEIGHTS = 200


class ComparePanel(Panel):
    BINDINGS = [
        Binding("enter", Action.USE_BEST_RUN.call, "use the best"),
        Binding("f", Action.COMPARE_ON_FILE.call, "answer a file"),
        Binding("c", Action.COMPARE.call, "compare another"),
        Binding("h", Action.REPORT.call, "report"),
        Binding("x", Action.EXPORT.call, "export"),
    ]

    def __init__(self) -> None:
        self._table = PagedTable()
        super().__init__(self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.runs, state.marked, state.answered

    def lines_wanted(self, state: Workspace, width: int) -> int:
        comparison = state.comparison
        return 1 + comparison_grid(comparison, MOST_LISTED_WEIGHTS).length if comparison else 1

    def covers(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if (comparison := state.comparison) is None:
            return no_model(state)
        self._table.show(comparison_grid(comparison, MOST_LISTED_WEIGHTS), "Alt+E: the curves")
        return None


class ForecastPanel(Panel):
    BINDINGS = [
        Binding("f", Action.FORECAST.call, "forecast again"),
        Binding("x", Action.EXPORT.call, "export"),
    ]

    def __init__(self) -> None:
        self._table = PagedTable()
        super().__init__(self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.forecast

    def lines_wanted(self, state: Workspace, width: int) -> int:
        return 3  # the series says more than its numbers

    def draw(self, state: Workspace) -> str | None:
        if state.forecast is None:
            return "Press F to forecast."
        self._table.show(forecast_grid(state.forecast))
        return None
