"""Columns of Python values, as frames, JSON and Parquet give them, made into a table."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Indices
from ..base.errors import refusal
from ..base.numbers import in_full
from ..base.stop import Stop
from .cells import is_word, number_as_cell
from .columns import MOST_CODES, Chunk, ColumnMaker, as_typed, spelled
from .expectation import Expectation
from .gathering import kept_places, label_places, marked_by_name, require_few_cells
from .table import DATES, Column, Table, distinct_names

_NESTED = {dict, list}


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    """Empty if it has none."""
    cells: Any
    """A list or an array. None and NaN are missing."""
    is_category: bool = False
    is_time: bool = False


def table_of(
    sources: Sequence[Values | Column],
    name: str,
    text: Sequence[str],
    decimal: str | None,
    expected: Expectation,
    stop: Stop,
    lines: Indices | None = None,
) -> Table:
    """`text` and `decimal` are as the user gave them. A `Column` is read already."""
    given = [each.name for each in sources]
    first, named = sources[0], bool(given[0])
    rows = len(first.values if isinstance(first, Column) else first.cells)
    numbers = np.arange(1, rows + 1) if lines is None else lines
    maker = ColumnMaker(numbers, decimal or ".", bool(decimal), expected, lines is not None)
    labels = label_places(given, name, text, expected)
    if not expected.names and any(_kind(each) in "iuf" for each in sources):
        labels |= {at: frozenset() for at, each in enumerate(sources[:-1]) if _are_labels(each)}
    kept, columns = kept_places(given, name, expected), []
    for place, (source, title) in enumerate(zip(sources, distinct_names(given), strict=True)):
        stop.check()
        if isinstance(source, Column):
            columns.append(replace(source, name=title))
            continue
        column = _column(maker, replace(source, name=title), labels.get(place))
        if place in kept:
            column = replace(column, typed=as_typed([_as_spelled(source.cells, in_full)]))
        columns.append(marked_by_name(column, title, first=not place))
    return Table(tuple(columns), name, named, numbers)


def records_as_columns(records: Sequence[Mapping[Any, Any]], name: str, stop: Stop) -> list[Values]:
    """A column for each key. What is nested is spread out, as size.width or pixels.1"""
    columns: dict[Any, list[Any]] = {}
    order: list[Any] = []
    for row, record in enumerate(records):
        stop.check()
        previous = None
        flat = _NESTED.isdisjoint(map(type, record.values()))
        for key, value in record.items() if flat else _flattened(record, ""):
            if key not in columns:
                require_few_cells(len(records), len(columns) + 1, name)
                columns[key] = [None] * len(records)
                # A key that the first records lack must not come last, and so be the target.
                after = 0 if previous is None else order.index(previous) + 1 if row else len(order)
                order.insert(after, key)
            columns[key][row], previous = value, key
    return [Values(str(key) or " ", columns[key]) for key in order]


def _flattened(record: Mapping[Any, Any] | list[Any], prefix: str) -> Iterator[tuple[Any, Any]]:
    for key, value in enumerate(record, 1) if isinstance(record, list) else record.items():
        if type(value) in _NESTED:
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}" if prefix else key, value


def _kind(source: Values | Column) -> str:
    cells = source.values if isinstance(source, Column) else source.cells
    return cells.dtype.kind if isinstance(cells, np.ndarray) else "O"


def _are_labels(source: Values | Column) -> bool:
    """Whether it keeps a few codes as strings, in a frame whose other numbers are numbers."""
    if isinstance(source, Column) or _kind(source) != "O" or not len(source.cells):
        return False
    distinct: set[str] = set()
    for cell in source.cells:
        if cell is not None:
            if type(cell) is not str or len(distinct) > MOST_CODES:
                return False
            distinct.add(cell)
    # A mark such as "?" is reason enough for numbers to be strings.
    plain = all(cell.isdecimal() or is_word(cell) for cell in distinct)
    return plain and 5 * len(distinct) <= len(source.cells) and any(map(str.isdecimal, distinct))


def _column(maker: ColumnMaker, values: Values, labels: frozenset[str] | None) -> Column:
    cells, kind = values.cells, _kind(values)
    if kind == "c":
        raise refusal("complex_numbers", column=values.name)
    if kind in "Mm":
        cells = np.where(np.isnat(cells), None, cells.astype(str))
    is_time = values.is_time or kind in "Mm"
    if is_time or labels is not None or (values.is_category and kind == "O"):
        column = maker.text(values.name, [_as_spelled(cells, in_full)], labels)
        return replace(column, unusable=DATES) if is_time else column
    column = maker.column(values.name, [_chunk(cells)], None)
    return replace(column, is_category=True) if values.is_category else column


def _chunk(cells: Any) -> Chunk:
    with suppress(ValueError, TypeError, OverflowError):
        if (numbers := np.asarray(cells, dtype=np.float64)).ndim == 1:
            return numbers
    return _as_spelled(cells, number_as_cell)


def _as_spelled(cells: Any, write_number: Any) -> Chunk:
    def written(cell: object) -> str:
        if isinstance(cell, float | np.floating):
            return "" if np.isnan(cell) else str(write_number(cell))
        if isinstance(cell, bytes):
            return cell.decode(errors="replace")
        return "" if cell is None else str(cell)

    places: dict[str, int] = {}
    codes = [
        places.setdefault(cell if type(cell) is str else written(cell), len(places))
        for cell in (cells.tolist() if isinstance(cells, np.ndarray) else cells)
    ]
    return spelled(np.array(codes), list(places))
