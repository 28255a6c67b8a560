"""A sheet with a cursor on one cell. It draws only the cells in view."""

from collections.abc import Sequence, Set

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.widget import Widget

from ...base.text import printable
from ...table.sheet import Sheet, blank_sheet
from ..intents import Cursor

MIN_WIDTH, MAX_WIDTH = 7, 20
HEAD_LINES = 2


class SheetView(Widget, can_focus=True):
    """A grid of cells. Row -1 holds the names, and typing below the last row adds one."""

    accepts_text = True

    def __init__(self) -> None:
        super().__init__()
        self.sheet = blank_sheet(1)
        self.cursor: Cursor = 0, 0
        self.typed: str | None = None
        """The text of the cursor's cell, while it is being typed."""
        self._roles: Sequence[str] = ()
        self._lines: Sequence[int] = ()
        self._excluded: Set[int] = set()
        self._top = self._left = 0

    @property
    def page(self) -> int:
        return max(1, self.size.height - HEAD_LINES)

    def show(
        self, sheet: Sheet, roles: Sequence[str], lines: Sequence[int], excluded: Set[int]
    ) -> None:
        self.sheet, self._roles, self._lines, self._excluded = sheet, roles, lines, excluded
        self.cursor = self._clamp(*self.cursor)
        self.refresh()

    def go_to(self, row: int, column: int) -> None:
        self.cursor, self.typed = self._clamp(row, column), None
        self.refresh()

    def text_at(self, row: int, column: int) -> str:
        if (row, column) == self.cursor and self.typed is not None:
            return self.typed
        source = self.sheet.columns[column]
        return source.name if row < 0 else source.cells[row] if row < len(self.sheet) else ""

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.go_to(*self.cursor)

    def render(self) -> Text:
        row = max(0, self.cursor[0])
        self._top = min(max(self._top, row - self.page + 1), row)
        rows = range(self._top, min(self._top + self.page, len(self.sheet) + 1))
        gutter = len(str(self._lines[-1])) + 2 if self._lines else 0
        widths = self._widths(rows, self.size.width - gutter)
        before, after = "‹" * (self._left > 0), "›" * (max(widths) < len(self.sheet.columns) - 1)
        roles = "".join(self._roles[i].ljust(width) for i, width in widths.items() if self._roles)
        lines = [
            Text.assemble((before + after).ljust(gutter), (roles, "dim")),
            self._line(-1, Text(" " * gutter), widths),
            *(self._line(each, self._margin(each, gutter), widths) for each in rows),
        ]
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _clamp(self, row: int, column: int) -> Cursor:
        return max(-1, min(row, len(self.sheet))), max(0, min(column, len(self.sheet.columns) - 1))

    def _widths(self, rows: range, room: int) -> dict[int, int]:
        """Return the width of each column in view by its index, with the gap after it."""

        def width(index: int) -> int:
            longest = max(cell_len(self.text_at(row, index)) for row in (-1, *rows))
            return min(max(MIN_WIDTH, min(longest + 1, MAX_WIDTH)) + 1, max(2, room))

        column = self.cursor[1]
        self._left = min(max(self._left, column - room // MIN_WIDTH), column)
        while sum(map(width, range(self._left, column + 1))) > max(2, room):
            self._left += 1
        widths = {self._left: width(self._left)}
        for index in range(self._left + 1, len(self.sheet.columns)):
            if sum(widths.values()) + width(index) > room:
                break
            widths[index] = width(index)
        return widths

    def _margin(self, row: int, gutter: int) -> Text:
        number = str(self._lines[row]) if row < len(self._lines) else "+"
        return Text((number + "×" * (row in self._excluded)).ljust(gutter), "dim")

    def _line(self, row: int, margin: Text, widths: dict[int, int]) -> Text:
        look = "bold underline" if row < 0 else "dim strike" if row in self._excluded else ""
        line = Text.assemble(margin)
        for index, width in widths.items():
            text, is_current = printable(self.text_at(row, index)), (row, index) == self.cursor
            if is_current and self.typed is not None:
                text = f"{text}_"[1 - width :]
            blank = "·" * (not text and row < len(self.sheet))
            style = "reverse" if is_current and self.has_focus else "dim" if blank else look
            cell = Text(text or blank, Style.parse(style) + Style.from_meta({"cell": (row, index)}))
            cell.truncate(width - 1, overflow="ellipsis", pad=True)
            line.append_text(cell).append(" ")
        return line
