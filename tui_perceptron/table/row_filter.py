"""The rows that the user leaves out, by their class or by their lines."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..base.errors import refusal
from ..options.conversions import parse_ranges
from ..options.settings import Settings
from .roles import Roles
from .table import Column, Table
from .variable import MAX_LABELS, UNSEEN, Variable, label_text


def omitted_rows(table: Table, roles: Roles, settings: Settings) -> NDArray[np.bool_]:
    """Return a mask of the rows to leave out. Refuse a class or a range that has no row."""
    omitted = np.zeros(len(table), dtype=bool)
    for first, last in parse_ranges(settings.without_lines):
        start, stop = np.searchsorted(lines := table.all_lines, [first, last + 1])
        if start == stop:
            raise refusal("no_such_line", line=first, first=lines[0], last=lines[-1])
        omitted[start:stop] = True
    columns = [table.columns[index] for index in sorted(roles.classes)]
    for label in settings.without_class:
        if not (class_rows := rows_of_class(columns, label, len(table))).any():
            labels = [label_text(it) for each in columns for it in _classes_of(each).labels or ()]
            raise refusal("no_such_class", label=label, labels=labels)
        omitted |= class_rows
    return omitted


def rows_of_class(targets: Iterable[Column], label: str, rows: int) -> NDArray[np.bool_]:
    found = np.zeros(rows, dtype=bool)
    for column in targets:
        if (code := (classes := _classes_of(column)).code_of(label)) != UNSEEN:
            found |= classes.read(column, slice(None)) == code
    return found


def _classes_of(column: Column) -> Variable:
    numbers = np.unique(column.values[~np.isnan(column.values)])[:MAX_LABELS]
    return Variable(column.name, 0.0, 0.0, column.labels or tuple(numbers.tolist()) or ("",))
