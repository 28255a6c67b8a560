"""Builds the command line that reproduces a run exactly."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..base.text import printable
from ..options.column_choice import NO_COLUMN, ColumnChoice
from ..options.option import OptionGroup
from ..options.reading import Reading
from ..options.settings import SETTINGS, Settings
from ..reader.formats import OpenedTable
from ..table.classes import is_class
from ..table.role_choice import choose_roles, default_targets
from ..table.roles import Roles, series_roles
from ..table.table import Table
from ..table.unusable import find_ignored, find_unusable


def command_line(
    name: str, opened: OpenedTable, roles: Roles, settings: Settings, *extra: str
) -> str:
    dashed = opened.source.startswith("-") and opened.source != "-"
    source = f"./{opened.source}" if dashed else opened.source
    flags = [
        *_changed_flags(opened.requested, Reading()),
        *_role_flags(opened.table, roles, settings),
        *_changed_flags(settings, opened.table.default_settings),
    ]
    return shlex.join(["tui-perceptron", name, source, *flags, *extra])


def _role_flags(table: Table, roles: Roles, settings: Settings) -> Iterator[str]:
    """Yield the fewest flags that give these roles: the group and the time only if need be."""

    def refs(indices: Sequence[int]) -> tuple[str, ...]:
        names = ((table.names[at], at) for at in indices)
        return tuple(it if table.named and printable(it) == it else str(at + 1) for it, at in names)

    def gives_the_roles(choice: ColumnChoice) -> bool:
        found = choose_roles(table, choice, settings.fills, bool(settings.window))
        return (found.of_column, found.inputs) == (wanted.of_column, wanted.inputs)

    wanted = series_roles(table, roles) if settings.window else roles
    every = set(range(len(table.columns)))
    free = every - find_unusable(table, settings.fills).keys()
    usable = every - find_ignored(table, settings.fills).keys() | {*roles.times, *roles.groups}
    all_usable = {*roles.inputs} <= usable and {*roles.targets} <= free
    ignored = sorted(usable & set(roles.with_role("ignored")))
    numeric = [index for index in roles.targets if not table.columns[index].is_text]
    classes = [index for index in numeric if index in roles.classes]
    choice = (
        ColumnChoice(ignore=refs(ignored)) if all_usable else ColumnChoice(input=refs(roles.inputs))
    )
    if not all_usable or min(roles.targets) < max(free - {*ignored, *roles.targets}, default=0):
        choice = replace(choice, target=refs(roles.targets))
    elif roles.targets != default_targets(table, sorted(free - set(ignored))):
        choice = replace(choice, neurons=len(roles.targets))
    if classes != [index for index in numeric if is_class(table, index)]:
        choice = replace(choice, classes=classes == numeric)
        if classes and classes != numeric:
            amounts = [index for index in roles.targets if index not in classes]
            choice = replace(choice, neurons=None, target=refs(amounts), class_target=refs(classes))
    group, time = (refs(each) or (NO_COLUMN,) for each in (wanted.groups, wanted.times))
    both = replace(choice, group=group, time=time)
    choices = [choice, replace(choice, group=group), replace(choice, time=time), both]
    in_full = replace(
        both,
        input=refs(wanted.inputs),
        ignore=(),
        neurons=None,
        target=choice.target or refs(roles.targets),
    )
    return _changed_flags(next(filter(gives_the_roles, choices), in_full), ColumnChoice())


def _changed_flags(given: OptionGroup, defaults: OptionGroup) -> Iterator[str]:
    for name, each in given.options.items():
        if getattr(given, name) != getattr(defaults, name):
            yield from each.as_flags(getattr(given, name))


def with_threshold_flag(command: str, threshold: float) -> str:
    option, words = SETTINGS["threshold"], shlex.split(command)
    if option.flag in words:
        del words[words.index(option.flag) : words.index(option.flag) + 2]
    return shlex.join(words + option.as_flags(threshold) * (threshold != Settings().threshold))
