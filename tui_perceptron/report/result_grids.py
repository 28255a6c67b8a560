"""Results as tables. The same grid is paged in the app, printed and exported."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..base.errors import InputError
from ..base.numbers import brief
from ..experiments.sweep import Point
from ..learning.stepping import Step, Stepper
from ..model.evaluation import ClassScore, Evaluation, MatchedTable
from ..model.perceptron import Perceptron, answer_of
from ..storage.replacing import Kind, headed
from ..table.roles import Roles, column_names
from ..table.split import Split
from ..table.table import Table
from .exports import header_line
from .grid import Cell, Grid, grid_of
from .words import count

UNSEEN_CLASS = "(unseen)"
MOST_STEP_CELLS = 5_000_000

OUTPUTS = headed(
    "an export of outputs", r'Line,(.*,output,(diff|right)|.* out"?,.* (diff|right)"?)'
)
SWEEP = headed("an export of a sweep", "Speed,Outcome,Epochs,E")
STEPS = headed("an export of steps", "Epoch,Line,Neuron,Speed,x0,.* after")


def predictions_kind(grid: Grid) -> Kind:
    """Nothing but the targets' names tells predictions from any other table."""
    return headed("an export of these predictions", f"(Line,)?{re.escape(header_line(grid))}")


def weights_grid(model: Perceptron) -> Grid:
    headers = [f"w{number} {name}" for number, name in enumerate(model.inputs.names, 1)]
    return Grid(
        ["Neuron", "w0", *headers],
        len(model.weights),
        lambda start, stop: [
            [model.targets.names[neuron], *model.weights[neuron].tolist()]
            for neuron in range(start, stop)
        ],
    )


def columns_grid(table: Table, roles: Roles) -> Grid:
    names = column_names(table, roles)

    def describe(index: int) -> list[Cell]:
        column, role = table.columns[index], roles.of_column[index]
        kind = "classes" if index in roles.classes else column.kind
        low, high = column.extent
        extent = "" if math.isnan(low) else f"{brief(low)} to {brief(high)}"
        if column.labels is not None:
            extent = count(len(column.labels), "label")
        return [names[index], role, "faulty" if column.fault else kind, extent, column.missing]

    return Grid(
        ["Column", "Role", "Kind", "Range", "Missing"],
        len(names),
        lambda start, stop: [describe(index) for index in range(start, stop)],
    )


def rows_grid(table: Table, roles: Roles) -> Grid:
    def rows(start: int, stop: int) -> list[Sequence[Cell]]:
        columns = [column.cells(slice(start, stop)) for column in table.columns]
        return list(zip(map(table.line, range(start, stop)), *columns, strict=True))

    return Grid(["Line", *column_names(table, roles)], len(table), rows)


def predictions_grid(matched: MatchedTable) -> Grid:
    targets = matched.model.targets.variables

    def rows(start: int, stop: int) -> list[list[Cell]]:
        answers = matched.answers(np.arange(start, stop)).tolist()
        return [list(map(answer_of, targets, row)) for row in answers]

    return Grid([target.name for target in targets], len(matched.table), rows, fixed=0)


def outputs_grid(matched: MatchedTable, split: Split | None) -> Grid:
    """Target, output and difference for each row; only the output where targets are lacking."""
    table, targets = matched.table, matched.model.targets.variables
    predictions = predictions_grid(matched)
    headers = ["Line", *(["Set"] if split else [])]
    fixed = len(headers)
    for target in targets:
        output = "output" if len(targets) == 1 else f"{target.name} out"
        miss = "right" if target.labels else "diff"
        miss = miss if len(targets) == 1 else f"{target.name} {miss}"
        headers += [target.name, output, miss] if matched.targets else [target.name]

    def rows(start: int, stop: int) -> list[list[Cell]]:
        part, found = slice(start, stop), []
        truths = [column.cells(part) for column in matched.targets.values()]
        places = matched.truths(np.arange(start, stop)) if matched.targets else np.empty(0)
        for offset, answers in enumerate(predictions.rows(start, stop)):
            row: list[Cell] = [table.line(start + offset)]
            row += [split.set_of(start + offset)] if split else []
            for index, answer in enumerate(answers):
                if not matched.targets:
                    row.append(answer)
                    continue
                truth, labels = truths[index][offset], targets[index].labels
                miss: Cell = None
                if labels and truth is not None and answer is not None:
                    miss = "yes" if labels.index(answer) == places[offset, index] else "NO"
                elif isinstance(truth, float) and isinstance(answer, float):
                    miss = truth - answer
                row += [truth, answer, miss]
            found.append(row)
        return found

    return Grid(headers, len(table), rows, fixed)


def score_grids(evaluation: Evaluation) -> list[Grid]:
    numbers = [[name, each.rmse, each.mae, each.r2] for name, each in evaluation.numbers.items()]
    grids = [grid_of(["Target", "RMSE", "MAE", "R²"], numbers)] if numbers else []
    return grids + [_confusion(name, score) for name, score in evaluation.classes.items()]


def _confusion(name: str, score: ClassScore) -> Grid:
    pairs = zip((*score.labels, UNSEEN_CLASS), score.confusion, strict=False)
    return grid_of([f"{name} ↓ answer →", *score.labels], [[label, *row] for label, row in pairs])


def sweep_grid(points: Sequence[Point]) -> Grid:
    rows = [[point.speed, point.outcome, point.epochs, point.error] for point in points]
    return grid_of(["Speed", "Outcome", "Epochs", "E"], rows)


def step_grid(step: Step, model: Perceptron, neuron: int, name_width: int) -> Grid:
    """What one row did to each weight of one neuron."""

    def named(place: int) -> str:
        name = model.inputs.names[place - 1] if place else "bias"
        room = max(2, name_width - len(f"w{place} "))
        if len(name) > room and "=" in name:  # the category tells more than its column
            name = name.rpartition("=")[2]
        return f"w{place} {name if len(name) <= room else name[: room - 1] + '…'}"

    before, after = step.before[neuron].tolist(), step.after[neuron].tolist()
    values = step.inputs.tolist()
    return Grid(
        ["Weight", "x", "Before", "Change", "After"],
        len(values),
        lambda start, stop: [
            [named(i), values[i], before[i], after[i] - before[i], after[i]]
            for i in range(start, stop)
        ],
    )


def require_few_steps(stepper: Stepper, last: int, cure: str) -> None:
    """Refuse an export past the limit, unless the run ends before it gets there."""
    most = max(1, MOST_STEP_CELLS // (3 * stepper.sample.targets.width * stepper.sample.width))
    if last > most and (stepper.rows > most or stepper.step_numbered(most + 1)):
        raise InputError(
            f"That is too many steps to export: the limit here is {most:,}, and an epoch has"
            f" {stepper.rows:,}. {cure}"
        )


def steps_grid(stepper: Stepper, last: int) -> Grid:
    """A row for each step up to `last` and each neuron, to be checked by hand."""
    require_few_steps(stepper, last, "Step back, and export again.")
    sample, width = stepper.sample, stepper.sample.width
    headers = [
        *("Epoch", "Line", "Neuron", "Speed"),
        *(f"x{i}" for i in range(width)),
        *(f"w{i} before" for i in range(width)),
        *("S", "Y", "T", "T - Y"),
        *(f"w{i} after" for i in range(width)),
    ]
    rows: list[list[Cell]] = [
        [
            *(step.epoch, sample.table.line(step.row), name, step.speed),
            *step.inputs.tolist(),
            *step.before[neuron].tolist(),
            *map(float, (step.nets[neuron], step.outputs[neuron], step.targets[neuron])),
            float(step.targets[neuron] - step.outputs[neuron]),
            *step.after[neuron].tolist(),
        ]
        for step in stepper.steps(last)
        for neuron, name in enumerate(sample.targets.names)
    ]
    return grid_of(headers, rows, fixed=2)
