"""The columns that are neither inputs nor targets, unless the user says so."""

import numpy as np

from ..base.findings import Finding
from ..base.text import split_words
from .classes import rows_are_pictures
from .ids import is_id
from .table import Column, Table
from .variable import FEWEST_MARKED_GAPS, MOST_LABELS

MANY_LABELS = 50
MIN_ROWS_PER_LABEL = 5  # with fewer, many labels are names and not categories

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
        ids = (index for index in usable if is_id(table, index, usable))
        reasons |= dict.fromkeys(ids, Finding("is_row_names"))
    return reasons


def letter_column(table: Table) -> int | None:
    """The column that names what each row is a picture of, where no name need come twice."""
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
    if column.is_text and 2 * column.missing > len(column.values):
        return Finding("is_sparse_text")
    return Finding("is_free_text") if _is_names(column) else None


def _is_category(column: Column) -> bool:
    return len(column.values) - column.missing >= FEWEST_MARKED_GAPS and not _is_names(column)


def _is_names(column: Column) -> bool:
    if (labels := len(column.labels or ())) <= 2:
        return False
    counts = np.bincount(column.values[~np.isnan(column.values)].astype(np.int64))
    thin = labels > MANY_LABELS and counts.sum() < MIN_ROWS_PER_LABEL * labels
    name_says_so = labels > MANY_LABELS and not _NAME_WORDS.isdisjoint(split_words(column.name))
    lone = np.count_nonzero(counts == 1) > counts.sum() / 2
    return bool(thin or name_says_so or lone or labels > MOST_LABELS)
