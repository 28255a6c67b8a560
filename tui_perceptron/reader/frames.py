"""Tables from Python's own containers: arrays, lists, dicts, Series and DataFrames."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.stop import Stop
from ..base.text import fold
from ..base.threads import map_blocks
from ..table.sentinels import mask_sentinels
from ..table.table import Column, Expectation, Table
from ..table.values import RawColumn, build_table, records_as_columns

NAME = "the data"


@dataclass(frozen=True)
class FrameReader:
    """A reader of Python's containers, which takes their cells as it would a file's."""

    text: Sequence[str] = ()
    decimal: str | None = None
    na: Sequence[str] = ()
    expected: Expectation = field(default_factory=Expectation)

    def table(self, data: Any, targets: Any = None) -> tuple[Table, int]:
        """Return a table with any `targets` as its last columns, and how many those are."""
        if targets is None:
            return (
                data if isinstance(data, Table) else self._build_table(self._columns(data), data)
            ), 0
        _require_same_order(data, targets)
        first, last = self._columns(data), self._columns(targets)
        return self._build_table(first + last, data), len(last)

    def inputs(self, data: Any) -> Table:
        """Read the inputs for a model, which may be given one row instead of a table."""
        inputs = self.expected.inputs
        if hasattr(data, "to_frame") and hasattr(data, "index"):
            if len(inputs) > 1 or inputs <= {fold(str(label)) for label in data.index[:100]}:
                data = data.to_frame().T
        elif hasattr(data, "_asdict"):
            data = [data]
        elif len(inputs) > 1 and _is_flat(data):
            data = data[None] if isinstance(data, np.ndarray) else [list(data)]
        return self.table(data)[0]

    def _build_table(self, columns: list[RawColumn | Column], data: Any) -> Table:
        lengths = {len(each.values) for each in columns}
        if len(lengths) > 1:
            raise refusal("unequal_columns", fewest=min(lengths), most=max(lengths))
        if not columns or lengths == {0}:
            raise refusal("empty_data")
        table = build_table(columns, NAME, self.text, self.decimal, self.expected, Stop())
        table = replace(table, index_days=_index_days(data))
        already_masked = {index for index, each in enumerate(columns) if isinstance(each, Column)}
        return mask_sentinels(table, self.na, self.expected, already_masked)

    def _columns(self, data: Any) -> list[RawColumn | Column]:
        if isinstance(data, Table):
            return [each if data.named else replace(each, name="") for each in data.columns]
        if isinstance(data, str | os.PathLike | io.IOBase):
            raise refusal("path_for_cells", given=repr(data)[:40])
        if hasattr(data, "to_frame"):
            data = data.to_frame()
        if hasattr(data, "dtypes") and hasattr(data, "items"):
            return self._name_columns([(label, _series(cells)) for label, cells in data.items()])
        if hasattr(data, "isna"):  # a Categorical, or another of pandas' arrays
            return [_series(data)]
        if hasattr(data, "schema") and hasattr(data, "columns"):  # Arrow and polars
            labels = getattr(data, "column_names", data.columns)
            data = {label: data[label].to_numpy() for label in labels}
        if isinstance(data, Mapping):
            for first, second in pairwise(each for each in data.values() if hasattr(each, "axes")):
                _require_same_order(first, second)
            return self._name_columns([(label, _series(cells)) for label, cells in data.items()])
        if isinstance(data, Sequence) and data and all(map(_is_record, data)):
            return [*records_as_columns([_as_dict(row) for row in data], NAME, Stop())]
        if fields := getattr(getattr(data, "dtype", None), "names", None):
            return self._name_columns([(label, _series(data[label])) for label in fields])
        array = _array(data.toarray() if hasattr(data, "toarray") else data)
        if array.ndim not in (1, 2) or not array.size:
            raise refusal("not_rows")
        return [RawColumn("", cells) for cells in _transpose(array.reshape(len(array), -1))]

    def _name_columns(self, columns: list[tuple[Any, RawColumn]]) -> list[RawColumn | Column]:
        """Name the columns, unless their labels are 0, 1, 2..., as pandas gives unnamed ones."""
        labels = [label for label, _ in columns]
        is_numbered = all(isinstance(label, Integral) for label in labels)
        if is_numbered and (inputs := self.expected.inputs):
            is_numbered = not inputs <= set(map(str, labels))
            labels = sorted(labels)
        if is_numbered and labels == list(range(len(labels))):
            return [values for _, values in sorted(columns, key=lambda pair: pair[0])]
        return [replace(values, name=str(label)) for label, values in columns]


def _transpose(array: Any) -> Any:
    """Copy the transpose in blocks that fit the cache, several times quicker than NumPy does."""
    if array.flags.f_contiguous:
        return array.T
    columns = np.empty(array.shape[::-1], dtype=array.dtype)
    width = 4 * len(columns)
    map_blocks(lambda rows: np.copyto(columns[:, rows], array[rows].T), len(array), width, 64)
    return columns


def _series(cells: Any) -> RawColumn:
    if not hasattr(cells, "isna"):
        if (array := np.atleast_1d(_array(cells))).ndim > 1:
            raise refusal("nested_column")
        return RawColumn("", array)
    is_category = cells.dtype.name == "category"
    kind = (cells.dtype.categories.dtype if is_category else cells.dtype).kind
    if (
        kind == "M"
        and not is_category
        and hasattr(stamps := getattr(cells, "array", cells), "tz_localize")
    ):
        return RawColumn("", stamps, is_time=True, days=_days(stamps))
    if kind in "iufb":
        array = np.asarray(cells.astype(np.float64))
    else:
        array = np.array(cells.astype(object))
        array[np.asarray(cells.isna())] = None
    return RawColumn("", array, is_category, is_time=kind in "Mm")


def _array(data: Any) -> Any:
    try:
        if isinstance(data, list | tuple) and any(map(np.ma.isMaskedArray, data[:1])):
            data = np.ma.stack(data)
        if np.ma.isMaskedArray(data):
            numeric = data.dtype.kind in "iufb"
            array = data.data.astype(np.float64 if numeric else object)
            array[np.ma.getmaskarray(data)] = np.nan if numeric else None
            return array
        array = np.asarray(data)
        return np.asarray(data, dtype=object) if array.dtype.kind in "US" else array
    except ValueError:
        raise refusal("unequal_rows") from None


def _is_record(row: Any) -> bool:
    labelled = hasattr(row, "to_frame") and list(getattr(row, "index", ())) != list(range(len(row)))
    return isinstance(row, Mapping) or hasattr(row, "_asdict") or labelled


def _as_dict(row: Any) -> dict[Any, Any]:
    return dict(row._asdict() if hasattr(row, "_asdict") else row.items())


def _is_flat(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim == 1 and not data.dtype.names
    nested = (list, tuple, np.ndarray, Mapping)
    return isinstance(data, list | tuple | range) and not any(
        isinstance(cell, nested) or hasattr(cell, "to_frame") for cell in data[:1]
    )


def _index_days(data: Any) -> Floats | None:
    """Return the dates of a pandas index as days since 1970, if it has dates."""
    index = getattr(data, "axes", [None])[0]
    if index is None or not hasattr(index, "freqstr") or index.dtype.kind == "m":
        return None
    return _days(index.to_timestamp() if hasattr(index, "to_timestamp") else index)


def _days(stamps: Any) -> Floats:
    """Return pandas' timestamps as days since 1970, by the local clock."""
    since = stamps.tz_localize(None).to_numpy() - np.datetime64(0, "s")
    return np.asarray(since / np.timedelta64(1, "D"))


def _require_same_order(data: Any, targets: Any) -> None:
    first, second = (getattr(each, "axes", [None])[0] for each in (data, targets))
    if first is None or second is None or first.equals(second) or len(first) != len(second):
        return
    if first.isin(second).all():
        raise refusal("reordered_rows")
