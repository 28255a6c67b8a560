"""What the shell offers for Tab."""

import os
from collections.abc import Sequence

import click
from click.shell_completion import CompletionItem

from ..options.examples import EXAMPLES


def names_and_files(typed: str, names: Sequence[str] = ()) -> list[CompletionItem]:
    """Bash drops all else when it is asked for files, so beside any names they are listed here."""
    if not (matches := [name for name in names if name.startswith(typed)]):
        return [CompletionItem(typed, type="file")]
    files = (it for it in sorted(os.listdir()) if it.startswith(typed) and not it.startswith("."))
    return [*map(CompletionItem, dict.fromkeys([*matches, *files]))]


def complete_table(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    return names_and_files(typed, [*EXAMPLES])


def complete_file(
    _context: click.Context, _parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    return names_and_files(typed)
