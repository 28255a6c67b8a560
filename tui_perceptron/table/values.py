"""Columns of Python values, as frames, JSON and Parquet give them, made into a table."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.numbers import format_exact
from ..base.stop import Stop
from .cells import is_word, number_as_cell
from .columns import MAX_CODES, Chunk, ColumnBuilder, parse_cells, raw_cells
from .schema import kept_indices, label_columns, mark_by_name, require_cell_limit
from .table import DATES, Column, Expectation, Table, date_column, distinct_names

_NESTED = {dict, list}


@dataclass(frozen=True, eq=False)
class RawColumn:
    name: str
    """The column's name, or empty if it has none."""
    values: Any
    """The cells, as a list or an array. None and NaN are missing."""
    is_category: bool = False
    is_time: bool = False
    days: Floats | None = None
    """The days since 1970, if the cells are dates already."""


def build_table(
    sources: Sequence[RawColumn | Column],
    name: str,
    text: Sequence[str],
    decimal: str | None,
    expected: Expectation,
    stop: Stop,
    lines: Indices | None = None,
) -> Table:
    """Build a table under the user's `text` and `decimal`. A `Column` is taken as it is."""
    given = [each.name for each in sources]
    rows, named = len(sources[0].values), bool(given[0])
    numbers = np.arange(1, rows + 1) if lines is None else lines
    builder = ColumnBuilder(numbers, decimal or ".", bool(decimal), expected, lines is not None)
    labels = label_columns(given, name, text, expected)
    if not expected.names and any(_kind(each) in "iuf" for each in sources):
        coded = (index for index, source in enumerate(sources[:-1]) if _are_labels(source))
        labels |= dict.fromkeys(coded, frozenset())
    kept, columns = kept_indices(given, name, expected), []
    for index, (source, title) in enumerate(zip(sources, distinct_names(given), strict=True)):
        stop.check()
        if isinstance(source, Column):
            columns.append(replace(source, name=title))
            continue
        column = _to_column(builder, replace(source, name=title), labels.get(index))
        if index in kept:
            column = replace(column, typed=raw_cells([_to_text_chunk(source.values, format_exact)]))
        columns.append(mark_by_name(column, title, first=not index))
    return Table(tuple(columns), name, named, numbers)


def records_as_columns(
    records: Sequence[Mapping[Any, Any]], name: str, stop: Stop
) -> list[RawColumn]:
    """Make a column for each key. Nested values are flattened, as size.width or pixels.1."""
    columns: dict[Any, list[Any]] = {}
    order: list[Any] = []
    for row, record in enumerate(records):
        stop.check()
        previous = None
        flat = _NESTED.isdisjoint(map(type, record.values()))
        for key, value in record.items() if flat else _flatten(record, ""):
            if key not in columns:
                require_cell_limit(len(records), len(columns) + 1, name)
                columns[key] = [None] * len(records)
                # A key that the first records lack must not come last, and so be the target.
                after = 0 if previous is None else order.index(previous) + 1 if row else len(order)
                order.insert(after, key)
            columns[key][row], previous = value, key
    return [RawColumn(str(key) or " ", columns[key]) for key in order]


def _flatten(record: Mapping[Any, Any] | list[Any], prefix: str) -> Iterator[tuple[Any, Any]]:
    for key, value in enumerate(record, 1) if isinstance(record, list) else record.items():
        if type(value) in _NESTED:
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}" if prefix else key, value


def _kind(source: RawColumn | Column) -> str:
    return source.values.dtype.kind if isinstance(source.values, np.ndarray) else "O"


def _are_labels(source: RawColumn | Column) -> bool:
    """Tell whether a column keeps a few codes as strings, in a frame that has real numbers too."""
    if isinstance(source, Column) or _kind(source) != "O" or not len(source.values):
        return False
    distinct: set[str] = set()
    for cell in source.values:
        if cell is not None:
            if type(cell) is not str or len(distinct) > MAX_CODES:
                return False
            distinct.add(cell)
    # A mark such as "?" is reason enough for numbers to be strings.
    plain = all(cell.isdecimal() or is_word(cell) for cell in distinct)
    return plain and 5 * len(distinct) <= len(source.values) and any(map(str.isdecimal, distinct))


def _to_column(builder: ColumnBuilder, source: RawColumn, labels: frozenset[str] | None) -> Column:
    cells, kind = source.values, _kind(source)
    if source.days is not None and labels is None:
        return date_column(source.name, source.days)
    if kind == "c":
        raise refusal("complex_numbers", column=source.name)
    if kind in "Mm":
        cells = np.where(np.isnat(cells), None, cells.astype(str))
    is_time = source.is_time or kind in "Mm"
    if is_time or labels is not None or (source.is_category and kind == "O"):
        column = builder.build_text(source.name, [_to_text_chunk(cells, format_exact)], labels)
        return replace(column, unusable=DATES) if is_time else column
    column = builder.build(source.name, [_to_chunk(cells)], None)
    return replace(column, is_category=True) if source.is_category else column


def _to_chunk(cells: Any) -> Chunk:
    with suppress(ValueError, TypeError, OverflowError):
        if (numbers := np.asarray(cells, dtype=np.float64)).ndim == 1:
            return numbers
    return _to_text_chunk(cells, number_as_cell)


def _to_text_chunk(cells: Any, write_number: Any) -> Chunk:
    def to_text(cell: object) -> str:
        if isinstance(cell, float | np.floating):
            return "" if np.isnan(cell) else str(write_number(cell))
        if isinstance(cell, bytes):
            return cell.decode(errors="replace")
        return "" if cell is None else str(cell)

    code_of: dict[str, int] = {}
    codes = [
        code_of.setdefault(cell if type(cell) is str else to_text(cell), len(code_of))
        for cell in (cells.tolist() if isinstance(cells, np.ndarray) else cells)
    ]
    return parse_cells(np.array(codes), list(code_of))
