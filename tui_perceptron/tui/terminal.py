"""Fitting the app to what the terminal can do."""

import os
import signal
from functools import lru_cache, partial
from typing import Any

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.terminal_theme import TerminalTheme
from textual.app import App
from textual.color import Color
from textual.filter import LineFilter

from ..base.errors import InputError
from ..plots.glyphs import Glyphs, Look, to_ascii


def _palette(background: str, foreground: str, normal: str, bright: str) -> TerminalTheme:
    def rgb(text: str) -> tuple[int, int, int]:
        return Color.parse(f"#{text}").rgb

    halves = ([*map(rgb, [background, *hues.split(), foreground])] for hues in (normal, bright))
    return TerminalTheme(rgb(background), rgb(foreground), *halves)


# Red, green, yellow, blue, magenta and cyan. The bright ones are six more that stay apart.
ON_DARK = _palette(
    "121212",
    "e0e0e0",
    "ff6b6b 7bd88f ffd166 6f8cff f78ae0 4fd6f0",
    "c98a5b c6f24e ff9a3c b8c4ff a66bff 2ea89a",
)
ON_LIGHT = _palette(
    "f5f5f5",
    "202020",
    "c62828 2e7d32 a66a00 2a4fd0 b0279b 007c99",
    "795548 6f8500 e65100 5c6f8a 6a3fd0 00695c",
)


class AsciiFilter(LineFilter):
    """A filter to ASCII that runs last, so that it catches borders and scrollbars too."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


def look_of(app: App[Any]) -> Look:
    glyphs: Glyphs = getattr(app, "glyphs", "braille")
    background = None if app.native_ansi_color else app.theme_variables.get("background")
    return _look(glyphs, not app.no_color, app.current_theme.dark, background)


@lru_cache(1)
def _look(glyphs: Glyphs, coloured: bool, dark: bool, background: str | None) -> Look:
    if not (coloured and background):
        return Look(glyphs, coloured)
    blend = partial(_blend, ON_DARK if dark else ON_LIGHT, background)
    return Look(glyphs, True, lru_cache(None)(blend))


def _blend(palette: TerminalTheme, background: str, colour: str, fraction: float) -> str:
    ink = Color(*RichColor.parse(colour).get_truecolor(palette))
    return Color.parse(background).blend(ink, fraction).hex6


def initial_theme(app: App[Any], remembered: str) -> str:
    """Return the theme to start in. With 16 colours or none, only the terminal's own is safe."""
    if app.no_color:
        return "ansi-dark"
    if remembered in app.available_themes:
        return remembered
    return "textual-dark" if app.console.color_system in ("256", "truecolor") else "ansi-dark"


def suspend(app: App[Any]) -> None:
    """Suspend the whole process group, such as `make`: only then does the shell take over."""
    if app.is_headless or not hasattr(signal, "SIGTSTP") or os.getsid(0) == os.getpgrp():
        raise InputError("There is no shell to go back to here. Ctrl+Q quits, and keeps the work.")
    with app.suspend():
        os.killpg(0, signal.SIGSTOP)
        while os.tcgetpgrp(0) != os.getpgrp():  # after bg
            os.killpg(0, signal.SIGSTOP)
