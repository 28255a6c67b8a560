"""Draws pictures as lines of shaded text."""

import math

import numpy as np
from rich.text import Text

from ..base.text import printable
from .figure import Gallery, Picture

SHADES = " ░▒▓█"
NEGATIVE_SHADES = " --=="  # so that a sign shows without colour
GAP = 2


def shade_of(value: float) -> tuple[str, str]:
    """The character for a value from -1 to 1, and its colour if the sign matters."""
    level = round(min(abs(value), 1) * (len(SHADES) - 1)) if math.isfinite(value) else 0
    return (NEGATIVE_SHADES[level], "magenta") if value < 0 else (SHADES[level], "cyan")


def gallery_lines(gallery: Gallery, width: int, height: int) -> list[Text]:
    """As many of its first pictures as fit."""
    title = Text(printable(gallery.title), "bold")
    if gallery.signed:
        title = Text.assemble(title, "  ", ("█", "cyan"), " above 0  ", ("=", "magenta"), " below")
    title.truncate(width, overflow="ellipsis")
    step, across, down = _arrangement(gallery, width, height)
    lines = [title]
    for first in range(0, min(len(gallery.pictures), across * down), across):
        shelf = [_lines(each, step, gallery.signed) for each in gallery.pictures[first:][:across]]
        lines += [Text(" " * GAP).join(parts) for parts in zip(*shelf, strict=True)]
    return lines[:height]


def pictures_in_view(gallery: Gallery, width: int, height: int) -> int:
    return math.prod(_arrangement(gallery, width, height)[1:])


def _arrangement(gallery: Gallery, width: int, height: int) -> tuple[int, int, int]:
    """How many rows of pixels share a line; how many pictures fit across, and down."""
    rows, columns = np.shape(gallery.pictures[0].pixels)
    step = max(math.ceil(rows / max(1, height - 2)), math.ceil(2 * columns / max(1, width)))
    across = (width + GAP) // (math.ceil(2 * columns / step) + GAP)
    return step, max(1, across), max(1, (height - 1) // (math.ceil(rows / step) + 1))


def _lines(picture: Picture, step: int, signed: bool) -> list[Text]:
    cells = np.repeat(np.asarray(picture.pixels, dtype=np.float64), 2, axis=1)  # to be square
    for axis in (0, 1):
        starts = np.arange(0, cells.shape[axis], step)
        sizes = np.diff(starts, append=cells.shape[axis])
        cells = np.add.reduceat(cells, starts, axis) / np.expand_dims(sizes, 1 - axis)
    label = Text(printable(picture.label), "underline")
    label.truncate(cells.shape[1], overflow="ellipsis", pad=True)
    rows = (map(shade_of, row) for row in cells.tolist())
    return [label, *(Text.assemble(*(it if signed else it[0] for it in row)) for row in rows)]
