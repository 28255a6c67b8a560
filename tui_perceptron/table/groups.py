"""Finds the column that tells whose row each is, such as a patient's id or a store."""

from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices, renumber, renumber_pairs
from ..base.text import split_words
from .table import Column, Table
from .unusable import ID_WORDS, find_unusable
from .variable import MAX_LABELS

MIN_GROUPS, MIN_PEOPLE = 10, 4  # with fewer, an id is the code of a category
MIN_REPEATED, MIN_REPEATED_NAMES = 0.1, 0.5  # the share of rows whose value is in another too
MAX_TESTED_ROWS = 20_000
MAX_PANEL_COLUMNS = 6
MIN_SERIES_ROWS = 20

_SUFFIXES = ID_WORDS | {"no", "nr", "num", "number", "code", "name", "key", "номер", "код"}
_PEOPLE = frozenset(
    split_words(
        "patient subject subj participant person individual respondent volunteer speaker writer"
        " user customer client student employee player driver donor animal"
        " household mrn account acct family пациент"
        " испытуемый участник клиент студент"
    )
)
_PLACES = frozenset(
    split_words(
        "store shop branch site station sensor meter device machine unit engine plant firm company"
        " product item sku ticker symbol city state country region location series магазин"
    )
)
_KINDS = frozenset(
    split_words(
        "type category class kind status state level grade group gender sex race region country"
        " color colour brand channel method source department weather season"
    )
)
_OCCASIONS = frozenset(
    split_words("time day days week weeks month months visit session trial occasion wave cycle age")
)


def group_codes(columns: Sequence[Column], rows: Indices | None = None) -> Indices:
    """Number the combinations of these columns' values from 0. A row with a gap is on its own."""
    codes = columns[0].codes
    for column in columns[1:]:
        codes = renumber_pairs(codes, column.codes)
    return codes if rows is None else renumber(codes[rows])


def noun_of(name: str) -> str | None:
    """Return what a column of this name is the id of, if the name says.

    >>> [noun_of(name) for name in ("patient_id", "CompanyNo", "batch", "first_name", "V1")]
    ['patient', 'company', 'batch', None, None]
    """
    words = split_words(name)
    noun = ["", *(word for word in words if word not in _SUFFIXES)][-1]
    is_clear = noun in _PEOPLE | _PLACES or words == [noun] or not ID_WORDS.isdisjoint(words)
    is_word = len(noun) > 2 and not {*"aeiou"}.isdisjoint(noun)
    return noun if is_clear and is_word else None


def is_long_series(table: Table, column: Column) -> bool:
    """Tell whether an id names a few things with many rows each, as it does stores."""
    count = column.codes.max() + 1
    is_person = not _PEOPLE.isdisjoint(_words(table, column))
    return bool(not is_person and count <= min(MAX_LABELS, len(table) / MIN_SERIES_ROWS))


def is_constant_within(groups: Indices, values: NDArray[Any]) -> bool:
    """Tell whether each group has but one value, as a patient has one diagnosis."""
    one_each = np.empty(groups.max() + 1, dtype=values.dtype)
    one_each[groups] = values
    return np.array_equal(one_each[groups], values, equal_nan=True)


def find_id(table: Table, candidates: Sequence[int], target: Column) -> list[int]:
    """Find an id that repeats: by its name, or as it was set aside, or else by its rows."""
    unusable = find_unusable(table)
    ranked = []
    for index in candidates:
        column = table.columns[index]
        words = _words(table, column)
        stem = [word for word in words if word not in _SUFFIXES]
        is_person = bool(stem) and stem[-1] in _PEOPLE and (len(stem) == 1 or stem != words)
        is_id = bool(words and {words[0], words[-1]} & ID_WORDS) and _KINDS.isdisjoint(stem)
        # A saved index, which the reader sets aside, repeats only where tables were joined.
        why = None if column.unusable else unusable.get(index)
        is_names = why is not None and why.kind in ("is_free_text", "is_row_names")
        if not (is_person or is_id or is_names) or not _is_discrete(column):
            continue
        # A few words under `subject` or `customer` are kinds of them.
        is_numbered = any(map(str.isdigit, "".join((column.labels or ("1",))[:5])))
        fewest = MIN_PEOPLE if is_person and (is_numbered or stem != words) else MIN_GROUPS
        sizes = np.bincount(column.codes)
        repeated = sizes[sizes > 1].sum() / len(table)
        enough = MIN_REPEATED if is_person or is_id else MIN_REPEATED_NAMES
        if len(sizes) >= fewest and repeated >= enough and 2 * sizes.max() <= len(table):
            ranked.append((not is_person, not is_id, index))
    if ranked:
        return [min(ranked)[-1]]
    return _find_followed(table, candidates) or _find_by_answers(table, candidates, target)


def find_panel(table: Table, candidates: Sequence[int], times: Floats) -> list[int]:
    """Find the one or two columns that tell apart the series of a table whose times repeat."""
    rows = np.flatnonzero(~np.isnan(times))
    moments = renumber(times[rows])
    if (count := int(moments.max(initial=0)) + 1) >= len(rows):
        return []
    named = [at for at in candidates if _may_name_series(table, table.columns[at])]
    codes = {at: group_codes([table.columns[at]], rows) for at in named[:MAX_PANEL_COLUMNS]}
    for chosen in (*combinations(codes, 1), *combinations(codes, 2)):
        sizes = [int(codes[at].max()) + 1 for at in chosen]
        if len(rows) <= count * prod(sizes) <= 3 * len(rows):
            cells = np.ravel_multi_index([moments, *(codes[at] for at in chosen)], [count, *sizes])
            if np.bincount(cells).max() == 1:
                return list(chosen)
    return []


def find_stacked(table: Table, candidates: Sequence[int]) -> list[int]:
    """Find the column that names several series in a table with no dates, as `store` would."""
    for index in candidates:
        column = table.columns[index]
        if _names_a_unit(table, column) and _is_discrete(column) and not column.missing:
            codes = column.codes
            count = int(codes.max()) + 1
            is_in_turn = np.array_equal(codes[count:], codes[:-count])
            if 1 < count <= len(table) / 5 and (is_in_turn or _runs(codes) == count):
                return [index]
    return []


def _find_followed(table: Table, candidates: Sequence[int]) -> list[int]:
    """Find a column that has one run of rows for each value, in which a clock starts afresh."""
    rows = slice(MAX_TESTED_ROWS)
    clocks = [at for at in candidates if _OCCASIONS >= {*_words(table, table.columns[at])} > set()]
    steps = [np.diff(table.columns[at].take(rows)) for at in clocks]
    steps = [each for each in steps if np.mean(each > 0) > 0.5] if len(table) > 1 else []
    for index in (at for at in candidates if steps and at not in clocks):
        column = table.columns[index]
        changes = np.diff(column.values[rows]) != 0
        if not any(np.all(each[~changes] > 0) and np.all(each[changes] <= 0) for each in steps):
            continue
        count, (low, high) = len(np.unique(column.values[rows])), column.extent
        is_numbered = len(table) > MAX_TESTED_ROWS or high - low < 2 * count  # unlike doses
        is_in_runs = count == np.count_nonzero(changes) + 1 >= MIN_GROUPS
        is_year = (
            low >= 1000 and high < 2100 and not {"year", "yr"}.isdisjoint(_words(table, column))
        )
        if is_in_runs and is_numbered and _is_discrete(column) and not is_year:
            return [index]
    return []


def _find_by_answers(table: Table, candidates: Sequence[int], target: Column) -> list[int]:
    """Find whole numbers that have one answer each, which is unlike that of the next number."""
    rows = slice(MAX_TESTED_ROWS)
    for index in candidates if len(candidates) > 1 else ():
        column = table.columns[index]
        if column.is_text or column.is_category or not _is_discrete(column):
            continue
        if not is_constant_within(renumber(column.values[:200]), target.values[:200]):
            continue  # the usual case, and quick to tell
        codes, answers = renumber(column.values[rows]), target.take(rows)
        by_code = answers[np.unique(codes, return_index=True)[1]]
        repeats = 2 * MIN_GROUPS <= len(by_code) <= len(codes) / 2
        if repeats and is_constant_within(codes, answers):
            ranks = renumber(by_code)
            if np.square(np.diff(ranks)).mean() > ranks.var():  # twice that is pure chance
                return [index]
    return []


def _runs(codes: Indices) -> int:
    return int(np.count_nonzero(np.diff(codes))) + 1


def _may_name_series(table: Table, column: Column) -> bool:
    is_labels = column.is_text or column.is_category
    return (is_labels or _names_a_unit(table, column)) and _is_discrete(column)


def _names_a_unit(table: Table, column: Column) -> bool:
    words = _words(table, column)
    return bool(words) and (words[-1] in _SUFFIXES or words[-1] in _PEOPLE | _PLACES)


def _is_discrete(column: Column) -> bool:
    is_filled = 2 * column.missing < len(column.values) and not column.fault
    return is_filled and not (np.any(column.values[:1_000] % 1 > 0) or column.as_dates)


def _words(table: Table, column: Column) -> list[str]:
    return split_words(column.name) if table.named else []
