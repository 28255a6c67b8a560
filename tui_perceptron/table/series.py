"""A series as a table: each row's inputs are the values of the rows before it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from .table import Column, Columns, Table


def lag_name(target: str, steps: int) -> str:
    return f"{target}(t-{steps})"


def lag_names(targets: Iterable[str], window: int) -> list[str]:
    """
    >>> lag_names(["y"], 2)
    ['y(t-2)', 'y(t-1)']
    """
    return [lag_name(name, steps) for name in targets for steps in range(window, 0, -1)]


def lagged(table: Table, targets: Columns, window: int) -> dict[str, Column]:
    """By `lag_names`. A row of empty cells keeps its place in time, as a gap."""
    vacancies = np.searchsorted(table.vacant_lines, table.all_lines)
    times, has_vacancies = np.arange(len(table)) + vacancies, vacancies.any()
    lags = {}
    for target, column in targets.items():
        padded = np.full(window + times[-1] + 1, np.nan, dtype=column.values.dtype)
        padded[window + times] = column.values
        for start, name in enumerate(lag_names([target], window)):
            values = padded[start + times] if has_vacancies else padded[start:][: len(table)]
            lags[name] = replace(column, name=name, values=values, typed=None, merged=())
    return lags
