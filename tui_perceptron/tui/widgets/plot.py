"""A widget that shows a drawing, and sends only the lines that change."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from ...plots.figure import Drawing
from ...plots.terminal_renderer import draw
from ..terminal import look_of
from ..voice import FOR_APP
from .text import plain, refresh_changed


class Plot(Widget, can_focus=True):
    def __init__(self) -> None:
        super().__init__()
        self._drawing: Drawing | None = None
        self._first = 0
        self._lines: list[Text] = []
        self._drawn: object = None

    def show(self, drawing: Drawing, first: int, keeps_size: bool) -> None:
        self._drawing, self._first, before = drawing, first, self._lines
        if not (keeps_size and self.size.width):
            self.refresh()
            return
        self._draw()
        refresh_changed(self, before, self._lines)

    def render_line(self, y: int) -> Strip:
        self._draw()
        line = self._lines[y] if y < len(self._lines) else Text()
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.simplify().adjust_cell_length(self.size.width, self.rich_style)

    def _draw(self) -> None:
        look = look_of(self.app)
        key = self._drawing, self._first, self.size, look
        if self._drawing and key != self._drawn:
            self._drawn = key
            try:
                self._lines = draw(self._drawing, *self.size, look, self._first)
            except Exception as error:  # Textual would end the app
                self._lines = [plain(FOR_APP.explain(error), "red")]
