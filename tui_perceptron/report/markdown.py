"""A document as Markdown."""

import re
from collections.abc import Iterable

from ..base.text import printable
from ..plots.glyphs import Look
from ..plots.terminal_renderer import draw_whole
from .document import Block, Listing, Numbered, Title
from .grid import Grid, cell_text


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_rendered, blocks)) + "\n"


def _rendered(block: Block) -> str:
    match block:
        case Title(text, level):
            return f"{'#' * level} {_escaped(text)}"
        case Listing(lines):
            return _fenced("\n".join(map(printable, lines)))
        case Numbered(items):
            return "\n".join(f"{number}. {_escaped(text)}" for number, text in enumerate(items, 1))
        case Grid():
            return _table(block)
        case str():
            return _escaped(block)
    drawn = draw_whole(block, 76, 18, Look("plain"))
    return _fenced("\n".join(line.plain.rstrip() for line in drawn))


def _table(grid: Grid) -> str:
    rows = [grid.headers, *grid]
    lines = [
        "| "
        + " | ".join(_escaped(cell) if isinstance(cell, str) else cell_text(cell) for cell in row)
        + " |"
        for row in rows
    ]
    return "\n".join([lines[0], "|" + "---|" * len(grid.headers), *lines[1:]])


def _escaped(text: str) -> str:
    r"""Text that Markdown shows as it is.

    >>> print(_escaped("<b>a|b</b>"))
    \<b\>a\|b\</b\>
    """
    return re.sub(r"([\\`*_\[\]<>|#~$&@]|(?<=www)\.|:(?=//))", r"\\\1", printable(text))


def _fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
