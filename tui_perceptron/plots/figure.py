"""What a plot holds, apart from its size and how it is drawn."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike

FINE = "fine"
"""The marker for the thinnest line that the terminal can draw."""
MARKERS = ("●", "x", "+", "^", "*", "#", "%", "&")
COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: ArrayLike
    y: ArrayLike
    marker: str
    colour: str
    shape: Literal["points", "line", "bars"] = "points"


@dataclass(frozen=True)
class Guide:
    """A line right across the plot."""

    label: str
    value: float
    marker: str
    colour: str


@dataclass(frozen=True)
class Axis:
    name: str
    log: bool = False
    whole: bool = False
    """Ticks only at whole numbers."""
    limits: tuple[float, float] | None = None
    guides: tuple[Guide, ...] = ()


@dataclass(frozen=True, eq=False)
class Figure:
    x: Axis
    y: Axis
    series: tuple[Series, ...]


def style(place: int) -> tuple[str, str]:
    """A marker and a colour, so that series differ without colour too."""
    return MARKERS[place % len(MARKERS)], COLOURS[place % len(COLOURS)]
