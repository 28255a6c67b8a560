"""What a document holds, apart from its format. Its text is never markup: a renderer escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..plots.figure import Drawing
from .grid import Grid


@dataclass(frozen=True)
class Title:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Listing:
    """Lines that are shown just as they are, such as formulas or a command."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Numbered:
    items: Sequence[str]


Block = Title | Listing | Numbered | Grid | Drawing | str
"""A string is a paragraph."""
