"""The flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..options.reading import SEPARATORS
from ..options.settings import SETTINGS, Setting

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]

PLOTS = ("error", "fit", "line", "bars")


def _together(*decorators: Decorator[Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _setting(setting: Setting) -> Decorator[Any]:
    help = f"{setting.label}. {setting.help} [default: {setting.default}]"
    if "on" in setting.choices:
        return click.option(f"{setting.flag}/--no-{setting.flag[2:]}", default=None, help=help)
    if setting.name == "limits":
        return click.option(setting.flag, nargs=2, metavar="LOW HIGH", help=help)
    return click.option(setting.flag, metavar="|".join(setting.choices) or "VALUE", help=help)


def _columns(flag: str, help: str) -> Decorator[Any]:
    return click.option(flag, multiple=True, metavar="COL", help=f"{help} Repeatable.")


def output_file(flag: str, help: str) -> Callable[[Command], Command]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(flag, type=path, metavar="FILE", help=help)


settings = _together(*map(_setting, SETTINGS.values()))
columns = _together(
    click.option("--neurons", type=int, metavar="K", help="The last K columns are the targets."),
    _columns("--target", "A target, by name or by number from 1."),
    _columns("--input", "Use only these as inputs."),
    _columns("--ignore", "Leave a column out."),
    click.option(
        "--classes/--no-classes", default=None, help="Take numeric targets as classes, or not."
    ),
    _columns("--class-target", "A target that is classes, beside targets that are numbers."),
)
reading = _together(
    click.option("--separator", metavar="SEP", help=f"A character, or {', '.join(SEPARATORS)}."),
    click.option("--decimal", metavar="MARK", help="point or comma."),
    click.option("--header/--no-header", default=None, help="Whether the first row is names."),
    click.option("--skip", type=int, metavar="N", help="Skip the first N lines."),
    click.option("--encoding", metavar="NAME", help="Such as utf-8, utf-16, cp1251 or cp1252."),
    click.option(
        "--sheet", metavar="NAME", help="A workbook's sheet or a zip's file, by name or number."
    ),
    _columns("--text", "Read a column as labels, each just as it is written."),
)
force = click.option("--force", is_flag=True, help="Replace a file of another kind.")
ascii_only = click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")
printing = _together(
    click.option("--json", is_flag=True, help="Print one JSON object."), ascii_only
)
speeds = click.option(
    "--speeds", metavar="LIST", help="0.1,0.5,0.9 or START:STOP:STEP. [default: from the data]"
)
