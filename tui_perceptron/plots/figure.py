"""The contents of each kind of plot, independent of its size and its renderer."""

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
"""A marker is a shape that each renderer draws its own way. "fine" is its thinnest line."""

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
    """Unless this is "points", a terminal shows the marker only where it has no colour."""
    is_wrong: bool = False
    """This is true for a series of rows that the model misclassifies."""


@dataclass(frozen=True)
class Guide:
    """A reference line across the whole plot."""

    label: str
    value: float
    marker: Marker
    colour: str


@dataclass(frozen=True)
class Axis:
    name: str
    log: bool = False
    whole: bool = False
    """If this is set, ticks fall only on integers."""
    limits: tuple[float, float] | None = None
    guides: tuple[Guide, ...] = ()
    names: tuple[str, ...] = ()
    """These label the positions 0, 1, 2... in place of numbers."""


@dataclass(frozen=True, eq=False)
class Regions:
    """The predicted class at each point of a grid that fills the axes' limits."""

    answers: ArrayLike
    """Each entry is an index into `colours`, and the bottom row comes first."""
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

    def value_texts(self) -> list[str]:
        return [f"{it:.1%}" if self.as_percent else brief(it) for it in self.values]


@dataclass(frozen=True, eq=False)
class Diagram:
    """A network diagram of inputs wired to neurons."""

    inputs: Sequence[str]
    neurons: Sequence[str]
    weights: ArrayLike
    """The shape is (neurons, inputs). All are NaN before training."""
    chosen: int
    """This neuron is drawn first, as there may not be room for all."""
    activation: str

    def finite_weights(self) -> Floats:
        return np.nan_to_num(np.asarray(self.weights, dtype=np.float64), posinf=0, neginf=0)


@dataclass(frozen=True, eq=False)
class Picture:
    label: str
    pixels: ArrayLike
    """The rows hold values from 0 to 1, or from -1 to 1 for weights."""
    is_wrong: bool = False


@dataclass(frozen=True, eq=False)
class Gallery:
    title: str
    pictures: tuple[Picture, ...]
    signed: bool = False


Drawing = Figure | Bars | Diagram | Gallery


def largest_indices(weights: Floats, count: int) -> Indices:
    """Return the indices of the `count` weights of largest magnitude, in index order."""
    return np.sort(np.argsort(-np.abs(weights), kind="stable")[:count])


def series_style(index: int) -> tuple[Marker, str]:
    """Return a marker and a colour, so that series differ without colour too."""
    return MARKERS[index % len(MARKERS)], COLOURS[index % len(COLOURS)]
