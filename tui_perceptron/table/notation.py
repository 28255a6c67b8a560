"""How a column's cells were written, which exported code must know to read them as they were."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from .cells import currencies

GROUPING_POINT, DECIMAL_COMMA = (".", ""), (",", ".")
_SPACES = " \t\u00a0\u202f\u2009"
# In the order in which they are replaced. An exponent makes a percentage its share.
_SIGNS = {
    **dict.fromkeys(_SPACES + "'\u2019)", ""),
    **dict.fromkeys("(\u2212\u2013", "-"),
    "%": "e-2",
}


@dataclass(frozen=True)
class Notation:
    replacements: tuple[tuple[str, str], ...] = ()
    """The pairs of old and new text that, applied in order, leave a plain number."""
    spellings: tuple[tuple[str, str | None], ...] = ()
    """The cells that differ from their labels, each with its label, or with None for a gap."""
    has_merged_cells: bool = False
    """Whether a cell spans several rows, of which other programs leave all but one empty."""


def replacements_for(cells: Collection[str], decimal: str | None) -> tuple[tuple[str, str], ...]:
    """Find what turns these numbers into plain ones, given the decimal mark that they share.

    >>> replacements_for(["$1,200.50", "(7)"], ".")
    (('$', ''), (')', ''), ('(', '-'), (',', ''))
    """
    used = set("".join(cell.strip(" ") for cell in cells))
    pairs = [(sign, "") for sign in sorted(currencies(used))]
    pairs += [pair for pair in _SIGNS.items() if pair[0] in used]
    if "-" in used and any(not re.search(r"\d", cell) for cell in cells):
        pairs.append(("-", "-0"))  # the accounting format writes 0 as a lone dash
    if decimal == ",":
        only_groups = "." in used and "," not in used
        return (*pairs, *[GROUPING_POINT] * ("." in used), *[DECIMAL_COMMA] * (not only_groups))
    return (*pairs, *[(",", "" if decimal else ".")] * ("," in used))
