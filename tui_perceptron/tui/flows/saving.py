"""Saving the model, exporting results and copying text."""

import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...base.errors import InputError
from ...base.stop import Stop
from ...base.text import printable
from ...reader.source import source_path, source_stem
from ...report.equation_text import equation_lines
from ...report.exports import export_csv
from ...report.grid import Grid
from ...report.result_grids import outputs_grid, steps_grid, sweep_grid
from ...storage import model_file
from ...storage.atomic import require_writable
from ...storage.weights_file import write_weights
from ..desk import Desk
from ..jobs import Job
from ..screens.dialogs import Choose, Prompt

Writer = Callable[[Path, Stop], None]


def save(desk: Desk) -> None:
    model, number = desk.require_model(), desk.state.chosen

    def write(path: Path) -> None:
        model_file.save(model, path, force=True)
        desk.state.mark_saved(number)
        use = f"Use it with: tui-perceptron predict {shlex.quote(str(path))} FILE"
        desk.say(f"Saved {path}", desk.state.caveat + use, "good")

    ask_path(desk, "Save the model as", ".json", write)


def export(desk: Desk) -> None:
    desk.require_idle()
    state = desk.state
    offers: dict[str, tuple[str, Writer]] = {}

    def table(grid: Callable[[], Grid]) -> Writer:
        return lambda path, stop: export_csv(grid(), path, stop)

    if stepping := state.stepping:
        steps = partial(steps_grid, stepping.stepper, stepping.step.number)
        offers["The steps so far"] = "-steps.csv", table(steps)
    if outputs := state.outputs:
        what = "Outputs" if outputs.pairing.targets else "Predictions"
        grid = partial(outputs_grid, outputs.pairing, outputs.split)
        offers[f"{what} for {outputs.pairing.table.name}"] = f"-{what.lower()}.csv", table(grid)
    if model := state.model:
        offers["Weights, a row a neuron"] = "-w.txt", lambda path, _: write_weights(model, path)
    if curve := state.curve:
        offers["Epochs against speed"] = "-sweep.csv", table(partial(sweep_grid, curve.points))
    if not offers:
        raise InputError("There is nothing to export yet. Press F5 to train.")

    def chosen(offer: tuple[str, Writer]) -> None:
        ending, writer = offer
        ask_path(desk, "Export as", ending, partial(_export, desk, writer))

    desk.view.ask(Choose("Export", offers), chosen)


def copy_equation(desk: Desk) -> None:
    lines = map(printable, equation_lines(desk.require_model(), digits=12))
    _copy(desk, "equation", "\n".join(lines))


def copy_command(desk: Desk, number: int) -> None:
    run = desk.state.run_numbered(number)
    if not (run and run.command):
        raise InputError("That model was opened from a file, so no command made it here.")
    _copy(desk, "command", printable(run.command))


def ask_path(desk: Desk, title: str, ending: str, then: Callable[[Path], None]) -> None:
    """Ask for a file name, and for leave to replace a file that has it."""
    opened = desk.state.opened
    precious = [source_path(opened.source)] if opened else []
    precious += filter(None, desk.state.files_read.values())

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
        desk.view.ask(Choose(f"{path.name} exists. Overwrite it?", answers), lambda act: act())

    def ask(offered: str) -> None:
        desk.view.ask(Prompt(title, offered, path_of), named)

    ask((source_stem(opened.source) if opened else "model") + ending)


def _export(desk: Desk, writer: Writer, path: Path) -> None:
    def done(_: None) -> None:
        desk.say(f"Exported {path}", tone="good")

    desk.begin(Job("Exporting", lambda stop, _: writer(path, stop), done))


def _copy(desk: Desk, what: str, text: str) -> None:
    desk.view.copy(text)
    desk.say(
        f"Sent the {what} to your terminal's clipboard",
        "If nothing arrives, allow OSC 52 in the terminal; in tmux, set -g set-clipboard on.",
    )
