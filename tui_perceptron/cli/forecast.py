"""The command `tui-perceptron forecast`."""

import sys

from ..base.findings import Finding
from ..base.stop import Stop
from ..model.forecast import forecast_of, require_window
from ..operations.predict import match_file
from ..options.commands import STEPS_AHEAD
from ..plots.layer import series_figure
from ..report.exports import export_csv, write_csv
from ..report.result_grids import FORECAST, forecast_grid
from ..storage.model_file import read_model
from .console import Console
from .options import Flags
from .outputs import requested_outputs
from .plotting import MAX_PLOTTED_NEURONS, show_plots
from .predict import predictions_json


def run(flags: Flags) -> int:
    console, outputs = Console(flags), requested_outputs(flags, "export")
    model, steps = read_model(flags["model"]), STEPS_AHEAD.read(flags["steps"])
    require_window(model)
    if export := outputs.get("export"):
        export.require_kind(FORECAST)
    matched = match_file(model, flags.source, flags.request.reading, Stop(), console.read_progress)
    forecast = forecast_of(matched, steps, Stop())
    grid = forecast_grid(forecast)
    console.clear_progress()
    if export:
        export_csv(grid, export.path, Stop())
    elif not console.json:
        write_csv(grid, sys.stdout, Stop())
    targets = range(min(len(model.targets.variables), MAX_PLOTTED_NEURONS))
    plotters = {
        "series": lambda: (series_figure(matched, None, at, forecast.answers[0]) for at in targets)
    }
    console.prints_plots = sys.stdout.isatty()  # what is piped on must stay CSV
    plot_notes = show_plots(console, flags, plotters, ["series"], outputs)
    predictions = predictions_json(model, (row[-len(model.targets.variables) :] for row in grid))
    notes: list[Finding | str] = [
        *matched.table.notes,
        *forecast.timeline.notes,
        *forecast.notes,
        *plot_notes,
    ]
    labels = {"dates": forecast.dates, "groups": forecast.groups or None}
    console.finish({"steps": steps, "predictions": predictions} | labels, notes)
    return 0
