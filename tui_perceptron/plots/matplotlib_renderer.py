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
from matplotlib.figure import Figure as Page
from matplotlib.figure import SubFigure

from ..base.stamp import PICTURE_MAKER
from ..base.text import printable
from .axes import Scale, axis_positions, fit_scale, series_positions
from .figure import Bars, Diagram, Drawing, Figure, Gallery, Marker, Series, largest_indices

WIDTH, HEIGHT = 7.0, 3.6  # inches
PICTURES_ACROSS = 9
MAX_NAMES = 20  # of bars, and of a diagram's inputs
_SHAPES: dict[Marker, str] = {
    "dot": "o", "cross": "x", "plus": "P", "triangle": "^", "star": "*", "square": "s",
    "hourglass": "X", "pentagon": "p", "diamond": "D", "query": "v", "arrow": ">",
    "ring": "h",
}  # fmt: skip
# The Okabe-Ito colours stay apart for most kinds of colour blindness.
_COLOURS = {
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


def render_image(drawings: Sequence[Drawing], format: str) -> bytes:
    """Render the plots one below the other, as "svg", "png" or "pdf"."""
    heights, file = list(map(_height, drawings)), io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        page = Page((WIDTH, sum(heights)), layout="constrained")
        slots = page.add_gridspec(len(drawings), height_ratios=heights)
        for at, drawing in enumerate(drawings):
            subfigure = page.add_subfigure(slots[at])
            if isinstance(drawing, Gallery):
                _draw_gallery(drawing, subfigure)
            elif isinstance(drawing, Bars):
                _draw_bars(drawing, subfigure.add_subplot())
            elif isinstance(drawing, Diagram):
                _draw_diagram(drawing, subfigure.add_subplot())
            else:
                _draw_figure(drawing, subfigure.add_subplot())
        page.savefig(file, format=format, dpi=150, metadata=_METADATA[format])
    return file.getvalue()


def _height(drawing: Drawing) -> float:
    if not isinstance(drawing, Gallery):
        return HEIGHT
    rows, columns = np.shape(drawing.pictures[0].pixels)
    grid_rows = math.ceil(len(drawing.pictures) / PICTURES_ACROSS)
    return 0.3 + grid_rows * (0.25 + WIDTH / PICTURES_ACROSS * min(2, rows / columns) * 0.85)


def _draw_gallery(gallery: Gallery, subfigure: SubFigure) -> None:
    grid_rows = math.ceil(len(gallery.pictures) / PICTURES_ACROSS)
    colours, lowest = ("RdBu", -1) if gallery.signed else ("Greys", 0)
    subfigure.suptitle(printable(gallery.title) + ": blue above 0, red below" * gallery.signed)
    for index, picture in enumerate(gallery.pictures, 1):
        axes = subfigure.add_subplot(grid_rows, PICTURES_ACROSS, index, xticks=[], yticks=[])
        axes.imshow(picture.pixels, colours, vmin=lowest, vmax=1, interpolation="nearest")
        axes.set_title(printable(picture.label)[:12], fontsize=8, pad=2)
        axes.spines[:].set(visible=True, color="#cccccc")


def _draw_bars(bars: Bars, axes: Axes) -> None:
    values = np.nan_to_num(bars.values[:MAX_NAMES], posinf=0, neginf=0)
    palette = [_COLOURS["magenta" if value < 0 else "cyan"] for value in values]
    drawn = axes.barh(range(len(values)), values, color=palette)
    axes.bar_label(drawn, bars.value_texts()[:MAX_NAMES], padding=3)
    axes.set_yticks(range(len(values)), [printable(it)[:30] for it in bars.names[:MAX_NAMES]])
    omitted = f": {MAX_NAMES} of {len(bars.names):,}" * (len(bars.names) > MAX_NAMES)
    axes.set(xlabel=printable(bars.title)[:80] + omitted, xmargin=0.15, xticks=[])
    axes.use_sticky_edges = False
    axes.invert_yaxis()


def _draw_diagram(diagram: Diagram, axes: Axes) -> None:
    weights = diagram.finite_weights()[:MAX_NAMES]
    inputs, neurons = largest_indices(np.abs(weights).max(axis=0), MAX_NAMES), range(len(weights))
    weights = weights[:, inputs]
    starts, ends = (1 - (np.arange(len(it)) + 0.5) / len(it) for it in (inputs, neurons))
    for (neuron, at), weight in np.ndenumerate(weights):
        colour = _COLOURS["magenta" if weight < 0 else "cyan"]
        thickness = 0.3 + 4 * abs(weight) / (np.abs(weights).max() or 1.0)
        axes.plot([0, 1], [starts[at], ends[neuron]], color=colour, lw=thickness, alpha=0.8)
    for x, heights, names, side in (
        (0, starts, [diagram.inputs[at] + "   " for at in inputs], "right"),
        (1, ends, ["   " + diagram.neurons[at] for at in neurons], "left"),
    ):
        axes.plot([x] * len(heights), heights, "o", color=_COLOURS["default"], ms=8)
        for y, name in zip(heights, names, strict=True):
            axes.text(x, y, printable(name)[:30], ha=side, va="center")
    axes.set(xlim=(-0.5, 1.5), title=f"Y = {diagram.activation}(S); blue above 0, pink below")
    axes.set_axis_off()


def _draw_figure(figure: Figure, axes: Axes) -> None:
    points = [series_positions(figure, series) for series in figure.series]
    keys = [
        (series.label, _draw_series(series, x, y, axes))
        for series, (x, y) in zip(figure.series, points, strict=True)
        if len(x)
    ]
    for axis, rule in ((figure.x, axes.axvline), (figure.y, axes.axhline)):
        for guide in axis.guides:
            at = float(axis_positions(axis, guide.value))
            dashes = "--" if guide.marker == "dashed" else "-"
            keys.append((guide.label, rule(at, color=_COLOURS[guide.colour], lw=1, ls=dashes)))
    x_scale = fit_scale(figure.x, [x for x, _ in points], 9)
    y_scale = fit_scale(figure.y, [y for _, y in points], 8)
    axes.set_xticks(x_scale.ticks, [printable(label)[:16] for label in x_scale.labels])
    axes.set_yticks(y_scale.ticks, y_scale.labels)
    axes.set(xlim=_padded_limits(x_scale), ylim=_padded_limits(y_scale))
    axes.set(xlabel=printable(figure.x.name)[:90], ylabel=printable(figure.y.name)[:50])
    if regions := figure.regions:
        palette = ListedColormap([_COLOURS[colour] for colour in regions.colours])
        extent = x_scale.low, x_scale.high, y_scale.low, y_scale.high
        style: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "nearest"}
        axes.imshow(
            regions.answers, palette, vmin=0, vmax=palette.N - 1, alpha=0.15, extent=extent, **style
        )
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    if named := [(handle, printable(label)[:50]) for label, handle in keys if label]:
        handles, labels = zip(*named[:24], strict=True)
        widths = [len(label) + 9 for label in labels]
        ncols = len(labels) if sum(widths) < 110 else 110 // max(widths)
        axes.legend(handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=max(1, ncols))


def _draw_series(series: Series, x: Any, y: Any, axes: Axes) -> Any:
    colour, shape = _COLOURS[series.colour], _SHAPES.get(series.marker)
    if series.is_wrong:
        return axes.plot(x, y, "x", color=colour, ms=8, mew=2)[0]
    if series.shape in ("points", "rows"):
        if shape is None:
            size = 1.5 if series.colour == "default" else 5
        else:
            size = 7 if len(x) == 1 else 4.5
        return axes.plot(x, y, shape or ".", color=colour, ms=size)[0]
    if series.shape == "dashes":
        return axes.plot(x, y, "--", color=colour)[0]
    every = max(1, len(x) // 12)
    return axes.plot(x, y, color=colour, lw=1.3, marker=shape, ms=4, markevery=every)[0]


def _padded_limits(scale: Scale) -> tuple[float, float]:
    padding = 0.03 * (scale.high - scale.low)
    return scale.low - padding, scale.high + padding
