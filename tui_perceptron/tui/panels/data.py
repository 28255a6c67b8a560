"""How the file was read, its columns with their roles, and its rows."""

from textual.binding import Binding

from ...report.result_grids import columns_grid, rows_grid
from ...report.sentences import reading_line
from ...table.roles import used_columns
from ...table.split import complete_rows, first_fault, lacking_note
from ..state import Workspace
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room, no_model


class DataPanel(Panel):
    BINDINGS = [
        Binding("space", "on_column('cycle_role')", "role"),
        Binding("c", "on_column('toggle_classes')", "classes"),
        Binding("enter", "flip", "rows or columns"),
        Binding("g", "request('reading')", "how to read"),
        Binding("ctrl+l", "request('reload')", "reload"),
    ]

    def __init__(self) -> None:
        self._reading, self._table = Note(classes="fitted"), PagedTable()
        self._showing_rows = False
        self._other_row = 0
        super().__init__(self._reading, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles

    def room(self, state: Workspace) -> Room:
        return "all"

    def draw(self, state: Workspace) -> str | None:
        if state.opened is None:
            return no_model(state)
        table = state.opened.table
        _, left_out = complete_rows(table, used_columns(table, state.roles))
        (lacking,) = lacking_note(table, left_out) or ["No rows are left out."]
        self._reading.show(reading_line(state.opened), first_fault(table, state.roles) or lacking)
        grid = rows_grid if self._showing_rows else columns_grid
        self._table.show(grid(table, state.roles), "rows" if self._showing_rows else "columns")
        return None

    def action_on_column(self, action: str) -> None:
        if self.state.opened and not self._showing_rows:
            self.action_request(action, self._table.row)

    def action_flip(self) -> None:
        self._showing_rows = not self._showing_rows
        self._table.row, self._other_row = self._other_row, self._table.row
        self.redraw()
