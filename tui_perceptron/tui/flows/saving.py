"""Saving the model, exporting results and copying text."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import Stop
from ...base.text import printable
from ...operations.answering import match_file
from ...reader.source import source_path, source_stem
from ...report.code.index import LANGUAGES, as_code
from ...report.equation_text import equation_lines
from ...report.exports import export_csv
from ...report.grid import Grid
from ...report.result_grids import outputs_grid, predictions_grid, sweep_grid
from ...report.step_grids import steps_grid
from ...storage.atomic import require_writable, writing
from ...storage.model_file import write_model
from ...storage.weights_file import write_weights
from ...table.expectation import ALL_COLUMNS
from ..context import FlowContext
from ..jobs import Job
from ..screens.dialogs import Choose, Prompt

Writer = Callable[[Path, Stop], None]


def save_model(context: FlowContext) -> None:
    model, number = context.require_model(), context.state.chosen

    def write(path: Path) -> None:
        write_model(model, path, force=True)
        context.state.mark_saved(number)
        use = f"Use it with: tui-perceptron predict {shlex.quote(str(path))} FILE"
        context.say(f"Saved {path}", context.state.caveat + use, "good")

    ask_path(context, "Save the model as", ".json", write)


def choose_export(context: FlowContext) -> None:
    context.require_idle()
    state = context.state
    offers: dict[str, tuple[str, Writer]] = {}

    def table(grid: Callable[[], Grid]) -> Writer:
        return lambda path, stop: export_csv(grid(), path, stop)

    if stepped := state.stepped:
        steps = partial(steps_grid, stepped.stepper, stepped.step.number)
        offers["The steps so far"] = "-steps.csv", table(steps)
    if outputs := state.outputs:
        what = "Outputs" if outputs.matched.targets else "Predictions"
        grid = partial(outputs_grid, outputs.matched, outputs.split)
        offers[f"{what} for {outputs.matched.table.name}"] = f"-{what.lower()}.csv", table(grid)
    if model := state.model:
        offers["Weights, a row a neuron"] = "-w.txt", lambda path, _: write_weights(model, path)
    if curve := state.curve:
        offers["Epochs against speed"] = "-sweep.csv", table(partial(sweep_grid, curve.points))
    if outputs:
        offers["The table's own columns with the answers"] = "-answers.csv", _with_answers(context)
    if not offers:
        raise InputError("There is nothing to export yet. Press F5 to train.")

    flows = {title: partial(_ask_to_export, context, *offer) for title, offer in offers.items()}
    if model:
        flows["The model as Python, SQL, C or a formula"] = partial(export_code, context)
    context.view.ask(Choose("Export", flows), lambda flow: flow())


def export_code(context: FlowContext) -> None:
    model = context.require_model()

    def chosen(language: str) -> None:
        code = as_code(model, language)
        source, remark = code.source(), context.state.caveat + code.usage()

        def write(path: Path, _: Stop) -> None:
            with writing(path) as file:
                file.write(source)

        ways = {
            "Save it to a file": partial(
                _ask_to_export, context, f"_model{code.ending}", write, remark
            ),
            "Copy it": partial(_copy, context, "code", source, remark),
        }
        context.view.ask(Choose(code.title, ways), lambda way: way())

    titles = {each.title: name for name, each in LANGUAGES.items()}
    context.view.ask(Choose("The model as", titles), chosen)


def copy_equation(context: FlowContext) -> None:
    lines = map(printable, equation_lines(context.require_model(), digits=12))
    _copy(context, "equation", "\n".join(lines))


def copy_command(context: FlowContext, number: int) -> None:
    run = context.state.run_numbered(number)
    if not (run and run.command):
        raise InputError("That model was opened from a file, so no command made it here.")
    _copy(context, "command", printable(run.command))


def ask_path(context: FlowContext, title: str, ending: str, then: Callable[[Path], None]) -> None:
    """Ask for a file name, and for leave to replace a file that has it."""
    opened = context.state.opened
    precious = [source_path(opened.source)] if opened else []
    precious += filter(None, context.state.files_read.values())

    def path_of(text: str) -> Path:
        path = Path(os.path.expanduser(text))
        if not path.suffix and not os.path.exists(path):
            path = Path(f"{path}{Path('x' + ending).suffix}")
        require_writable(path, *precious)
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

    ask((source_stem(opened.source) if opened else "model") + ending)


def _with_answers(context: FlowContext) -> Writer:
    """The file is read again, as only then are its cells kept as they were typed."""
    model, state = context.require_model(), context.state
    other = state.other_source if state.other_table else None
    source, reading = other or (context.require_table().source, context.require_table().asked)

    def write(path: Path, stop: Stop) -> None:
        matched = match_file(model, source, reading, stop, kept=[ALL_COLUMNS])
        kept = range(len(matched.table.columns))
        export_csv(predictions_grid(matched, kept, model.gives_probabilities), path, stop)

    return write


def _ask_to_export(context: FlowContext, ending: str, writer: Writer, remark: str = "") -> None:
    def named(path: Path) -> None:
        def done(_: None) -> None:
            context.say(f"Exported {path}", remark, "good")

        context.begin(Job("Exporting", lambda stop, _: writer(path, stop), done))

    ask_path(context, "Export as", ending, named)


def _copy(context: FlowContext, what: str, text: str, remark: str = "") -> None:
    context.view.copy(text)
    context.say(
        f"Sent the {what} to your terminal's clipboard",
        remark
        or "If nothing arrives, allow OSC 52 in the terminal; in tmux, set -g set-clipboard on.",
    )
