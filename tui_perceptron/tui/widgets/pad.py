"""A picture to draw on, a pixel at a time."""

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget

from ...plots.terminal_gallery import shade_of


class Pad(Widget, can_focus=True):
    BINDINGS = [
        Binding("space", "flip", "flip the pixel"),
        Binding("f", "pen", "pen down or up"),
        Binding("x", "wipe", "wipe"),
        Binding("up", "move(-1, 0)", "up", show=False),
        Binding("down", "move(1, 0)", "down", show=False),
        Binding("left", "move(0, -1)", "left", show=False),
        Binding("right", "move(0, 1)", "right", show=False),
    ]

    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.levels = [0.0]
        """The pixels' levels from 0 to 1, row by row."""
        self._width = 1
        self._cursor = self._top = 0
        self._pen_is_down = False

    def fit(self, width: int, height: int) -> None:
        if (self._width, len(self.levels)) != (width, width * height):
            self._width, self._cursor = width, 0
            self.put([0.0] * width * height)
        self.styles.max_height = height

    def put(self, levels: list[float]) -> None:
        self.levels = levels
        self.refresh()
        self.post_message(self.Changed())

    def action_flip(self) -> None:
        self._set_level(float(self.levels[self._cursor] < 0.5))

    def action_pen(self) -> None:
        self._pen_is_down = not self._pen_is_down
        self.action_move(0, 0)

    def action_wipe(self) -> None:
        self.put([0.0] * len(self.levels))

    def action_move(self, down: int, right: int) -> None:
        row, column = divmod(self._cursor, self._width)
        if 0 <= row + down < len(self.levels) // self._width and 0 <= column + right < self._width:
            self._cursor += down * self._width + right
        self._set_level(1.0 if self._pen_is_down else self.levels[self._cursor])

    def on_click(self, event: events.Click) -> None:
        if "pixel" in event.style.meta:
            self._cursor = event.style.meta["pixel"]
            self.action_flip()

    def render(self) -> Text:
        row, height = self._cursor // self._width, max(1, self.size.height)
        rows = len(self.levels) // self._width
        self._top = max(0, min(max(self._top, row - height + 1), row, rows - height))
        size = 2 if 2 * self._width <= self.size.width else 1
        starts = range(self._top * self._width, len(self.levels), self._width)[:height]
        lines = (
            Text.assemble(*(self._pixel(start + it, size) for it in range(self._width)))
            for start in starts
        )
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _pixel(self, index: int, size: int) -> Text:
        shade, style = shade_of(self.levels[index])[0], Style.from_meta({"pixel": index})
        if index == self._cursor:
            mark = "<>" if self._pen_is_down else "[]"
            look = Style(color="yellow", bold=True, reverse=self.levels[index] >= 0.5)
            return Text(mark[:size], style + look)
        if shade.strip():
            return Text(shade * size, style)
        return Text("· "[:size], style + Style(dim=True))

    def _set_level(self, level: float) -> None:
        self.put([*self.levels[: self._cursor], level, *self.levels[self._cursor + 1 :]])
