"""The rows that the user leaves out, by their class or by their lines."""

import numpy as np
from numpy.typing import NDArray

from ..base.errors import refusal
from ..options.line_ranges import ranges_in
from ..options.settings import Settings
from .roles import Roles
from .table import Column, Table
from .variable import MOST_LABELS, UNSEEN, Variable, label_text


def omitted_rows(table: Table, roles: Roles, settings: Settings) -> NDArray[np.bool_]:
    """It refuses a class or a range of lines that has no row."""
    omitted = np.zeros(len(table), dtype=bool)
    for first, last in ranges_in(settings.without_lines):
        start, stop = np.searchsorted(lines := table.all_lines, [first, last + 1])
        if start == stop:
            raise refusal("no_such_line", line=first, first=lines[0], last=lines[-1])
        omitted[start:stop] = True
    columns = [table.columns[at] for at in sorted(roles.classes) if settings.without_class]
    known = [(column, _classes_of(column)) for column in columns]
    for label in settings.without_class:
        places = [(column, its, its.place_of(label)) for column, its in known]
        if all(place == UNSEEN for *_, place in places):
            labels = [each for _, its in known for each in map(label_text, its.labels or ())]
            raise refusal("no_such_class", label=label, labels=labels)
        for column, classes, place in places:
            omitted |= classes.read(column, slice(None)) == place if place != UNSEEN else False
    return omitted


def _classes_of(column: Column) -> Variable:
    numbers = np.unique(column.values[~np.isnan(column.values)])[:MOST_LABELS]
    return Variable(column.name, 0.0, 0.0, column.labels or tuple(numbers.tolist()) or ("",))
