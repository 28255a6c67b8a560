"""The command `tui-perceptron sweep`."""

from functools import partial

from ..base.findings import Finding
from ..base.stop import Stop
from ..experiments.sweep import Sweep
from ..operations.task import task_for
from ..operations.train import run_sweep
from ..plots.learning import speed_figure
from ..report.exports import export_csv
from ..report.result_grids import SWEEP, sweep_grid
from ..report.sentences import sweep_line, sweep_progress
from .console import Console, open_input, stop_on_interrupt
from .options import Flags
from .outputs import requested_outputs
from .plotting import show_plots
from .scores import exit_status


def run(flags: Flags) -> int:
    console = Console(flags)
    outputs = requested_outputs(flags, "export")
    if export := outputs.get("export"):
        export.require_kind(SWEEP)
    task = task_for(open_input(flags, console).table, flags.request)
    with stop_on_interrupt() as stop:
        sweep = run_sweep(task, flags.request.speeds, stop, partial(show_progress, console))
    console.title(task)
    console.grid(sweep_grid(sweep.points))
    plotters = {"speed": lambda: [speed_figure(sweep.points, sweep.best, sweep.safe_speed)]}
    plot_notes = show_plots(console, flags, plotters, ["speed"], outputs, sweep.stopped)
    console.lines([sweep_line(sweep)])
    notes: list[Finding | str] = [*sweep.findings, *plot_notes]
    if export:
        path, note = export.destination(sweep.stopped)
        export_csv(sweep_grid(sweep.points), path, Stop())
        notes += [note] * sweep.stopped
    console.finish(sweep_json(sweep), notes)
    return exit_status(sweep.stopped, sweep.missed)


def show_progress(console: Console, sweep: Sweep) -> None:
    console.progress(sweep.finished / len(sweep.points), sweep_progress(sweep))


def sweep_json(sweep: Sweep) -> dict[str, object]:
    return {
        "epsilon": sweep.settings.epsilon,
        "runs": sweep.points,
        "best": sweep.best.speed if sweep.best else None,
        "safe_speed": sweep.safe_speed,
    }
