"""A rectangle of terminal cells to draw on. plotext draws its lines."""

import re
import threading
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import plotext
from rich.style import Style
from rich.text import Text

from ..base.arrays import Floats, Indices
from .glyphs import Glyphs

FINE_MARKERS = {"braille": "braille", "plain": "•", "ascii": "."}
_ANSI_PIECES = re.compile(r"\x1b\[38;5;(\d+)m|\x1b\[[\d;]*m|([^\x1b]+)")
_plotext_lock = threading.Lock()  # it has one figure for the whole process


class Stroke(NamedTuple):
    """In shares of the canvas, from its lower left corner."""

    x: Floats
    y: Floats
    style: str
    joined: bool


def cell_indices(fractions: Floats, count: int) -> Indices:
    """Where plotext puts them in braille, so that a mark sits on its line."""
    return ((0.5 + (2 * count - 1) * np.clip(fractions, 0, 1)) // 2).astype(np.int64)


class CellGrid:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.marks = np.full((height, width), " ", dtype=object)
        self.styles = np.full((height, width), "", dtype=object)
        self.backgrounds = np.full((height, width), "", dtype=object)

    def cells_at(self, x: Floats, y: Floats) -> tuple[Indices, Indices]:
        return self.height - 1 - cell_indices(y, self.height), cell_indices(x, self.width)

    def put(self, where: object, mark: str, style: str) -> None:
        """`where` is any index of the cells."""
        self.marks[where], self.styles[where] = mark, style  # type: ignore[call-overload]

    def draw(self, strokes: Sequence[Stroke], glyphs: Glyphs) -> None:
        if not (strokes := [stroke for stroke in strokes if len(stroke.x)]):
            return
        styles = list(dict.fromkeys(stroke.style for stroke in strokes))
        with _plotext_lock:
            plotext.clear_figure()
            plotext.limit_size(False, False)
            plotext.plot_size(self.width, self.height)
            plotext.theme("clear")
            plotext.frame(False)
            for limit, ticks in ((plotext.xlim, plotext.xticks), (plotext.ylim, plotext.yticks)):
                limit(0, 1)
                ticks([])
            for stroke in strokes:
                x, y = self._distinct_points(stroke).tolist()
                add = plotext.plot if stroke.joined else plotext.scatter
                add(x, y, marker=FINE_MARKERS[glyphs], color=styles.index(stroke.style) + 1)
            output = plotext.build()
        for row, line in enumerate(output.split("\n")[: self.height]):
            column, style = 0, ""
            for number, text in _ANSI_PIECES.findall(line):
                style = styles[int(number) - 1] if number else style
                for cell, mark in enumerate(text, column):
                    if mark != " ":
                        self.put((row, cell), mark, style)
                column += len(text)

    def _distinct_points(self, stroke: Stroke) -> Floats:
        """plotext is slow over each, and takes seconds over a line to one far outside."""
        points = np.clip([stroke.x, stroke.y], 0, 1)
        dots = np.rint(points * [[2 * self.width - 1], [4 * self.height - 1]])
        return np.asarray(points[:, np.diff(dots, prepend=-1).any(axis=0)])

    def lines(self) -> list[Text]:
        lines = []
        for row in zip(
            self.marks.tolist(), self.styles.tolist(), self.backgrounds.tolist(), strict=True
        ):
            line = Text()
            for (style, background), run in groupby(zip(*row, strict=True), lambda cell: cell[1:]):
                name = f"{style} on {background}" if background else style
                line.append("".join(cell[0] for cell in run), Style.parse(name) if name else None)
            lines.append(line)
        return lines
