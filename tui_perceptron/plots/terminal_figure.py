"""Draws a figure on a grid of terminal cells, with its legend and axes. plotext draws lines."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import plotext
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from ..base.arrays import Floats, Indices
from .axes import Scale, axis_positions, downsample, fit_scale, series_positions
from .figure import Figure, Marker, Regions, Series
from .glyphs import Glyphs, Look
from .legend import LegendKey, ellipsize, legend_lines

_CHARACTERS: dict[Marker, str] = {
    "dot": "●", "cross": "x", "plus": "+", "triangle": "^", "star": "*", "square": "#",
    "hourglass": "%", "pentagon": "&", "diamond": "◆", "query": "?", "arrow": "→",
    "ring": "○", "solid": "─", "dashed": "╌",
}  # fmt: skip
_TEXTURES = ".'`,"  # for regions, where there is no colour
VERTICAL, WRONG, OVERLAP, WRONG_OVERLAP = "│", "✕", "◐", "⊗"
TINT = 0.2
MAX_UNSORTED_POINTS = 400
TALL_HEIGHT = 20  # lines, from which a legend may take two
MARK_EVERY = 8  # cells along a curve that has no colour
FINE_MARKERS = {"braille": "braille", "plain": "•", "ascii": "."}
_ANSI_PIECES = re.compile(r"\x1b\[38;5;(\d+)m|\x1b\[[\d;]*m|([^\x1b]+)")
_plotext_lock = threading.Lock()  # it has one figure for the whole process


class Stroke(NamedTuple):
    """Points in fractions of the canvas, measured from its lower left corner."""

    x: Floats
    y: Floats
    style: str
    joined: bool


def cell_indices(fractions: Floats, count: int) -> Indices:
    """Return the cells in which plotext draws these in braille, so that marks sit on lines."""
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
        """Set the mark and style of the cells at `where`, which is any NumPy index."""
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
        """Clip points and drop repeats: plotext is slow on each, and takes seconds on far ones."""
        points = np.clip([stroke.x, stroke.y], 0, 1)
        dots = np.rint(points * [[2 * self.width - 1], [4 * self.height - 1]])
        return np.asarray(points[:, np.diff(dots, prepend=-1).any(axis=0)])

    def lines(self) -> list[Text]:
        lines = []
        layers = self.marks.tolist(), self.styles.tolist(), self.backgrounds.tolist()
        for row in zip(*layers, strict=True):
            line = Text()
            for (style, background), run in groupby(zip(*row, strict=True), lambda cell: cell[1:]):
                name = f"{style} on {background}" if background else style
                line.append("".join(cell[0] for cell in run), Style.parse(name) if name else None)
            lines.append(line)
        return lines


def figure_lines(figure: Figure, width: int, height: int, look: Look) -> list[Text]:
    keys = list(_legend_keys(figure, look))
    legend = legend_lines(keys, [], width, 1 + (height >= TALL_HEIGHT))[: max(1, height - 5)]
    if width < 16 or (rows := height - len(legend) - 1) < 3:
        return legend
    points = [_drawable_points(figure, series, width) for series in figure.series]
    y_scale = fit_scale(figure.y, [y for _, y in points], max(2, (rows + 1) // 2))
    labels = [ellipsize(label, width // 4) for label in y_scale.labels]
    margin = max(map(cell_len, labels), default=0)
    grid = CellGrid(width - margin - 1, rows)
    x_scale = fit_scale(figure.x, [x for x, _ in points], max(2, grid.width // 8))
    series = [
        replace(each, x=x_scale.normalize(x), y=y_scale.normalize(y))
        for each, (x, y) in zip(figure.series, points, strict=True)
    ]
    if figure.regions:
        _shade(grid, figure.regions, look)
    _add_guides(grid, figure, x_scale, y_scale)
    _add_curves(grid, series, look)
    _add_rows(grid, [each for each in series if each.shape == "rows"], look, bool(figure.regions))
    for each in series:
        if each.shape == "points" and each.marker != "fine":
            grid.put(grid.cells_at(*_xy(each)), _CHARACTERS[each.marker], each.colour)
    if overlaps := "".join(it for it in (OVERLAP, WRONG_OVERLAP) if (grid.marks == it).any()):
        fuller = legend_lines(keys, [LegendKey(overlaps, "", "overlap")], width, len(legend))
        legend = fuller if len(fuller) == len(legend) else legend
    tick_rows = cell_indices(y_scale.normalize(y_scale.ticks), rows).tolist()
    ticks = dict(zip(tick_rows, labels, strict=True))
    sides = (
        " " * (margin - cell_len(ticks.get(row, ""))) + ticks.get(row, "") + "│┤"[row in ticks]
        for row in reversed(range(rows))
    )
    body = [Text.assemble((side, "dim"), it) for side, it in zip(sides, grid.lines(), strict=True)]
    x_axis = " " * margin + "└" + _x_axis_line(x_scale, grid.width)
    return [*legend, *body, Text.assemble((x_axis, "dim"))]


def _mark(series: Series, look: Look) -> str:
    if series.is_wrong:
        return WRONG
    if series.shape == "rows" and look.coloured:
        return "●"
    if series.marker != "fine" and (series.shape == "points" or not look.coloured):
        return _CHARACTERS[series.marker]
    if look.glyphs != "braille":
        return FINE_MARKERS[look.glyphs]
    return {"line": "⠒⠒", "dashes": "⠐⠂"}.get(series.shape, "⠶")


def _legend_keys(figure: Figure, look: Look) -> Iterator[LegendKey]:
    for each in figure.series:
        if each.label and np.size(each.x):
            yield LegendKey(_mark(each, look), each.colour, each.label)
    for axis in (figure.y, figure.x):
        for guide in filter(lambda guide: guide.label, axis.guides):
            mark = VERTICAL if axis is figure.x else _CHARACTERS[guide.marker]
            yield LegendKey(mark, guide.colour, guide.label)


def _drawable_points(figure: Figure, series: Series, width: int) -> tuple[Floats, Floats]:
    x, y = series_positions(figure, series)
    finite = np.isfinite(x) & np.isfinite(y)
    x, y = x[finite], y[finite]
    if series.shape in ("rows", "points"):
        return x, y
    return downsample(x, y, 4 * width if np.all(np.diff(x) >= 0) else MAX_UNSORTED_POINTS)


def _xy(series: Series) -> tuple[Floats, Floats]:
    return np.asarray(series.x), np.asarray(series.y)


def _shade(grid: CellGrid, regions: Regions, look: Look) -> None:
    rows, columns = (
        ((np.arange(cells) + 0.5) / cells * size).astype(np.int64)
        for cells, size in zip(grid.marks.shape, np.shape(regions.answers), strict=True)
    )
    answers = np.asarray(regions.answers)[np.ix_(rows[::-1], columns)]
    sparse = np.add.outer(2 * np.arange(grid.height), np.arange(grid.width)) % 4 == 0
    for index, colour in enumerate(regions.colours):
        if look.mix:
            grid.backgrounds[answers == index] = look.mix(colour, TINT)
        else:
            texture = "·" if look.coloured else _TEXTURES[index % len(_TEXTURES)]
            grid.put((answers == index) & sparse, texture, colour)


def _add_guides(grid: CellGrid, figure: Figure, x_scale: Scale, y_scale: Scale) -> None:
    for axis, scale in ((figure.y, y_scale), (figure.x, x_scale)):
        for guide in axis.guides:
            if 0 <= (at := scale.normalize(axis_positions(axis, [guide.value])))[0] <= 1:
                row, column = grid.cells_at(at, at)
                if axis is figure.y:
                    grid.put(row, _CHARACTERS[guide.marker], guide.colour)
                else:
                    grid.put((slice(None), column), VERTICAL, guide.colour)


def _add_curves(grid: CellGrid, series: Sequence[Series], look: Look) -> None:
    fine = [it for it in series if it.shape in ("line", "dashes") or it.marker == "fine"]
    grid.draw([_stroke(each, grid) for each in fine], look.glyphs)
    shaped = [] if look.coloured else [each for each in fine if each.marker != "fine"]
    for index, each in enumerate(shaped):
        x, y = _xy(each)
        if len(x):
            lengths = np.hypot(np.diff(x) * grid.width, np.diff(y) * grid.height).cumsum()
            lengths = np.concatenate([[0], lengths])
            first = min(index * MARK_EVERY / len(shaped), lengths[-1])
            at = np.arange(first, lengths[-1] + 1e-9, MARK_EVERY)
            where = grid.cells_at(np.interp(at, lengths, x), np.interp(at, lengths, y))
            grid.put(where, _CHARACTERS[each.marker], each.colour)


def _stroke(series: Series, grid: CellGrid) -> Stroke:
    x, y = _xy(series)
    style = "dim" if series.colour == "default" else series.colour
    if series.shape != "dashes" or len(x) < 2:
        return Stroke(x, y, style, joined=series.shape != "points")
    # A cell has one colour, so every other one is left to what lies beneath.
    dense_x = np.union1d(np.linspace(x[0], x[-1], 16 * grid.width), x)
    rows, columns = grid.cells_at(dense_x, dense_y := np.interp(dense_x, x, y))
    kept = (rows + columns // 2) % 2 == 0
    return Stroke(dense_x[kept], dense_y[kept], style, joined=False)


def _add_rows(grid: CellGrid, series: Sequence[Series], look: Look, shaded: bool) -> None:
    """Draw data rows. A cell that several series share is marked so, in the rarest's colour."""
    kinds = np.zeros(grid.marks.shape, dtype=np.int64)
    has_wrong = np.zeros(grid.marks.shape, dtype=bool)
    for each in sorted(series, key=lambda each: (each.is_wrong, -np.size(each.x))):
        where = grid.cells_at(*_xy(each))
        kinds[where] += 1
        has_wrong[where] |= each.is_wrong
        grid.put(where, _mark(each, look), f"bold {each.colour}" if each.is_wrong else each.colour)
        if shaded and look.mix and not each.is_wrong:  # the cell's middle may be over the border
            grid.backgrounds[where] = look.mix(each.colour, TINT)
    grid.marks[kinds > 1] = np.where(has_wrong, WRONG_OVERLAP, OVERLAP)[kinds > 1]


def _x_axis_line(x_scale: Scale, width: int) -> str:
    """Return the x axis as text, with each label at its tick."""
    line, room = "", max(1, width // max(1, len(x_scale.ticks)) - 1)
    columns = cell_indices(x_scale.normalize(x_scale.ticks), width).tolist()
    for column, label in zip(columns, x_scale.labels, strict=True):
        label = ellipsize(label, room) if x_scale.named else label
        start = max(0, min(column - cell_len(label) // 2, width - cell_len(label)))
        if start > cell_len(line) or not line:
            line += "─" * (start - cell_len(line)) + label
    return line + "─" * (width - cell_len(line))
