"""Shows a figure, redrawing only the lines that change."""

from rich.text import Text
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from ...plots.drawing import draw
from ...plots.figure import Drawing
from ..terminal import glyphs_of


class Plot(Widget, can_focus=True):
    def __init__(self) -> None:
        super().__init__()
        self._figure: Drawing | None = None
        self._lines: list[Text] = []

    def show(self, figure: Drawing) -> None:
        self._figure = figure
        self._redraw()

    def on_resize(self) -> None:
        self._redraw()

    def render_line(self, y: int) -> Strip:
        line = self._lines[y] if y < len(self._lines) else Text()
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.simplify().adjust_cell_length(self.size.width, self.rich_style)

    def _redraw(self) -> None:
        width, height = self.size
        if self._figure is None or not width:
            return
        before, self._lines = self._lines, draw(self._figure, width, height, glyphs_of(self.app))
        for y in range(height):
            if before[y : y + 1] != self._lines[y : y + 1]:
                self.refresh(Region(0, y, width, 1))
