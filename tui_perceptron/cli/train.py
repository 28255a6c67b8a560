"""The command `tui-perceptron train`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..base.errors import InputError
from ..base.findings import Finding
from ..base.stop import Stage, Stop
from ..experiments.diagnosis import Diagnosis, diagnose
from ..experiments.history import Run
from ..learning.dataset import Dataset
from ..learning.replay import Replay
from ..learning.stepping import Stepper
from ..learning.training import Result
from ..model.equation import Equation, equations, terms_of
from ..model.matched import match_table
from ..model.perceptron import Perceptron
from ..model.predictions import rows_worst_first
from ..operations.task import task_for
from ..operations.train import run_training
from ..options.settings import Settings
from ..plots.decision import decision_figure
from ..plots.effects import effects_figure, rank_terms
from ..plots.figure import Figure
from ..plots.layer import layer_diagram, weight_bars
from ..plots.pictures import weights_gallery
from ..plots.surface import default_axes, surface_figure
from ..report.equation_text import equation_lines
from ..report.exports import export_csv
from ..report.formatting import list_text
from ..report.result_grids import OUTPUTS, importance_grid, outputs_grid, weights_grid
from ..report.run_grids import ERRORS, errors_grid
from ..report.sentences import (
    epoch_line,
    outcome_line,
    stage_line,
    test_line,
    title_line,
    validation_line,
    validation_method,
)
from ..report.step_grids import STEPS, check_step_limit, steps_grid
from ..report.term_grid import terms_grid
from ..report.wording import FOR_COMMANDS
from ..storage.model_file import MODEL, write_model
from ..storage.weights_file import weights_kind, write_weights
from ..table.roles import column_names, find_column
from .console import Console, open_input, stop_on_interrupt
from .options import Flags
from .outputs import Output, requested_outputs
from .plotting import MAX_PLOTTED_NEURONS, AnswerPlots, Plotters, curve_plotters, show_plots
from .scores import exit_status, score_json, show_scores

MAX_RANKED_INPUTS, MAX_LISTED_TERMS = 10, 30
MAX_LISTED_WEIGHTS = 100  # more weights than this read better as pictures
_OUTPUTS = ("save", "export_weights", "export_outputs", "export_steps", "export_errors")
MAX_PLOTTED_COLUMNS = 4


def run(flags: Flags) -> int:
    console, outputs = Console(flags), requested_outputs(flags, *_OUTPUTS)
    task = task_for(open_input(flags, console).table, flags.request)

    def on_progress(result: Result) -> None:
        model = result.model
        console.progress(model.epochs / task.settings.epoch_limit, epoch_line(model))

    def on_stage(stage: Stage) -> None:
        console.progress(stage.share, stage_line(stage))

    with stop_on_interrupt() as stop:
        check = partial(_check_before_training, flags, task.settings, outputs)
        result = run_training(task, stop, on_progress, check, on_stage)
    model = result.model
    stopped = model.outcome == "stopped" or (task.settings.improve and stop.requested)
    try:
        written = list(_write_outputs(console, flags, result, outputs, stopped))
    finally:  # a file that cannot be written must not cost the weights
        diagnosis = None if model.outcome == "stopped" else diagnose(result, Stop())
        if not console.json:
            _print_result(console, flags["plot"], result, diagnosis)
    default = ["error", *["series"] * result.dataset.is_series]
    if flags["axes"] and "surface" not in flags["plot"]:
        flags["plot"] = (*(flags["plot"] or default), "line")
    answers = answer_plots(result)
    plotters = training_plotters(flags, result, diagnosis, answers)
    plot_notes = show_plots(console, flags, plotters, default, outputs, stopped)
    noise = answers.as_json(flags) if answers else {}
    verdicts = diagnosis.verdicts if diagnosis else ()
    in_title = result.improvement if result.plain and not console.json else None
    findings = (note for note in result.findings if note is not in_title)
    notes: list[Finding | str] = [*verdicts, *findings, *plot_notes, *written]
    console.finish(_result_json(result, diagnosis) | noise, notes)
    return exit_status(stopped=stop.requested, missed=result.missed)


def _check_before_training(
    flags: Flags, settings: Settings, outputs: dict[str, Output], dataset: Dataset
) -> None:
    kinds = MODEL, weights_kind(dataset.n_neurons, dataset.n_weights), OUTPUTS, STEPS, ERRORS
    for flag, kind in zip(_OUTPUTS, kinds, strict=True):
        if flag in outputs:
            outputs[flag].require_kind(kind)
    if "export_steps" in outputs:
        last = flags["step_epochs"] * len(dataset.train)
        advice = "Lower --step-epochs, or train on fewer rows (--rows)."
        check_step_limit(Stepper(dataset, settings), last, advice)
    requested_axes(flags, dataset)


def _write_outputs(
    console: Console, flags: Flags, result: Result, outputs: dict[str, Output], stopped: bool
) -> Iterator[str]:
    model, dataset = result.model, result.dataset
    for flag, output in ((flag, outputs[flag]) for flag in _OUTPUTS if flag in outputs):
        path, note = output.destination(stopped)
        if not model.epochs:
            note = f"{output.path} was not written, because no epoch was finished."
        elif flag == "export_steps":
            last = min(flags["step_epochs"], model.epochs) * len(dataset.train)
            export_csv(steps_grid(Stepper(dataset, model.settings), last), path, Stop())
        elif flag == "export_errors":
            errors = Replay(dataset, model.settings, model.epochs).every_epoch(Stop())
            export_csv(errors_grid({1: errors}), path, Stop())
        elif model.outcome == "diverged":
            note = f"{path} was not written, because the run diverged."
        elif flag == "save":
            write_model(model, path, output.forced)
        elif flag == "export_weights":
            write_weights(model, path)
        else:
            matched = match_table(model, dataset.table)
            order = rows_worst_first(matched, dataset.split) if flags["worst_first"] else None
            grid = outputs_grid(matched, dataset.split, order)
            export_csv(grid, path, Stop(), console.write_progress)
        yield note


def _print_result(
    console: Console, plots: tuple[str, ...], result: Result, diagnosis: Diagnosis | None
) -> None:
    model, dataset, validation = result.model, result.dataset, result.validation
    title = f"{title_line(dataset.table, dataset.roles, model.settings)} · {model.activation.name}"
    gain = [FOR_COMMANDS.words(result.improvement)] if result.plain and result.improvement else []
    score = [validation_line(validation)] if validation else []
    console.lines([title, *gain, *score, outcome_line(model)])
    if model.settings.improve:
        _print_terms(console, model, diagnosis.term_importance if diagnosis else {})
    else:
        _print_weights(console, plots, model, diagnosis.importance if diagnosis else {})
    if result.test:
        show_scores(console, test_line(result.test), result.test, model)
    elif validation:
        show_scores(console, validation_method(validation), validation, model)


def _print_weights(
    console: Console, plots: tuple[str, ...], model: Perceptron, importance: dict[str, float]
) -> None:
    if model.canvas and model.outcome != "diverged" and model.weights.size > MAX_LISTED_WEIGHTS:
        if not {"pictures", "all"} & {*plots}:
            console.figure(weights_gallery(model, model.canvas))
    elif model.outcome != "diverged":
        console.grid(weights_grid(model, by_weight=len(model.inputs.derived) > 2))
        console.lines(["In your own units:", *equation_lines(model)])
    if len(importance) > 1:
        grid = importance_grid(importance)
        console.grid(replace(grid, length=min(grid.length, MAX_RANKED_INPUTS)))


def _print_terms(console: Console, model: Perceptron, importance: dict[str, float]) -> None:
    for neuron in range(min(len(model.weights), MAX_PLOTTED_NEURONS)):
        grid = terms_grid(model, importance, neuron)
        console.grid(replace(grid, length=min(grid.length, MAX_LISTED_TERMS)))
    console.lines(["In your own units:", *equation_lines(model, max_terms=2 * MAX_LISTED_TERMS)])


def _result_json(result: Result, diagnosis: Diagnosis | None) -> dict[str, Any]:
    model = result.model
    lines = [] if model.outcome == "diverged" else equations(model)
    values = [each for each in lines if each.form in ("value", "clipped")]
    return {
        "outcome": model.outcome,
        "epochs": model.epochs,
        "error": model.error,
        "rows": model.origin.rows,
        "activation": model.activation.name,
        "weights": model.weights.tolist(),
        "initial_weights": result.initial_weights.tolist(),
        "exact": model.exact,
        "decay": model.decay,
        "derived": model.settings.derive,
        "log_target": model.targets.logs,
        "terms": terms_of(model, diagnosis.term_importance) if diagnosis else None,
        "plain": score_json(plain) if (plain := result.plain and result.plain.validation) else None,
        "validation": score_json(result.validation) if result.validation else None,
        "baseline": result.baseline,
        "importance": diagnosis.importance if diagnosis else None,
        "test": score_json(result.test) if result.test else None,
        "accuracy": diagnosis.accuracy if diagnosis else None,
        "floor": diagnosis.floor.error if diagnosis else None,
        "floor_is_exact": diagnosis.floor.exact if diagnosis else None,
        "safe_speed": result.dataset.speed_bound,
        "verdicts": [verdict.kind for verdict in diagnosis.verdicts] if diagnosis else [],
        "equation": _by_name(values),
        "scores": _by_name([each for each in lines if each not in values]),
    }


def _by_name(lines: list[Equation]) -> dict[str, Equation] | None:
    return {each.name: each for each in lines} or None


def answer_plots(result: Result) -> AnswerPlots | None:
    if result.model.outcome == "diverged":
        return None
    matched = match_table(result.model, result.dataset.table)
    return AnswerPlots(matched, result.dataset.split, result.test or result.validation)


def training_plotters(
    flags: Flags, result: Result, diagnosis: Diagnosis | None, answers: AnswerPlots | None
) -> Plotters:
    model, dataset, axes = result.model, result.dataset, requested_axes(flags, result.dataset)
    replay = Replay(dataset, model.settings, model.epochs)

    def surface() -> Iterator[Figure]:
        weights = (axes[0] + 1, axes[1] + 1) if axes else default_axes(dataset)
        goal = model.weights if model.exact else None
        yield surface_figure(dataset, replay.path(Stop()), goal, 0, weights)

    run = Run(1, model, result.curve, diagnosis=diagnosis)
    plotters = {**curve_plotters([run], lambda _: replay), "surface": surface}
    if answers is None:
        return plotters
    rows = dataset.split.train
    terms = rank_terms(model, run.term_importance)
    terms = terms[: MAX_LISTED_TERMS if model.settings.improve else MAX_PLOTTED_COLUMNS]
    neurons = range(min(len(model.weights), MAX_PLOTTED_NEURONS))
    return {
        **plotters,
        "line": lambda: [decision_figure(answers.matched, rows, axes, 0)],
        "effects": lambda: (effects_figure(answers.matched, rows, name, 0) for name in terms),
        "bars": lambda: (weight_bars(model, neuron) for neuron in neurons),
        "layer": lambda: [layer_diagram(model, 0)],
        **answers.plotters,
    }


def requested_axes(flags: Flags, dataset: Dataset) -> tuple[int, int] | None:
    inputs = dataset.input_recipe

    def feature(ref: str) -> int:
        if ref in inputs.names:
            return inputs.names.index(ref)
        column = column_names(dataset.table, dataset.roles)[find_column(dataset.table, ref)]
        if column not in (columns := [each.column for each in inputs.features]):
            raise InputError(f"--axes takes two inputs: {list_text(inputs.names, 10)}.")
        return columns.index(column)

    axes = flags["axes"]
    return (feature(axes[0]), feature(axes[1])) if axes else None
