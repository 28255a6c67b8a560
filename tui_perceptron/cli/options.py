"""The flags that several commands share, their parsed values and their shell completion."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from ..operations.request import Request, request_of
from ..options.column_choice import COLUMN_CHOICE
from ..options.commands import FORCE, NEW_INPUTS, SPEEDS, STEPS_AHEAD, VARY
from ..options.examples import EXAMPLES
from ..options.option import Option
from ..options.reading import READING
from ..options.settings import NAMED_INITS, SETTINGS

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]

CURVE_PLOTS = ("error", "mse", "mistakes")
ANSWER_PLOTS = ("fit", "series", "pictures", "noise", "roc")
PLOTS = (*CURVE_PLOTS, "surface", "line", "effects", "bars", "layer", *ANSWER_PLOTS)


class Flags(dict[str, Any]):
    @property
    def source(self) -> str:
        return str(self["file"])

    @cached_property  # --init may name a file
    def request(self) -> Request:
        return request_of({name: value for name, value in self.items() if value not in (None, ())})


def names_and_files(typed: str, names: Sequence[str] = ()) -> list[CompletionItem]:
    """Complete a name or a file. Bash drops names if asked for files, so then we list both."""
    if not (matches := [name for name in names if name.startswith(typed)]):
        return [CompletionItem(typed, type="file")]
    files = (it for it in sorted(os.listdir()) if it.startswith(typed) and not it.startswith("."))
    return [*map(CompletionItem, dict.fromkeys([*matches, *files]))]


def complete_table(_context: object, _parameter: object, typed: str) -> list[CompletionItem]:
    return names_and_files(typed, [*EXAMPLES])


def _compose(*decorators: Decorator[Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def output_file(flag: str, help: str) -> Callable[[Command], Command]:
    path = click.Path(path_type=Path, readable=False)
    return click.option(flag, type=path, metavar="FILE", help=help)


def plots(names: tuple[str, ...], default: str) -> Callable[[Command], Command]:
    choices = click.Choice([*names, "all", "none"])
    help = f"Which plot to print. Repeatable. [default: {default}]"
    return _compose(click.option("--plot", type=choices, multiple=True, help=help), plot_file)


def _flag(option: Option, help: str = "") -> Decorator[Any]:
    help = (help or option.help) + " Repeatable." * option.repeatable
    if option.is_switch:
        return click.option(f"{option.flag}/{option.negated_flag}", default=None, help=help)
    choices = option.placeholder == "VALUE" and "|".join(option.choices)
    return click.option(
        option.flag,
        nargs=len(option.placeholder.split()),
        multiple=option.repeatable,
        metavar=choices or option.placeholder,
        help=help,
        shell_complete=lambda _context, _flag, typed: _complete_value(option, typed),
    )


def _complete_value(option: Option, typed: str) -> list[str] | list[CompletionItem]:
    if option is SETTINGS["init"]:
        return names_and_files(typed, NAMED_INITS)
    return [choice for choice in option.choices if choice.startswith(typed)]


table = click.argument("file", shell_complete=complete_table)
model = click.argument(
    "model", shell_complete=lambda _context, _parameter, typed: names_and_files(typed)
)
settings = _compose(
    *(_flag(it, f"{it.label}. {it.help} [default: {it.default}]") for it in SETTINGS.values())
)
columns = _compose(*map(_flag, COLUMN_CHOICE.values()))
reading = _compose(*map(_flag, READING.values()))
training = _compose(settings, columns, reading)
missing = _flag(SETTINGS["missing"])
threshold = _flag(SETTINGS["threshold"], f"{SETTINGS['threshold'].help} [default: the model's]")
worst_first = click.option("--worst-first", is_flag=True, help="Export the worst outputs first.")
speeds = _flag(SPEEDS)
vary = _flag(VARY)
new_inputs = _flag(NEW_INPUTS)
steps_ahead = _flag(STEPS_AHEAD)
plot_file = output_file("--plot-file", "Save the plots as SVG, PNG or PDF, by the name's ending.")
export_errors = output_file("--export-errors", "Write E for every epoch, as CSV.")
report = _compose(
    click.option(
        "--out",
        type=click.Path(path_type=Path),
        metavar="PATH",
        help="A folder for the report, or its name, which ends in .md or .html.",
    ),
    click.option("--format", type=click.Choice(["markdown", "html"]), help="Of the report."),
)
force = click.option(FORCE.flag, is_flag=True, help=FORCE.help)
ascii_only = click.option("--ascii", is_flag=True, help="Draw with ASCII characters only.")
printing = _compose(click.option("--json", is_flag=True, help="Print one JSON object."), ascii_only)
