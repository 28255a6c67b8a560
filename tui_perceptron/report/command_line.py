"""Builds the command line that reproduces a run exactly."""

import shlex
from collections.abc import Iterator, Sequence

from ..base.text import printable
from ..options.option import OptionGroup
from ..options.reading import Reading
from ..options.settings import SETTINGS, Settings
from ..reader.formats import OpenedTable
from ..table.classes import is_class
from ..table.roles import Roles, default_targets
from ..table.table import Table
from ..table.unusable import find_unusable


def command_line(
    name: str, opened: OpenedTable, roles: Roles, settings: Settings, *extra: str
) -> str:
    dashed = opened.source.startswith("-") and opened.source != "-"
    source = f"./{opened.source}" if dashed else opened.source
    flags = [
        *_changed_flags(opened.requested, Reading()),
        *_role_flags(opened.table, roles, settings.fills),
        *_changed_flags(settings, opened.table.default_settings),
    ]
    return shlex.join(["tui-perceptron", name, source, *flags, *extra])


def _role_flags(table: Table, roles: Roles, fills: bool) -> Iterator[str]:
    def flags(flag: str, indices: Sequence[int]) -> Iterator[str]:
        for index in indices:
            name = table.names[index]
            yield from (flag, name if table.named and printable(name) == name else str(index + 1))

    usable = set(range(len(table.columns))) - find_unusable(table, fills).keys()
    all_usable = set(roles.inputs + roles.targets) <= usable
    ignored = sorted(usable & set(roles.with_role("ignored")))
    if not all_usable or min(roles.targets) < max(roles.inputs, default=0):
        yield from flags("--target", roles.targets)
    elif roles.targets != default_targets(table, sorted(usable - set(ignored))):
        yield from ("--neurons", str(len(roles.targets)))
    if all_usable:
        yield from flags("--ignore", ignored)
    else:
        yield from flags("--input", roles.inputs)
    numeric = [index for index in roles.targets if not table.columns[index].is_text]
    classes = [index for index in numeric if index in roles.classes]
    if classes == [index for index in numeric if is_class(table, index)]:
        return
    yield "--classes" if classes == numeric else "--no-classes"
    if classes and classes != numeric:
        yield from flags("--target", [index for index in roles.targets if index not in classes])
        yield from flags("--class-target", classes)


def _changed_flags(given: OptionGroup, defaults: OptionGroup) -> Iterator[str]:
    for name, each in given.options.items():
        if getattr(given, name) != getattr(defaults, name):
            yield from each.as_flags(getattr(given, name))


def with_threshold_flag(command: str, threshold: float) -> str:
    option, words = SETTINGS["threshold"], shlex.split(command)
    if option.flag in words:
        del words[words.index(option.flag) : words.index(option.flag) + 2]
    return shlex.join(words + option.as_flags(threshold) * (threshold != Settings().threshold))
