"""How the file was read, its columns with their roles, and its rows."""

from typing import Literal

from textual.binding import Binding

from ...base.errors import InputError
from ...report.result_grids import columns_grid, derived_rows, rows_grid
from ...report.sentences import reading_line
from ...table.split import first_fault, lacking_note, rows_for_training
from ...table.table import Table
from ..actions import Action
from ..intents import ColumnChanged, DerivedDropped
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
        Binding("plus,equals_sign", Action.DERIVE.call, "derive an input"),
        Binding("minus,delete", "drop", "drop it"),
        Binding("enter", "flip", "rows or columns"),
        Binding("f", Action.EDIT_TABLE.call, "edit the cells"),
        Binding("g", Action.READING.call, "how to read"),
        Binding("ctrl+l", Action.RELOAD.call, "reload"),
    ]

    def __init__(self) -> None:
        self._reading, self._table = Note(classes="fitted"), PagedTable()
        self._showing_rows = False
        self._other_row = 0
        self._heading: tuple[str, ...] = ()
        self._typed: tuple[str, ...] = ()
        super().__init__(self._reading, self._table, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles, state.settings

    def room(self, state: Workspace) -> Room:
        return "all"

    def draw(self, state: Workspace) -> str | None:
        if state.opened is None:
            return no_model(state)
        table = state.opened.table
        self._heading = reading_line(state.opened), _remark(table, state)
        if self._showing_rows:
            self._table.show(rows_grid(table, state.roles), "rows")
        else:
            self._table.show(columns_grid(table, state.roles, state.settings), "columns")
            if len(typed := state.settings.derive) > len(self._typed):
                self._table.go_to(len(table.columns) + len(typed) - 1)
        self._typed = state.settings.derive
        self.on_paged_table_moved()
        return None

    def on_paged_table_moved(self) -> None:
        """The table has no room for a long expression."""
        chosen = [*filter(None, self._derived_chosen())]
        self._reading.show(*(chosen or self._heading))

    def action_change(self, what: Literal["role", "classes"]) -> None:
        if self.state.opened and not self._showing_rows:
            if self._table.row < len(self.state.opened.table.columns):
                ask_for(ColumnChanged(self._table.row, what), self)
            elif what == "role":
                self.action_drop()

    def action_drop(self) -> None:
        for expression in self._derived_chosen():
            ask_for(DerivedDropped(expression), self)

    def action_flip(self) -> None:
        self._showing_rows = not self._showing_rows
        self._table.row, self._other_row = self._other_row, self._table.row
        self.redraw()

    def _derived_chosen(self) -> list[str | None]:
        """That under the cursor, if it is on one."""
        if self.state.opened is None or self._showing_rows:
            return []
        place = self._table.row - len(self.state.opened.table.columns)
        return [*derived_rows(self.state.settings)][place : place + 1] if place >= 0 else []


def _remark(table: Table, state: Workspace) -> str:
    try:
        left_out = rows_for_training(table, state.roles, state.settings)[1]
    except InputError as error:
        return FOR_APP.explain(error)
    trouble = first_fault(table, state.roles, state.settings) or next(
        iter(lacking_note(table, left_out)), None
    )
    return FOR_APP.words(trouble) if trouble else "No rows are left out."
