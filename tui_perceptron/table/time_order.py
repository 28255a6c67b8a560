"""Finds the columns that tell when each row happened, and makes one time of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import gt
from typing import Literal

import numpy as np

from ..base.arrays import Floats, Indices, renumber, renumber_pairs, subsample, subsample_runs
from ..base.errors import refusal
from ..base.numbers import format_exact
from ..base.text import split_words
from .dates import CLOCK, MONTH_NAMES, first_days, format_dates, month_of, to_numbers
from .groups import find_panel, group_codes
from .table import DATE_WORDS, Column, Table

MIN_TIMES = 4
MAX_COMPARED_CELLS = 300
MAX_MISSING = 0.2  # of the rows
MIN_IN_ORDER = 0.8  # of the steps from row to row; a table of several series starts again

Part = Literal["date", "clock", "year", "quarter", "month", "day", "hour", "stamp", "count"]
_PARTS_BY_WORD: dict[str, Part] = {
    **dict.fromkeys(("year", "yr", "год", "jahr", "année", "año"), "year"),
    **dict.fromkeys(("quarter", "qtr", "квартал"), "quarter"),
    **dict.fromkeys(("month", "mnth", "mon", "mo", "месяц", "monat", "mois", "mes"), "month"),
    **dict.fromkeys(("day", "день"), "day"),
    **dict.fromkeys(("hour", "hr", "час"), "hour"),
    **dict.fromkeys(DATE_WORDS, "stamp"),
    **dict.fromkeys(("t", "time", "week", "period", "step", "время", "неделя"), "count"),
}
_RANGES = {
    "stamp": (1000, np.inf),  # a year, a spreadsheet's day or Unix time
    "year": (1000, 2999),
    "quarter": (1, 4),
    "month": (1, 12),
    "day": (1, 31),
    "hour": (0, 24),
}
_EVENT_WORDS = DATE_WORDS | {
    *split_words(
        "day time month at of on order sale sales sold purchase transaction invoice payment event"
        " created recorded visit заказа продажи"
    )
}
_BIRTH_WORDS = frozenset(["birth", "birthday", "birthdate", "born", "dob", "рождения"])


@dataclass(frozen=True, eq=False)
class Times:
    """When each row happened."""

    values: Floats
    """A number for each row that grows with time, or NaN."""
    kind: Literal["date", "clock", "month", "number"]
    """Dates and times of day are in days, and the names of months are counted from January."""

    def texts(self, values: Floats) -> list[str]:
        if self.kind == "month":
            return [MONTH_NAMES[round(each) % 12] for each in values]
        if self.kind == "number":
            return [format_exact(float(f"{each:.13g}")) for each in values]
        return format_dates(values, CLOCK) if self.kind == "clock" else format_dates(values)


def times_of(table: Table, columns: Sequence[int], layout: str = "") -> Times | None:
    """Join these columns into one time. With none it is a pandas index's, if there is such."""
    if not columns:
        return None if table.index_days is None else Times(table.index_days, "date")
    key = "times", tuple(columns), layout
    return table.cached(key, lambda: _join([table.columns[at] for at in columns], layout))


def find_time(
    table: Table, candidates: Sequence[int], groups: Sequence[int], is_series: bool
) -> tuple[list[int], list[int]]:
    """Find the columns of a time that orders the rows, and those of the groups that share it.

    A date counts in any order if it is evenly spaced, or is named as when the row happened.
    For a series any time counts, as it is going to be put in order.
    """
    for columns in _candidate_times(table, candidates, is_series):
        times = times_of(table, columns)
        assert times is not None
        others = [at for at in candidates if at not in columns]
        sharing = list(groups) or find_panel(table, others, times.values)
        codes = group_codes([table.columns[at] for at in sharing]) if sharing else None
        is_date = times.kind == "date" or part_of(table.columns[columns[0]]) == "stamp"
        # A year or a count that repeats is a trait of the rows, like the year of a car.
        if not is_date and not _is_one_a_row(times.values, codes):
            continue
        if is_series:
            return columns, sharing
        if len(np.unique(subsample(times.values, 1_000))) < MIN_TIMES:
            continue
        is_of_event = is_date and {*split_words(table.names[columns[0]])} <= _EVENT_WORDS
        if is_of_event or direction_of(times.values, codes) or _is_regular(times, codes):
            return columns, sharing
    return [], list(groups)


def require_oldest_first(table: Table) -> None:
    """Refuse a series that is read from the top down, though its dates run backwards."""
    every = range(len(table.columns)) if len(table.columns) > 1 else ()
    for columns in (*_candidate_times(table, every, is_series=True), []):
        if (times := times_of(table, columns)) and direction_of(times.values, None, 1.0) < 0:
            name = table.names[columns[0]] if columns else "its index"
            raise refusal("newest_first", table=table.name, column=name)
    for column in (table.columns[at] for at in every):
        if column.is_text and not column.as_dates and _are_falling_periods(column):
            raise refusal("newest_first", table=table.name, column=column.name)


def _are_falling_periods(column: Column) -> bool:
    """Tell whether cells that are not read as dates, as 2024-W05 or 29-Feb, run backwards."""
    texts = to_numbers([str(cell) for cell in column.cells(slice(MAX_COMPARED_CELLS))])
    if len(texts) < 3 or not all(re.search(r"(?<!\d)(19|20)\d\d(?!\d)|\bm\d", it) for it in texts):
        return False
    # Years and months lead, wherever they are written.
    keys = [
        [int(it.lstrip("m")) for it in sorted(found, key=lambda it: (len(it) != 4, it[0] != "m"))]
        for found in (re.findall(r"m?\d{1,9}", text) for text in texts)
    ]
    return sum(map(gt, keys, keys[1:])) >= MIN_IN_ORDER * (len(keys) - 1)


def direction_of(times: Floats, groups: Indices | None, share: float = MIN_IN_ORDER) -> int:
    """Return 1 if this share of the steps within groups rise, -1 if they fall, and else 0."""
    rows = subsample_runs(len(times), 40, 500)
    if groups is not None:
        rows = rows[np.argsort(groups[rows], kind="stable")]
    rows = rows[~np.isnan(times[rows])]
    steps = np.diff(times[rows])
    steps = steps[(steps != 0) & (True if groups is None else np.diff(groups[rows]) == 0)]
    if len(steps) < 2:
        return 0
    return int(np.mean(steps > 0) >= share) - int(np.mean(steps < 0) >= share)


def part_of(column: Column) -> Part | None:
    """Tell what a column says of the time, by its cells or else by its name."""
    if dates := column.as_dates:
        return "clock" if dates.layout == CLOCK else "date"
    words = split_words(column.name)
    part = next((_PARTS_BY_WORD[word] for word in words[::-1] if word in _PARTS_BY_WORD), None)
    if labels := column.labels:
        if 3 <= len(labels) <= 12 and len({*map(month_of, labels)} - {None}) == len(labels):
            return "month"
        return "quarter" if {*labels} <= {"Q1", "Q2", "Q3", "Q4"} else None
    if part is None or column.fault or column.is_empty:
        return None
    if (
        part in _RANGES
        and _RANGES[part][0] <= column.extent[0] <= column.extent[1] <= _RANGES[part][1]
    ):
        return part
    return "count" if len(words) == 1 else None


def _candidate_times(
    table: Table, candidates: Sequence[int], is_series: bool
) -> Iterator[list[int]]:
    """Yield the sets of columns that make a time, the finest and surest first."""
    parts = {
        at: part
        for at in candidates
        if (part := part_of(table.columns[at]))
        and table.columns[at].missing <= MAX_MISSING * len(table)
        and _BIRTH_WORDS.isdisjoint(split_words(table.names[at]))
    }

    def first(*wanted: Part) -> list[int]:
        return [at for at, part in parts.items() if part in wanted][:1]

    for at in (at for at, part in parts.items() if part == "date"):
        dates = table.columns[at].dates
        if dates and dates.is_settled and len(dates.texts) >= (2 if is_series else MIN_TIMES):
            beside = [each for each in (at + 1, at - 1) if parts.get(each) == "clock"][:1]
            is_daily = not np.any(dates.days() % 1 > 0)
            yield [at, *(beside or first("hour")) * is_daily]
    if (year := first("year")) and (within := first("month") or first("quarter")):
        day = first("day") if first("month") else []
        yield [*year, *within, *day, *first("hour", "clock") * bool(day)]
    alone = ("stamp", "year", *("count", "day", "hour", "month", "clock") * is_series)
    for at, part in parts.items():
        is_bare = len(split_words(table.names[at])) == 1 or table.columns[at].is_text
        if part in alone and (is_bare or part == "stamp") and len(table) >= MIN_TIMES:
            yield [at]


def _join(columns: list[Column], layout: str) -> Times:
    parts = {part_of(column): _numbers(column, layout) for column in columns}
    has_month = "year" in parts and bool({"month", "quarter"} & {*parts})
    if len(parts) == len(columns) and ("date" in parts or has_month):
        if "date" not in parts:
            month = parts["month"] - 1 if "month" in parts else 3 * parts["quarter"] - 3
            months = 12 * (parts["year"] - 1970) + month
            months += 12 * (month < _first_month(parts["year"], month))
            starts = first_days(np.nan_to_num(months).astype(np.int64))
            parts["date"] = np.where(np.isnan(months), np.nan, starts + parts.get("day", 1) - 1)
        return Times(parts["date"] + parts.get("clock", 0) + parts.get("hour", 0) / 24, "date")
    if len(columns) > 1:  # such as a year and a week
        numbered = [Column(column.name, _numbers(column, layout)) for column in columns]
        is_known = ~np.isnan([column.values for column in numbered]).any(axis=0)
        return Times(np.where(is_known, group_codes(numbered), np.nan), "number")
    ((part, values),) = parts.items()
    if part not in ("month", "clock"):
        return Times(values, "number")
    # With no year or day beside it, it goes round.
    values, period = (values - 1, 12) if part == "month" else (values, 1)
    unwrapped, known = values.copy(), ~np.isnan(values)
    unwrapped[known] = np.unwrap(values[known], period=period)
    return Times(unwrapped if direction_of(unwrapped, None) else values, part)


def _first_month(years: Floats, months: Floats) -> float:
    """Return the month, from 0, with which the year changes: it is not January in a fiscal one."""
    year_steps, month_steps = np.diff(years), np.diff(months)
    later = np.where(year_steps > 0, months[1:], months[:-1])
    firsts = np.unique(later[(np.abs(year_steps) == 1) & (year_steps == month_steps)])
    turns_within = np.any((year_steps == 0) & (np.abs(month_steps) == 11))
    is_only_there = np.all(np.abs(month_steps[np.abs(year_steps) == 1]) == 1)
    return float(firsts[0]) if len(firsts) == 1 and turns_within and is_only_there else 0.0


def _numbers(column: Column, layout: str) -> Floats:
    part = part_of(column)
    if part in ("date", "clock"):
        return column.without_stray_dates.days(slice(None), layout)
    if column.labels is None:
        return column.take(slice(None))
    if part is None:
        raise refusal("no_time", column=column.name, cell=column.labels[0][:30])
    numbers = [month_of(label) or int(label[1]) for label in column.labels]
    return np.asarray(np.append(numbers, np.nan)[np.fmax(column.values, -1).astype(np.int64)])


def _is_one_a_row(times: Floats, groups: Indices | None) -> bool:
    """Tell whether no group has the same time twice."""
    known = ~np.isnan(times)
    if not known.any():
        return False
    cells = renumber(times[known])
    if groups is not None:
        cells = renumber_pairs(cells, groups[known])
    return bool(cells.max() + 1 == len(cells))


def _is_regular(times: Times, groups: Indices | None) -> bool:
    """Tell whether these are the dates of a series, such as one that was sorted by its values."""
    steps = np.diff(np.unique(times.values[~np.isnan(times.values)]))
    if times.kind != "date" or len(steps) < 2 * MIN_TIMES:
        return False
    is_even = np.mean(np.abs(steps / np.median(steps) - 1) < 0.2) >= 2 / 3
    return bool(is_even) and _is_one_a_row(times.values, groups)
