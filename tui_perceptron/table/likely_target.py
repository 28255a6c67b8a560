"""The column that is more likely to be the target than the last one, if there is one."""

from collections.abc import Sequence

from ..base.text import split_words
from .classes import has_few_whole_values, is_class
from .table import Column, Table

MIN_MEASUREMENTS = 3

# The surest first: the field's own words, then what is often predicted.
_TARGET_WORDS = (
    "target label y outcome response output цель",
    "survived churn churned exited attrition diagnosis default fraud spam",
    "class species result класс",
    "price saleprice salary income charges sales quality mpg medv status цена стоимость",
)


def likelier_target(table: Table, target: int, inputs: Sequence[int]) -> int | None:
    """Return the input that its name, or else its kind and place, marks as the target."""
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
