"""One-hot targets: several columns that mark one class each, with one marked in each row."""

import re
from collections.abc import Sequence
from os.path import commonprefix

import numpy as np

from ..base.arrays import Floats
from .table import Column, Columns, distinct_names
from .variable import is_true

MAX_ONE_HOT = 1_000


def is_one_hot(targets: Sequence[Column], others: Sequence[Column]) -> bool:
    if len(targets) == 2 and all(column.has_two_values for column in others):
        return False  # in a truth table, one column may well be the negation of another
    if not others or len(targets) < 2 or not all(map(_is_indicator, targets)):
        return False
    total = sum(map(_indicator, targets), np.zeros(1))
    return bool(np.any(total == 1) and np.all((total == 1) | np.isnan(total)))


def count_trailing_one_hot(columns: Sequence[Column]) -> int:
    """Count the last columns that one-hot encode one class column; 0 if none do."""
    total = np.zeros(1)
    for count, column in enumerate(columns[:-MAX_ONE_HOT:-1], 1):
        if not _is_indicator(column) or np.any((total := total + _indicator(column)) > 1):
            break
        if not np.any(total == 0):
            return count * is_one_hot(columns[-count:], columns[:-count])
    return 0


def one_hot_name(names: Sequence[str], taken: Sequence[str]) -> str:
    """Name the class column after the prefix that its one-hot columns share.

    >>> one_hot_name(["kind_cat", "kind_cow"], []), one_hot_name(["y1", "y2"], ["class"])
    ('kind', 'class (2)')
    """
    return distinct_names([*taken, _stem(names)[:-1] or "class"])[-1]


def join_one_hot(name: str, columns: Columns) -> Column:
    """Decode one-hot columns into classes. A row that marks none, or several, has a gap."""
    for column in columns.values():
        column.require_no_fault()
    total, codes = np.zeros(1), np.zeros(1)
    for code, indicator in enumerate(map(_indicator, columns.values())):
        total, codes = total + indicator, codes + code * indicator
    stem = _stem(list(columns))
    labels = tuple(each.removeprefix(stem) for each in columns)
    return Column(name, np.where(total == 1, codes, np.nan), labels)


def _stem(names: Sequence[str]) -> str:
    found = re.match(r".*\w[-_=.: ]", commonprefix([name[:-1] for name in names]))  # noqa: RUF071
    return found[0] if found else ""


def _is_indicator(column: Column) -> bool:
    if column.labels is not None:
        return set(map(is_true, column.labels[:3])) == {True, False} and len(column.labels) == 2
    return column.extent in ((0, 1), (-1, 1)) and column.has_two_values


def _indicator(column: Column) -> Floats:
    """Return 1 where the column is marked, NaN at its gaps and 0 elsewhere."""
    labels = column.labels
    true_values = [1] if labels is None else [code for code, it in enumerate(labels) if is_true(it)]
    return np.where(np.isnan(column.values), np.nan, np.isin(column.values, true_values))
