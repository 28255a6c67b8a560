"""Decides which columns are inputs, which are targets and which are ignored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..base.errors import refusal
from ..base.findings import Finding
from ..base.text import fold
from ..options.column_choice import ColumnChoice, ColumnRef
from ..options.settings import Settings
from .classes import has_few_whole_values, is_class, likelier_target
from .derived import columns_used, derived_term
from .labels import spelling_notes
from .one_hot import count_trailing_one_hot
from .sentinels import sentinel_notes
from .series import lag_columns
from .table import Column, Columns, Table
from .unusable import find_unusable, letter_column
from .variable import Variable

Role = Literal["input", "target", "ignored"]


@dataclass(frozen=True)
class Roles:
    of_column: tuple[Role, ...]
    classes: frozenset[int] = frozenset()
    """The targets that are classes."""
    by_default: bool = field(default=False, compare=False)
    """Whether the user has said nothing of the target."""

    @cached_property
    def inputs(self) -> list[int]:
        return self.with_role("input")

    @cached_property
    def targets(self) -> list[int]:
        return self.with_role("target")

    def with_role(self, role: Role) -> list[int]:
        return [index for index, column_role in enumerate(self.of_column) if column_role == role]


def choose_roles(
    table: Table, choice: ColumnChoice, fills: bool = True, is_series: bool = False
) -> Roles:
    class_targets = {find_column(table, ref) for ref in choice.class_target}
    targets = {find_column(table, ref) for ref in choice.target} | class_targets
    inputs = {find_column(table, ref) for ref in choice.input}
    ignored = {find_column(table, ref) for ref in choice.ignore}
    if twice := (targets & inputs) | (targets & ignored) | (inputs & ignored):
        raise refusal("two_roles", column=table.names[min(twice)])
    assigned = targets | inputs | ignored | find_unusable(table, fills).keys()
    free = [index for index in range(len(table.columns)) if index not in assigned]
    by_default = not (targets or choice.neurons or is_series)
    if not targets:
        usual = default_targets(table, free)
        spare = 0 if inputs or is_series else 1
        last = _last_columns(free, choice.neurons or len(usual) or 1, spare)
        targets = set(last if choice.neurons else usual)
    elif choice.neurons not in (None, len(targets)):
        raise refusal("neurons_and_target")
    inputs = inputs or set(free) - targets
    roles: tuple[Role, ...] = tuple(
        "target" if index in targets else "input" if index in inputs else "ignored"
        for index in range(len(table.columns))
    )
    classes = {
        index
        for index in targets
        if table.columns[index].is_text
        or (is_class(table, index) if choice.classes is None else choice.classes)
    }
    return Roles(roles, frozenset(classes | class_targets), by_default)


def reassign(table: Table, roles: Roles, changes: dict[int, Role]) -> Roles:
    """Change some roles. A new target is a class if it would be one by default."""
    of_column = tuple(changes.get(index, role) for index, role in enumerate(roles.of_column))
    targets = (index for index, role in enumerate(of_column) if role == "target")
    classes = (
        index
        for index in targets
        if (index in roles.classes if index in roles.targets else is_class(table, index))
    )
    return Roles(of_column, frozenset(classes))


def with_input_count(table: Table, roles: Roles, inputs: int) -> Roles:
    """Make the first `inputs` usable columns the inputs, as the original program does."""
    others = [index for index, role in enumerate(roles.of_column) if role != "target"]
    usable = sorted(set(others) - find_unusable(table).keys())
    if not 1 <= inputs <= len(usable):
        raise refusal("input_count", most=len(usable))
    changes: dict[int, Role] = dict.fromkeys(others, "ignored")
    return reassign(table, roles, changes | dict.fromkeys(usable[:inputs], "input"))


def carry_over(roles: Roles, old_names: Sequence[str], table: Table) -> Roles:
    """Carry the roles over, by name, to a table that has been edited."""
    old = {name: index for index, name in enumerate(old_names)}
    kept = {new: old[name] for new, name in enumerate(table.names) if name in old}
    resized_unnamed = not table.named and len(old_names) != len(table.columns)
    if resized_unnamed or not set(roles.targets) <= set(kept.values()):
        return choose_roles(table, ColumnChoice())
    carried: tuple[Role, ...] = tuple(
        roles.of_column[kept[index]] if index in kept else "ignored"
        for index in range(len(table.columns))
    )
    texts = {new for new in kept if carried[new] == "target" and table.columns[new].is_text}
    classes = {new for new, index in kept.items() if index in roles.classes}
    return Roles(carried, frozenset(classes | texts))


def column_names(table: Table, roles: Roles) -> list[str]:
    """Return the table's names. Without a header, the targets are y1, y2... and the others x<n>."""
    names = table.names
    if not table.named:
        for number, index in enumerate(roles.targets, 1):
            names[index] = f"y{number}"
    return names


def role_notes(table: Table, roles: Roles) -> list[Finding]:
    names = column_names(table, roles)
    used = {names[index]: table.columns[index] for index in sorted(roles.inputs + roles.targets)}
    notes = sentinel_notes(used)
    if roles.by_default and len(roles.targets) == 1:
        (target,) = roles.targets
        if (likelier := likelier_target(table, target, roles.inputs)) is not None:
            note = Finding("likelier_target", target=names[target], column=names[likelier])
            notes.insert(0, note)
    notes += [
        Finding("ignored_column", column=table.columns[index].name, why=why)
        for index, why in sorted(find_unusable(table, fills=False).items())
        if roles.of_column[index] == "ignored"
    ]
    if codes := [name for name, it in used.items() if it.is_category and not it.is_text]:
        notes.append(Finding("taken_for_codes", columns=codes))
    notes += [
        Finding("whole_numbers", column=names[index], as_classes=index in roles.classes)
        for index in roles.targets
        if has_few_whole_values(table.columns[index])
    ]
    for name, column, role in zip(names, table.columns, roles.of_column, strict=True):
        notes += spelling_notes(name, column) if role != "ignored" else []
    return notes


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


def default_targets(table: Table, free: list[int]) -> list[int]:
    """Choose the default targets among the `free` columns."""
    if table.neurons > 1:
        return free[-table.neurons :]
    if (letters := letter_column(table)) is not None and letters in free:
        return [letters]
    return free[-(count_trailing_one_hot([table.columns[index] for index in free]) or 1) :]


def _last_columns(free: list[int], count: int, spare: int) -> list[int]:
    most = len(free) - spare
    if not 1 <= count <= max(most, 1):
        raise refusal("neuron_count", given=count, most=max(most, 1), usable=len(free))
    return free[-count:]


def used_columns(table: Table, roles: Roles) -> list[Column]:
    return [table.columns[index] for index in roles.inputs + roles.targets]


def columns_by_role(table: Table, roles: Roles, window: int | None) -> tuple[Columns, Columns]:
    """Return the inputs' columns and the targets', under the names that a model gives them."""
    names, columns = column_names(table, roles), table.columns
    targets = {names[index]: columns[index] for index in roles.targets}
    if window:
        return lag_columns(table, targets, window), targets
    return {names[index]: columns[index] for index in roles.inputs}, targets


def columns_read(table: Table, roles: Roles, settings: Settings) -> tuple[Columns, Columns]:
    """Return `columns_by_role`, with any ignored columns that derived inputs use as inputs too."""
    inputs, targets = columns_by_role(table, roles, settings.window)
    columns = dict(zip(column_names(table, roles), table.columns, strict=True))
    if settings.window:  # a forecast would lack any other column
        columns = {**inputs, **targets}
    read = {**inputs, **columns_used(settings.expressions, columns, targets)}
    return {name: column for name, column in columns.items() if name in read}, targets


def require_derivable(table: Table, roles: Roles, settings: Settings) -> None:
    """Refuse, without reading a row, the expressions that do not suit the columns."""
    columns = columns_read(table, roles, settings)[0]
    kinds = [
        Variable(name, 0.0, 0.0, each.labels or ((0.0,) if each.is_category else None))
        for name, each in columns.items()
    ]
    for text in settings.expressions:
        derived_term(Variable(text, 0.0, 0.0, None), kinds, settings)
