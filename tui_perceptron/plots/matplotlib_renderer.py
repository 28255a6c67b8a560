"""Draws figures with matplotlib, for files. It is slow to import, so this module is too."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure as Sheet
from matplotlib.figure import SubFigure

from ..base.stamp import PICTURE_MAKER
from ..base.text import printable
from .axes import Span, positions, span
from .bar_lines import bar_texts
from .diagram_lines import known_weights, weightiest
from .figure import Bars, Diagram, Drawing, Figure, Gallery, Marker, Series

WIDTH, HEIGHT = 7.0, 3.6  # inches
PICTURES_ACROSS = 9
MOST_NAMES = 20  # of bars, and of a diagram's inputs
_SHAPES: dict[Marker, str] = {
    "dot": "o", "cross": "x", "plus": "P", "triangle": "^", "star": "*", "square": "s",
    "hourglass": "X", "pentagon": "p", "diamond": "D", "query": "v", "arrow": ">",
    "ring": "h",
}  # fmt: skip
# Okabe and Ito's, which stay apart for most kinds of colour blindness.
_INKS = {
    "cyan": "#0072b2", "magenta": "#cc79a7", "green": "#009e73", "yellow": "#e69f00",
    "blue": "#56b4e9", "red": "#d55e00", "default": "#777777",
    "bright_cyan": "#332288", "bright_magenta": "#882255", "bright_green": "#117733",
    "bright_yellow": "#999933", "bright_blue": "#44aa99", "bright_red": "#000000",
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
            elif isinstance(drawing, Bars):
                _paint_bars(drawing, part.add_subplot())
            elif isinstance(drawing, Diagram):
                _paint_diagram(drawing, part.add_subplot())
            else:
                _paint_figure(drawing, part.add_subplot())
        sheet.savefig(file, format=format, dpi=150, metadata=_METADATA[format])
    return file.getvalue()


def _height(drawing: Drawing) -> float:
    if not isinstance(drawing, Gallery):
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


def _paint_bars(bars: Bars, axes: Axes) -> None:
    values = np.nan_to_num(bars.values[:MOST_NAMES], posinf=0, neginf=0)
    inks = [_INKS["magenta" if value < 0 else "cyan"] for value in values]
    drawn = axes.barh(range(len(values)), values, color=inks)
    axes.bar_label(drawn, bar_texts(bars)[:MOST_NAMES], padding=3)
    axes.set_yticks(range(len(values)), [printable(it)[:30] for it in bars.names[:MOST_NAMES]])
    some = f": {MOST_NAMES} of {len(bars.names):,}" * (len(bars.names) > MOST_NAMES)
    axes.set(xlabel=printable(bars.title)[:80] + some, xmargin=0.15, xticks=[])
    axes.use_sticky_edges = False
    axes.invert_yaxis()


def _paint_diagram(diagram: Diagram, axes: Axes) -> None:
    weights = known_weights(diagram)[:MOST_NAMES]
    inputs, neurons = weightiest(np.abs(weights).max(axis=0), MOST_NAMES), range(len(weights))
    weights = weights[:, inputs]
    starts, ends = (1 - (np.arange(len(it)) + 0.5) / len(it) for it in (inputs, neurons))
    for (neuron, at), weight in np.ndenumerate(weights):
        ink = _INKS["magenta" if weight < 0 else "cyan"]
        thickness = 0.3 + 4 * abs(weight) / (np.abs(weights).max() or 1.0)
        axes.plot([0, 1], [starts[at], ends[neuron]], color=ink, lw=thickness, alpha=0.8)
    for x, heights, names, side in (
        (0, starts, [diagram.inputs[at] + "   " for at in inputs], "right"),
        (1, ends, ["   " + diagram.neurons[at] for at in neurons], "left"),
    ):
        axes.plot([x] * len(heights), heights, "o", color=_INKS["default"], ms=8)
        for y, name in zip(heights, names, strict=True):
            axes.text(x, y, printable(name)[:30], ha=side, va="center")
    axes.set(xlim=(-0.5, 1.5), title=f"Y = {diagram.activation}(S); blue above 0, pink below")
    axes.set_axis_off()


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
    if regions := figure.regions:
        inks = ListedColormap([_INKS[colour] for colour in regions.colours])
        extent = across.low, across.high, up.low, up.high
        style: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
        axes.imshow(
            regions.answers, inks, vmin=0, vmax=inks.N - 1, alpha=0.15, extent=extent, **style
        )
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
    if series.is_wrong:
        return axes.plot(x, y, "x", color=ink, ms=8, mew=2)[0]
    if series.shape in ("points", "rows"):
        if shape is None:
            size = 1.5 if series.colour == "default" else 5
        else:
            size = 7 if len(x) == 1 else 4.5
        return axes.plot(x, y, shape or ".", color=ink, ms=size)[0]
    if series.shape == "dashes":
        return axes.plot(x, y, "--", color=ink)[0]
    return axes.plot(x, y, color=ink, lw=1.3, marker=shape, ms=4, markevery=max(1, len(x) // 12))[0]


def _with_margin(along: Span) -> tuple[float, float]:
    room = 0.03 * (along.high - along.low)
    return along.low - room, along.high + room
