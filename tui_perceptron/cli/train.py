"""tui-perceptron train"""

import os
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from .. import api
from ..files.atomic import is_stream
from ..files.exports import export_csv
from ..files.model_file import is_model_file
from ..files.weights_file import write_weights
from ..network.diagnosis import Diagnosis, diagnose
from ..network.equation import Equation, equations
from ..network.errors import InputError, Stop
from ..network.evaluation import pair
from ..network.roles import find_column
from ..network.stepping import Stepper
from ..network.training import Result
from ..network.words import brief, listed
from ..plots.figure import Figure
from ..plots.layer import bars_figure, fit_figure, line_figure, telling_inputs
from ..plots.learning import error_figure
from ..report.grids import outputs_grid, steps_grid, weights_grid
from ..report.sentences import equation_line, outcome_line, shape_line
from .console import Console, stop_on_interrupt
from .opening import open_requested
from .options import PLOTS
from .request import Request
from .scores import exit_status, score_json, show_scores

MOST_PLOTTED_NEURONS = 4
_OUTPUTS = ("save", "export_weights", "export_outputs", "export_steps")


def run(request: Request) -> int:
    console, settings = Console(request), request.settings
    paths = _paths(request)
    table = open_requested(request, console).table

    def show_progress(result: Result) -> None:
        epochs, error = result.model.epochs, brief(result.model.error)
        console.progress(epochs / settings.epoch_limit, f"Epoch {epochs:,}: E = {error}")

    with stop_on_interrupt() as stop:
        result = api.train(
            table, on_progress=show_progress, stop=stop, **vars(settings), **vars(request.choice)
        )
    model = result.model
    try:
        written = list(_write(request, result, paths))
    finally:  # a file that cannot be written must not cost the weights
        diagnosis = None if model.outcome == "stopped" else diagnose(result, Stop())
        if not console.json:
            _show(console, request, result, diagnosis)
    verdicts = diagnosis.verdicts if diagnosis else {}
    notes = [*verdicts.values(), *result.notes, *written]
    console.finish(_json(result, diagnosis), notes)
    return exit_status(stopped=model.outcome == "stopped", missed=result.missed)


def _paths(request: Request) -> dict[str, Path]:
    """The files to write, by flag. None may cost another, or a table."""
    paths = {flag: path for flag in _OUTPUTS if (path := request.output(flag))}
    for first, second in combinations(paths.values(), 2):
        if os.path.realpath(first) == os.path.realpath(second) and not is_stream(first):
            raise InputError(f"Two flags would write {second}; give each its own name.")
    saved = paths.get("save")
    if saved and saved.is_file() and saved.stat().st_size and not is_model_file(str(saved)):
        raise InputError(f"{saved} exists and is not a model; give --save another name.")
    return paths


def _write(request: Request, result: Result, paths: dict[str, Path]) -> Iterator[str]:
    model, sample = result.model, result.sample
    for flag, path in paths.items():
        if flag == "export_steps":
            last = min(request.flags["step_epochs"], model.epochs) * len(sample.train)
            export_csv(steps_grid(Stepper(sample, model.settings), last), path, Stop())
        elif model.outcome == "diverged":
            yield f"{path} was not written, because the run diverged."
            continue
        elif flag == "save":
            api.save(model, path)
        elif flag == "export_weights":
            write_weights(model, path)
        else:
            export_csv(outputs_grid(pair(model, sample.table), sample.split), path, Stop())
        yield f"Wrote {path}."


def _show(console: Console, request: Request, result: Result, diagnosis: Diagnosis | None) -> None:
    model, sample = result.model, result.sample
    shape = shape_line(sample.table, sample.roles)
    console.lines([f"{sample.table.name} · {shape} · {model.activation.name}", outcome_line(model)])
    if model.outcome != "diverged":
        console.grid(weights_grid(model))
        console.lines(["In your own units:", *map(equation_line, equations(model))])
    if result.test:
        show_scores(console, result.test)
    for figure in _figures(request, result, diagnosis):
        console.figure(figure)


def _figures(request: Request, result: Result, diagnosis: Diagnosis | None) -> Iterator[Figure]:
    model, split = result.model, result.sample.split
    wanted = PLOTS if "all" in request.flags["plot"] else request.flags["plot"]
    if "error" in wanted:
        floor = diagnosis.floor if diagnosis else None
        yield error_figure({"train": result.curve}, model.settings.epsilon, floor)
    if model.outcome == "diverged":
        return
    pairing = pair(model, result.sample.table)
    neurons = range(min(len(model.weights), MOST_PLOTTED_NEURONS))
    if "fit" in wanted:
        rows = {"train": split.train, "test": split.test}
        yield from (fit_figure(pairing, rows, neuron) for neuron in neurons)
    if "line" in wanted or request.flags["axes"]:
        yield line_figure(pairing, split.train, _axes(request, result), 0)
    if "bars" in wanted:
        yield from (bars_figure(model, neuron) for neuron in neurons)


def _axes(request: Request, result: Result) -> tuple[int, int]:
    inputs, sample = result.model.inputs, result.sample

    def unit(ref: str) -> int:
        if ref in inputs.names:
            return inputs.names.index(ref)
        if (column := find_column(sample.table, ref)) not in sample.roles.inputs:
            raise InputError(f"--axes takes two inputs: {listed(inputs.names, 10)}.")
        return int(inputs.spans[sample.roles.inputs.index(column)].start)

    axes = request.flags["axes"]
    return (unit(axes[0]), unit(axes[1])) if axes else telling_inputs(result.model)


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
        "test": score_json(result.test) if result.test else None,
        "accuracy": diagnosis.accuracy if diagnosis else None,
        "floor": diagnosis.floor.error if diagnosis else None,
        "floor_is_exact": diagnosis.floor.exact if diagnosis else None,
        "safe_speed": result.sample.speed_bound,
        "verdicts": list(diagnosis.verdicts) if diagnosis else [],
        "equation": _by_name(values),
        "scores": _by_name([each for each in lines if each not in values]),
    }


def _by_name(lines: list[Equation]) -> dict[str, Equation] | None:
    return {each.name: each for each in lines} or None
