"""A table in memory, however it got there, and what a model expects of one."""

import hashlib
import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, renumber
from ..base.errors import refusal_of
from ..base.findings import Finding
from ..base.numbers import format_exact
from ..base.text import split_words, tidy
from ..options.settings import Settings
from .cells import Notation
from .dates import CLOCK, ISO, SERIAL, SERIALS, Dates, format_dates, parse_dates, read_dates

DATES = Finding("is_dates")
MAX_CACHED = 12  # findings about a table, of which some have a number for each row
NOISE_RATIO = 1e-13  # of a number's size
DATE_WORDS = frozenset(["date", "datetime", "timestamp", "dt", "дата", "datum", "fecha"])
_COMPACT_DATE_WORDS = DATE_WORDS | {"day", "month", "period", "yearmonth", "yyyymm", "месяц"}

_Found = TypeVar("_Found")


def is_rounding_noise(low: float, high: float) -> bool:
    """Tell whether two numbers are one, or differ only as arithmetic makes them.

    >>> is_rounding_noise(0.3, 0.1 + 0.2), is_rounding_noise(0.0, 0.1 + 0.2 - 0.3)
    (True, True)
    >>> is_rounding_noise(1.7e15, 1.7e15 + 1), is_rounding_noise(1e-19, 3e-19)
    (False, False)
    """
    size = max(abs(low), abs(high))
    if size < NOISE_RATIO:  # what a subtraction leaves is a few bits; a measurement has many
        return high - low <= NOISE_RATIO * size or not ((low * 2**64) % 1 or (high * 2**64) % 1)
    are_integers = low < high and low % 1 == high % 1 == 0
    return not (are_integers or high - low > NOISE_RATIO * size)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[np.floating[Any]]
    """The numbers, or for text the indices in `labels`, with NaN for a gap. Read them with
    `take`: they are stored as float32 where that loses nothing."""
    labels: tuple[str, ...] | None = None
    unusable: Finding | None = None
    """The reason why the file's reader thinks that the column is no input or target."""
    fault: Finding | None = None
    """The error to give if the column is used, such as a stray word among its numbers."""
    unit: str = ""
    """The unit or currency sign that its numbers were written with."""
    merged: tuple[tuple[str, ...], ...] = ()
    """The spellings of each label that had several."""
    is_category: bool = False
    """Whether the column's source declares that its numbers are only codes."""
    typed: NDArray[np.object_] | None = None
    """The cells just as they were written, if the reader was asked to keep them."""
    notation: Notation = field(default_factory=Notation)
    sentinels: tuple[float, ...] = ()
    """The numbers that stand for a gap in this column. Their cells are NaN."""
    found_sentinels: tuple[float, ...] = ()
    """The sentinels that occurred in this column, if the user did not name them."""

    @property
    def is_text(self) -> bool:
        return self.labels is not None

    @property
    def kind(self) -> str:
        return "text" if self.is_text else "number"

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    @property
    def is_empty(self) -> bool:
        """Tell whether every cell is a gap. Unreadable cells are NaN too, but are no gaps."""
        return self.missing == len(self.values) and not self.fault

    @cached_property
    def extent(self) -> tuple[float, float]:
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @cached_property
    def mean(self) -> float | None:
        if self.is_text or self.missing == len(self.values):
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            return float(np.nanmean(self.values, dtype=np.float64))

    @cached_property
    def has_two_values(self) -> bool:
        low, high = self.extent
        if is_rounding_noise(low, high):
            return False
        return not np.any((self.values > low) & (self.values < high))

    @cached_property
    def codes(self) -> Indices:
        """Each cell's rank among the different ones. Every gap has a later code of its own."""
        values = self.values
        if self.missing:
            after = np.nan_to_num(self.extent[1]) + 1 + np.arange(len(values), dtype=np.float64)
            values = np.where(np.isnan(values), after, values)
        return renumber(values)

    @cached_property
    def dates(self) -> Dates | None:
        """Its different cells as dates, if they are that. So may be 20240131 and 45322."""
        if self.labels is None:
            first = float(np.fmax.reduce(self.values[:100], initial=0))
            if SERIALS.start <= first < SERIALS.stop and not DATE_WORDS.isdisjoint(
                split_words(self.name)
            ):
                days = parse_dates(self._texts, SERIAL)
                return None if np.isnan(days).any() else Dates(self._texts, {SERIAL: days})
            if not (17e6 < first < 23e6 or 190_000 < first < 210_000):
                return None
        return read_dates(self._texts)

    @cached_property
    def as_dates(self) -> Dates | None:
        """Its `dates`, if training is to take it for those and not for labels or numbers."""
        may = self.is_text or not _COMPACT_DATE_WORDS.isdisjoint(split_words(self.name))
        dates = self.dates if may and not (self.is_category or self.fault) else None
        return None if dates is None or dates.may_be_days_of_a_year else dates

    @cached_property
    def without_stray_dates(self) -> "Column":
        """The column as training reads it, with a gap for each cell among dates that is none."""
        return self.with_gaps_for(self.as_dates.gaps) if self.as_dates else self

    def with_gaps_for(self, texts: Collection[str]) -> "Column":
        """Empty the cells of a column of dates that are written so."""
        if not texts:
            return self
        is_gap = np.array([*(text in texts for text in self._texts), True])[
            self._text_codes(slice(None))
        ]
        emptied = replace(self, values=np.where(is_gap, np.nan, self.values))
        # Its dates stay those of all its cells, and are not parsed again.
        vars(emptied).update(dates=self.dates, _texts=self._texts, _distinct=self._distinct)
        return emptied

    def days(self, rows: Indices | slice, layout: str = "") -> Floats:
        """Return these rows' dates as days since 1970, by a model's `layout` where in doubt."""
        days = self.dates.days(layout) if self.dates else parse_dates(self._texts, layout or ISO)
        return np.append(days, np.nan)[self._text_codes(rows)]

    def _text_codes(self, rows: Indices | slice) -> Indices:
        """Return each cell's index in `_texts`. A gap picks an entry added after their last."""
        codes = (
            self.values[rows] if self.is_text else self._distinct.searchsorted(self.values[rows])
        )
        return np.asarray(np.fmax(codes, -1).astype(np.int64))

    @cached_property
    def _texts(self) -> Sequence[str]:
        return list(map(format_exact, self._distinct)) if self.labels is None else self.labels

    @cached_property
    def _distinct(self) -> NDArray[Any]:
        return np.unique(self.values[~np.isnan(self.values)])

    def with_gaps_at(self, sentinels: tuple[float, ...]) -> "Column":
        if self.is_text or set(sentinels) <= set(self.sentinels):
            return self
        values = np.where(np.isin(self.values, sentinels), np.nan, self.values)
        return replace(self, values=values, sentinels=sentinels)

    def take(self, rows: Indices | slice) -> Floats:
        return self.values[rows].astype(np.float64, copy=False)

    def cells(self, rows: Indices | slice) -> list[str | float | None]:
        return [
            None if math.isnan(value) else self.labels[int(value)] if self.labels else value
            for value in self.values[rows].tolist()
        ]

    def array(self, rows: Indices) -> NDArray[Any]:
        """Return the cells of these rows as an array, with NaN for a missing number."""
        if self.labels is None:
            return self.take(rows)
        return np.asarray(self._labels_or_none[np.fmax(self.values[rows], -1).astype(np.int64)])

    def as_typed(self, rows: Indices) -> NDArray[Any]:
        return self.array(rows) if self.typed is None else self.typed[rows]

    @cached_property
    def _labels_or_none(self) -> NDArray[np.object_]:
        return np.array([*(self.labels or ()), None], dtype=object)

    def text_of(self, value: float) -> str:
        """Return one of the column's values as it is written."""
        return format_exact(value) if self.labels is None else self.labels[int(value)]

    def require_no_fault(self) -> None:
        if self.fault:
            raise refusal_of(self.fault)


def date_column(name: str, days: Floats, layout: str = ISO) -> Column:
    """Make a column that spells these days, as a file would."""
    distinct, codes = np.unique(days[known := ~np.isnan(days)], return_inverse=True)
    values, labels = np.full(len(days), np.nan), tuple(format_dates(distinct, layout))
    values[known] = codes
    column = Column(name, values, labels, unusable=DATES)
    if labels:  # they need not be parsed back
        vars(column)["dates"] = Dates(labels, {CLOCK if layout == CLOCK else ISO: distinct})
    return column


Columns = Mapping[str, Column]
"""A mapping to columns from the names that a model knows them by."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = "the table"
    named: bool = True
    """Whether the column names are the user's, not made up."""
    lines: Indices | None = None
    """The line of each row in its file."""
    notes: tuple[Finding, ...] = ()
    vacant_lines: tuple[int, ...] = ()
    """The lines of empty rows and subtotals. They are no data, but a file of answers needs them."""
    neurons: int = 1
    """The number of last columns that the source gives as the targets."""
    training_rows: int | None = None
    """The number of first rows that the source gives for training."""
    window: int | None = None
    """The window that the source gives, for a series."""
    sheet_columns: tuple[int, ...] = ()
    """The index from 0 at which a spreadsheet shows each column; empty for other kinds of file."""
    index_days: Floats | None = None
    """The dates of a pandas index, in days since 1970. They order the rows, but are no column."""

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def has_gaps(self) -> bool:
        return any(column.missing for column in self.columns)

    @property
    def default_settings(self) -> Settings:
        return Settings(rows=self.training_rows, window=self.window)

    def cached(self, key: Hashable, find: Callable[[], _Found]) -> _Found:
        """Return what `find` gives, which is called once for each key."""
        kept: list[_Found] | None = self._cache.get(key)
        if kept is None:
            if len(self._cache) > MAX_CACHED:
                self._cache.clear()
            kept = self._cache[key] = [find()]
        return kept[0]

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}

    def line(self, row: int) -> int:
        return int(row + 1 if self.lines is None else self.lines[row])

    @cached_property
    def all_lines(self) -> Indices:
        return np.arange(1, len(self) + 1) if self.lines is None else self.lines

    def with_vacant_rows(self) -> "Table":
        if self.lines is None or not self.vacant_lines:
            return self
        indices = np.searchsorted(self.lines, self.vacant_lines)
        columns = tuple(
            replace(
                column,
                values=np.insert(column.values, indices, np.nan),
                typed=None if column.typed is None else np.insert(column.typed, indices, ""),
            )
            for column in self.columns
        )
        lines = np.insert(self.lines, indices, self.vacant_lines)
        return replace(self, columns=columns, lines=lines, vacant_lines=())

    def summarise(self) -> None:
        """Work out now, in a worker, what the screen would otherwise wait for."""
        _ = self.fingerprint, [(column.missing, column.extent) for column in self.columns]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha1(usedforsecurity=False)
        for column in self.columns:
            digest.update(ascii((column.name, column.labels)).encode())
            digest.update(np.ascontiguousarray(column.values).data)
        return digest.hexdigest()


def distinct_names(names: Iterable[str]) -> list[str]:
    """Make the names distinct and not empty, so that each can be asked for.

    >>> distinct_names(["a", "a", ""])
    ['a', 'a (2)', 'x3']
    """
    repeats: dict[str, int] = {}
    for number, given in enumerate(names, 1):
        name = stem = tidy(given) or f"x{number}"
        while name in repeats:
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem]})"
        repeats[name] = 1
    return list(repeats)


ALL_COLUMNS = "all"


@dataclass(frozen=True)
class Expectation:
    """What a model expects of a table; for training, nothing. All names are folded."""

    names: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """The labels of each column of text."""
    units: frozenset[str] = frozenset()
    kept: tuple[str, ...] = ()
    """The columns, as the user named them, whose cells are to be kept as typed too."""
    keeps_id: bool = False
    """Whether to keep the typed cells of the first named column that is no input or target."""
    keeps_all: bool = False
    """Whether to keep the typed cells of every column, even if one is named `ALL_COLUMNS`."""
    targets: frozenset[str] = frozenset()
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The training range of each column of numbers."""
