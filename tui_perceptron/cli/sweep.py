"""tui-perceptron sweep"""

from .. import api
from ..base.stop import Stop
from ..experiments.sweep import Sweep
from ..plots.learning import speed_figure
from ..report.exports import export_csv
from ..report.result_grids import SWEEP, sweep_grid
from ..report.sentences import sweep_line, sweep_progress
from .console import Console, stop_on_interrupt
from .opening import open_requested
from .outputs import requested_output
from .request import Request
from .scores import exit_status


def run(request: Request) -> int:
    console, settings, speeds = Console(request), request.settings, request.speeds
    if export := requested_output(request, "export"):
        export.require_kind(SWEEP)
    table = open_requested(request, console).table
    with stop_on_interrupt() as stop:
        sweep = api.sweep(
            table,
            speeds=speeds,
            on_progress=lambda so_far: show_progress(console, so_far),
            stop=stop,
            **vars(settings),
            **vars(request.choice),
        )
    console.grid(sweep_grid(sweep.points))
    console.figure(speed_figure(sweep.points, sweep.best, sweep.safe_speed))
    console.lines([sweep_line(sweep)])
    notes = list(sweep.notes)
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
