"""The command that repeats a run exactly."""

import shlex
from collections.abc import Iterator, Sequence

from ..base.text import printable
from ..options.option import OptionGroup
from ..options.reading import Reading
from ..options.settings import Settings
from ..options.speeds import SPEEDS
from ..reader.formats import Opened
from ..table.roles import Roles, is_class, why_unusable
from ..table.table import Table


def command_line(
    command: str, opened: Opened, roles: Roles, settings: Settings, speeds: str | None = None
) -> str:
    dashed = opened.source.startswith("-") and opened.source != "-"
    return shlex.join(
        [
            "tui-perceptron",
            command,
            f"./{opened.source}" if dashed else opened.source,
            *_changed_flags(opened.asked, Reading()),
            *_role_flags(opened.table, roles),
            *_changed_flags(settings, opened.table.default_settings),
            *([SPEEDS.flag, speeds] if speeds else []),
        ]
    )


def _role_flags(table: Table, roles: Roles) -> Iterator[str]:
    def flags(flag: str, indices: Sequence[int]) -> Iterator[str]:
        for index in indices:
            name = table.names[index]
            yield from (flag, name if table.named and printable(name) == name else str(index + 1))

    usable = [index for index, column in enumerate(table.columns) if not why_unusable(column)]
    all_usable = set(roles.inputs + roles.targets) <= set(usable)
    if not all_usable or min(roles.targets) < max(roles.inputs):
        yield from flags("--target", roles.targets)
    elif len(roles.targets) != table.neurons:
        yield from ("--neurons", str(len(roles.targets)))
    if all_usable:
        yield from flags("--ignore", sorted(set(usable) & set(roles.having("ignored"))))
    else:
        yield from flags("--input", roles.inputs)
    numeric = [index for index in roles.targets if not table.columns[index].is_text]
    classes = [index for index in numeric if index in roles.classes]
    if classes == [index for index in numeric if is_class(table.columns[index])]:
        return
    yield "--classes" if classes == numeric else "--no-classes"
    if classes and classes != numeric:
        yield from flags("--target", [index for index in roles.targets if index not in classes])
        yield from flags("--class-target", classes)


def _changed_flags(given: OptionGroup, defaults: OptionGroup) -> Iterator[str]:
    for name, each in given.options.items():
        if getattr(given, name) != getattr(defaults, name):
            yield from each.as_flags(getattr(given, name))
