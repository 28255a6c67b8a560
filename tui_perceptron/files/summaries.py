"""Finds the rows of totals and averages that people put in a table."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..network.columns import Chunk, Spelled
from ..network.table import Floats, Indices, fold

TOTALS = {"total", "totals", "grand total", "sum", "итого", "всего", "общий итог", "summe"}
TOTALS |= {"gesamt", "ergebnis", "gesamtergebnis", "total général", "total general", "totale"}
TOTALS |= {"totaal", "suma", "razem", "summa", "somme", "soma", "celkem", "összesen", "toplam"}
TOTALS |= {"yhteensä", "σύνολο", "всього", "разом", "сумма", "合计", "合計", "总计", "합계"}
SUBTOTAL_ENDINGS = (" total", " ergebnis", " итог")
STATISTICS: dict[str, Callable[[Floats], Any]] = {
    **dict.fromkeys(("average", "avg", "mean", "среднее", "mittelwert", "durchschnitt"), np.mean),
    **dict.fromkeys(("std", "stdev", "sd"), partial(np.std, ddof=1)),
    **{"median": np.median, "min": np.min, "max": np.max, "count": len},
}
MOST_ROWS = 8
_IN_TOTALS = np.sum, np.mean
_LABELS = {*TOTALS, *STATISTICS}


def find_summaries(
    columns: list[list[Chunk]], blank: NDArray[np.bool_], decimal: str | None
) -> tuple[list[int], list[int]]:
    """The rows labelled as summaries whose numbers agree, and totals whose numbers do not."""
    filled = np.flatnonzero(~blank)
    numbers, doubtful = _Numbers(columns, decimal), []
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
        totals = [row for row, word in found.items() if word in TOTALS]
        summaries = sorted({*found, *(_subtotals(chunks) if totals else ())})
        # "total" may as well name a kind of eclipse, and "average" a grade: the numbers tell.
        above = np.setdiff1d(filled, summaries) if found else filled
        if any(
            numbers.agree(STATISTICS.get(word, np.sum), row, above) for row, word in found.items()
        ):
            return summaries, []
        doubtful += totals
    return [], sorted(set(doubtful))


class _Numbers:
    """Compares a row's numbers with those above them."""

    def __init__(self, columns: list[list[Chunk]], decimal: str | None) -> None:
        self._columns = columns
        self._decimal = decimal

    def agree(self, statistic: Callable[[Floats], Any], row: int, above: Indices) -> bool:
        """Whether most of them are this statistic, rounded or not."""
        with np.errstate(all="ignore"):
            pairs = [pair for pair in self._beside(row, above) if len(pair[1]) > 1]
            agreed = sum(_is_near(statistic, *pair) for pair in pairs)
            if statistic is np.sum and agreed:  # prices and ages are averaged beside the sums
                return 2 * sum(
                    any(_is_near(each, *pair) for each in _IN_TOTALS) for pair in pairs
                ) >= len(pairs)
        if not pairs:  # as where its formulas were never computed
            return len(above) > 0 and any(self._beside(above[-1], above))
        return 2 * agreed > len(pairs)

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


def _is_near(statistic: Callable[[Floats], Any], value: float, others: Floats) -> bool:
    """Within half of the value's last digit, or a little for the others' being rounded too."""
    decimals = len(np.format_float_positional(value).partition(".")[2])
    leeway = max(
        0.5 * 10.0**-decimals, 0.02 * np.ptp(others), 1e-3 * abs(value) * (statistic is np.sum)
    )
    exact = statistic in (np.min, np.max, len)
    return bool(abs(value - statistic(others)) <= (0 if exact else leeway))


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
