"""Draws pictures as lines of shaded text."""

import math

import numpy as np
from rich.cells import set_cell_size
from rich.text import Text

from ..base.arrays import Floats
from .figure import Gallery, Picture
from .glyphs import Look
from .legend import ellipsize

SHADES = " ░▒▓█"
NEGATIVE_SHADES = " --=="  # so that a sign shows without colour
GAP = 1
MIN_TINT = 0.1  # so that a picture has an edge


def shade_of(value: float) -> tuple[str, str]:
    """Return the character for a value from -1 to 1, and the colour for its sign."""
    level = round(min(abs(value), 1) * (len(SHADES) - 1)) if math.isfinite(value) else 0
    return (NEGATIVE_SHADES[level], "magenta") if value < 0 else (SHADES[level], "cyan")


def gallery_lines(gallery: Gallery, width: int, height: int, look: Look) -> list[Text]:
    """Draw as many of the gallery's first pictures as fit."""
    lines = []
    if gallery.signed:
        below = "█" if _has_half_blocks(look) else "="
        lines.append(Text.assemble(("█", "cyan"), " above 0  ", (below, "magenta"), " below"))
    step, across, down = _layout(gallery, width, height, look)
    for first in range(0, min(len(gallery.pictures), across * down), across):
        pictures = gallery.pictures[first:][:across]
        blocks = [_picture_lines(each, step, gallery.signed, look) for each in pictures]
        lines += [Text(" " * GAP).join(parts) for parts in zip(*blocks, strict=True)]
    return lines


def pictures_in_view(gallery: Gallery, width: int, height: int, look: Look) -> int:
    return math.prod(_layout(gallery, width, height, look)[1:])


def _has_half_blocks(look: Look) -> bool:
    """Tell whether a cell can show two pixels, each in its own colour."""
    return bool(look.mix) and look.glyphs != "ascii"


def _layout(gallery: Gallery, width: int, height: int, look: Look) -> tuple[int, int, int]:
    """Return how many pixel rows share a line, and how many pictures fit across and down."""
    (rows, columns), height = np.shape(gallery.pictures[0].pixels), height - gallery.signed
    step = max(math.ceil(rows / max(1, height - 1)), math.ceil(2 * columns / max(1, width)))
    for each in (step, step + step % 2) if _has_half_blocks(look) else (step,):
        across = max(1, (width + GAP) // (math.ceil(2 * columns / each) + GAP))
        down = max(1, height // (math.ceil(rows / each) + 1))
        if across * down >= len(gallery.pictures):
            break
    return each, across, down


def _picture_lines(picture: Picture, step: int, signed: bool, look: Look) -> list[Text]:
    # Each pixel is made two by two half cells, which are square.
    halves = np.nan_to_num(np.asarray(picture.pixels, dtype=np.float64)).repeat(2, 0).repeat(2, 1)
    halved = _has_half_blocks(look)
    cells = _block_means(halves, step if halved else 2 * step, step).tolist()
    width = len(cells[0])
    label_style = "bold reverse red" if picture.is_wrong else "underline" * (not halved)
    label = Text(set_cell_size(ellipsize(picture.label, width), width), label_style)
    if not (halved and (mix := look.mix)):
        rows = (map(shade_of, row) for row in cells)
        return [label, *(Text.assemble(*(it if signed else it[0] for it in row)) for row in rows)]

    def ink(value: float) -> str:
        colour = shade_of(value)[1] if signed and abs(value) > MIN_TINT else "default"
        return mix(colour, max(MIN_TINT, round(8 * min(abs(value), 1)) / 8))

    cells += [[0.0] * width] * (len(cells) % 2)
    pairs = (zip(*cells[at : at + 2], strict=True) for at in range(0, len(cells), 2))
    lines = (Text.assemble(*(("▀", f"{ink(a)} on {ink(b)}") for a, b in row)) for row in pairs)
    return [label, *lines]


def _block_means(values: Floats, *steps: int) -> Floats:
    for axis, step in enumerate(steps):
        starts = np.arange(0, values.shape[axis], step)
        sizes = np.diff(starts, append=values.shape[axis])
        values = np.add.reduceat(values, starts, axis) / np.expand_dims(sizes, 1 - axis)
    return values
