"""Finds the rows of totals and averages that people put under a table."""

import numpy as np
from numpy.typing import NDArray

from ..network.table import fold
from .columns import Chunk, Spelled

TOTALS = {"total", "totals", "grand total", "sum", "итого", "всего", "summe", "gesamt"}
STATISTICS = {"average", "avg", "mean", "median", "min", "max", "std", "stdev", "sd", "count"}
STATISTICS |= {"среднее", "mittelwert", "durchschnitt"}
MOST_ROWS = 8


def summary_rows(columns: list[list[Chunk]], blank: NDArray[np.bool_]) -> list[int]:
    last_rows = np.flatnonzero(~blank)[2:][-MOST_ROWS:].tolist()
    for *_, chunk in columns:
        if not isinstance(chunk, Spelled):
            continue
        uses = np.bincount(chunk.codes[chunk.codes >= 0], minlength=len(chunk.words))
        found: dict[int, str] = {}
        for row in reversed(last_rows):
            place = row - (len(blank) - len(chunk))
            if place < 0 or uses[code := chunk.codes[place]] != 1:
                break
            if (word := fold(chunk.texts[code]).rstrip(":")) not in TOTALS | STATISTICS:
                break
            found[row] = word
        # Among repeated labels such as good and poor, "average" is just one more.
        if found and (TOTALS & set(found.values()) or uses[chunk.words].max() == 1):
            return sorted(found)
    return []
