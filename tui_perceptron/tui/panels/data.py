"""How the file was read, its columns with their roles, and its rows."""

from collections.abc import Sequence
from functools import lru_cache

from rich.text import Text
from textual.binding import Binding

from ...base.errors import InputError
from ...plots.data import histogram
from ...plots.legend import ellipsize
from ...report.formatting import list_text
from ...report.grid import Cell, Grid
from ...report.result_grids import columns_grid, derived_rows, rows_grid
from ...report.sentences import reading_line
from ...table.roles import column_names
from ...table.split import first_fault, lacking_note, rows_for_training
from ...table.table import Column, Table
from ..actions import Action
from ..intents import ColumnChange, ColumnChanged, DerivedDropped
from ..messages import post_intent
from ..state import Workspace
from ..terminal import look_of
from ..voice import FOR_APP
from ..widgets.paged_table import CellStyler, PagedTable
from ..widgets.text import Note, plain
from .panel import UNLIMITED_HEIGHT, Panel, no_model_message

PREVIEW_LINES = 7
MAX_NOTICES = 2
_ROLE_STYLES = {"target": "bold yellow", "ignored": "dim", "group": "magenta", "time": "green"}


class DataPanel(Panel):
    BINDINGS = [
        Binding("asterisk", "change('target')", "target"),
        Binding("space", "change('role')", "role"),
        Binding("i", "change('group')", "group"),
        Binding("t", "change('time')", "time"),
        Binding("c", "change('classes')", "classes"),
        Binding("plus,equals_sign", Action.DERIVE.binding, "derive"),
        Binding("minus,delete", "drop", "drop"),
        Binding("enter", "flip", "rows or columns"),
        Binding("f", Action.EDIT_TABLE.binding, "edit"),
        Binding("g", Action.READING.binding, "how to read"),
        Binding("ctrl+l", Action.RELOAD.binding, "reload", show=False),
    ]

    def __init__(self) -> None:
        self._reading, self._table = Note(classes="fitted"), PagedTable()
        self._showing_rows = False
        self._other_row = 0
        self._preview = PagedTable(is_aside=True)
        self._histogram = lru_cache(200)(histogram)
        self._heading: list[Text] = []
        self._expressions: tuple[str, ...] = ()
        super().__init__(self._reading, self._table, self._preview, focus=self._table)

    def sources(self, state: Workspace) -> object:
        return state.opened, state.roles, state.settings

    def preferred_height(self, state: Workspace, width: int) -> int:
        if state.opened is None or self._showing_rows:
            return UNLIMITED_HEIGHT
        return self._columns_height(state, width) + PREVIEW_LINES

    def hides_plots(self, state: Workspace) -> bool:
        return True

    def draw(self, state: Workspace) -> str | None:
        if state.opened is None:
            return no_model_message(state)
        table = state.opened.table
        self._heading = self._note_lines(table, state)
        self._heading[:0] = self._target_heading(table, state)
        self._preview.show(rows := rows_grid(table, state.roles))
        if self._showing_rows:
            self._table.show(rows, "rows")
        else:
            self._table.show(*self._columns_view(table, state))
            if len(typed := state.settings.derive) > len(self._expressions):
                self._table.go_to(len(table.columns) + len(typed) - 1)
        self._expressions = state.settings.derive
        self.on_paged_table_moved()
        return None

    def redraw(self) -> None:
        super().redraw()
        height = self._columns_height(self.state, max(1, self.size.width))
        self._table.share_room(self._preview, self.size.height - height, not self._showing_rows)

    def on_resize(self) -> None:
        self.redraw()

    def on_paged_table_moved(self) -> None:
        """Show the expression under the cursor above the table, which has no room for it."""
        chosen = [*filter(None, self._derived_at_cursor())]
        self._reading.show(*(chosen or self._heading))

    def action_change(self, what: ColumnChange) -> None:
        if self.state.opened and not self._showing_rows:
            if self._table.row < len(self.state.opened.table.columns):
                post_intent(ColumnChanged(self._table.row, what), self)
            elif what == "role":
                self.action_drop()

    def action_drop(self) -> None:
        for expression in self._derived_at_cursor():
            post_intent(DerivedDropped(expression), self)

    def action_flip(self) -> None:
        self._showing_rows = not self._showing_rows
        self._table.row, self._other_row = self._other_row, self._table.row
        self.redraw()

    def _columns_height(self, state: Workspace, width: int) -> int:
        if state.opened is None:
            return UNLIMITED_HEIGHT
        heading = sum(len(line.wrap(self.app.console, width)) for line in self._heading) or 1
        return heading + 1 + len(state.opened.table.columns) + len(derived_rows(state.settings))

    def _note_lines(self, table: Table, state: Workspace) -> list[Text]:
        """Return the notes, a line each to leave room for the columns. Why has them in full."""
        notices = [f"! {FOR_APP.words(each)}" for each in state.notices]
        if len(notices) > MAX_NOTICES:
            notices[MAX_NOTICES - 1 :] = [f"! {len(notices) - MAX_NOTICES + 1} more in Why (Alt+Y)"]
        lines = [plain(notice, "yellow") for notice in notices]
        for line in lines:
            line.truncate(max(1, self.size.width), overflow="ellipsis")
        problem = _training_problem(table, state)
        remark = [plain(f"! {problem}", "yellow")] if problem else []
        return [plain(reading_line(state.opened), "dim"), *remark, *lines] if state.opened else []

    def _target_heading(self, table: Table, state: Workspace) -> list[Text]:
        """Return a line that names the targets, if the columns do not all fit in view."""
        targets, names = state.roles.targets, column_names(table, state.roles)
        if not targets or self._columns_height(state, max(1, self.size.width)) <= self.size.height:
            return []
        spread = self._sparkline(table.columns[targets[0]], 10) * (len(targets) == 1)
        shown = list_text([names[index] for index in targets], 3)
        return [plain(f"★ target: {shown}  {spread}", "bold yellow")]

    def _sparkline(self, column: Column, bins: int) -> str:
        return look_of(self.app).sparkline(self._histogram(column, bins))

    def _columns_view(self, table: Table, state: Workspace) -> tuple[Grid, str, CellStyler]:
        source, width = columns_grid(table, state.roles, state.settings), self.size.width
        bins = max(8, min(32, (width - 20) // 3))
        name_width, has_gaps = max(12, width - bins - 24), table.has_gaps

        def row_of(index: int, cells: Sequence[Cell]) -> list[Cell]:
            name, role, kind, extent, missing = cells
            is_derived = index >= len(table.columns)
            spread = "" if is_derived else self._sparkline(table.columns[index], bins)
            name, role = ellipsize(str(name), name_width), "★ target" if role == "target" else role
            return [name, role, spread, extent, *[missing or None] * has_gaps, kind]

        def rows(start: int, stop: int) -> list[list[Cell]]:
            return [row_of(*each) for each in enumerate(source.rows(start, stop), start)]

        def style(row: int, column: int, _: Cell) -> str:
            role = state.roles.of_column[row] if row < len(table.columns) else "input"
            return _ROLE_STYLES.get(role, "cyan" * (column == 2))

        headers = ["Column", "Role", "Spread", "Range", *["Missing"] * has_gaps, "Kind"]
        return Grid(headers, source.length, rows), "* picks the target", style

    def _derived_at_cursor(self) -> list[str | None]:
        """Return the derived input under the cursor as a list, which is empty on a column."""
        if self.state.opened is None or self._showing_rows:
            return []
        index = self._table.row - len(self.state.opened.table.columns)
        return [*derived_rows(self.state.settings)][index : index + 1] if index >= 0 else []


def _training_problem(table: Table, state: Workspace) -> str:
    try:
        left_out = rows_for_training(table, state.roles, state.settings)[1]
    except InputError as error:
        return FOR_APP.explain(error)
    fault = first_fault(table, state.roles, state.settings)
    trouble = fault or next(iter(lacking_note(table, left_out)), None)
    return FOR_APP.words(trouble) if trouble else ""
