"""What every source of a table shares: the limits, the columns' names, and which are labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.text import fold
from ..options.column_choice import ColumnRef
from .expectation import ALL_COLUMNS, Expectation
from .roles import find_column
from .table import Column, Table, distinct_names

MOST_COLUMNS = 20_000
MOST_CELLS = 100_000_000  # in a format that need not spell each one out

LabelPlaces = dict[int, frozenset[str]]
"""The columns whose cells are labels as written, each with those that only look like gaps."""

_SAVED_INDEX = re.compile(r"unnamed: 0(\.\d+)?|\.\.\.1|__index_level_\d+__")  # by pandas and readr


def require_narrow(columns: int, name: str) -> None:
    if columns > MOST_COLUMNS:
        raise refusal("too_many_columns", file=name, columns=columns, limit=MOST_COLUMNS)


def require_few_cells(rows: int, columns: int, name: str) -> None:
    require_narrow(columns, name)
    if rows * columns > MOST_CELLS:
        raise refusal("unfolds_too_far", file=name, limit=MOST_CELLS)


def label_places(
    names: Sequence[str], table: str, asked: Sequence[ColumnRef], expected: Expectation
) -> LabelPlaces:
    """Those that the user asked for, and those that a model knows by these names."""
    if not (asked or expected.labels):
        return {}
    outline = _outline(names, table)
    places: LabelPlaces = {find_column(outline, ref): frozenset() for ref in asked}
    for place, name in enumerate(map(fold, outline.names)):
        if names[place] and name in expected.labels:
            places[place] = expected.labels[name]
    return places


def kept_places(names: Sequence[str], table: str, expected: Expectation) -> set[int]:
    if expected.keeps_all:
        return set(range(len(names)))
    if expected.keeps_id:
        used = expected.inputs | expected.targets | {""}
        return set([place for place, name in enumerate(names) if fold(name) not in used][:1])
    return set(kept_columns(_outline(names, table), expected.kept)) if expected.kept else set()


def kept_columns(table: Table, refs: Sequence[str]) -> list[int]:
    if ALL_COLUMNS in refs and ALL_COLUMNS not in table.names:
        return list(range(len(table.columns)))
    return list(dict.fromkeys(find_column(table, ref) for ref in refs))


def _outline(names: Sequence[str], table: str) -> Table:
    return Table(tuple(Column(name, np.empty(0)) for name in distinct_names(names)), table)


def with_row_names_marked(column: Column, header: str, first: bool) -> Column:
    name = fold(header)
    if first and name in ("no", "no.", "index"):  # the numero sign folds to "no"
        names_rows = not np.any(column.values % 1 > 0)  # with fractions it is a measurement
    else:
        names_rows = (first and name in ("", "id", "#")) or bool(_SAVED_INDEX.fullmatch(name))
    return replace(column, unusable=Finding("is_row_names")) if names_rows else column
