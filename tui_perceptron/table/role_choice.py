"""Decides which columns are inputs and targets, and which give the groups and the time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..base.errors import refusal
from ..options.column_choice import NO_COLUMN, ColumnChoice, ColumnRef
from .classes import is_class
from .groups import find_id, find_panel, group_codes, is_constant_within, is_long_series
from .one_hot import count_trailing_one_hot
from .roles import Role, Roles, find_column, reassign, series_roles
from .table import Table
from .time_order import find_time, part_of, times_of
from .unusable import find_ignored, find_unusable, letter_column
from .variable import MAX_LABELS


def choose_roles(
    table: Table, choice: ColumnChoice, fills: bool = True, is_series: bool = False
) -> Roles:
    """Fill in what the user has not said: the targets, the groups, the time and then the inputs."""
    class_targets = {find_column(table, ref) for ref in choice.class_target}
    targets = {find_column(table, ref) for ref in choice.target} | class_targets
    inputs = {find_column(table, ref) for ref in choice.input}
    ignored = {find_column(table, ref) for ref in choice.ignore}
    groups, times = (_given_columns(table, refs) for refs in (choice.group, choice.time))
    ordering = {*(groups or ()), *(times or ())}
    twice = (targets | ignored) & (inputs | ordering) | targets & ignored
    if twice := twice | {*(groups or ())} & {*(times or ())}:
        raise refusal("two_roles", column=table.names[min(twice)])
    unusable = find_unusable(table, fills).keys()
    dates = unusable - find_ignored(table, fills).keys()
    assigned = targets | inputs | ignored | ordering | unusable
    free = [index for index in range(len(table.columns)) if index not in assigned]
    by_default = not (targets or choice.neurons or is_series)
    if not targets:
        usual = default_targets(table, free)
        spare = 0 if inputs or times or is_series or dates else 1
        last = _last_columns(free, choice.neurons or len(usual) or 1, spare)
        targets = set(last if choice.neurons else usual)
    elif choice.neurons not in (None, len(targets)):
        raise refusal("neurons_and_target")
    classes = {
        index
        for index in targets
        if table.columns[index].is_text
        or (is_class(table, index) if choice.classes is None else choice.classes)
    }
    others = [at for at in range(len(table.columns)) if at not in targets | ignored]
    defaults = {*free, *dates} & {*others}
    ids = groups
    if ids is None:
        unclaimed = [at for at in others if at not in inputs | ordering]
        ids = find_id(table, unclaimed, table.columns[max(targets)]) if targets else []
        ids = ids if inputs or is_series or defaults != {*ids} else []  # it is the only input
    is_found = times is None
    times, sharing = _find_order(
        table, [at for at in others if at not in ids], times, ids, is_series
    )
    # Groups that the user names, or that have one answer each, are what a new row is new in.
    may_yield = times and is_found and ids and not is_series
    if may_yield and (groups or _have_one_answer(table, ids, targets)):
        times = []
    groups = sharing if groups is None else groups
    if not inputs:
        inputs = defaults - {*ids} | {*times}
        inputs |= {at for at in ids if times and is_long_series(table, table.columns[at])}
        inputs -= {at for at in groups if table.columns[at].codes.max() >= MAX_LABELS}
    # A series learns from no input, but would find among them what the user has said it lacks.
    if is_series and choice.time and not times:
        inputs -= {at for at in inputs if part_of(table.columns[at])}
    if is_series and choice.group and not groups:
        inputs &= {*times}
    assignments: list[tuple[Role, Iterable[int]]] = [
        ("ignored", range(len(table.columns))),
        ("input", inputs),
        ("target", targets),
        ("group", groups),
        ("time", times),
    ]
    of_column = {at: role for role, columns in assignments for at in columns}
    also_inputs = frozenset(inputs & {*groups, *times})
    roles = Roles(
        (*of_column.values(),), frozenset(classes | class_targets), also_inputs, by_default
    )
    return series_roles(table, roles) if is_series and not choice.group else roles


def with_input_count(table: Table, roles: Roles, inputs: int) -> Roles:
    """Make the first `inputs` usable columns the inputs, as the original program does."""
    others = [index for index, role in enumerate(roles.of_column) if role != "target"]
    unusable = {*find_ignored(table), *roles.groups}
    usable = sorted(set(others) - unusable | roles.also_inputs)
    if not 1 <= inputs <= len(usable):
        raise refusal("input_count", most=len(usable))
    chosen, ordering = {*usable[:inputs]}, {*roles.groups, *roles.times}
    changes: dict[int, Role] = {
        at: "input" if at in chosen else "ignored" for at in others if at not in ordering
    }
    return replace(reassign(table, roles, changes), also_inputs=frozenset(chosen & ordering))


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
    also_inputs = frozenset(new for new, index in kept.items() if index in roles.also_inputs)
    return Roles(carried, frozenset(classes | texts), also_inputs)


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


def _given_columns(table: Table, refs: Sequence[ColumnRef]) -> list[int] | None:
    """Return the columns that the user named for a role, or None if it is to be found."""
    if tuple(refs) == (NO_COLUMN,) and NO_COLUMN not in table.names:
        return []
    return sorted({find_column(table, ref) for ref in refs}) or None


def _find_order(
    table: Table, candidates: list[int], times: list[int] | None, ids: list[int], is_series: bool
) -> tuple[list[int], list[int]]:
    """Return the time and the groups, finding whichever of them is not known yet."""
    if times is None:
        return find_time(table, candidates, ids, is_series)
    if ids or not (times and (given := times_of(table, times))):
        return times, ids
    return times, find_panel(table, [at for at in candidates if at not in times], given.values)


def _have_one_answer(table: Table, ids: list[int], targets: Iterable[int]) -> bool:
    groups = group_codes([table.columns[at] for at in ids])
    return all(is_constant_within(groups, table.columns[at].values) for at in targets)
