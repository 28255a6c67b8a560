"""The table's cells, typed into as in a spreadsheet."""

from contextlib import suppress
from typing import Literal

import numpy as np
from textual import events
from textual.binding import Binding

from ...base.errors import InputError
from ...base.text import printable
from ...table.roles import column_names
from ...table.row_filter import omitted_rows
from ..actions import Action
from ..intents import CellsPasted, CellTyped, SheetChanged
from ..messages import post_intent
from ..state import Workspace
from ..widgets.sheet_view import SheetView
from .panel import Panel

TO_THE_END = 10**9


class TablePanel(Panel):
    BINDINGS = [
        Binding("slash", "change('menu')", "rows, columns, leave out"),
        Binding("tab", "next_cell(1)", "next cell"),
        Binding("enter", "next_row", "next row"),
        Binding("ctrl+z", "change('undo')", "undo"),
        Binding("f2", Action.SAVE_TABLE.binding, "save"),
        Binding("escape", Action.BACK.binding, "to the form"),
        Binding("insert", "change('add row')", "add a row", show=False),
        Binding("shift+tab", "next_cell(-1)", "previous cell", show=False),
        Binding("backspace", "erase", "erase a character", show=False),
        Binding("delete", "clear", "empty the cell", show=False),
        Binding("down", "move(1, 0)", "down", show=False),
        Binding("up", "move(-1, 0)", "up, and to the names", show=False),
        Binding("right", "move(0, 1)", "right", show=False),
        Binding("left", "move(0, -1)", "left", show=False),
        Binding("pagedown", "page(1)", "next page", show=False),
        Binding("pageup", "page(-1)", "previous page", show=False),
        Binding("home", f"move(0, {-TO_THE_END})", "first column", show=False),
        Binding("end", f"move(0, {TO_THE_END})", "last column", show=False),
        Binding("ctrl+home", f"move({-TO_THE_END}, 0)", "the names", show=False),
        Binding("ctrl+end", f"move({TO_THE_END}, 0)", "a new last row", show=False),
    ]

    def __init__(self) -> None:
        self._view = SheetView()
        self._cursor_token: object = None
        self._tab_start: int | None = None  # the column in which Tab began, where Enter returns
        super().__init__(self._view, focus=self._view)

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles, state.settings, state.editor and state.editor.cursor

    def preferred_height(self, state: Workspace, width: int) -> int:
        return max(12, len(state.editor.sheet) + 3) if state.editor else 1

    def hides_plots(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if not (state.editor and state.opened):
            return "Press F12, then E, to edit the table."
        editor, table, excluded = state.editor, state.opened.table, set[int]()
        lines = editor.lines
        with suppress(InputError):  # Start says what is wrong with those settings
            omitted = table.all_lines[omitted_rows(table, state.roles, state.settings)]
            excluded = set(np.searchsorted(lines, omitted).tolist())
        names = column_names(table, state.roles)
        sheet = editor.sheet if editor.sheet.named else editor.sheet.with_names(0, names)
        self._view.show(sheet, state.roles.of_column, lines, excluded)
        if editor.cursor[0] not in (None, self._cursor_token):
            self._cursor_token = editor.cursor[0]
            self._view.go_to(*editor.cursor[1])
        return None

    def on_key(self, event: events.Key) -> None:
        typed = self._view.typed
        opens_menu = event.key == "slash" and typed is None
        if event.is_printable and not opens_menu:
            event.stop()
            event.prevent_default()
            self._type((typed or "") + (event.character or ""))

    def on_paste(self, event: events.Paste) -> None:
        if self._view.typed is not None and not {"\t", "\n", "\r"} & {*event.text}:
            self._type(self._view.typed + printable(event.text))
        else:
            self._view.go_to(*self._view.cursor)
            post_intent(CellsPasted(self._view.cursor, event.text), self)

    def on_click(self, event: events.Click) -> None:
        if cell := event.style.meta.get("cell"):
            self._view.go_to(*cell)

    def action_change(self, how: Literal["menu", "add row", "undo"]) -> None:
        self.action_move(0, 0)
        post_intent(SheetChanged(self._view.cursor, how), self)

    def action_move(self, down: int, right: int) -> None:
        (row, column), self._tab_start = self._view.cursor, None
        self._view.go_to(row + down, column + right)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._view.page, 0)

    def action_next_cell(self, by: int) -> None:
        (row, column), width = self._view.cursor, len(self._view.sheet.columns)
        down, beside = divmod(column + by, width)
        self._tab_start = None if down else column if self._tab_start is None else self._tab_start
        self._view.go_to(row + down, beside)

    def action_next_row(self) -> None:
        column = self._view.cursor[1]
        self.action_move(1, 0 if self._tab_start is None else self._tab_start - column)

    def action_erase(self) -> None:
        self._type(self._view.text_at(*self._view.cursor)[:-1])

    def action_clear(self) -> None:
        self._type("")

    def _type(self, text: str) -> None:
        view = self._view
        post_intent(CellTyped(view.cursor, text, continues=view.typed is not None), self)
        view.typed = text
        view.refresh()
