"""Finds a model's columns in another table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .errors import InputError
from .scaling import UNSEEN, Scaling, Variable, cell_text
from .table import Column, Indices, Table, fold
from .words import brief, count, listed


@dataclass(frozen=True)
class Origin:
    """What a model remembers of the table that it was trained on."""

    table: str
    columns: tuple[str, ...]
    named: bool
    rows: int
    sketch: str
    """See `overlap.sketch`."""


def match_columns(
    table: Table, origin: Origin, inputs: Scaling, targets: Scaling
) -> tuple[list[Column], list[Column | None]]:
    """The table's column for each input, and for each target if it has one.

    The inputs are checked; a target is not, since prediction ignores it.
    """
    input_names = [variable.name for variable in inputs.variables]
    target_names = [variable.name for variable in targets.variables]
    exact = dict(zip(table.names, table.columns, strict=True))
    folded = {fold(name): column for name, column in exact.items()}
    found = {name: exact.get(name) or folded.get(fold(name)) for name in input_names + target_names}
    if not (table.named and (origin.named or all(found.values()))):
        found = _by_position(table, origin, input_names, target_names)
    if missing := [name for name in input_names if not found.get(name)]:
        raise InputError(
            f"The model needs {listed(missing)}, which {table.name} lacks."
            f" Its columns are {listed(table.names, 10)}."
        )
    columns = [column for name in input_names if (column := found[name])]
    for variable, column in zip(inputs.variables, columns, strict=True):
        require_compatible(table, variable, column)
    return columns, [found.get(name) for name in target_names]


def require_compatible(table: Table, variable: Variable, column: Column) -> None:
    column.require_sound()
    if column.labels and not variable.is_text:
        row = int(np.flatnonzero(~np.isnan(column.values))[0])
        raise InputError(
            f"Column {variable.name} must hold numbers, but line {table.line(row)} of"
            f" {table.name} has {column.cells(slice(row, row + 1))[0]!r}."
        )
    if variable.unit and column.unit and fold(variable.unit) != fold(column.unit):
        raise InputError(
            f"Column {variable.name} of {table.name} is in {column.unit}, but the model was"
            f" trained on {variable.unit}. Convert it."
        )


def input_notes(inputs: Scaling, columns: Sequence[Column], rows: Indices) -> Iterator[str]:
    """Where these rows go beyond what the training rows showed."""
    outside = []
    for variable, column in zip(inputs.variables, columns, strict=True):
        values = variable.read(column, rows)
        if variable.labels is not None:
            if unseen := unseen_labels(variable, column, rows):
                yield (
                    f"Not seen in training, so taken as an average {variable.name}:"
                    f" {listed(unseen)}."
                )
        elif np.any((values < variable.minimum) | (values > variable.maximum)):
            limits = f"{brief(variable.minimum, 6)} to {brief(variable.maximum, 6)}"
            outside.append(f"{variable.name} ({limits})")
    if outside:
        yield f"Outside the training range, so less certain: {listed(outside, 3)}."


def unseen_labels(variable: Variable, column: Column, rows: Indices) -> list[str]:
    unseen = column.take(rows)[variable.read(column, rows) == UNSEEN]
    return [cell_text(column, value) for value in np.unique(unseen)]


def _by_position(
    table: Table, origin: Origin, inputs: list[str], targets: list[str]
) -> dict[str, Column | None]:
    without_targets = [name for name in origin.columns if name not in targets]
    layouts = [list(origin.columns), without_targets, inputs, inputs + targets]
    for names in layouts:
        if len(names) == len(table.columns):
            return dict(zip(names, table.columns, strict=True))
    raise InputError(
        f"The model needs {count(len(inputs), 'input')} ({listed(inputs)}), with or without"
        f" {count(len(targets), 'target')}, but {table.name} has"
        f" {count(len(table.columns), 'column')} and no names to match them by."
    )
