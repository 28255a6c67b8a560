"""Numbers such as -999 that stand for a gap."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, subsample
from ..base.findings import Finding
from ..base.numbers import format_exact
from ..base.text import fold
from ..options.reading import NO_SENTINELS
from .table import Column, Columns, Expectation, Table

MIN_OTHER_ROWS = 8
MAX_PER_COLUMN = 4
FAR_ABOVE = 3  # ranges of the other values; a long tail may well reach further than one
MIN_COLUMNS_IF_ROUND = 3  # in fewer, -100 may be a real loss
FILL_VALUE = 1e20  # the files of instruments and models mark gaps with such numbers

_USUAL = re.compile(r"-?(9{2,}(\.9+)?|7{3,}|8{3,}|9{2,}[78]|3276[78])|65535")
_ROUND = re.compile(r"-[1-9]0{2,}")


def may_be_sentinel(value: float) -> bool:
    """Tell whether a number is written as the marks for a gap are.

    >>> [may_be_sentinel(each) for each in (-999.99, 9999, -200, 200, -1)]
    [True, True, True, False, False]
    """
    is_single = value % 1 and float(np.float32(value)) == value  # it may have been -999.99
    text = str(np.float32(value)) if is_single else format_exact(value)
    return bool(_USUAL.fullmatch(text) or _ROUND.fullmatch(text)) or abs(value) >= FILL_VALUE


def mask_sentinels(
    table: Table, requested: Sequence[str], expected: Expectation, skipped: Collection[int] = ()
) -> Table:
    """Empty the cells that hold the `requested` numbers, or else the sentinels that are detected.

    The columns at the `skipped` indices have been through this already.
    """
    numeric = {
        index: column
        for index, column in enumerate(table.columns)
        if not (column.is_text or index in skipped)
    }
    if requested:
        given = tuple(float(each) for each in requested if each != NO_SENTINELS)
        changed = {index: column.with_gaps_at(given) for index, column in numeric.items()}
    else:
        changed = _mask_detected(numeric, expected)
    columns = tuple(changed.get(*pair) for pair in enumerate(table.columns))
    return replace(table, columns=columns) if changed else table


def sentinel_notes(columns: Columns) -> list[Finding]:
    found = {name: column.found_sentinels for name, column in columns.items()}
    values = sorted({value for values in found.values() for value in values})
    names = [name for name, values in found.items() if values]
    return [Finding("sentinels", values=list(map(format_exact, values)), columns=names)] * bool(
        values
    )


@dataclass(frozen=True, eq=False)
class _Survey:
    """A column's extreme values that look like sentinels, and the values between those."""

    counts: dict[float, int]
    others: Floats

    def is_outlier(self, value: float) -> bool:
        if len(self.others) < MIN_OTHER_ROWS:
            return False
        low, high = float(self.others.min()), float(self.others.max())
        if value < 0:
            return low < high and (low - value > high - low or low >= 0)
        return low < high and value - high > FAR_ABOVE * (high - low) and not self._are_prices()

    def _are_prices(self) -> bool:
        """Tell whether the other values end as 19.99 and 49 do, so that 999 is one more price."""
        distinct = np.unique(subsample(self.others, 1_000)).tolist()
        return 3 * sum(format_exact(value).endswith("9") for value in distinct) > len(distinct)


def _survey(column: Column) -> _Survey:
    others, ends = column.take(slice(None)), column.extent
    others, counts = others[~np.isnan(others)], dict[float, int]()
    while len(counts) < MAX_PER_COLUMN and (value := next(filter(may_be_sentinel, ends), None)):
        counts[value] = int(np.count_nonzero(others == value))
        if not len(others := others[others != value]):
            break
        ends = float(others.min()), float(others.max())
    return _Survey(counts, others)


def _mask_detected(columns: dict[int, Column], expected: Expectation) -> dict[int, Column]:
    """Mask a value that is a repeated outlier in one column wherever it is an outlier."""
    surveys = {
        index: _survey(column)
        for index, column in columns.items()
        if any(map(may_be_sentinel, column.extent))
    }
    repeated = [
        value
        for survey in surveys.values()
        for value, count in survey.counts.items()
        if count >= (2 if value < 0 else 3) and survey.is_outlier(value)
    ]
    # Among repeated -999, a lone -9999 is one more.
    repeated += [
        value
        for survey in surveys.values()
        if any(
            value in repeated and _USUAL.fullmatch(format_exact(value)) for value in survey.counts
        )
        for value in survey.counts
        if value not in repeated and survey.is_outlier(value)
    ]
    sentinels = sorted(
        value
        for value in set(repeated)
        if repeated.count(value) >= MIN_COLUMNS_IF_ROUND
        or not _ROUND.fullmatch(format_exact(value))
    )
    changed = {}
    for index, column in columns.items() if sentinels else ():
        survey = surveys.get(index) or _survey(column)
        # What a model was trained on as a number stays one.
        known = expected.ranges.get(fold(column.name))
        ranges = [known] if known else expected.ranges.values()
        gaps = tuple(
            value
            for value in sentinels
            if survey.is_outlier(value) and not any(low <= value <= high for low, high in ranges)
        )
        found = tuple(value for value in gaps if value in survey.counts)
        changed[index] = replace(column.with_gaps_at(gaps), found_sentinels=found)
    return changed
