"""One row of inputs, typed by the user."""

import math
from collections.abc import Sequence

import numpy as np

from ..base.errors import refusal
from ..base.numbers import format_exact
from ..base.text import tidy
from ..table.cells import is_missing, parse_number, split_unit
from ..table.labels import text_column
from ..table.table import Column, Table
from ..table.variable import Variable


def typed_table(variables: Sequence[Variable], texts: Sequence[str]) -> Table:
    if len(texts) != len(variables):
        names = [variable.name for variable in variables]
        raise refusal("value_count", needed=len(names), inputs=names, given=len(texts))
    return Table(tuple(map(_column, variables, texts)), "the values")


def _column(variable: Variable, text: str) -> Column:
    if is_missing(text) and tidy(text) not in (variable.labels or ()):
        return Column(variable.name, np.array([np.nan]))
    if variable.is_text or variable.calendar:
        return text_column(variable.name, np.zeros(1, dtype=np.int64), [text])
    number, unit = split_unit(text) or (text, variable.unit)
    number = number if unit == variable.unit else text
    values = sorted(
        {value for value in parse_number(number) or () if math.isfinite(value)}, key=abs
    )
    if not values:
        raise refusal("typed_word", column=variable.name, typed=text[:30])
    # The mark in 1,500 is a decimal mark, unless the column's numbers are more like 1500.
    distances = [max(variable.minimum - value, value - variable.maximum, 0) for value in values]
    if distances[-1] < distances[0]:
        both = list(map(format_exact, values))
        raise refusal("typed_either_way", column=variable.name, typed=text, values=both)
    return Column(variable.name, np.array(values[:1]))
