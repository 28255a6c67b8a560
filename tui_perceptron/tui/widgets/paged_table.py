"""A DataTable that holds only the cells in view, so that a grid of any size is instant."""

import re
from collections.abc import Callable
from os.path import commonprefix

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding
from textual.message import Message
from textual.widgets import DataTable

from ...report.grid import Cell, Grid, cell_text, grid_of
from .frame import BORDER_MARGIN, Frame

MAX_CELL_WIDTH = 40
MIN_ASIDE_LINES = 4
CellStyler = Callable[[int, int, Cell], str]
"""A function that gives a cell's style from its row, its column and its value."""
_Column = tuple[list[str], list[str], int, bool]  # texts, styles, width, and whether flush left


def scrolling_keys(whole: str, part: str) -> list[Binding]:
    """Return the bindings that scroll a widget with the actions `move` and `page`."""
    return [
        Binding("down", "move(1)", f"move down the {whole}", show=False),
        Binding("up", "move(-1)", f"move up the {whole}", show=False),
        Binding("pagedown", "page(1)", "next page", show=False),
        Binding("pageup", "page(-1)", "previous page", show=False),
        Binding("end", "move(10000000000)", f"last {part}", show=False),
        Binding("home", "move(-10000000000)", f"first {part}", show=False),
    ]


class PagedTable(DataTable[Text], inherit_bindings=False):
    BINDINGS = [
        *scrolling_keys("table", "row"),
        Binding("right", "pan(1)", "later columns", show=False),
        Binding("left", "pan(-1)", "earlier columns", show=False),
    ]

    class Moved(Message):
        """A message that the cursor has moved."""

    def __init__(self, is_aside: bool = False) -> None:
        """Make an empty table. An aside only fills spare room, with no focus and no caption."""
        super().__init__(cursor_type="row", cell_padding=0, show_cursor=False)
        self.can_focus = not is_aside
        self.set_class(is_aside, "aside")
        self._style_cell: CellStyler | None = None
        self.grid = grid_of([""], [])
        self.row, self.digits = 0, 5
        self.caption = ""
        self._top = 0
        self._pages = [0]  # where each page of columns up to the one in view begins
        self._next_column = 0
        self._shown: object = None

    def share_room(self, aside: "PagedTable", spare_lines: int, has_content: bool) -> None:
        """Show the `aside` table under this one, if there are enough spare lines."""
        aside.display = has_content and spare_lines >= MIN_ASIDE_LINES
        self.styles.height = self.grid.length + 1 if aside.display else "1fr"

    def show(self, grid: Grid, caption: str = "", styler: CellStyler | None = None) -> None:
        self._style_cell = styler
        if grid.headers != self.grid.headers:
            self._pages = [0]
        self.grid, self.caption = grid, caption
        self.go_to(self.row)

    def go_to(self, row: int) -> None:
        height = max(1, self.size.height - 1)
        self.row = max(0, min(row, self.grid.length - 1))
        top = min(max(self._top, self.row - height + 1), self.row)
        self._top = max(0, min(top, self.grid.length - height))
        self._fill(min(self._top + height, self.grid.length))
        self.move_cursor(row=self.row - self._top, scroll=False)

    def action_move(self, by: int) -> None:
        self.go_to(self.row + by)
        self.post_message(self.Moved())

    def action_page(self, by: int) -> None:
        rows = by * max(1, self.size.height - 1)
        self._top += rows
        self.action_move(rows)

    def action_pan(self, by: int) -> None:
        if by > 0 and self.grid.fixed + self._next_column < len(self.grid.headers):
            self._pages.append(self._next_column)
        elif by < 0 and len(self._pages) > 1:
            self._pages.pop()
        self.go_to(self.row)

    def on_resize(self) -> None:
        self.go_to(self.row)

    def on_focus(self) -> None:
        self.show_cursor = True

    def on_blur(self) -> None:
        self.show_cursor = False

    def on_click(self) -> None:
        self.call_later(lambda: self.action_move(self._top + self.cursor_row - self.row))

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def _fill(self, stop: int) -> None:
        grid = self.grid
        rows = grid.rows(self._top, stop) if stop else []
        first = grid.fixed + self._pages[-1]
        room = self.size.width + 1
        shared = len(self._common_prefix())
        columns: list[_Column] = []
        for index in (*range(grid.fixed), *range(first, len(grid.headers))):
            header = grid.headers[index]
            header = f"…{header[shared:]}" if shared and index >= grid.fixed else header
            texts = [cell_text(header), *(cell_text(row[index], self.digits) for row in rows)]
            widest = MAX_CELL_WIDTH if index >= grid.fixed else self.size.width // (1 + grid.fixed)
            width = max(1, min(max(map(cell_len, texts)), widest)) + 1
            if width > room and len(columns) > grid.fixed:
                break
            left = any(isinstance(row[index], str) for row in rows)
            styler = self._style_cell or (lambda *_: "")
            styles = ["", *(styler(y, index, row[index]) for y, row in enumerate(rows, self._top))]
            columns.append((texts, styles, max(2, min(width, room)), left))
            room -= width
        self._next_column = self._pages[-1] + len(columns) - grid.fixed
        self._update_caption(stop)
        if (columns, room) != self._shown:
            self._shown = columns, room
            self._render_columns(columns, gap=max(0, min(2, room // len(columns))))

    def _common_prefix(self) -> str:
        """Return the prefix of all headers, such as "Iris-", if it must be cut to make room."""
        headers = self.grid.headers[self.grid.fixed :]
        crowded = sum(max(cell_len(each), 12) + 1 for each in self.grid.headers) > self.size.width
        found = re.match(r".{2,}[-_= ]", commonprefix(headers))  # noqa: RUF071 (no paths)
        return found[0] if found and crowded and len(headers) > 1 else ""

    def _render_columns(self, columns: list[_Column], gap: int) -> None:
        self.clear(columns=True)
        cells = []
        for index, (texts, styles, width, left) in enumerate(columns):
            pairs = zip(texts, styles, strict=True)
            header, *column = (_align(text, style, width - 1, left) for text, style in pairs)
            self.add_column(header, width=width - 1 if index == len(columns) - 1 else width + gap)
            cells.append(column)
        self.add_rows(zip(*cells, strict=True))

    def _update_caption(self, stop: int) -> None:
        grid, parts = self.grid, [cell_text(self.caption)] if self.caption else []
        if stop - self._top < grid.length:
            parts.append(f"↓ {self._top + 1:,}-{stop:,} of {grid.length:,}")
        if self._next_column - self._pages[-1] < (columns := len(grid.headers) - grid.fixed):
            parts.append(f"→ {self._pages[-1] + 1}-{self._next_column} of {columns}")
        overflows = cell_len("  ".join(parts)) > self.size.width + 2 - BORDER_MARGIN
        if overflows and len(parts) > 1 and self.caption:
            del parts[0]
        frame = next((each for each in self.ancestors if isinstance(each, Frame)), None)
        if frame and self.can_focus and self.display:
            frame.show_caption("  ".join(parts))


def _align(text: str, style: str, width: int, left: bool) -> Text:
    cell = Text(text, style, no_wrap=True)
    cell.truncate(width, overflow="ellipsis")
    cell.align("left" if left else "right", width)
    return cell
