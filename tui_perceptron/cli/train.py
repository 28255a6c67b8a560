"""tui-perceptron train"""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from ..base.errors import InputError
from ..base.stop import Stage, Stop
from ..experiments.diagnosis import Diagnosis, diagnose
from ..experiments.search.gains import gain_so_far
from ..experiments.search.search import Search
from ..learning.sample import Sample
from ..learning.stepping import Stepper
from ..learning.training import Result
from ..model.equation import Equation, equations
from ..model.matched import match_table
from ..model.responses import rows_worst_first
from ..operations.running import run_training
from ..operations.task import task_for
from ..options.settings import Settings
from ..plots.effects import effects_figure, telling_columns
from ..plots.figure import Figure
from ..plots.layer import bars_figure, fit_figure, line_figure, telling_inputs
from ..plots.learning import error_figure
from ..report.equation_text import equation_lines
from ..report.exports import export_csv
from ..report.result_grids import OUTPUTS, outputs_grid, weights_grid
from ..report.score_grids import importance_grid
from ..report.sentences import (
    epoch_line,
    outcome_line,
    search_line,
    shape_line,
    stage_line,
    test_line,
    validation_line,
    validation_method,
)
from ..report.step_grids import STEPS, require_few_steps, steps_grid
from ..report.wording import FOR_COMMANDS
from ..report.words import listed
from ..storage.atomic import is_stream
from ..storage.model_file import MODEL, write_model
from ..storage.weights_file import weights_kind, write_weights
from ..table.roles import column_names, find_column
from .console import Console, stop_on_interrupt
from .flags import Flags
from .opening import open_requested
from .options import PLOTS
from .outputs import Output, requested_output
from .scores import exit_status, score_json, show_roc, show_scores

MOST_PLOTTED_NEURONS = MOST_PLOTTED_COLUMNS = 4
MOST_RANKED_INPUTS = 10
_OUTPUTS = ("save", "export_weights", "export_outputs", "export_steps")


def run(flags: Flags) -> int:
    console, outputs = Console(flags), _outputs(flags)
    task = task_for(open_requested(flags, console).table, flags.request)

    def progressed(result: Result) -> None:
        model = result.model
        console.progress(model.epochs / task.settings.epoch_limit, epoch_line(model))

    def staged(stage: Stage) -> None:
        console.progress(stage.share, stage_line(stage))

    def searched(search: Search) -> None:
        gain = gain_so_far(search)
        console.progress(
            search.share, search_line(search.share, FOR_COMMANDS.words(gain) if gain else "")
        )

    with stop_on_interrupt() as stop:
        refuse = partial(_refuse_before_training, flags, task.settings, outputs)
        result = run_training(task, stop, progressed, refuse, staged, searched)
    model = result.model
    stopped = model.outcome == "stopped" or (task.settings.improve and stop.requested)
    try:
        written = list(_write(flags, result, outputs, stopped))
    finally:  # a file that cannot be written must not cost the weights
        diagnosis = None if model.outcome == "stopped" else diagnose(result, Stop())
        remarks = [] if console.json else _show(console, flags, result, diagnosis)
    verdicts = diagnosis.verdicts if diagnosis else ()
    headed = result.improvement if result.plain and not console.json else None
    notes = (note for note in result.findings if note is not headed)
    console.finish(_json(result, diagnosis), [*verdicts, *notes, *remarks, *written])
    return exit_status(stopped=stop.requested, missed=result.missed)


def _outputs(flags: Flags) -> dict[str, Output]:
    outputs = {flag: output for flag in _OUTPUTS if (output := requested_output(flags, flag))}
    for first, second in combinations((output.path for output in outputs.values()), 2):
        if os.path.realpath(first) == os.path.realpath(second) and not is_stream(first):
            raise InputError(f"Two flags would write {second}; give each its own name.")
    return outputs


def _refuse_before_training(
    flags: Flags, settings: Settings, outputs: dict[str, Output], sample: Sample
) -> None:
    kinds = MODEL, weights_kind(sample.targets.width, sample.width), OUTPUTS, STEPS
    for flag, kind in zip(_OUTPUTS, kinds, strict=True):
        if flag in outputs:
            outputs[flag].require_kind(kind)
    if "export_steps" in outputs:
        last = flags["step_epochs"] * len(sample.train)
        cure = "Lower --step-epochs, or train on fewer rows (--rows)."
        require_few_steps(Stepper(sample, settings), last, cure)
    _given_axes(flags, sample)


def _write(
    flags: Flags, result: Result, outputs: dict[str, Output], stopped: bool
) -> Iterator[str]:
    model, sample = result.model, result.sample
    for flag, output in outputs.items():
        path, note = output.destination(stopped)
        if not model.epochs:
            note = f"{output.path} was not written, because no epoch was finished."
        elif flag == "export_steps":
            last = min(flags["step_epochs"], model.epochs) * len(sample.train)
            export_csv(steps_grid(Stepper(sample, model.settings), last), path, Stop())
        elif model.outcome == "diverged":
            note = f"{path} was not written, because the run diverged."
        elif flag == "save":
            write_model(model, path, output.forced)
        elif flag == "export_weights":
            write_weights(model, path)
        else:
            matched = match_table(model, sample.table)
            order = rows_worst_first(matched) if flags["worst_first"] else None
            export_csv(outputs_grid(matched, sample.split, order), path, Stop())
        yield note


def _show(console: Console, flags: Flags, result: Result, diagnosis: Diagnosis | None) -> list[str]:
    """Returns the notes on what could not be shown."""
    model, sample, validation = result.model, result.sample, result.validation
    title = (
        f"{sample.table.name} · {shape_line(sample.table, sample.roles)} · {model.activation.name}"
    )
    gain = [FOR_COMMANDS.words(result.improvement)] if result.plain and result.improvement else []
    console.lines(
        [title, *gain, *([validation_line(validation)] if validation else []), outcome_line(model)]
    )
    if model.outcome != "diverged":
        console.grid(weights_grid(model, by_weight=len(model.inputs.derived) > 2))
        console.lines(["In your own units:", *equation_lines(model)])
    if diagnosis and len(diagnosis.importance) > 1:
        grid = importance_grid(diagnosis.importance)
        console.grid(replace(grid, length=min(grid.length, MOST_RANKED_INPUTS)))
    if result.test:
        show_scores(console, test_line(result.test), result.test, model)
    elif validation:
        show_scores(console, validation_method(validation), validation, model)
    for figure in _figures(flags, result, diagnosis):
        console.figure(figure)
    no_curve = (
        show_roc(console, result.test or validation) if {"roc", "all"} & {*flags["plot"]} else []
    )
    return no_curve * ("roc" in flags["plot"])


def _figures(flags: Flags, result: Result, diagnosis: Diagnosis | None) -> Iterator[Figure]:
    model, split = result.model, result.sample.split
    wanted = PLOTS if "all" in flags["plot"] else flags["plot"]
    if "error" in wanted:
        floor = diagnosis.floor if diagnosis else None
        yield error_figure({"train": result.curve}, model.settings.epsilon, floor)
    if model.outcome == "diverged":
        return
    matched = match_table(model, result.sample.table)
    neurons = range(min(len(model.weights), MOST_PLOTTED_NEURONS))
    if "fit" in wanted:
        rows = {"train": split.train, "test": split.test}
        yield from (fit_figure(matched, rows, neuron) for neuron in neurons)
    if "line" in wanted or flags["axes"]:
        axes = _given_axes(flags, result.sample) or telling_inputs(model)
        yield line_figure(matched, split.train, axes, 0)
    if "effects" in wanted:
        columns = telling_columns(model, diagnosis.importance if diagnosis else {})
        yield from (
            effects_figure(matched, split.train, at, 0) for at in columns[:MOST_PLOTTED_COLUMNS]
        )
    if "bars" in wanted:
        yield from (bars_figure(model, neuron) for neuron in neurons)


def _given_axes(flags: Flags, sample: Sample) -> tuple[int, int] | None:
    inputs = sample.inputs

    def unit(ref: str) -> int:
        if ref in inputs.names:
            return inputs.names.index(ref)
        column = column_names(sample.table, sample.roles)[find_column(sample.table, ref)]
        if column not in (columns := [each.column for each in inputs.units]):
            raise InputError(f"--axes takes two inputs: {listed(inputs.names, 10)}.")
        return columns.index(column)

    axes = flags["axes"]
    return (unit(axes[0]), unit(axes[1])) if axes else None


def _json(result: Result, diagnosis: Diagnosis | None) -> dict[str, Any]:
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
        "exact": model.exact,
        "decay": model.decay,
        "derived": model.settings.expressions,
        "log_target": model.settings.log_target,
        "plain": score_json(plain) if (plain := result.plain and result.plain.validation) else None,
        "validation": score_json(result.validation) if result.validation else None,
        "baseline": result.baseline,
        "importance": diagnosis.importance if diagnosis else None,
        "test": score_json(result.test) if result.test else None,
        "accuracy": diagnosis.accuracy if diagnosis else None,
        "floor": diagnosis.floor.error if diagnosis else None,
        "floor_is_exact": diagnosis.floor.exact if diagnosis else None,
        "safe_speed": result.sample.speed_bound,
        "verdicts": [verdict.kind for verdict in diagnosis.verdicts] if diagnosis else [],
        "equation": _by_name(values),
        "scores": _by_name([each for each in lines if each not in values]),
    }


def _by_name(lines: list[Equation]) -> dict[str, Equation] | None:
    return {each.name: each for each in lines} or None
