"""What every source of a table shares: the limits, the columns' names, and which are labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.text import fold, split_words
from ..options.column_choice import ColumnRef
from .roles import find_column
from .table import ALL_COLUMNS, Column, Expectation, Table, distinct_names
from .unusable import MIN_ROWS_PER_LABEL
from .variable import MAX_LABELS

MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000  # in a format that need not spell each one out

LabelColumns = dict[int, frozenset[str]]
"""The indices of the columns that are read as labels, each with its labels that look like gaps."""

_SAVED_INDEX = re.compile(r"unnamed: 0(\.\d+)?|\.\.\.1|__index_level_\d+__|row[._ ]?names")
_POSTCODE = re.compile(
    "zip|zipcode|post(al)?code|pincode|plz|postleitzahl|postinumero|postnummer|postnr|cep|fips"
    "|cod(e|igo)postal|почтовыйиндекс"
)


def require_column_limit(columns: int, name: str) -> None:
    if columns > MAX_COLUMNS:
        raise refusal("too_many_columns", file=name, columns=columns, limit=MAX_COLUMNS)


def require_cell_limit(rows: int, columns: int, name: str) -> None:
    require_column_limit(columns, name)
    if rows * columns > MAX_CELLS:
        raise refusal("unfolds_too_far", file=name, limit=MAX_CELLS)


def label_columns(
    names: Sequence[str], table: str, requested: Sequence[ColumnRef], expected: Expectation
) -> LabelColumns:
    """Find the columns to read as labels: those the user asked for, and those a model knows."""
    if not (requested or expected.labels):
        return {}
    empty = _empty_table(names, table)
    columns: LabelColumns = {find_column(empty, ref): frozenset() for ref in requested}
    for index, name in enumerate(map(fold, empty.names)):
        if names[index] and name in expected.labels:
            columns[index] = expected.labels[name]
    return columns


def kept_indices(names: Sequence[str], table: str, expected: Expectation) -> set[int]:
    if expected.keeps_all:
        return set(range(len(names)))
    if expected.keeps_id:
        used = expected.inputs | expected.targets | {""}
        return set([index for index, name in enumerate(names) if fold(name) not in used][:1])
    return set(kept_columns(_empty_table(names, table), expected.kept)) if expected.kept else set()


def kept_columns(table: Table, refs: Sequence[str]) -> list[int]:
    if ALL_COLUMNS in refs and ALL_COLUMNS not in table.names:
        return list(range(len(table.columns)))
    return list(dict.fromkeys(find_column(table, ref) for ref in refs))


def _empty_table(names: Sequence[str], table: str) -> Table:
    return Table(tuple(Column(name, np.empty(0)) for name in distinct_names(names)), table)


def mark_by_name(column: Column, header: str, first: bool) -> Column:
    """Mark a column whose name says that it names the rows, or that its numbers are codes."""
    name = fold(header)
    if first and name in ("no", "no.", "index"):  # the numero sign folds to "no"
        names_rows = not np.any(column.values % 1 > 0)  # with fractions it is a measurement
    else:
        names_rows = (first and name in ("", "id", "#")) or bool(_SAVED_INDEX.fullmatch(name))
    if names_rows:
        return replace(column, unusable=Finding("is_row_names"))
    words = split_words(header) or [""]
    if any(_POSTCODE.fullmatch("".join(words[start:])) for start in (-1, -2)):
        return as_codes(column, otherwise=Finding("is_rare_codes"))
    is_code = words[-1] in ("code", "код") and "of" not in words[-2:]  # lines of code are an amount
    return as_codes(column) if is_code else column


def as_codes(column: Column, otherwise: Finding | None = None) -> Column:
    """Take whole numbers for labels if they repeat enough, or else set them aside for a reason."""
    if column.is_text or column.fault or np.any(column.values % 1 > 0):
        return column
    distinct = len(np.unique(column.values[~np.isnan(column.values)]))
    if distinct <= 2:  # as a number it gives the same model
        return column
    if distinct <= min((len(column.values) - column.missing) / MIN_ROWS_PER_LABEL, MAX_LABELS):
        return replace(column, is_category=True)
    return replace(column, unusable=otherwise) if otherwise else column
