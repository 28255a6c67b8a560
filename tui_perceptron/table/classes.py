"""Guesses about the target: which column it is, and whether its numbers are class codes."""

import re
from collections.abc import Sequence

import numpy as np

from ..base.arrays import Indices
from ..base.text import split_words
from .table import Column, Table

MAX_CLASS_CODES = 10
MAX_BALANCED_CODES = 50  # where the classes are about equally large, or the name tells
MIN_ROWS_PER_CLASS = 3  # on average
MIN_MEASUREMENTS = 3

_CLASS_WORD = re.compile(
    "class|classes|label|labels|category|type|kind|group|species|variety|cultivar|digit|letter"
    "|cluster|classe|klasse|clase|класс"
)
_AMOUNT_WORD = re.compile(
    "age|amount|count|counts|days|grade|hours|mark|marks|num|number|points|price|quality"
    "|quantity|rating|rings|score|stars|sum|total|years"
)
# The surest first: the field's own words, then what is often predicted.
_TARGET_WORDS = (
    "target label y outcome response output цель",
    "survived churn churned exited attrition diagnosis default fraud spam",
    "class species result класс",
    "price saleprice salary income charges sales quality mpg medv status цена стоимость",
)


def is_class(table: Table, index: int) -> bool:
    column = table.columns[index]
    if column.is_text or column.is_category:
        return True
    if column.has_two_values:
        return len(table) - column.missing > 2
    return _are_codes(table, column)


def has_few_whole_values(column: Column) -> bool:
    """Tell whether a column of numbers could well be taken for either classes or amounts."""
    return not (column.is_text or column.is_category) and len(_code_counts(column)) > 2


def rows_are_pictures(table: Table, label: Column) -> bool:
    """Tell whether each row is one drawing of something, in all the columns but `label`."""
    pixels = [column for column in table.columns if column is not label and not column.unusable]
    return (
        len(table) <= 2 * MAX_BALANCED_CODES
        and 2 ** len(pixels) > 4 * len(table)  # else it is a truth table
        and not any(column.is_text for column in pixels)
        and all(column.has_two_values or len(set(column.extent)) == 1 for column in pixels)
    )


def _are_codes(table: Table, column: Column) -> bool:
    counts = _code_counts(column)
    words = split_words(column.name) if table.named else []
    has_class_name = any(map(_CLASS_WORD.fullmatch, words))
    if len(counts) < 3 or (any(map(_AMOUNT_WORD.fullmatch, words)) and not has_class_name):
        return False
    repeated = counts.sum() >= MIN_ROWS_PER_CLASS * len(counts)
    low, high = column.extent
    is_consecutive = low in (0, 1) and high - low < 1.5 * len(counts)
    if has_class_name:
        return bool(repeated) or rows_are_pictures(table, column)
    if not repeated:
        return is_consecutive and counts.min() == counts.max() and rows_are_pictures(table, column)
    if len(counts) > MAX_CLASS_CODES:
        return is_consecutive and bool(counts.max() <= 3 * counts.min())
    return is_consecutive and not _tails_off(counts)


def _code_counts(column: Column) -> Indices:
    """Count the rows of each value, in order. Return no counts unless they are few and whole."""
    for values in (column.values[:1_000], column.values):  # most columns show it at once
        distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
        if len(distinct) > MAX_BALANCED_CODES or np.any(distinct % 1):
            return counts[:0]
    return counts


def _tails_off(counts: Indices) -> bool:
    """Tell whether the counts fall away from their peak to almost nothing, as amounts' do."""
    peak, slack = int(counts.argmax()), np.sqrt(counts[1:])
    rises = np.diff(counts) * np.where(np.arange(1, len(counts)) <= peak, -1, 1)
    return len(counts) > 4 and bool(np.all(rises <= slack) and 5 * counts[-1] < counts[peak])


def likelier_target(table: Table, target: int, inputs: Sequence[int]) -> int | None:
    """Return the input that its name, or else its kind and position, marks as the target."""
    if table.named and inputs:
        if _rank(table.columns[target]) is not None or table.names[target] == "z":  # of x, y, z
            return None
        ranks = [_rank(table.columns[index]) for index in inputs]
        best = min((rank for rank in ranks if rank is not None), default=-1)
        if ranks.count(best) == 1:
            return inputs[ranks.index(best)]
    is_measured = not (is_class(table, target) or has_few_whole_values(table.columns[target]))
    if len(inputs) < MIN_MEASUREMENTS or not is_measured:
        return None
    first, *others = inputs
    has_labels = any(table.columns[index].is_text for index in others)
    return first if is_class(table, first) and not has_labels else None


def _rank(column: Column) -> int | None:
    name = "".join(split_words(column.name)) if not column.name[-1:].isdigit() else ""
    return next((rank for rank, words in enumerate(_TARGET_WORDS) if name in words.split()), None)
