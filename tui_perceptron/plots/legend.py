"""A legend that keeps to one line by shortening its words, and never leaves a series out."""

import re
from collections.abc import Iterator, Sequence
from os.path import commonprefix
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from ..base.text import printable

LONGEST_WORD, SHORTEST_WORD = 16, 5


class LegendKey(NamedTuple):
    mark: str
    style: str
    label: str


def clipped(text: str, width: int) -> str:
    """With its middle left out, since names often differ only at one end.

    >>> clipped("sepal_length", 8), clipped("x", 8)
    ('sepa…gth', 'x')
    """
    if cell_len(text := printable(text)) <= width:
        return text
    tail = set_cell_size(text[::-1], max(0, width - 1) // 2).rstrip()[::-1]
    return set_cell_size(text, max(0, width - 1 - cell_len(tail))) + "…" + tail


def legend_lines(
    keys: Sequence[LegendKey], extras: Sequence[LegendKey], width: int, most_lines: int
) -> list[Text]:
    """`extras` only explain a mark, and are the first to go. It wraps as a last resort."""
    keys = [key._replace(label=printable(key.label)) for key in keys]
    for parts, gap in _ever_shorter(keys, extras):
        lines = packed(parts, gap, width)
        if len(lines) <= most_lines and all(line.cell_len <= width for line in lines):
            break
    return lines


def _ever_shorter(
    keys: Sequence[LegendKey], extras: Sequence[LegendKey]
) -> Iterator[tuple[list[Text], str]]:
    def parts(some: Sequence[LegendKey], space: str = " ") -> list[Text]:
        return [Text.assemble((key.mark, key.style), space, key.label) for key in some]

    yield parts([*keys, *extras]), "  "
    yield parts(keys), "  "
    # What the first few begin with, such as "speed " or "Iris-", is said once.
    found = re.match(r".+[-_ =]", commonprefix([key.label for key in keys[:2]]))  # noqa: RUF071
    shared = found[0] if found and len(keys) > 1 else ""
    lead = [Text(shared.rstrip("-_ =") + ":")] if shared else []
    keys = [key._replace(label=key.label.removeprefix(shared)) for key in keys]
    yield lead + parts(keys), "  "
    yield lead + parts(keys, ""), " "
    for most in range(LONGEST_WORD, SHORTEST_WORD - 1, -1):
        shorter = [key._replace(label=_shortened(key.label, most)) for key in keys]
        if len({key.label for key in shorter}) == len({key.label for key in keys}):
            yield lead + parts(shorter, ""), " "


def _shortened(label: str, most: int) -> str:
    """A number keeps all its digits."""
    words = label.split(" ")
    return " ".join(it if re.match(r"[-≈]?\d", it) else clipped(it, most) for it in words)


def packed(parts: Sequence[Text], gap: str, width: int) -> list[Text]:
    """As many to a line as fit, with none of them broken."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + len(gap) + part.cell_len <= width:
            lines[-1] = Text.assemble(lines[-1], gap, part)
        else:
            lines.append(part)
    return lines
