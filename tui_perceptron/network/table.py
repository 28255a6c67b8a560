"""A table in memory, however it got there."""

import hashlib
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .words import in_full

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def fold(text: str) -> str:
    """What is left of a name or a label when case and padding are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_key(text: str) -> str:
    """Labels are one if they differ only as `fold` allows, or by a full stop at the end."""
    return fold(text).removesuffix(".") or fold(text)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: NDArray[np.floating[Any]]
    """Numbers, or for text the place in `labels`; NaN where missing. Read them with `take`:
    they are stored as float32 where that loses nothing."""
    labels: tuple[str, ...] | None = None
    unusable: str = ""
    """Why the file's reader thinks that it is no input or target."""
    fault: str = ""
    """The error to give if it is used, such as a stray word among its numbers."""
    unit: str = ""
    """The unit or currency sign that its numbers were written with."""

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
        """Cells that could not be read are NaN too, but they are there."""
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
        return low < high and not np.any((self.values > low) & (self.values < high))

    def take(self, rows: Indices | slice) -> Floats:
        return self.values[rows].astype(np.float64, copy=False)

    def cells(self, rows: slice) -> list[str | float | None]:
        return [
            None if math.isnan(value) else self.labels[int(value)] if self.labels else value
            for value in self.values[rows].tolist()
        ]

    def require_sound(self) -> None:
        if self.fault:
            raise InputError(self.fault)


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = "the table"
    named: bool = True
    """Whether the column names are the user's, not made up."""
    lines: Indices | None = None
    """Each row's line in its file."""
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def line(self, row: int) -> int:
        return int(row + 1 if self.lines is None else self.lines[row])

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
    """Names that can each be asked for.

    >>> distinct_names(["a", "a", ""])
    ['a', 'a (2)', 'x3']
    """
    taken: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = stem = " ".join(given.split()) or f"x{number}"
        repeat = 1
        while name in taken:
            repeat += 1
            name = f"{stem} ({repeat})"
        taken[name] = None
    return list(taken)


def text_column(name: str, codes: NDArray[Any], texts: Sequence[str | None]) -> Column:
    """A column from each cell's place in `texts`. Code -1 and text None are missing."""
    keys = [None if text is None else label_key(text) for text in texts]
    spellings: dict[str, str] = {}
    for key, text in zip(keys, texts, strict=True):
        if key and text:
            spellings.setdefault(key, " ".join(text.split()))
    places = {key: place for place, key in enumerate(sorted(spellings))}
    recoded = np.array([*(places.get(key or "", np.nan) for key in keys), np.nan])
    return Column(name, recoded[codes], tuple(spellings[key] for key in places))


def as_table(data: Any, targets: Any = None) -> Table:
    """A table from a DataFrame or an array, with any `targets` as its last columns."""
    if isinstance(data, Table) and targets is None:
        return data
    columns = _columns_of(data) + ([] if targets is None else _columns_of(targets))
    if not columns or not len(columns[0].values):
        raise InputError("The data has no rows.")
    if len({len(column.values) for column in columns}) > 1:
        raise InputError("The inputs and the targets differ in their number of rows.")
    named = bool(columns[0].name)
    names = distinct_names(column.name for column in columns)
    renamed = (replace(column, name=name) for column, name in zip(columns, names, strict=True))
    return Table(tuple(renamed), "the data", named)


def _columns_of(data: Any) -> list[Column]:
    if isinstance(data, Table):
        return list(data.columns)
    if hasattr(data, "to_frame"):
        data = data.to_frame()
    if hasattr(data, "columns"):
        named = any(isinstance(name, str) for name in data.columns)
        return [
            _column_of(
                str(name) if named else "",
                np.asarray(
                    cells.astype(object).where(cells.notna(), None) if cells.hasnans else cells
                ),
            )
            for name, cells in data.items()
        ]
    array = np.asarray(data)
    if array.dtype.kind in "US":
        array = np.asarray(data, dtype=object)
    if array.ndim not in (1, 2) or not array.size:
        raise InputError("The data must be rows of cells, and not empty.")
    return [_column_of("", cells) for cells in np.asfortranarray(array.reshape(len(array), -1)).T]


def _column_of(name: str, cells: NDArray[Any]) -> Column:
    if cells.dtype.kind in "Mm":
        return replace(_column_of(name, cells.astype(str)), unusable="holds dates or times")
    try:
        values = cells.astype(np.float64, copy=False)
    except (ValueError, TypeError):
        texts = [_text_of(cell) for cell in cells]
        return text_column(name, np.arange(len(texts)), texts)
    infinite = np.flatnonzero(np.isinf(values))
    if infinite.size:
        fault = f"Row {infinite[0] + 1} holds an infinity in {name or 'a column'}: remove it."
        return Column(name, values, fault=fault)
    return Column(name, values)


def _text_of(cell: object) -> str | None:
    if isinstance(cell, float):
        return None if np.isnan(cell) else in_full(cell)
    return None if cell is None else str(cell)
