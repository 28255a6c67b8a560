"""A document as Markdown."""

import re
from collections.abc import Iterable

from ..base.text import printable
from ..plots.glyphs import Look
from ..plots.terminal_renderer import draw_with_caption
from .document import Block, Listing, Numbered, Title
from .grid import Grid, cell_text


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown_block, blocks)) + "\n"


def _markdown_block(block: Block) -> str:
    match block:
        case Title(text, level):
            return f"{'#' * level} {_escape_markdown(text)}"
        case Listing(lines):
            return _code_fence("\n".join(map(printable, lines)))
        case Numbered(items):
            return "\n".join(
                f"{number}. {_escape_markdown(text)}" for number, text in enumerate(items, 1)
            )
        case Grid():
            return _markdown_table(block)
        case str():
            return _escape_markdown(block)
    drawn = draw_with_caption(block, 76, 18, Look("plain"))
    return _code_fence("\n".join(line.plain.rstrip() for line in drawn))


def _markdown_table(grid: Grid) -> str:
    rows = [grid.headers, *grid]
    lines = [
        "| "
        + " | ".join(
            _escape_markdown(cell) if isinstance(cell, str) else cell_text(cell) for cell in row
        )
        + " |"
        for row in rows
    ]
    return "\n".join([lines[0], "|" + "---|" * len(grid.headers), *lines[1:]])


def _escape_markdown(text: str) -> str:
    r"""Text that Markdown shows as it is.

    >>> print(_escaped("<b>a|b</b>"))
    \<b\>a\|b\</b\>
    """
    return re.sub(r"([\\`*_\[\]<>|#~$&@]|(?<=www)\.|:(?=//))", r"\\\1", printable(text))


def _code_fence(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
