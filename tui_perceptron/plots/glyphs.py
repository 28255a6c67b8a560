"""Detects which characters and colours the terminal can draw."""

import os
import sys
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from rich.cells import cell_len

Glyphs = Literal["braille", "plain", "ascii"]

_ASCII = dict(
    zip(
        "─━╌═│┃║●◆■▲▼△○✕×·•→←↑↓‹›▸▾▶…²█▌▐▊▎▔▁—–±░▒▓◐⊗★Σ▂▃▄▅▆▇╶╴",
        "-=~=|||o@#^v^oXx.*><^v<>>v>~2#||||-_--~.+*%X*S.:-=+*--",
        strict=True,
    )
)


@dataclass(frozen=True)
class Look:
    glyphs: Glyphs
    coloured: bool = False
    mix: Callable[[str, float], str] | None = None
    """This blends a fraction of a colour into the background, given that and many colours."""

    def sparkline(self, bars: str) -> str:
        """Return a line of bars as it can be drawn. Fonts without Braille lack their heights."""
        return bars if self.glyphs == "braille" else to_ascii(bars)


def detect_glyphs(ascii_asked: bool) -> Glyphs:
    term = os.environ.get("TERM", "")
    if ascii_asked or term.startswith("vt") or term == "dumb" or not _locale_is_utf8():
        return "ascii"
    return "plain" if term.startswith("linux") else "braille"


def to_ascii(text: str) -> str:
    """Return the nearest ASCII text of the same width on the screen."""
    return text if text.isascii() else "".join(map(_ascii_character, text))


@lru_cache(maxsize=1024)
def _ascii_character(character: str) -> str:
    if character.isascii() or character in _ASCII:
        return _ASCII.get(character, character)
    if "\u2500" <= character <= "\u257f":
        return "+"
    if "\u2580" <= character <= "\u259f":
        return "#"
    letter = unicodedata.normalize("NFD", character)[0]
    return letter if letter.isascii() else "?" * cell_len(character)


def _locale_is_utf8() -> bool:
    names = ["LC_ALL", "LC_CTYPE", "LANG"]
    if sys.flags.utf8_mode and os.environ.get("LC_CTYPE") == "C.UTF-8":
        names.remove("LC_CTYPE")  # Python's own stand-in for LANG=C
    locale = next(filter(None, map(os.environ.get, names)), "UTF-8")
    return "utf8" in locale.lower().replace("-", "")
