"""The roles of a table's columns, and the columns that a run reads by them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..base.errors import refusal
from ..base.text import fold
from ..options.column_choice import ColumnRef
from ..options.settings import Settings
from .classes import is_class
from .derived import columns_used, derived_term
from .groups import find_stacked
from .series import Timeline, lag_columns, timeline_of
from .table import Column, Columns, Table
from .time_order import find_time, part_of
from .variable import Variable, describe_column

Role = Literal["input", "target", "ignored", "group", "time"]


@dataclass(frozen=True)
class Roles:
    of_column: tuple[Role, ...]
    classes: frozenset[int] = frozenset()
    """The targets that are classes."""
    also_inputs: frozenset[int] = frozenset()
    """The columns of the group or the time that are inputs as well."""
    by_default: bool = field(default=False, compare=False)
    """Whether the user has said nothing of the target."""

    @cached_property
    def inputs(self) -> list[int]:
        return sorted({*self.with_role("input"), *self.also_inputs})

    @cached_property
    def groups(self) -> list[int]:
        return self.with_role("group")

    @cached_property
    def times(self) -> list[int]:
        return self.with_role("time")

    @cached_property
    def targets(self) -> list[int]:
        return self.with_role("target")

    def with_role(self, role: Role) -> list[int]:
        return [index for index, column_role in enumerate(self.of_column) if column_role == role]


def series_roles(table: Table, roles: Roles) -> Roles:
    """Find among the inputs what a series is ordered by, if the roles do not say."""
    if roles.times:
        return roles

    def find() -> Roles:
        inputs = roles.with_role("input")
        times, groups = find_time(table, inputs, roles.groups, is_series=True)
        if not (times or groups):
            groups = find_stacked(table, inputs)
        changes: dict[int, Role] = dict.fromkeys(times, "time")
        changes |= dict.fromkeys({*groups} - {*roles.groups}, "group")
        return replace(reassign(table, roles, changes), by_default=roles.by_default)

    return table.cached(("series roles", roles), find)


def series_timeline(table: Table, roles: Roles) -> Timeline:
    roles = series_roles(table, roles)
    return timeline_of(table, roles.times, roles.groups)


def reassign(table: Table, roles: Roles, changes: dict[int, Role]) -> Roles:
    """Change some roles. A new target is a class if it would be one by default."""
    of_column = tuple(changes.get(index, role) for index, role in enumerate(roles.of_column))
    targets = (index for index, role in enumerate(of_column) if role == "target")
    classes = (
        index
        for index in targets
        if (index in roles.classes if index in roles.targets else is_class(table, index))
    )
    times = {index for index, role in changes.items() if role == "time"}
    also_inputs = roles.also_inputs - {*changes} | times
    if "time" not in of_column:  # a new group is unknown, so it can be no input
        also_inputs = frozenset()
    return Roles(of_column, frozenset(classes), also_inputs)


def column_names(table: Table, roles: Roles) -> list[str]:
    """Return the table's names. Without a header, the targets are y1, y2... and the others x<n>."""
    names = table.names
    if not table.named:
        for number, index in enumerate(roles.targets, 1):
            names[index] = f"y{number}"
    return names


def find_column(table: Table, ref: ColumnRef) -> int:
    """Return the index of a column, given its name or its number from 1."""
    if isinstance(ref, str):
        if ref in table.names:
            return table.names.index(ref)
        folded = [fold(name) for name in table.names]
        if fold(ref) in folded:
            return folded.index(fold(ref))
    if str(ref).isdecimal() and 1 <= int(ref) <= len(table.columns):
        return int(ref) - 1
    if str(ref) in table.names:  # a frame's 2019
        return table.names.index(str(ref))
    raise refusal(
        "no_column", column=ref, table=table.name, columns=table.names, last=len(table.columns)
    )


def used_columns(table: Table, roles: Roles) -> list[Column]:
    return [table.columns[index] for index in roles.inputs + roles.targets]


def columns_by_role(table: Table, roles: Roles, settings: Settings) -> tuple[Columns, Columns]:
    """Return the inputs' columns and the targets', under the names that a model gives them."""
    names, columns = column_names(table, roles), table.columns
    targets = {names[index]: columns[index] for index in roles.targets}
    if settings.window:
        return lag_columns(series_timeline(table, roles), targets, settings.window), targets
    held_out = roles.groups if settings.split == "group" else ()
    inputs = (index for index in roles.inputs if index not in held_out)
    return {names[index]: _as_input(table, roles, index) for index in inputs}, targets


def _as_input(table: Table, roles: Roles, index: int) -> Column:
    """Return a column, as labels if its numbers name groups, or months or hours that recur."""
    column = table.columns[index]
    if column.is_text or index not in roles.also_inputs:
        return column
    recurs = part_of(column) == "hour" or (
        part_of(column) in ("month", "quarter")
        and any(
            part_of(it := table.columns[at]) == "year" and np.ptp(it.extent) for at in roles.times
        )
    )
    return replace(column, is_category=True) if recurs or index in roles.groups else column


def columns_read(table: Table, roles: Roles, settings: Settings) -> tuple[Columns, Columns]:
    """Return `columns_by_role`, with any ignored columns that derived inputs use as inputs too."""
    inputs, targets = columns_by_role(table, roles, settings)
    columns = dict(zip(column_names(table, roles), table.columns, strict=True))
    if settings.window:  # a forecast would lack any other column
        columns = {**inputs, **targets}
    read = {**columns_used(settings.derive, columns, targets), **inputs}
    return {name: read[name].without_stray_dates for name in columns if name in read}, targets


def require_derivable(table: Table, roles: Roles, settings: Settings) -> None:
    """Refuse, without reading a row, the expressions that do not suit the columns."""
    columns = columns_read(table, roles, settings)[0]
    kinds = list(map(describe_column, columns, columns.values()))
    for text in settings.derive:
        derived_term(Variable(text, 0.0, 0.0, None), kinds, settings)
