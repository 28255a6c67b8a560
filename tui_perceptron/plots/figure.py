"""What a plot holds, apart from its size and how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Indices
from ..base.numbers import brief

Marker = Literal[
    "dot", "plus", "triangle", "star", "square", "hourglass", "pentagon", "ring",
    "cross", "diamond", "query", "arrow", "fine", "solid", "dashed",
]  # fmt: skip
"""A shape, which each renderer draws its own way. "fine" is the thinnest line that it can."""

MARKERS: tuple[Marker, ...] = get_args(Marker)[:8]
_HUES = ("cyan", "magenta", "green", "yellow", "blue", "red")
COLOURS = (*_HUES, *(f"bright_{hue}" for hue in _HUES))
MAX_CLASSES = 12  # one for each colour


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: ArrayLike
    y: ArrayLike
    marker: Marker
    colour: str
    shape: Literal["points", "rows", "line", "dashes"] = "points"
    """A terminal shows the marker of any but "points" only where it has no colour."""
    is_wrong: bool = False
    """Of rows: whether the model gets these wrong."""


@dataclass(frozen=True)
class Guide:
    """A line right across the plot."""

    label: str
    value: float
    marker: Marker
    colour: str


@dataclass(frozen=True)
class Axis:
    name: str
    log: bool = False
    whole: bool = False
    """Ticks only at whole numbers."""
    limits: tuple[float, float] | None = None
    guides: tuple[Guide, ...] = ()
    names: tuple[str, ...] = ()
    """For the places 0, 1, 2..., instead of numbers."""


@dataclass(frozen=True, eq=False)
class Regions:
    """The answer at each point of a grid that fills the axes' limits."""

    answers: ArrayLike
    """Places in `colours`, with the lowest row first."""
    colours: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Figure:
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    regions: Regions | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    title: str
    names: Sequence[str]
    values: Sequence[float]
    as_percent: bool = False


@dataclass(frozen=True, eq=False)
class Diagram:
    """Inputs wired to neurons."""

    inputs: Sequence[str]
    neurons: Sequence[str]
    weights: ArrayLike
    """A row a neuron; NaN before there are any."""
    chosen: int
    """The neuron that comes first, as there may not be room for all."""
    activation: str


@dataclass(frozen=True, eq=False)
class Picture:
    label: str
    pixels: ArrayLike
    """Rows of values from 0 to 1, or from -1 to 1 for weights."""
    is_wrong: bool = False


@dataclass(frozen=True, eq=False)
class Gallery:
    title: str
    pictures: tuple[Picture, ...]
    signed: bool = False


Drawing = Figure | Bars | Diagram | Gallery


def bar_texts(bars: Bars) -> list[str]:
    return [f"{it:.1%}" if bars.as_percent else brief(it) for it in bars.values]


def finite_weights(diagram: Diagram) -> Floats:
    return np.nan_to_num(np.asarray(diagram.weights, dtype=np.float64), posinf=0, neginf=0)


def largest_indices(weights: Floats, count: int) -> Indices:
    """Their places, in order."""
    return np.sort(np.argsort(-np.abs(weights), kind="stable")[:count])


def series_style(index: int) -> tuple[Marker, str]:
    """A marker and a colour, so that series differ without colour too."""
    return MARKERS[index % len(MARKERS)], COLOURS[index % len(COLOURS)]
