"""Columns that have no names: which of a model's they stand for, and when that is in doubt."""

from collections.abc import Callable, Sequence

import numpy as np

from ..base.arrays import Indices
from ..table.table import Column, Columns, Table
from ..table.variable import UNSEEN, Variable

CLEARLY = 0.25  # of the rows
_ID = ""


def layouts(columns: Sequence[str], inputs: list[str], targets: list[str]) -> list[list[str]]:
    """List the orders in which a model's columns may come, the likeliest first."""
    answered = set(targets)
    without_targets = [name for name in columns if name not in answered]
    return [list(columns), without_targets, inputs, inputs + targets]


def rival_layout(
    table: Table,
    known: list[list[str]],
    inputs: Sequence[Variable],
    targets: Sequence[Variable],
    rows: Indices,
    confirms: Callable[[Columns, Columns], bool],
) -> list[str] | None:
    """Find another order that suits the table as well as the likeliest, or better.

    `confirms` tells whether the model's answers to some inputs are near some targets.
    """

    def assign(layout: list[str], variables: Sequence[Variable]) -> Columns:
        columns = dict(zip(layout, table.columns, strict=True))
        return {each.name: columns[each.name] for each in variables if each.name in columns}

    def fit(layout: list[str]) -> float:
        given = {name: its for name, its in assign(layout, targets).items() if not its.is_empty}
        given |= assign(layout, inputs)
        return min(_share_familiar(known_as[name], its, rows) for name, its in given.items())

    def is_confirmed(layout: list[str]) -> bool:
        answers, given = assign(layout, targets), assign(layout, [*inputs, *targets])
        readable = all(_is_readable(known_as[name], its, rows) for name, its in given.items())
        return bool(answers) and readable and confirms(assign(layout, inputs), answers)

    known_as = {each.name: each for each in (*inputs, *targets)}
    ids = table.columns[0]
    shifted = [[_ID, *layout] for layout in known] if _could_be_ids(ids, rows) else []
    chosen, *others = [each for each in known + shifted if len(each) == len(table.columns)]
    as_chosen = assign(chosen, inputs)
    rivals = [each for each in others if assign(each, inputs) != as_chosen]
    if not rivals or is_confirmed(chosen):
        return None
    to_beat = fit(chosen)
    for rival in rivals:
        favoured = is_confirmed(rival) or (rival[0] == _ID and _is_counter(ids))
        share = fit(rival)
        if share > to_beat + CLEARLY or (favoured and share >= max(to_beat, 1 - CLEARLY)):
            return rival
    return None


def _is_readable(variable: Variable, column: Column, rows: Indices) -> bool:
    if variable.calendar:
        return bool(column.dates)
    if variable.labels is None:
        return not column.is_text
    return _share_familiar(variable, column, rows) > 1 - CLEARLY


def _share_familiar(variable: Variable, column: Column, rows: Indices) -> float:
    """Return the share of the column's cells that are like what training saw of the variable."""
    if variable.calendar:
        return float(bool(column.dates))
    values = variable.read(column, rows)
    values = values[~np.isnan(values)]
    if not len(values) or (column.is_text and variable.labels is None):
        return 0.0
    if variable.labels is not None:
        return float(np.mean(values != UNSEEN))
    room = 0.1 * (variable.maximum - variable.minimum)
    return float(np.mean((values >= variable.minimum - room) & (values <= variable.maximum + room)))


def _could_be_ids(column: Column, rows: Indices) -> bool:
    values = column.take(rows)
    values = values[~np.isnan(values)]
    return not np.any(values % 1) and len(np.unique(values)) == len(values)


def _is_counter(column: Column) -> bool:
    values = column.take(slice(100))
    steps = np.diff(values[~np.isnan(values)])
    return bool(column.unusable) or (len(steps) > 1 and not column.is_text and all(steps == 1))
