"""Refuses a series whose rows run from the newest to the oldest, as quotes often do."""

import re
from collections.abc import Iterator

import numpy as np

from ..base.arrays import subsample
from ..base.errors import refusal
from ..base.text import split_words
from .cells import is_date_or_time
from .table import Column, Table

MAX_SAMPLED_DATES = 300
_TIME_WORDS = frozenset(["t", "time", "timestamp", "date", "year", "month", "week", "day", "год"])
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_PART = re.compile(rf"\d+|{'|'.join(_MONTHS)}")
_ORDERS = ((0, 1, 2), (2, 1, 0), (2, 0, 1), (1, 0))  # of the year, the month and the day


def require_oldest_first(table: Table) -> None:
    for column in table.columns if len(table.columns) > 1 else ():
        directions = set(map(_direction, _time_keys(column)))
        if -1 in directions and 1 not in directions:
            raise refusal("newest_first", table=table.name, column=column.name)


def _time_keys(column: Column) -> Iterator[list[tuple[float, ...]]]:
    """Yield a sample of the column's times as sort keys, for each order of a date's parts."""
    rows = subsample(np.flatnonzero(~np.isnan(column.values)), MAX_SAMPLED_DATES)
    if not column.is_text:
        if _TIME_WORDS >= {*split_words(column.name)} > set():
            yield [(value,) for value in column.take(rows).tolist()]
        return
    texts = list(map(str, column.cells(rows)))
    if 2 * sum(map(is_date_or_time, texts)) > len(texts):
        parts = [list(map(_number, _PART.findall(text.lower()))) for text in texts]
        for order in _ORDERS:
            if all(len(each) >= len(order) and each[order[1]] <= 12 for each in parts):
                yield [(*(each[at] for at in order), *each[len(order) :]) for each in parts]


def _number(part: str) -> float:
    return float(part) if part.isdecimal() else _MONTHS.index(part) + 1.0


def _direction(times: list[tuple[float, ...]]) -> int:
    """Return 1 for rising times, -1 for falling ones, and 0 for neither."""
    if len(set(times)) < 3:
        return 0
    return (times == sorted(times)) - (times == sorted(times, reverse=True))
