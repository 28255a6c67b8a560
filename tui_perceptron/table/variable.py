"""What the training rows showed of a column, and how any column is read in that light."""

import re
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, subsample
from ..base.errors import refusal
from ..base.numbers import brief, format_exact, round_near
from .cells import Notation, parse_number, split_unit
from .dates import SECONDS_A_DAY, format_dates, parse_dates
from .labels import label_key
from .table import Column, date_column, is_rounding_noise

Label = str | float
UNSEEN = -1
MAX_LABELS = 1_000
MIN_MARKED_GAPS = 3  # among numbers; an input for fewer would only learn those rows
MAX_MEDIAN_ROWS = 5_000  # of a column without gaps, whose median only later tables may need
MARGIN = 0.05  # of the range
LARGEST_VALUE = 1e150  # its square still fits a float
_TRUTH = dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar", "истина"), "1")
_TRUTH |= dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar", "ложь"), "0")


@dataclass(frozen=True)
class Calendar:
    """How a column of dates is read, and which inputs are made of it."""

    layout: str
    has_time: bool = False
    """Whether the time of day counts."""
    has_trend: bool = False
    cycles: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Each of weekday, month and hour that is an input, with its values in the training rows."""


@dataclass(frozen=True)
class Variable:
    """A column's range, or its labels."""

    name: str
    minimum: float
    maximum: float
    labels: tuple[Label, ...] | None
    unit: str = ""
    median: float = 0.0
    """The value that is imputed for a gap among numbers."""
    marks_gaps: bool = False
    """Whether gaps have an indicator feature of their own."""
    sentinels: tuple[float, ...] = ()
    """The numbers that stand for a gap."""
    notation: Notation = field(default_factory=Notation, compare=False)
    calendar: Calendar | None = None
    """It is set for a column of dates, whose numbers are then days since 1970."""

    def record(self) -> dict[str, Any]:
        """Return its fields and those of its notation, side by side as a model file has them."""
        own = {each.name: getattr(self, each.name) for each in fields(self)}
        del own["notation"]
        return own | vars(self.notation) | {"calendar": self.calendar and asdict(self.calendar)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Variable":
        own = dict(record)
        notation = Notation(**{each.name: own.pop(each.name) for each in fields(Notation)})
        calendar = own.pop("calendar")
        return cls(**own, notation=notation, calendar=calendar and Calendar(**calendar))

    @property
    def is_text(self) -> bool:
        return self.labels is not None and isinstance(self.labels[0], str)

    @cached_property
    def clip_range(self) -> tuple[float, float]:
        """A range that is a little wider than was seen, but keeps a logarithm defined."""
        room = MARGIN * (self.maximum - self.minimum)
        low, high = (round_near(it, room / 10) for it in (self.minimum - room, self.maximum + room))
        return max(low, self.minimum / 2) if self.minimum >= 0 else low, high

    def read(self, column: Column, rows: Indices | slice) -> Floats:
        """Read numbers, or codes: each cell's index in `labels`, or UNSEEN. A gap is NaN."""
        if self.calendar:
            days = column.days(rows, self.calendar.layout)
            ticks = SECONDS_A_DAY if self.calendar.has_time else 1  # as in exported code
            return np.floor(days * ticks + 1e-5 * self.calendar.has_time) / ticks
        values = column.take(rows)
        if self.labels is None:
            return values
        if column.labels is not None and len(column.labels) < len(values):
            codes = np.array([*map(self.code_of, column.labels), np.nan])
            return codes[np.nan_to_num(values, nan=-1).astype(np.int64)]
        distinct = np.unique(values)
        found = [value if np.isnan(value) else self.code_in(column, value) for value in distinct]
        return np.array(found, dtype=np.float64)[distinct.searchsorted(values)]

    def with_known_gaps(self, column: Column) -> Column:
        """Empty the cells of another table's column that training knew for gaps."""
        if self.calendar:
            return column.with_gaps_for({cell for cell, _ in self.notation.spellings})
        return column.with_gaps_at(self.sentinels)

    def column_of(self, values: Floats) -> Column:
        """Make a column from which `read` gives these values."""
        if self.calendar:
            return date_column(self.name, values, self.calendar.layout)
        if self.labels is None:
            return Column(self.name, values)
        labels = (*map(label_text, self.labels), "\0")  # the last stands for any unseen one
        return Column(self.name, np.where(values == UNSEEN, len(labels) - 1, values), labels)

    def text_of(self, value: float) -> str:
        """Write one of its numbers briefly, or as a date."""
        if not self.calendar:
            return brief(value, 6)
        days = value if self.calendar.has_time else np.floor(value)
        return format_dates([days], self.calendar.layout)[0]

    def value_of(self, label: Label) -> float:
        """Return what `read` gives for a cell that is written so, or NaN if no cell can be."""
        if self.calendar:
            return float(parse_dates([label_text(label)], self.calendar.layout)[0])
        if self.labels is None:
            return np.nan if isinstance(label, str) else label
        return np.nan if (code := self.code_of(label_text(label))) == UNSEEN else code

    def code_of(self, text: str) -> int:
        """Find the code of the label so spelled, or else of the only one that it can respell."""
        if not self.is_text and (parts := split_unit(text)):  # the class 2, as "2 stars"
            text = parts[0]
        for codes, key in zip(self._codes_by_key, _keys(text), strict=True):
            if key in codes:
                return codes[key]
        return UNSEEN

    def code_in(self, column: Column, value: float) -> int:
        """Find the label of one of a column's values, even if 74 hp or 45% was read as a number."""
        code = self.code_of(column.text_of(value))
        if code == UNSEEN and self.is_text and not column.is_text:
            return self._codes_by_amount.get(value, UNSEEN)
        return code

    @cached_property
    def _codes_by_amount(self) -> dict[float, int]:
        codes: dict[float, int] = {}
        for code, label in enumerate(map(label_text, self.labels or ())):
            for amount in set(parse_number((split_unit(label) or [label])[0]) or ()):
                codes[amount] = UNSEEN if amount in codes else code
        return codes

    @cached_property
    def _codes_by_key(self) -> list[dict[str, int]]:
        found: list[dict[str, int]] = [{}, {}, {}]
        for code, label in enumerate(self.labels or ()):
            for codes, key in zip(found, _keys(label_text(label)), strict=True):
                codes[key] = UNSEEN if key in codes else code
        return found


def describe_column(name: str, column: Column) -> Variable:
    """Return a variable of the column's kind, without reading a row."""
    if dates := column.as_dates:
        return Variable(name, 0.0, 0.0, None, calendar=Calendar(dates.layout))
    return Variable(name, 0.0, 0.0, column.labels or ((0.0,) if column.is_category else None))


def learn_variable(name: str, column: Column, rows: Indices, as_labels: bool) -> Variable:
    values = column.values if len(rows) == len(column.values) else column.values[rows]
    values = values[~np.isnan(values)] if column.missing else values
    gaps = len(rows) - len(values)
    if not len(values):  # nothing can be learnt from it, as from a constant
        values, gaps = np.zeros(1), 0
    is_whole = len(values) == len(column.values) > 1
    low, high = column.extent if is_whole else (float(values.min()), float(values.max()))
    if max(-low, high) > LARGEST_VALUE:
        raise refusal("huge_numbers", column=name, limit=LARGEST_VALUE)
    seen_as = partial(Variable, name, sentinels=column.sentinels, notation=column.notation)
    if not as_labels:
        high = low if is_rounding_noise(low, high) else high
        median = min(_median(values, of_all=gaps > 0), high)
        return seen_as(low, high, None, column.unit, median, gaps >= MIN_MARKED_GAPS)
    seen = np.unique(values).tolist()
    if len(seen) > MAX_LABELS:
        raise refusal(
            "too_many_labels", column=name, labels=len(seen), limit=MAX_LABELS, text=column.is_text
        )
    if column.labels is None:
        return seen_as(seen[0], seen[-1], tuple(seen), marks_gaps=gaps > 0)
    labels: tuple[Label, ...] = tuple(column.labels[int(code)] for code in seen)
    known = {*labels, None}  # a model keeps no label that only its test rows had
    spellings = tuple(pair for pair in column.notation.spellings if pair[1] in known)
    notation = replace(column.notation, spellings=spellings)
    return seen_as(0.0, len(labels) - 1.0, labels, marks_gaps=gaps > 0, notation=notation)


def is_true(label: str) -> bool | None:
    """Read a label as a truth value, or return None if it is neither true nor false."""
    return {"1": True, "0": False}.get(_canonical(label_key(label)))


def _median(values: NDArray[Any], of_all: bool) -> float:
    some = values if of_all else subsample(values, MAX_MEDIAN_ROWS)
    ordered = np.sort(some)
    return (float(ordered[len(some) // 2]) + float(ordered[(len(some) - 1) // 2])) / 2


def _keys(text: str) -> tuple[str, str, str]:
    return text, label_key(text), _canonical(label_key(text))


def _canonical(folded: str) -> str:
    """Reduce a label to what is left of it after a spreadsheet has respelled it.

    >>> _canonical("01"), _canonical("1,0"), _canonical("wahr"), _canonical("1.5")
    ('1', '1', '1', '1.5')
    """
    whole = re.fullmatch(r"(-?)0*(\d+)([.,]0{1,2})?", folded)
    return whole[1] + whole[2] if whole else _TRUTH.get(folded, folded)


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else format_exact(label)
