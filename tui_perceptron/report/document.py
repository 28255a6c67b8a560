"""A document's blocks, rendered as Markdown or HTML. Their text is escaped, and never markup."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from ..base.text import printable
from ..plots.figure import Drawing
from ..plots.glyphs import Look
from ..plots.terminal_renderer import caption_of, draw_with_caption
from .grid import Cell, Grid, cell_text

_STYLE = """
@page { margin: 18mm }
body { font: 11pt/1.45 Georgia, serif; color: #111; background: #fff; max-width: 48em;
  margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1, h2, table { font-family: system-ui, sans-serif }
h1 { font-size: 1.7em }
h2 { font-size: 1.2em; margin-top: 1.8em; border-bottom: 1px solid #bbb; break-after: avoid }
table { border-collapse: collapse; margin: 1em 0; font-size: 9pt }
th, td { padding: .12em .55em; text-align: right; border-bottom: 1px solid #ddd }
td { overflow-wrap: normal }
th { border-bottom-color: #555; overflow-wrap: break-word }
.text { text-align: left }
.table { overflow-x: auto }
pre { font-size: 9pt; white-space: pre-wrap; background: #f5f5f5; padding: .6em .8em }
img { display: block; width: 100%; margin: 1em 0 }
img, pre, tr { break-inside: avoid }
@media print { body { max-width: none; margin: 0; padding: 0 } .table { overflow: visible } }
"""


@dataclass(frozen=True)
class Title:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Listing:
    """Preformatted lines, such as formulas or a command."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Numbered:
    items: Sequence[str]


Block = Title | Listing | Numbered | Grid | Drawing | str
"""A document is a list of blocks, in which a string is a paragraph."""


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown_block, blocks)) + "\n"


def _markdown_block(block: Block) -> str:
    match block:
        case Title(text, level):
            return f"{'#' * level} {_escape_markdown(text)}"
        case Listing(lines):
            return _code_fence("\n".join(map(printable, lines)))
        case Numbered(items):
            return "\n".join(f"{at}. {_escape_markdown(text)}" for at, text in enumerate(items, 1))
        case Grid():
            return _markdown_table(block)
        case str():
            return _escape_markdown(block)
    drawn = draw_with_caption(block, 76, 18, Look("plain"))
    return _code_fence("\n".join(line.plain.rstrip() for line in drawn))


def _markdown_table(grid: Grid) -> str:
    def format_cell(cell: Cell) -> str:
        return _escape_markdown(cell) if isinstance(cell, str) else cell_text(cell)

    lines = [f"| {' | '.join(map(format_cell, row))} |" for row in (grid.headers, *grid)]
    return "\n".join([lines[0], "|" + "---|" * len(grid.headers), *lines[1:]])


def _escape_markdown(text: str) -> str:
    r"""Escape text so that Markdown shows it as it is.

    >>> print(_escape_markdown("<b>a|b</b>"))
    \<b\>a\|b\</b\>
    """
    return re.sub(r"([\\`*_\[\]<>|#~$&@]|(?<=www)\.|:(?=//))", r"\\\1", printable(text))


def _code_fence(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"


def as_html(blocks: Sequence[Block]) -> str:
    """Render a document as one HTML page that needs no other file, and prints well."""
    title = next((block.text for block in blocks if isinstance(block, Title)), "")
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_escape_html(title)}</title>\n<style>{_STYLE}</style>",
    ]
    return "\n".join([*head, *map(_html_block, blocks), "</html>\n"])


def _html_block(block: Block) -> str:
    match block:
        case Title(text, level):
            return f"<h{level}>{_escape_html(text)}</h{level}>"
        case Listing(lines):
            return "<pre>" + "\n".join(map(_escape_html, lines)) + "</pre>"
        case Numbered(items):
            return "<ol>" + "".join(f"<li>{_escape_html(item)}</li>" for item in items) + "</ol>"
        case Grid():
            return _html_table(block)
        case str():
            return f"<p>{_escape_html(block)}</p>"
    return _html_image(block)


def _html_table(grid: Grid) -> str:
    rows = list(grid)
    attributes = [
        ' class="text"' * all(isinstance(row[index], str | None) for row in rows)
        for index in range(len(grid.headers))
    ]
    head, *body = (
        "".join(
            f"<{tag}{attribute}>{escape(cell_text(cell))}</{tag}>"
            for attribute, cell in zip(attributes, row, strict=True)
        )
        for tag, row in [("th", grid.headers), *(("td", row) for row in rows)]
    )
    lines = "".join(f"<tr>{line}</tr>\n" for line in body)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead>\n{lines}</table></div>'


def _html_image(drawing: Drawing) -> str:
    from ..plots.matplotlib_renderer import render_image

    caption = caption_of(drawing, 200)
    data = b64encode(render_image([drawing], "svg")).decode()
    return f'<img alt="{_escape_html(caption)}" src="data:image/svg+xml;base64,{data}">'


def _escape_html(text: str) -> str:
    return escape(printable(text))
