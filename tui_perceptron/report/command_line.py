"""The command that repeats a run exactly."""

import shlex
from collections.abc import Iterator, Sequence

from ..base.text import printable
from ..options.examples import find_example
from ..options.reading import DECIMALS, SEPARATORS, Reading, name_of
from ..options.settings import SETTINGS, Settings
from ..reader.formats import Opened
from ..table.roles import Roles, is_class, why_unusable
from ..table.table import Table


def command_line(
    command: str, opened: Opened, roles: Roles, settings: Settings, extra: Sequence[str] = ()
) -> str:
    example = find_example(opened.source)
    dashed = opened.source.startswith("-") and opened.source != "-"
    return shlex.join(
        [
            "tui-perceptron",
            command,
            f"./{opened.source}" if dashed else opened.source,
            *_reading_flags(opened.asked),
            *_role_flags(opened.table, roles),
            *_setting_flags(settings, example.settings if example else Settings()),
            *extra,
        ]
    )


def _reading_flags(reading: Reading) -> Iterator[str]:
    values = {
        "--separator": name_of(reading.separator, SEPARATORS),
        "--decimal": name_of(reading.decimal, DECIMALS),
        "--skip": reading.skip,
        "--encoding": reading.encoding,
        "--sheet": reading.sheet,
    }
    for flag, value in (*values.items(), *(("--text", name) for name in reading.text)):
        if value is not None:
            yield from (flag, str(value))
    if reading.header is not None:
        yield "--header" if reading.header else "--no-header"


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


def _setting_flags(settings: Settings, defaults: Settings) -> Iterator[str]:
    for name, setting in SETTINGS.items():
        value = getattr(settings, name)
        if value == getattr(defaults, name):
            continue
        if isinstance(value, bool):
            yield setting.flag if value else setting.flag.replace("--", "--no-")
        else:
            yield from (setting.flag, *setting.write(value).split())
