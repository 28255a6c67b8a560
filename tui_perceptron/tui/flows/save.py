"""Saving the model, exporting tables, code and plots, and copying text."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ...base.errors import InputError
from ...base.stop import Stop, ignore
from ...base.text import printable
from ...experiments.comparison import Comparison
from ...model.matched import match_table
from ...operations.predict import match_file
from ...operations.train import replay_of
from ...reader.source import source_path, source_stem
from ...report.code.index import LANGUAGES, as_code
from ...report.equation_text import equation_lines
from ...report.exports import export_csv
from ...report.grid import Grid
from ...report.result_grids import forecast_grid, outputs_grid, predictions_grid, sweep_grid
from ...report.run_grids import comparison_grid, errors_grid, runs_grid
from ...report.step_grids import steps_grid
from ...report.write_report import plot_format, write_plots
from ...storage.atomic import atomic_open_bytes, require_writable, unused_path
from ...storage.model_file import write_model
from ...storage.weights_file import write_weights
from ..context import FlowContext
from ..jobs import Job, Report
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
    lines = map(printable, equation_lines(context.require_model(), digits=12, with_tables=True))
    copy_text(context, "equation", "\n".join(lines))


def copy_command(context: FlowContext, number: int) -> None:
    run = context.state.find_run(number)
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
    may_replace_table: bool = False,
) -> None:
    """Ask for a file name that passes `check`, and confirm before overwriting a file."""
    opened = context.state.opened
    protected = [source_path(opened.source)] if opened and not may_replace_table else []
    protected += filter(None, context.state.files_read.values())

    def path_of(text: str) -> Path:
        path = Path(os.path.expanduser(text))
        if not path.suffix and not os.path.exists(path):
            path = Path(f"{path}{Path('x' + ending).suffix}")
        require_writable(path, *protected)
        check(path)
        return path

    def on_path(path: Path) -> None:
        if not os.path.exists(path):
            then(path)
            return
        rename, overwrite = partial(ask, str(path)), partial(then, path)
        options = {"Choose another name": rename, "Overwrite it": overwrite}
        context.choose(f"{path.name} exists. Overwrite it?", options)

    def ask(offered: str) -> None:
        context.view.ask(Prompt(title, offered, path_of), on_path)

    ask(offered or (source_stem(opened.source) if opened else "model") + ending)


def copy_text(context: FlowContext, what: str, text: str, remark: str = "") -> None:
    context.view.copy(text)
    advice = "If nothing arrives, allow OSC 52 in the terminal; in tmux, set -g set-clipboard on."
    context.say(f"Sent the {what} to your terminal's clipboard", remark or advice)


Writer = Callable[[Path, Stop, Report], None]


def choose_export(context: FlowContext) -> None:
    context.require_idle()
    state = context.state
    offers: dict[str, tuple[str, Writer]] = {}

    def table(grid: Callable[[], Grid]) -> Writer:
        return lambda *arguments: export_csv(grid(), *arguments)

    comparison = state.comparison
    if comparison and context.view.is_focused("compare"):
        offers["The comparison"] = "-compare.csv", table(partial(comparison_grid, comparison))
    if forecast := state.forecast:
        offers["The forecast"] = "-forecast.csv", table(partial(forecast_grid, forecast))
    if stepped := state.stepped:
        steps = partial(steps_grid, stepped.stepper, stepped.step.number)
        offers["The steps so far"] = "-steps.csv", table(steps)
    if outputs := state.outputs:
        what = "Outputs" if outputs.matched.targets else "Predictions"
        grid = partial(outputs_grid, outputs.matched, outputs.split)
        offers[f"{what} for {outputs.matched.table.name}"] = f"-{what.lower()}.csv", table(grid)
    if model := state.model:
        offers["Weights, a row a neuron"] = "-w.txt", lambda path, *_: write_weights(model, path)
    if curve := state.curve:
        offers["Epochs against speed"] = "-sweep.csv", table(partial(sweep_grid, curve.points))
    if outputs:
        writer = _answers_writer(context)
        offers["The table's own columns with the answers"] = "-answers.csv", writer

    flows = {title: partial(_ask_to_export, context, *offer) for title, offer in offers.items()}
    if model:
        flows["The model as Python, SQL, C or a formula"] = partial(export_code, context)
    if comparison:
        runs = table(partial(runs_grid, Comparison(state.runs)))
        flows["The Runs table"] = partial(_ask_to_export, context, "-runs.csv", runs)
    if comparison and state.opened and all(run.setup for run in comparison.runs):
        errors = _errors_writer(context, comparison)
        flows["The error by epoch"] = partial(_ask_to_export, context, "-errors.csv", errors)
    if context.view.drawing():
        flows["The plot in view, as SVG, PNG or PDF"] = partial(save_plot, context)
    if not flows:
        raise InputError("There is nothing to export yet. Press F5 to train.")
    context.choose("Export", flows)


def save_plot(context: FlowContext) -> None:
    context.require_idle()
    if (drawing := context.view.drawing()) is None:
        raise InputError("There is no plot in view. Press F5 to train, or choose another plot.")

    def on_path(path: Path) -> None:
        def on_done(_: None) -> None:
            context.say(f"Saved the plot as {path}", tone="good")

        context.begin(Job("Drawing", lambda *_: write_plots([drawing], path), on_done))

    stem = source_stem(opened.source) if (opened := context.state.opened) else "model"
    offered = str(unused_path(Path(f"{stem}-plot.png")))
    title = "Save the plot as (.png, .svg or .pdf)"
    ask_path(context, title, ".png", on_path, plot_format, offered)


def export_code(context: FlowContext) -> None:
    model = context.require_model()

    def on_choice(language: str) -> None:
        code = as_code(model, language)
        source, remark = code.source(), context.state.caveat + code.usage()

        def write(path: Path, *_: object) -> None:
            with atomic_open_bytes(path) as file:
                file.write(code.content())

        save = partial(_ask_to_export, context, f"_model{code.ending}", write, remark)
        if language == "xlsx":
            save()
            return
        copy = partial(copy_text, context, "code", source, remark)
        context.choose(code.title, {"Save it to a file": save, "Copy it": copy})

    titles = {each.title: name for name, each in LANGUAGES.items()}
    context.view.ask(Choose("The model as", titles), on_choice)


def _errors_writer(context: FlowContext, comparison: Comparison) -> Writer:
    """Return a writer of E by epoch. A run on older data has only the epochs of its curve."""
    table = context.require_table().table
    current = [run for run in comparison.runs if context.state.is_current(run.setup)]

    def write(path: Path, stop: Stop, report: Report) -> None:
        by_run = {
            run.number: replay_of(run, table, stop).every_epoch(stop)
            if run in current
            else np.column_stack([run.curve.points, np.full(len(run.curve.points), np.nan)])
            for run in comparison.runs
        }
        export_csv(errors_grid(by_run), path, stop, report)

    return write


def _answers_writer(context: FlowContext) -> Writer:
    """Return a writer of the table with answers. It rereads the file, to keep cells as typed."""
    model, state = context.require_model(), context.state
    other = state.other_source if state.other_table else None
    source, reading = other or (context.require_table().source, context.require_table().requested)
    typed = context.require_table().table if state.edits and not other else None

    def write(path: Path, stop: Stop, report: Report) -> None:
        if typed:
            matched = match_table(model, typed)
        else:
            matched = match_file(model, source, reading, stop, keeps_all=True)
        kept = range(len(matched.table.columns))
        export_csv(predictions_grid(matched, kept, model.gives_probabilities), path, stop, report)

    return write


def _ask_to_export(context: FlowContext, ending: str, writer: Writer, remark: str = "") -> None:
    def on_path(path: Path) -> None:
        def on_done(_: None) -> None:
            context.say(f"Exported {path}", remark, "good")

        context.begin(Job("Exporting", partial(writer, path), on_done, context.show_progress))

    ask_path(context, "Export as", ending, on_path)
