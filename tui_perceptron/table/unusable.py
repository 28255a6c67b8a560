"""The columns that are set aside unless the user asks for them, such as IDs and free text."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, subsample
from ..base.findings import Finding
from ..base.text import split_words
from .classes import is_class, rows_are_pictures
from .dates import CLOCK, Dates
from .one_hot import count_trailing_one_hot
from .table import DATES, Column, Table
from .variable import MAX_LABELS, MIN_MARKED_GAPS

MANY_LABELS = 50
MIN_ROWS_PER_LABEL = 5  # with fewer, many labels are names and not categories

_NAME_WORDS = frozenset(["surname", "lastname", "firstname", "name", "ticket", "фамилия"])
MIN_COUNTER_ROWS = 8  # rows, for a column without a name to pass for a counter
MIN_TESTED_ROWS, MAX_TESTED_ROWS = 30, 2_000  # rows, for a column that its name does not give away
MAX_CONTROLS, MAX_CONTROL_LABELS = 30, 20
MIN_T_VALUE = 3.5  # standard errors
LONG_NUMBER = 1e6
CURVE_DEGREE, CURVE_R2 = 6, 0.5  # a curve of this degree must explain this much of the rest
ID_WORDS = frozenset(["id", "uid", "uuid", "guid", "identifier"])
_COUNTER_WORD = re.compile(
    "case|code|idx|index|key|no|nr|num|number|obs|observation|record|row|rownames?|rownum"
    "|rownumber|sample|serial|sn|sno|номер|.*id"
)
_QUANTITY_WORD = re.compile(
    "[xtnkх]|time|timestamp|date|year|quarter|month|week|day|hour|period|step|age|trend"
    "|revenue|sales|price|income|amount|cost|budget|value|volume|population|gdp"
    "|время|год|месяц|день"
)


def find_unusable(table: Table, fills: bool = True) -> dict[int, Finding]:
    """Map each unusable column's index to the reason. Sparse text is usable only if `fills`.

    Dates are among them, as they are never the target unless they are asked for.
    """
    return dict(table.cached(("unusable", fills), lambda: _find_unusable(table, fills)))


def _find_unusable(table: Table, fills: bool) -> dict[int, Finding]:
    found = enumerate(map(_why_unusable, table.columns))
    reasons = {index: reason for index, reason in found if reason}
    usable = [index for index in range(len(table.columns)) if index not in reasons]
    # After the last full column, sparse text is a remark, and must not become the target.
    for index in range(usable[-1] if usable and fills else 0):
        if reasons.get(index) == Finding("is_sparse_text") and _is_category(table.columns[index]):
            del reasons[index]
    if (letters := letter_column(table)) is not None:
        reasons.pop(letters, None)
    elif len(usable) > 2:  # else a counter is the only input there is
        ids = (index for index in usable if _is_id(table, index, usable))
        reasons |= dict.fromkeys(ids, Finding("is_row_names"))
    return reasons


def letter_column(table: Table) -> int | None:
    """Find the column that names what each row is a picture of, where no name need come twice."""
    for index in (len(table.columns) - 1, 0):
        column = table.columns[index]
        if not column.labels or column.unusable or column.missing or not _is_names(column):
            continue
        if max(map(len, column.labels)) == 1 or (index and rows_are_pictures(table, column)):
            return index if index or rows_are_pictures(table, column) else None
    return None


def _why_unusable(column: Column) -> Finding | None:
    if column.unusable:
        return column.unusable
    if column.is_empty:
        return Finding("is_empty")
    if column.as_dates:
        return DATES
    if column.is_text and 2 * column.missing > len(column.values):
        return Finding("is_sparse_text")
    return Finding("is_free_text") if _is_names(column) else None


def _is_category(column: Column) -> bool:
    return len(column.values) - column.missing >= MIN_MARKED_GAPS and not _is_names(column)


def _is_names(column: Column) -> bool:
    if (labels := len(column.labels or ())) <= 2:
        return False
    counts = np.bincount(column.values[~np.isnan(column.values)].astype(np.int64))
    thin = labels > MANY_LABELS and counts.sum() < MIN_ROWS_PER_LABEL * labels
    name_says_so = labels > MANY_LABELS and not _NAME_WORDS.isdisjoint(split_words(column.name))
    lone = np.count_nonzero(counts == 1) > counts.sum() / 2
    return bool(thin or name_says_so or lone or labels > MAX_LABELS)


def _is_id(table: Table, index: int, usable: list[int]) -> bool:
    """Detect an ID by its name, or else its values. The last `usable` column is the target."""
    column = table.columns[index]
    if column.is_text or column.is_category or column.fault:
        return False
    words = (split_words(column.name) if table.named else None) or [""]
    if {words[0], words[-1]} & ID_WORDS:
        return _distinct_fraction(column.values) > 0.5 and not column.has_two_values
    if _COUNTER_WORD.fullmatch(words[-1]):
        is_serial = index == 0 and column.extent[0] >= 10_000
        if _counts_rows(column) or (is_serial and _distinct_fraction(column.values) > 0.9):
            return True
    if not table.named and _counts_rows(column):
        return index == 0 and len(table) >= MIN_COUNTER_ROWS and _has_classes(table, usable)
    is_quantity = any(map(_QUANTITY_WORD.fullmatch, words))
    if index == usable[-1] or len(table) < MIN_TESTED_ROWS or is_quantity:
        return False
    is_counter = column.extent[0] >= 0 and _counts_rows(column)
    return (is_counter or _is_long_number(column)) and not _predicts_target(table, index, usable)


def _has_classes(table: Table, usable: list[int]) -> bool:
    """Tell whether the target seems to be classes: at the end, or as text after the counter."""
    columns = [table.columns[index] for index in usable]
    return columns[1].is_text or is_class(table, usable[-1]) or count_trailing_one_hot(columns) > 0


def _distinct_fraction(values: NDArray[Any]) -> float:
    """Return the number of distinct values for each filled row, or 0 if any is a fraction."""
    if np.any(values[:100] % 1 > 0):
        return 0.0
    distinct = np.unique(known := values[~np.isnan(values)])
    return 0.0 if np.any(distinct % 1) else len(distinct) / len(known)


def _counts_rows(column: Column) -> bool:
    """Tell whether a column numbers the rows, in any order and with some rows since deleted."""
    (low, high), rows = column.extent, len(column.values)
    is_dense = max(3, rows - column.missing - 1) <= high - low < 1.5 * rows
    return is_dense and _distinct_fraction(column.values) == 1


def _is_long_number(column: Column) -> bool:
    """Detect account numbers: all of one length and, unlike large amounts, not rounded."""
    low, high = column.extent
    if not LONG_NUMBER <= low < high < 10 * low:
        return False
    sample = subsample(column.values, MAX_TESTED_ROWS)
    return _distinct_fraction(sample) > 0.5 and np.mean(sample % 100 == 0) < 0.5


def _predicts_target(table: Table, index: int, usable: list[int]) -> bool:
    """Test whether the target follows this column, beyond what the others explain.

    That is the t-test of their partial correlation, or else a curve that explains most of the
    residuals, as when an angle was swept. Where the table was sorted and then numbered,
    the number follows the target, and tells nothing of a new row.
    """
    rows = subsample(np.arange(len(table)), MAX_TESTED_ROWS)
    *others, target = (table.columns[at] for at in usable if at != index)
    first = next(at for at in usable if at != index)
    sorting = [target, *[table.columns[first]] * is_class(table, first)]
    values = table.columns[index].take(rows)
    if any(_is_sorted(column, rows[np.argsort(values)]) for column in sorting):
        return False
    encoded = [_encode_control(column, rows) for column in others[:MAX_CONTROLS]]
    controls = np.vstack(encoded or [np.zeros(len(rows))]).T
    pair = np.column_stack([_z_scores(values), _z_scores(target.take(rows))])
    weights, _, rank, _ = np.linalg.lstsq(controls, pair)
    residuals = pair - controls @ weights
    if (freedom := len(rows) - rank - 2) < MIN_TESTED_ROWS / 3:
        return True  # too few rows to say that it does not
    if residuals.std(axis=0).min() < 1e-9:
        return False
    curve = np.column_stack([controls, np.vander(pair[:, 0], CURVE_DEGREE + 1)])
    curve_residuals = pair[:, 1] - curve @ np.linalg.lstsq(curve, pair[:, 1])[0]
    curve_variance = curve_residuals.var() / (freedom - CURVE_DEGREE)
    if curve_variance < (1 - CURVE_R2) * residuals[:, 1].var() / freedom:
        return True
    return bool(abs(np.asarray(np.corrcoef(residuals.T))[0, 1]) * np.sqrt(freedom) > MIN_T_VALUE)


def _is_sorted(column: Column, rows: Indices) -> bool:
    values = column.take(rows)
    steps = np.diff(values := values[~np.isnan(values)])
    distinct = len(np.unique(values))
    in_blocks = np.count_nonzero(steps) < distinct <= len(values) / 2
    return distinct > 1 and bool(in_blocks or np.all(steps >= 0) or np.all(steps <= 0))


def _encode_control(column: Column, rows: Indices) -> Floats:
    """Return a row for a column of numbers, or one for each of its first labels."""
    values = column.take(rows)
    if column.is_text or column.is_category:
        labels = np.unique(values)[:MAX_CONTROL_LABELS]
        return np.array([_z_scores(1.0 * (values == label)) for label in labels])
    return _z_scores(values)[None]


def _z_scores(values: Floats) -> Floats:
    """Return z-scores, with 0 for a gap."""
    known = values[~np.isnan(values)]
    if not len(known) or not (size := np.abs(known).max()):
        return np.zeros(len(values))
    known = known / size  # so that no square overflows
    return np.asarray(np.nan_to_num((values / size - known.mean()) / (known.std() or 1.0)))


def find_ignored(table: Table, fills: bool = True) -> dict[int, Finding]:
    """Map each column that is no input by default to the reason: the unusable, less good dates."""
    reasons = (
        (at, _why_dates_are_ignored(table.columns[at]) if why == DATES else why)
        for at, why in find_unusable(table, fills).items()
    )
    return {at: why for at, why in reasons if why}


def date_doubt(dates: Dates) -> Finding:
    """Say why the order of day and month is not settled."""
    if dates.is_half_converted:
        return Finding("half_converted")
    return Finding("either_order", cell=dates.texts[-1])


def _why_dates_are_ignored(column: Column) -> Finding | None:
    if not (dates := column.as_dates) or dates.layout == CLOCK:
        return DATES
    if 2 * column.missing > len(column.values):
        return Finding("is_sparse_text")
    return None if dates.is_settled else date_doubt(dates)
