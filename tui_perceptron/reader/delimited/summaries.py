"""Finds the rows of totals and averages that people put in a table."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats, Indices
from ...base.text import fold, tidy
from ...table.columns import Chunk, TextChunk, missing_mask, text_chunks
from ...table.schema import LabelColumns

Statistic = Callable[[Floats], Any]

TOTALS = {"total", "totals", "grand total", "sum", "итого", "всего", "общий итог", "summe"}
TOTALS |= {"gesamt", "ergebnis", "gesamtergebnis", "total général", "total general", "totale"}
TOTALS |= {"totaal", "suma", "razem", "summa", "somme", "soma", "celkem", "összesen", "toplam"}
TOTALS |= {"yhteensä", "σύνολο", "всього", "разом", "сумма", "合计", "合計", "总计", "합계"}
SUBTOTAL_ENDINGS = (" total", " ergebnis", " итог")
STATISTICS: dict[str, Statistic] = {
    **dict.fromkeys(("average", "avg", "mean", "среднее", "mittelwert", "durchschnitt"), np.mean),
    **dict.fromkeys(("std", "stdev", "sd"), partial(np.std, ddof=1)),
    **{"median": np.median, "min": np.min, "max": np.max, "count": len},
}
MAX_SUMMARIES = 8
_IN_TOTALS = np.sum, np.mean
_LABELS = {*TOTALS, *STATISTICS}
_REMARK = re.compile(r"\s*(\(.*\)|[:*])$")


def find_summaries(
    columns: list[list[Chunk]], blank: NDArray[np.bool_], decimal: str | None, known: LabelColumns
) -> tuple[list[int], list[int]]:
    """Return the summary rows whose numbers agree, and the rows of totals whose numbers do not."""
    filled = np.flatnonzero(~blank)
    last, doubtful = filled[2:][-MAX_SUMMARIES:].tolist(), set()
    for index, chunks in enumerate(columns):
        found = _find_labels(chunks[-1], last, len(blank), known.get(index, frozenset()))
        if not found:
            continue
        tail = _trailing_rows(columns, last, found, len(blank))
        found = {row: word for row, word in found.items() if row in tail}
        if not found:
            continue
        tail = [row for row in tail if row >= min(found)]
        totals = {row for row, word in found.items() if word in TOTALS}
        summaries = sorted({*tail, *(_subtotals(chunks) if totals else ())})
        above = np.setdiff1d(filled, summaries)
        # "total" may as well name a kind of eclipse, and "average" a grade: the numbers tell.
        for row, word in found.items():
            compared = columns if row in totals else columns[index:]
            if _agrees(STATISTICS.get(word, np.sum), row, above, compared, decimal):
                return summaries, []
        doubtful |= totals
    return [], sorted(doubtful)


def _find_labels(chunk: Chunk, last: list[int], rows: int, known: frozenset[str]) -> dict[int, str]:
    """Find those of the last rows that have a summary's label, which no other row has."""
    if not isinstance(chunk, TextChunk):
        return {}
    codes = {row: chunk.codes[row - rows] for row in last if rows - row <= len(chunk)}
    texts = {row: tidy(chunk.texts[code]) for row, code in codes.items() if code >= 0}
    words = {row: _REMARK.sub("", fold(text)) for row, text in texts.items() if text not in known}
    return {
        row: word
        for row, word in words.items()
        if word in _LABELS and np.count_nonzero(chunk.codes == codes[row]) == 1
    }


def _trailing_rows(
    columns: list[list[Chunk]], last: list[int], labelled: dict[int, str], rows: int
) -> list[int]:
    """Return the rows at the end that are all labelled, or footnotes of one cell."""
    cells = np.sum([~missing_mask(chunks[-1]) for chunks in columns], axis=0)

    def is_trailing(row: int) -> bool:
        return row in labelled or (rows - row <= len(cells) and cells[row - rows] == 1)

    return list(takewhile(is_trailing, reversed(last)))


def _agrees(
    statistic: Statistic, row: int, above: Indices, columns: list[list[Chunk]], decimal: str | None
) -> bool:
    """Tell whether most of a row's numbers are this statistic of those above, rounded or not."""
    pairs = [pair for pair in _pairs(row, above, columns, decimal) if len(pair[1]) > 1]
    if not pairs:  # as where its formulas were never computed
        return len(above) > 0 and any(_pairs(above[-1], above, columns, decimal))
    # A number that every row has would agree with an average, and tells nothing.
    pairs = [(value, others) for value, others in pairs if np.any(others != value)]
    with np.errstate(all="ignore"):
        agreed = sum(_is_near(statistic, *pair) for pair in pairs)
        if statistic is np.sum and agreed:  # prices and ages are averaged beside the sums
            either = sum(any(_is_near(each, *pair) for each in _IN_TOTALS) for pair in pairs)
            return 2 * either >= len(pairs)
    return 2 * agreed > len(pairs)


def _pairs(
    row: int, above: Indices, columns: list[list[Chunk]], decimal: str | None
) -> Iterator[tuple[float, Floats]]:
    """Yield each number in a row, with the numbers above it in its column."""
    for chunks in columns:
        parts = [
            it.numbers(decimal)[0][it.codes] if isinstance(it, TextChunk) else it for it in chunks
        ]
        values = np.concatenate(parts, dtype=np.float64)
        if np.isfinite(values[row]):
            others = values[above]
            yield values[row], others[np.isfinite(others)]


def _is_near(statistic: Statistic, value: float, others: Floats) -> bool:
    """Tell whether a value is the statistic, allowing for its own rounding and the others'."""
    decimals = len(np.format_float_positional(value).partition(".")[2])
    for_sums = 1e-3 * abs(value) * (statistic is np.sum)
    margin = max(0.5 * 10.0**-decimals, 0.02 * np.ptp(others), for_sums)
    exact = statistic in (np.min, np.max, len)
    return bool(abs(value - statistic(others)) <= (0 if exact else margin))


def _subtotals(chunks: list[Chunk]) -> Iterator[int]:
    """Yield rows such as "North Total", which Excel puts under the rows labelled "North"."""
    labels = {fold(text) for chunk in text_chunks(chunks) for text in chunk.texts}
    names = {"subtotal", *(label + ending for label in labels for ending in SUBTOTAL_ENDINGS)}
    start = 0
    for chunk in chunks:
        if isinstance(chunk, TextChunk):
            codes = [code for code, text in enumerate(chunk.texts) if fold(text) in names]
            yield from (start + np.flatnonzero(np.isin(chunk.codes, codes))).tolist()
        start += len(chunk)
