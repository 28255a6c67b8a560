"""The command `tui-perceptron compare`."""

from functools import partial
from typing import Any

from ..base.stop import Stop
from ..experiments.comparison import Comparison
from ..experiments.history import Run
from ..operations.compare import ComparisonProgress, run_comparison, with_answers, write_comparison
from ..operations.predict import match_file
from ..operations.task import task_for
from ..operations.train import replay_of
from ..options.commands import VARY
from ..options.reading import Reading
from ..plots.learning import comparison_figure
from ..reader.source import require_file
from ..report.command_line import command_line
from ..report.comparison_report import OMISSION_NOTE, comparison_conclusions, summary_grid
from ..report.exports import export_csv
from ..report.result_grids import predictions_grid
from ..report.run_grids import COMPARISON, ERRORS, comparison_grid, errors_grid
from ..report.sentences import comparison_progress
from .console import Console, open_input, stop_on_interrupt
from .options import Flags
from .outputs import report_path, requested_outputs
from .plotting import curve_plotters, show_plots
from .predict import predictions_json
from .scores import exit_status, score_json


def run(flags: Flags) -> int:
    console, variation = Console(flags), VARY.read(flags["vary"])
    outputs = requested_outputs(flags, "export", "export_errors")
    for flag, kind in (("export", COMPARISON), ("export_errors", ERRORS)):
        if flag in outputs:
            outputs[flag].require_kind(kind)
    if test := flags["test"]:
        require_file(test)
    opened = open_input(flags, console)
    task = task_for(opened.table, flags.request)
    report = report_path(flags, "compare", outputs) if flags["out"] or flags["format"] else None

    def on_progress(so_far: ComparisonProgress) -> None:
        done = len(so_far.runs)
        console.progress(done / so_far.total, comparison_progress(done, so_far.total, so_far.epoch))

    with stop_on_interrupt() as stop:
        comparison = run_comparison(task, variation, stop, on_progress)
    if test:
        match = partial(match_file, source=test, reading=Reading(), stop=Stop())
        comparison = with_answers(comparison, match)
    replay = partial(replay_of, table=task.table, stop=Stop())
    plotters = {
        "epochs": lambda: [comparison_figure(comparison, by_epochs=True)],
        "score": lambda: [comparison_figure(comparison, by_epochs=False)],
        **curve_plotters(comparison.runs, replay),
    }
    console.title(task)
    console.grid(shown := summary_grid(comparison))
    default = ["epochs" if comparison.counts_epochs else "score", "error"]
    notes = show_plots(console, flags, plotters, default, outputs, stop.requested)
    if not console.json and shown.length < comparison_grid(comparison).length:
        notes.append(OMISSION_NOTE)
    conclusions = comparison_conclusions(comparison)
    console.lines(conclusions)
    report = None if stop.requested else report
    if report:
        extra = [VARY.flag, variation.text, *(["--test", test] if test else [])]
        command = command_line("compare", opened, task.roles, task.settings, *extra)
        write_comparison(comparison, opened, [command], report, Stop())
        console.lines([f"The report is {report}"])
    # Last, since a long list of errors may be refused.
    grids = {
        "export": lambda: comparison_grid(comparison),
        "export_errors": lambda: errors_grid(
            {each.number: replay(each).every_epoch(Stop()) for each in comparison.runs}
        ),
    }
    for flag in (flag for flag in grids if flag in outputs):
        path, note = outputs[flag].destination(stop.requested)
        export_csv(grids[flag](), path, Stop())
        notes.append(note)
    result = {
        "vary": variation.name,
        "runs": [_run_json(comparison, each, variation.name) for each in comparison.runs],
        "conclusions": conclusions,
        "report": report and str(report),
    }
    console.finish(result, [*comparison.shared_notes, *notes])
    return exit_status(stop.requested, missed=not comparison.not_diverged)


def _run_json(comparison: Comparison, run: Run, name: str) -> dict[str, Any]:
    model, matched = run.model, comparison.answers.get(run.number)
    test = comparison.test_of(run)
    return {
        "value": getattr(run.settings, name),
        "outcome": model.outcome,
        "epochs": model.epochs,
        "error": model.error,
        "common_error": model.error * model.to_common_scale,
        "accuracy": run.accuracy,
        "initial_weights": None if run.initial_weights is None else run.initial_weights.tolist(),
        "weights": model.weights.tolist(),
        "validation": run.validation and score_json(run.validation),
        "test": test and score_json(test),
        "predictions": matched and predictions_json(model, predictions_grid(matched)),
    }
