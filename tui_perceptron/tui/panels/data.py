"""How the file was read, its columns with their roles, and its rows."""

from typing import Literal

from textual.binding import Binding

from ...report.result_grids import columns_grid, rows_grid
from ...report.sentences import reading_line
from ...table.roles import columns_by_role
from ...table.split import first_fault, lacking_note, usable_rows
from ..actions import Action
from ..intents import ColumnChanged
from ..messages import ask_for
from ..state import Workspace
from ..voice import FOR_APP
from ..widgets.paged_table import PagedTable
from ..widgets.text import Note
from .panel import Panel, Room, no_model


class DataPanel(Panel):
    BINDINGS = [
        Binding("space", "change('role')", "role"),
        Binding("c", "change('classes')", "classes"),
        Binding("enter", "flip", "rows or columns"),
        Binding("g", Action.READING.call, "how to read"),
        Binding("ctrl+l", Action.RELOAD.call, "reload"),
    ]

    def __init__(self) -> None:
        self._reading, self._table = Note(classes="fitted"), PagedTable()
        self._showing_rows = False
        self._other_row = 0
        super().__init__(self._reading, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles, state.settings.fills

    def room(self, state: Workspace) -> Room:
        return "all"

    def draw(self, state: Workspace) -> str | None:
        if state.opened is None:
            return no_model(state)
        table = state.opened.table
        _, left_out = usable_rows(table, *columns_by_role(table, state.roles), state.settings.fills)
        trouble = first_fault(table, state.roles) or next(iter(lacking_note(table, left_out)), None)
        remark = FOR_APP.words(trouble) if trouble else "No rows are left out."
        self._reading.show(reading_line(state.opened), remark)
        grid = rows_grid if self._showing_rows else columns_grid
        self._table.show(grid(table, state.roles), "rows" if self._showing_rows else "columns")
        return None

    def action_change(self, what: Literal["role", "classes"]) -> None:
        if self.state.opened and not self._showing_rows:
            ask_for(ColumnChanged(self._table.row, what), self)

    def action_flip(self) -> None:
        self._showing_rows = not self._showing_rows
        self._table.row, self._other_row = self._other_row, self._table.row
        self.redraw()
