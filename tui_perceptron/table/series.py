"""A series as a table: each row's inputs are the values of the rows before it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..base.arrays import Indices
from .table import Column, Columns, Table
from .time_order import require_oldest_first


def lag_name(target: str, steps: int) -> str:
    return f"{target}(t-{steps})"


def lag_names(targets: Iterable[str], window: int) -> list[str]:
    """
    >>> lag_names(["y"], 2)
    ['y(t-2)', 'y(t-1)']
    """
    return [lag_name(name, steps) for name in targets for steps in range(window, 0, -1)]


def times_of(table: Table) -> Indices:
    """Return each row's time step from 0. A row of empty cells keeps its own, as a gap."""
    lines = table.all_lines
    # In a lone column such a row is a blank line, unless the whole file is spaced out.
    if len(table.columns) == 1 and len(lines) > 1 and np.median(np.diff(lines)) == 1:
        return lines - int(lines[0])
    return np.arange(len(table)) + np.searchsorted(table.vacant_lines, lines)


def lag_columns(table: Table, targets: Columns, window: int) -> dict[str, Column]:
    """Shift the targets into the input columns that `lag_names` names."""
    require_oldest_first(table)
    times = times_of(table)
    has_vacancies = times[-1] >= len(table)
    lags = {}
    for target, column in targets.items():
        padded = np.full(window + times[-1] + 1, np.nan, dtype=column.values.dtype)
        padded[window + times] = column.values
        for start, name in enumerate(lag_names([target], window)):
            values = padded[start + times] if has_vacancies else padded[start:][: len(table)]
            lags[name] = replace(column, name=name, values=values, typed=None, merged=())
    return lags
