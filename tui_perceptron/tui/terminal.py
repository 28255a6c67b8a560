"""Fitting the picture to what the terminal can show."""

from typing import Any

from rich.segment import Segment
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from ..plots.glyphs import Glyphs, to_ascii

TALL = 36  # lines from which everything is shown at once


class AsciiFilter(LineFilter):
    """The last step before the terminal, so that it catches borders and scrollbars too."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


def glyphs_of(app: App[Any]) -> Glyphs:
    glyphs: Glyphs = getattr(app, "glyphs", "braille")
    return glyphs


def first_theme(app: App[Any], remembered: str) -> str:
    """With 16 colours or none, the terminal's own palette is the only one sure to be legible."""
    if app.no_color:
        return "ansi-dark"
    if remembered in app.available_themes:
        return remembered
    return "textual-dark" if app.console.color_system in ("256", "truecolor") else "ansi-dark"
