"""Saving the model, asking for a file's name, and copying text."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import ignore
from ...base.text import printable
from ...reader.source import source_path, source_stem
from ...report.equation_text import equation_lines
from ...storage.atomic import require_writable
from ...storage.model_file import write_model
from ..context import FlowContext
from ..screens.dialogs import Choose, Prompt


def save_model(context: FlowContext) -> None:
    model, number = context.require_model(), context.state.chosen

    def write(path: Path) -> None:
        write_model(model, path, force=True)
        context.state.mark_saved(number)
        use = f"Use it with: tui-perceptron predict {shlex.quote(str(path))} FILE"
        context.say(f"Saved {path}", context.state.caveat + use, "good")

    ask_path(context, "Save the model as", ".json", write)


def copy_equation(context: FlowContext) -> None:
    lines = map(printable, equation_lines(context.require_model(), digits=12))
    copy_text(context, "equation", "\n".join(lines))


def copy_command(context: FlowContext, number: int) -> None:
    run = context.state.run_numbered(number)
    if not (run and run.command):
        raise InputError("That model was opened from a file, so no command made it here.")
    copy_text(context, "command", printable(run.command))


def ask_path(
    context: FlowContext,
    title: str,
    ending: str,
    then: Callable[[Path], None],
    check: Callable[[Path], object] = ignore,
    offered: str = "",
    may_be_the_table: bool = False,
) -> None:
    """Ask for a file name that passes `check`, and for leave to replace a file that has it."""
    opened = context.state.opened
    precious = [source_path(opened.source)] if opened and not may_be_the_table else []
    precious += filter(None, context.state.files_read.values())

    def path_of(text: str) -> Path:
        path = Path(os.path.expanduser(text))
        if not path.suffix and not os.path.exists(path):
            path = Path(f"{path}{Path('x' + ending).suffix}")
        require_writable(path, *precious)
        check(path)
        return path

    def named(path: Path) -> None:
        if not os.path.exists(path):
            then(path)
            return
        answers = {
            "Choose another name": partial(ask, str(path)),
            "Overwrite it": partial(then, path),
        }
        context.view.ask(Choose(f"{path.name} exists. Overwrite it?", answers), lambda act: act())

    def ask(offered: str) -> None:
        context.view.ask(Prompt(title, offered, path_of), named)

    ask(offered or (source_stem(opened.source) if opened else "model") + ending)


def copy_text(context: FlowContext, what: str, text: str, remark: str = "") -> None:
    context.view.copy(text)
    context.say(
        f"Sent the {what} to your terminal's clipboard",
        remark
        or "If nothing arrives, allow OSC 52 in the terminal; in tmux, set -g set-clipboard on.",
    )
