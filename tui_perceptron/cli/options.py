"""The flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..options.column_choice import COLUMN_CHOICE
from ..options.index import FORCE
from ..options.option import Option
from ..options.reading import READING
from ..options.settings import SETTINGS
from ..options.speeds import SPEEDS

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]

PLOTS = ("error", "fit", "line", "effects", "bars", "roc")


def _together(*decorators: Decorator[Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def output_file(flag: str, help: str) -> Callable[[Command], Command]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(flag, type=path, metavar="FILE", help=help)


def _flag(option: Option, help: str = "") -> Decorator[Any]:
    help = (help or option.help) + " Repeatable." * option.repeatable
    if option.is_switch:
        return click.option(f"{option.flag}/{option.negated_flag}", default=None, help=help)
    listed = option.placeholder == "VALUE" and "|".join(option.choices)
    return click.option(
        option.flag,
        nargs=len(option.placeholder.split()),
        multiple=option.repeatable,
        metavar=listed or option.placeholder,
        help=help,
    )


settings = _together(
    *(_flag(it, f"{it.label}. {it.help} [default: {it.default}]") for it in SETTINGS.values())
)
columns = _together(*map(_flag, COLUMN_CHOICE.values()))
reading = _together(*map(_flag, READING.values()))
missing = _flag(SETTINGS["missing"])
threshold = _flag(SETTINGS["threshold"], f"{SETTINGS['threshold'].help} [default: the model's]")
worst_first = click.option("--worst-first", is_flag=True, help="Export the worst outputs first.")
speeds = _flag(SPEEDS)
force = click.option(FORCE.flag, is_flag=True, help=FORCE.help)
ascii_only = click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")
printing = _together(
    click.option("--json", is_flag=True, help="Print one JSON object."), ascii_only
)
