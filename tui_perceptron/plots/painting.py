"""Draws figures with matplotlib, for files. It is slow to import, so this module is too."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.figure import SubFigure

from ..base.stamp import PICTURE_MAKER
from ..base.text import printable
from .axes import Span, positions, span
from .figure import Drawing, Figure, Gallery, Marker, Series

WIDTH, HEIGHT = 7.0, 3.6  # inches
PICTURES_ACROSS = 9
_SHAPES: dict[Marker, str] = {
    "dot": "o", "cross": "x", "plus": "P", "triangle": "^", "star": "*", "square": "s",
    "hourglass": "X", "pentagon": "p", "diamond": "D", "query": "v", "arrow": ">", "speck": ".",
}  # fmt: skip
# Okabe and Ito's, which stay apart for most kinds of colour blindness.
_INKS = {
    "cyan": "#0072b2", "magenta": "#cc79a7", "green": "#009e73", "yellow": "#e69f00",
    "blue": "#56b4e9", "red": "#d55e00", "default": "#777777",
}  # fmt: skip
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",
    "svg.hashsalt": PICTURE_MAKER,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": PICTURE_MAKER, "Date": None},
    "png": {"Software": PICTURE_MAKER},
    "pdf": {"Creator": PICTURE_MAKER, "CreationDate": None},
}


def painted(drawings: Sequence[Drawing], format: str) -> bytes:
    """One below the other, as "svg", "png" or "pdf"."""
    heights, file = list(map(_height, drawings)), io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        sheet = Sheet((WIDTH, sum(heights)), layout="constrained")
        places = sheet.add_gridspec(len(drawings), height_ratios=heights)
        for at, drawing in enumerate(drawings):
            part = sheet.add_subfigure(places[at])
            if isinstance(drawing, Gallery):
                _paint_gallery(drawing, part)
            else:
                _paint_figure(drawing, part.add_subplot())
        sheet.savefig(file, format=format, dpi=150, metadata=_METADATA[format])
    return file.getvalue()


def _height(drawing: Drawing) -> float:
    if isinstance(drawing, Figure):
        return HEIGHT
    rows, columns = np.shape(drawing.pictures[0].pixels)
    shelves = math.ceil(len(drawing.pictures) / PICTURES_ACROSS)
    return 0.3 + shelves * (0.25 + WIDTH / PICTURES_ACROSS * min(2, rows / columns) * 0.85)


def _paint_gallery(gallery: Gallery, part: SubFigure) -> None:
    shelves = math.ceil(len(gallery.pictures) / PICTURES_ACROSS)
    colours, lowest = ("RdBu", -1) if gallery.signed else ("Greys", 0)
    part.suptitle(printable(gallery.title) + ": blue above 0, red below" * gallery.signed)
    for place, picture in enumerate(gallery.pictures, 1):
        axes = part.add_subplot(shelves, PICTURES_ACROSS, place, xticks=[], yticks=[])
        axes.imshow(picture.pixels, colours, vmin=lowest, vmax=1, interpolation="nearest")
        axes.set_title(printable(picture.label)[:12], fontsize=8, pad=2)
        axes.spines[:].set(visible=True, color="#cccccc")


def _paint_figure(figure: Figure, axes: Axes) -> None:
    points = [(positions(figure.x, it.x), positions(figure.y, it.y)) for it in figure.series]
    keys = [
        (series.label, _paint_series(series, x, y, axes))
        for series, (x, y) in zip(figure.series, points, strict=True)
        if len(x)
    ]
    for axis, rule in ((figure.x, axes.axvline), (figure.y, axes.axhline)):
        for guide in axis.guides:
            dashes, at = "--" if guide.marker == "dashed" else "-", positions(axis, guide.value)
            keys.append((guide.label, rule(float(at), color=_INKS[guide.colour], lw=1, ls=dashes)))
    across, up = (
        span(figure.x, [x for x, _ in points], 9),
        span(figure.y, [y for _, y in points], 8),
    )
    axes.set_xticks(across.ticks, [printable(label)[:16] for label in across.labels])
    axes.set_yticks(up.ticks, up.labels)
    axes.set(xlim=_with_margin(across), ylim=_with_margin(up))
    axes.set(xlabel=printable(figure.x.name)[:90], ylabel=printable(figure.y.name)[:50])
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    if named := [(handle, printable(label)[:50]) for label, handle in keys if label]:
        handles, labels = zip(*named[:24], strict=True)
        fit = (
            len(labels)
            if sum(len(it) + 9 for it in labels) < 110
            else 110 // (max(map(len, labels)) + 9)
        )
        axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=max(1, fit))


def _paint_series(series: Series, x: Any, y: Any, axes: Axes) -> Any:
    ink, shape = _INKS[series.colour], _SHAPES.get(series.marker)
    if series.shape == "bars":
        return axes.vlines(x, 0, y, color=ink, lw=2)
    if series.shape == "points":
        size = 1.5 if shape is None else 7 if len(x) == 1 else 4.5
        return axes.plot(x, y, shape or ".", color=ink, ms=size)[0]
    if series.marker == "speck":
        return axes.plot(x, y, ":", color=ink)[0]
    return axes.plot(x, y, color=ink, lw=1.3, marker=shape, ms=4, markevery=max(1, len(x) // 12))[0]


def _with_margin(along: Span) -> tuple[float, float]:
    room = 0.03 * (along.high - along.low)
    return along.low - room, along.high + room
