"""Draws a figure with plotext, as lines of styled text."""

import threading
from dataclasses import replace

import numpy as np
import plotext
from rich.text import Text

from ..base.arrays import Floats
from ..base.text import printable
from .axes import Span, positions, span, thin
from .figure import Drawing, Figure, Gallery, Guide, Marker, Series
from .glyphs import Glyphs, to_ascii
from .shading import gallery_lines

_FINE = {"braille": "braille", "plain": "•", "ascii": "*"}
_CHARACTERS: dict[Marker, str] = {
    "dot": "●", "cross": "x", "plus": "+", "triangle": "^", "star": "*", "square": "#",
    "hourglass": "%", "pentagon": "&", "diamond": "◆", "query": "?", "arrow": "→", "speck": "·",
    "block": "█", "solid": "─", "dashed": "╌",
}  # fmt: skip
_UPRIGHT = "│"
_PLOTEXT_COLOURS = {"yellow": "orange"}  # its name for ANSI yellow
_plotext_is_busy = threading.Lock()  # it has one figure for the whole process


def draw(drawing: Drawing, width: int, height: int, glyphs: Glyphs) -> list[Text]:
    if isinstance(drawing, Gallery):
        lines = gallery_lines(drawing, width, height)
    else:
        lines = _figure_lines(drawing, width, height, glyphs)
    if glyphs == "ascii":
        for line in lines:
            line.plain = to_ascii(line.plain)
    return lines


def draw_whole(drawing: Drawing, width: int, height: int, glyphs: Glyphs) -> list[Text]:
    """For a page, on which a gallery takes all the lines that it needs."""
    return draw(drawing, width, 1_000 if isinstance(drawing, Gallery) else height, glyphs)


def _figure_lines(figure: Figure, width: int, height: int, glyphs: Glyphs) -> list[Text]:
    lines = _legend(figure, width, glyphs)[: max(1, height - 5)]
    if width >= 12 and height - len(lines) >= 4:
        with _plotext_is_busy:
            canvas = _canvas(figure, width, height - len(lines), glyphs)
        lines += Text.from_ansi(canvas.rstrip("\n")).split("\n")
    return lines


def _legend(figure: Figure, width: int, glyphs: Glyphs) -> list[Text]:
    """Names stay out of plotext, which takes every character to be one cell wide."""
    keys = [Text(printable(f"↑ {figure.y.name}  → {figure.x.name}"), "bold")]
    fine = "⠶" if glyphs == "braille" else _FINE[glyphs]
    named: list[tuple[Series | Guide, str]] = [
        *((each, _CHARACTERS.get(each.marker, fine)) for each in figure.series if np.size(each.x)),
        *((each, _CHARACTERS[each.marker]) for each in figure.y.guides),
        *((each, _UPRIGHT) for each in figure.x.guides),
    ]
    keys += [
        Text.assemble((mark, each.colour), " ", printable(each.label))
        for each, mark in named
        if each.label
    ]
    lines = [keys[0]]
    for key in keys[1:]:
        if lines[-1].cell_len + 2 + key.cell_len > width:
            lines.append(key)
        else:
            lines[-1] = Text.assemble(lines[-1], "  ", key)
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return lines


def _canvas(figure: Figure, width: int, height: int, glyphs: Glyphs) -> str:
    points = [_finite(figure, series) for series in figure.series]
    across = span(figure.x, [x for x, _ in points], max(2, width // 9))
    up = span(figure.y, [y for _, y in points], max(2, (height - 1) // 2))
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)
    plotext.theme("clear")
    plotext.xaxes(True, False)
    plotext.yaxes(True, False)
    plotext.xlim(across.low, across.high)
    plotext.ylim(up.low, up.high)
    room = max(1, (width - 8) // len(across.ticks) - 1) if figure.x.names else width
    plotext.xticks(across.ticks, [to_ascii(printable(it))[:room] for it in across.labels])
    plotext.yticks(up.ticks, up.labels)
    plotext.scatter([across.low], [up.low], marker=" ")  # without data it leaves out the axes
    for guide in figure.y.guides:
        level = np.repeat(positions(figure.y, [guide.value]), 2)
        ends, mark = np.array([across.low, across.high]), _CHARACTERS[guide.marker]
        _add(Series("", ends, level, guide.marker, guide.colour, "line"), across, up, mark)
    for guide in figure.x.guides:
        level = np.repeat(positions(figure.x, [guide.value]), 2)
        ends = np.array([up.low, up.high])
        _add(Series("", level, ends, guide.marker, guide.colour, "line"), across, up, _UPRIGHT)
    for series, (x, y) in zip(figure.series, points, strict=True):
        mark = _CHARACTERS.get(series.marker, _FINE[glyphs])
        _add(replace(series, x=x, y=y), across, up, mark)
    return str(plotext.build())


def _finite(figure: Figure, series: Series) -> tuple[Floats, Floats]:
    x, y = positions(figure.x, series.x), positions(figure.y, series.y)
    finite = np.isfinite(x) & np.isfinite(y)
    return thin(x[finite], y[finite])


def _add(series: Series, across: Span, up: Span, mark: str) -> None:
    # plotext takes seconds over a line to a point far outside.
    x, y = np.clip(series.x, across.low, across.high), np.clip(series.y, up.low, up.high)
    if not len(x) or np.isnan(x).any() or np.isnan(y).any():
        return
    add = plotext.plot if series.shape == "line" else plotext.scatter
    add(
        x.tolist(),
        y.tolist(),
        marker=mark,
        color=_PLOTEXT_COLOURS.get(series.colour, series.colour),
        fillx=series.shape == "bars",
    )
