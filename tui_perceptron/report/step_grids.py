"""Grids of the arithmetic of single training steps."""

import numpy as np

from ..base.errors import InputError
from ..learning.stepping import Step, Stepper
from ..model.perceptron import Perceptron
from ..storage.replacing import csv_kind
from .grid import Cell, Grid, grid_of

MAX_STEP_CELLS = 5_000_000

STEPS = csv_kind("an export of steps", "Epoch,Line,Neuron,Speed,x0,.* after")


def step_grid(step: Step, model: Perceptron, neuron: int, name_width: int) -> Grid:
    """Show what one row did to each weight of one neuron."""

    def weight_name(index: int) -> str:
        bias = "bias" if model.settings.bias else "(off)"
        name = model.inputs.names[index - 1] if index else bias
        room = max(2, name_width - len(f"w{index} "))
        if len(name) > room and "=" in name:  # the category tells more than its column
            name = name.rpartition("=")[2]
        return f"w{index} {name if len(name) <= room else name[: room - 1] + '…'}"

    columns = {"x": step.inputs, "Before": step.before[neuron], "Change": step.change[neuron]}
    if step.total is not None:
        columns["Sum"] = step.total[neuron]
    if step.total is None or step.error is not None:
        columns["After"] = step.after[neuron]
    if len(columns) > 4 and name_width < 20:  # the end of a batch, where the sum matters more
        del columns["x"]
    values = np.column_stack(list(columns.values()))
    return Grid(
        ["Weight", *columns],
        len(values),
        lambda start, stop: [[weight_name(i), *values[i].tolist()] for i in range(start, stop)],
    )


def check_step_limit(stepper: Stepper, last: int, advice: str) -> None:
    """Refuse an export past the limit, unless the run ends before it gets there."""
    limit = max(1, MAX_STEP_CELLS // (3 * stepper.dataset.n_neurons * stepper.dataset.n_weights))
    if last > limit and (stepper.rows > limit or stepper.step_at(limit + 1)):
        raise InputError(
            f"That is too many steps to export: the limit here is {limit:,}, and an epoch has"
            f" {stepper.rows:,}. {advice}"
        )


def steps_grid(stepper: Stepper, last: int) -> Grid:
    """Return a row for each step up to `last` and each neuron, to be checked by hand."""
    check_step_limit(stepper, last, "Step back, and export again.")
    dataset, width = stepper.dataset, stepper.dataset.n_weights
    decay = [dataset.decay] if dataset.decay else []
    headers = [
        *("Epoch", "Line", "Neuron", "Speed"),
        *(f"x{i}" for i in range(width)),
        *(f"w{i} before" for i in range(width)),
        *("S", "Y", "T", "T - Y"),
        *["Decay"] * len(decay),
        *(f"w{i} sum" for i in range(width) if dataset.batch),
        *(f"w{i} after" for i in range(width)),
    ]
    rows: list[list[Cell]] = [
        [
            *(step.epoch, dataset.table.line(step.row), name, step.speed),
            *step.inputs.tolist(),
            *step.before[neuron].tolist(),
            *map(float, (step.nets[neuron], step.outputs[neuron], step.targets[neuron])),
            float(step.targets[neuron] - step.outputs[neuron]),
            *decay,
            *([] if step.total is None else step.total[neuron].tolist()),
            *step.after[neuron].tolist(),
        ]
        for step in stepper.steps(last)
        for neuron, name in enumerate(dataset.target_recipe.names)
    ]
    return grid_of(headers, rows, fixed=2)
