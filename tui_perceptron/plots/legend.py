"""A legend that keeps to one line by shortening its words, and never leaves a series out."""

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..base.text import printable

MAX_WORD_WIDTH, MIN_WORD_WIDTH = 16, 5


class LegendKey(NamedTuple):
    mark: str
    style: str
    label: str


def ellipsize(text: str, width: int) -> str:
    """Shorten text with an ellipsis in the middle, since names often differ only at one end.

    >>> ellipsize("sepal_length", 8), ellipsize("x", 8)
    ('sepa…gth', 'x')
    """
    if cell_len(text := printable(text)) <= width:
        return text
    tail = set_cell_size(text[::-1], max(0, width - 1) // 2).rstrip()[::-1]
    return set_cell_size(text, max(0, width - 1 - cell_len(tail))) + "…" + tail


def legend_lines(
    keys: Sequence[LegendKey], extras: Sequence[LegendKey], width: int, max_lines: int
) -> list[Text]:
    """Lay out a legend. `extras` only explain a mark and go first; wrapping is the last resort."""
    keys = [key._replace(label=printable(key.label)) for key in keys]
    for parts, gap in _legend_variants(keys, extras):
        lines = wrap_parts(parts, gap, width)
        if len(lines) <= max_lines and all(line.cell_len <= width for line in lines):
            break
    return lines


def _legend_variants(
    keys: Sequence[LegendKey], extras: Sequence[LegendKey]
) -> Iterator[tuple[list[Text], str]]:
    def parts(entries: Sequence[LegendKey], space: str = " ") -> list[Text]:
        return [Text.assemble((key.mark, key.style), space, key.label) for key in entries]

    yield parts([*keys, *extras]), "  "
    yield parts(keys), "  "
    # What the first few begin with, such as "speed " or "Iris-", is said once.
    match = re.match(r".+[-_ =]", commonprefix([key.label for key in keys[:2]]))  # noqa: RUF071
    prefix = match[0] if match and len(keys) > 1 else ""
    lead = [Text(prefix.rstrip("-_ =") + ":")] if prefix else []
    keys = [key._replace(label=key.label.removeprefix(prefix)) for key in keys]
    yield lead + parts(keys), "  "
    yield lead + parts(keys, ""), " "
    for width in range(MAX_WORD_WIDTH, MIN_WORD_WIDTH - 1, -1):
        shorter = [key._replace(label=_shorten(key.label, width)) for key in keys]
        if len({key.label for key in shorter}) == len({key.label for key in keys}):
            yield lead + parts(shorter, ""), " "


def _shorten(label: str, width: int) -> str:
    """Shorten each word of a label, but keep all the digits of a number."""
    words = label.split(" ")
    return " ".join(it if re.match(r"[-≈]?\d", it) else ellipsize(it, width) for it in words)


def wrap_parts(parts: Sequence[Text], gap: str, width: int) -> list[Text]:
    """Put as many parts on each line as fit, without breaking any."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + len(gap) + part.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, part)
        else:
            lines.append(part)
    return lines
