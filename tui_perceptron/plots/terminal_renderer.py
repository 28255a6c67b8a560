"""Draws any plot as lines of styled text."""

import numpy as np
from rich.text import Text

from ..base.text import printable
from .bar_lines import bar_lines
from .diagram_lines import diagram_lines
from .figure import Bars, Diagram, Drawing, Figure, Gallery
from .glyphs import Look, to_ascii
from .legend import clipped
from .shading import gallery_lines
from .terminal_figure import figure_lines

MAX_PRINTED_BARS = 40


def draw(drawing: Drawing, width: int, height: int, look: Look, first: int = 0) -> list[Text]:
    """Without its caption. Of bars, it begins with the `first`."""
    match drawing:
        case Figure():
            lines = figure_lines(drawing, width, height, look)
        case Bars():
            lines = bar_lines(drawing, width, height, look, first)
        case Diagram():
            lines = diagram_lines(drawing, width, height)
        case Gallery():
            lines = gallery_lines(drawing, width, height, look)
    return [_fit_line(line, width, look) for line in lines[:height]]


def caption_of(drawing: Drawing, width: int) -> str:
    match drawing:
        case Figure(x, y):
            y_width = max((width - 6) // 2, width - 6 - len(x.name))
            y_name = clipped(y.name, y_width)
            return f"↑ {y_name}  → {clipped(x.name, width - 6 - len(y_name))}"
        case Diagram() if np.isnan(drawing.weights).all():
            return "not trained yet"
        case Diagram():
            return clipped("a thicker wire weighs more", width)
    return clipped(drawing.title, width)


def draw_with_caption(drawing: Drawing, width: int, height: int, look: Look) -> list[Text]:
    """For a page, on which pictures and bars take the lines that they need."""
    caption, rest = caption_of(drawing, width), []
    if isinstance(drawing, Gallery):
        height = 1_000
    elif isinstance(drawing, Bars):
        height = 1 + min(len(drawing.names), MAX_PRINTED_BARS)
        if hidden := len(drawing.names) + 1 - height:
            rest = [Text(f"and {hidden:,} smaller ones")]
    title = _fit_line(Text(printable(caption), "bold"), width, look)
    return [title, *draw(drawing, width, height - 1, look), *rest]


def _fit_line(line: Text, width: int, look: Look) -> Text:
    line.truncate(width, overflow="ellipsis")
    if look.glyphs == "ascii":
        line.plain = to_ascii(line.plain)
    return line
