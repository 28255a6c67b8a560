"""What a plot holds, apart from its size and how it is drawn."""

from dataclasses import dataclass
from typing import Literal, get_args

from numpy.typing import ArrayLike

Marker = Literal[
    "dot", "cross", "plus", "triangle", "star", "square", "hourglass", "pentagon",
    "diamond", "query", "arrow", "speck", "block", "fine", "solid", "dashed",
]  # fmt: skip
"""A shape, which each renderer draws its own way. "fine" is the thinnest line that it can."""

MARKERS: tuple[Marker, ...] = get_args(Marker)[:8]
COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: ArrayLike
    y: ArrayLike
    marker: Marker
    colour: str
    shape: Literal["points", "line", "bars"] = "points"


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
class Figure:
    x: Axis
    y: Axis
    series: tuple[Series, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    label: str
    pixels: ArrayLike
    """Rows of values from 0 to 1, or from -1 to 1 for weights."""


@dataclass(frozen=True, eq=False)
class Gallery:
    title: str
    pictures: tuple[Picture, ...]
    signed: bool = False


Drawing = Figure | Gallery


def style(place: int) -> tuple[Marker, str]:
    """A marker and a colour, so that series differ without colour too."""
    return MARKERS[place % len(MARKERS)], COLOURS[place % len(COLOURS)]
