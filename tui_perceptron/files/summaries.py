"""Finds the rows of totals and averages that people put in a table."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..network.table import Floats, Indices, fold
from .columns import Chunk, Spelled

TOTALS = {"total", "totals", "grand total", "sum", "итого", "всего", "общий итог", "summe"}
TOTALS |= {"gesamt", "ergebnis", "gesamtergebnis", "total général", "total general", "totale"}
TOTALS |= {"totaal", "suma", "razem"}
SUBTOTAL_ENDINGS = (" total", " ergebnis", " итог")
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    **dict.fromkeys(("average", "avg", "mean", "среднее", "mittelwert", "durchschnitt"), np.mean),
    **dict.fromkeys(("std", "stdev", "sd"), partial(np.std, ddof=1)),
    **{"median": np.median, "min": np.min, "max": np.max, "count": len},
}
MOST_ROWS = 8
_LABELS = {*TOTALS, *STATISTICS}


def summary_rows(
    columns: list[list[Chunk]], blank: NDArray[np.bool_], decimal: str | None
) -> list[int]:
    filled = np.flatnonzero(~blank)
    numbers = _Numbers(columns, decimal)
    for chunks in columns:
        if not isinstance(chunk := chunks[-1], Spelled):
            continue
        uses = np.bincount(chunk.codes[chunk.codes >= 0], minlength=len(chunk.words))
        found: dict[int, str] = {}
        for row in reversed(filled[2:][-MOST_ROWS:].tolist()):
            place = row - (len(blank) - len(chunk))
            if place < 0 or uses[code := chunk.codes[place]] != 1:
                break
            if (word := fold(chunk.texts[code]).rstrip(":")) not in _LABELS:
                break
            found[row] = word
        if TOTALS & set(found.values()):
            return sorted({*found, *_subtotals(chunks)})
        # "max" may as well name a case, and "average" a grade: the numbers tell.
        above = filled[: len(filled) - len(found)]
        if any(numbers.are(STATISTICS[word], row, above) for row, word in found.items()):
            return sorted(found)
    return filled[-1:].tolist() if len(filled) > 4 and numbers.add_up(filled) else []


class _Numbers:
    """Compares a row's numbers with those above them."""

    def __init__(self, columns: list[list[Chunk]], decimal: str | None) -> None:
        self._columns = columns
        self._decimal = decimal

    def are(self, statistic: Callable[[Floats], Any], row: int, above: Indices) -> bool:
        """Whether most of them are this statistic, rounded or not."""
        with np.errstate(all="ignore"):
            agreed = [
                abs(value - statistic(others)) <= _leeway(statistic, value, others)
                for value, others in self._beside(row, above)
                if len(others) > 1
            ]
        return 2 * sum(agreed) > len(agreed)

    def add_up(self, rows: Indices) -> bool:
        """Whether the last row is a sum, in more columns than chance would explain."""
        shares = set()
        with np.errstate(all="ignore"):
            for value, others in self._beside(rows[-1], rows[:-1]):
                if not np.isclose(value, others.sum(), rtol=1e-6, atol=0):
                    return False
                if np.count_nonzero(others) > 2 and value:  # y = 2x adds up wherever x does
                    shares.add(tuple((others[:20] / value).round(6)))
        return len(shares) > 1

    def _beside(self, row: int, above: Indices) -> Iterator[tuple[float, Floats]]:
        for chunks in self._columns:
            values = np.concatenate([self._values(chunk) for chunk in chunks], dtype=np.float64)
            if np.isfinite(values[row]):
                others = values[above]
                yield values[row], others[np.isfinite(others)]

    def _values(self, chunk: Chunk) -> NDArray[Any]:
        if not isinstance(chunk, Spelled):
            return chunk
        values, _ = chunk.numbers(self._decimal)
        return values[chunk.codes]


def _leeway(statistic: Callable[[Floats], Any], value: float, others: Floats) -> float:
    """Half of the value's last digit, or a little for the others' having been rounded too."""
    if statistic in (np.min, np.max, len):
        return 0.0
    decimals = len(np.format_float_positional(value).partition(".")[2])
    return float(max(0.5 * 10.0**-decimals, 0.02 * np.ptp(others)))


def _subtotals(chunks: list[Chunk]) -> Iterator[int]:
    """Rows such as "North Total", which Excel puts under the rows labelled "North"."""
    labels = {fold(text) for chunk in chunks if isinstance(chunk, Spelled) for text in chunk.texts}
    names = {"subtotal", *(label + ending for label in labels for ending in SUBTOTAL_ENDINGS)}
    start = 0
    for chunk in chunks:
        if isinstance(chunk, Spelled):
            codes = [code for code, text in enumerate(chunk.texts) if fold(text) in names]
            yield from (start + np.flatnonzero(np.isin(chunk.codes, codes))).tolist()
        start += len(chunk)
