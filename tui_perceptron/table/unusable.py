"""The columns that are neither inputs nor targets, unless the user says so."""

import numpy as np

from ..base.findings import Finding
from ..base.text import words_of
from .classes import is_class, is_pictures
from .one_hot import trailing_one_hot
from .table import Column, Table
from .variable import FEWEST_MARKED_GAPS, MOST_LABELS

MANY_LABELS = 50
ROWS_A_LABEL = 5  # with fewer, many labels are names and not categories
FEWEST_COUNTED = 8  # rows, for a column without a name to pass for a counter

_ID_WORDS = frozenset(["id", "uid", "uuid", "guid", "identifier"])
_COUNTER_WORDS = frozenset(
    [
        "case",
        "code",
        "idx",
        "index",
        "key",
        "no",
        "nr",
        "num",
        "number",
        "obs",
        "observation",
        "record",
        "row",
        "rowname",
        "rownames",
        "rownum",
        "rownumber",
        "sample",
        "serial",
        "sn",
        "sno",
        "номер",
    ]
)
_NAME_WORDS = frozenset(["surname", "lastname", "firstname", "name", "ticket", "фамилия"])


def set_aside(table: Table, fills: bool = True) -> dict[int, Finding]:
    """By each one's place, with the reason. Unless gaps are filled, sparse text costs its rows."""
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
    """The column that names what each row is a picture of, where no name need come twice."""
    for index in (len(table.columns) - 1, 0):
        column = table.columns[index]
        if not column.labels or column.unusable or column.missing or not _is_names(column):
            continue
        if max(map(len, column.labels)) == 1 or (index and is_pictures(table, column)):
            return index if index or is_pictures(table, column) else None
    return None


def _why_unusable(column: Column) -> Finding | None:
    if column.unusable:
        return column.unusable
    if column.is_empty:
        return Finding("is_empty")
    if column.is_text and 2 * column.missing > len(column.values):
        return Finding("is_sparse_text")
    return Finding("is_free_text") if _is_names(column) else None


def _is_category(column: Column) -> bool:
    return len(column.values) - column.missing >= FEWEST_MARKED_GAPS and not _is_names(column)


def _is_names(column: Column) -> bool:
    if (labels := len(column.labels or ())) <= 2:
        return False
    counts = np.bincount(column.values[~np.isnan(column.values)].astype(np.int64))
    thin = labels > MANY_LABELS and counts.sum() < ROWS_A_LABEL * labels
    called_so = labels > MANY_LABELS and not _NAME_WORDS.isdisjoint(words_of(column.name))
    lone = np.count_nonzero(counts == 1) > counts.sum() / 2
    return bool(thin or called_so or lone or labels > MOST_LABELS)


def _is_id(table: Table, index: int, usable: list[int]) -> bool:
    column = table.columns[index]
    if column.is_text or column.fault:
        return False
    if not table.named:
        first = index == 0 and len(table) >= FEWEST_COUNTED
        return first and _counts_rows(column) and _has_classes(table, usable)
    words = words_of(column.name) or [""]
    if {words[0], words[-1]} & _ID_WORDS:
        return _distinct_share(column) > 0.5 and not column.has_two_values
    if words[-1] in _COUNTER_WORDS or words[-1].endswith("id"):
        is_serial = index == 0 and column.extent[0] >= 10_000 and _distinct_share(column) > 0.9
        return is_serial or _counts_rows(column)
    return False


def _has_classes(table: Table, usable: list[int]) -> bool:
    """Whether the target seems to be classes: at the end, or as text just after the counter."""
    columns = [table.columns[index] for index in usable]
    return columns[1].is_text or is_class(table, usable[-1]) or trailing_one_hot(columns) > 0


def _distinct_share(column: Column) -> float:
    """Of the rows, as many as it has different whole numbers; 0 if it has fractions."""
    if np.any(column.values[:100] % 1 > 0):
        return 0.0
    distinct = np.unique(column.values[~np.isnan(column.values)])
    return 0.0 if np.any(distinct % 1) else len(distinct) / (len(column.values) - column.missing)


def _counts_rows(column: Column) -> bool:
    """In any order, and with some rows since deleted."""
    low, high = column.extent
    return 2 < high - low < 1.5 * len(column.values) and _distinct_share(column) == 1
