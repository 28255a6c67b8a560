"""One model's results as grids. The same grid is paged in the app, printed and exported."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Indices
from ..base.numbers import brief
from ..experiments.sweep import SweepPoint
from ..model.evaluation import Evaluation
from ..model.forecast import Forecast
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron, decode_answer, decode_column
from ..model.scores import ClassScore
from ..options.settings import Settings
from ..storage.replacing import FileKind, csv_kind
from ..table.dates import CLOCK, format_dates
from ..table.roles import Roles, column_names, series_roles
from ..table.split import Split
from ..table.table import Table
from ..table.variable import label_text
from .exports import csv_text
from .formatting import count
from .grid import Cell, Grid, grid_by_columns, grid_of

UNSEEN_CLASS = "(unseen)"
BAR_WIDTH = 16
OUTPUTS = csv_kind(
    "an export of outputs", r'Line,(.*,output,(diff|right)|.* out"?,.* (diff|right)"?)'
)
FORECAST = csv_kind("an export of a forecast", "Step ahead,.*")
SWEEP = csv_kind("an export of a sweep", "Speed,Outcome,Epochs,E")
_RIGHT = np.array(["yes", "NO", None], dtype=object)


def predictions_kind(grid: Grid) -> FileKind:
    """Recognise an export by its rows too, as a file of true values has the same header."""
    start = csv_text(replace(grid, length=min(grid.length, 1_000)))
    matches = start.__eq__ if grid.length <= 1_000 else lambda text: text.startswith(start)
    return FileKind("an export of these predictions", matches)


def weights_grid(model: Perceptron, by_weight: bool = False) -> Grid:
    """Return the weights with a row for each neuron or, if `by_weight`, for each weight."""
    headers = [f"w{number} {name}" for number, name in enumerate(model.inputs.names, 1)]
    if by_weight:
        pairs = zip(["w0", *headers], model.weights.T.tolist(), strict=True)
        return grid_of(["Weight", *model.targets.names], [[name, *row] for name, row in pairs])

    def rows(start: int, stop: int) -> list[list[Cell]]:
        return [[model.targets.names[at], *model.weights[at].tolist()] for at in range(start, stop)]

    return Grid(["Neuron", "w0", *headers], len(model.weights), rows)


def derived_rows(settings: Settings) -> dict[str | None, list[Cell]]:
    """Return the derived rows of `columns_grid` by expression. The key None is the log target."""
    rows: dict[str | None, list[Cell]] = {
        text: [text, "input", "derived", "", None] for text in settings.derive
    }
    if settings.log_target:
        rows[None] = ["log of the target", "target", "derived", "", None]
    return rows


def columns_grid(table: Table, roles: Roles, settings: Settings) -> Grid:
    names, derived = column_names(table, roles), list(derived_rows(settings).values())
    roles = series_roles(table, roles) if settings.window else roles

    def describe(index: int) -> list[Cell]:
        if index >= len(names):
            return derived[index - len(names)]
        column, role = table.columns[index], roles.of_column[index]
        shown: str = "ignored" if settings.window and role == "input" else role
        if index in roles.also_inputs and not settings.window:
            shown = f"{role}, input"
        kind = "classes" if index in roles.classes else column.kind
        kind = "codes" if kind == "number" and column.is_category else kind
        low, high = column.extent
        extent = "" if math.isnan(low) else f"{brief(low)} to {brief(high)}"
        if column.labels is not None:
            extent = count(len(column.labels), "label")
        if (dates := column.as_dates) and index not in roles.targets:
            days, layout = dates.days(), dates.layout
            ends = np.array([np.nanmin(days), np.nanmax(days)])
            kind, ends = ("time", ends) if layout == CLOCK else ("date", np.floor(ends))
            extent = " to ".join(format_dates(ends, layout))
        return [names[index], shown, "faulty" if column.fault else kind, extent, column.missing]

    return Grid(
        ["Column", "Role", "Kind", "Range", "Missing"],
        len(names) + len(derived),
        lambda start, stop: [describe(index) for index in range(start, stop)],
    )


def rows_grid(table: Table, roles: Roles) -> Grid:
    def rows(start: int, stop: int) -> list[Sequence[Cell]]:
        columns = [column.cells(slice(start, stop)) for column in table.columns]
        return list(zip(map(table.line, range(start, stop)), *columns, strict=True))

    return Grid(["Line", *column_names(table, roles)], len(table), rows)


def predictions_grid(
    matched: MatchedTable, kept: Sequence[int] = (), probabilities: bool = False
) -> Grid:
    """Return the table's `kept` columns, then the predictions, then each class's probability."""
    targets, columns = matched.model.targets.variables, [matched.table.columns[at] for at in kept]
    own = [column.name for column in columns]
    headers = [*own, *(f"{each.name} out" if each.name in own else each.name for each in targets)]
    if probabilities:
        matched.probabilities(np.arange(0))  # it refuses now, before anything is written
        for each in targets:
            prefix = f"{each.name}=" * (len(targets) > 1)
            headers += [f"P({prefix}{label_text(label)})" for label in each.labels or ()]

    def arrays(start: int, stop: int) -> list[NDArray[Any]]:
        indices = np.arange(start, stop)
        by_target = matched.probabilities(indices).values() if probabilities else ()
        return [
            *(column.as_typed(indices) for column in columns),
            *map(decode_column, targets, matched.answers(indices).T),
            *(each for by_label in by_target for each in by_label.T),
        ]

    return grid_by_columns(headers, len(matched.table), arrays, fixed=0)


def outputs_grid(matched: MatchedTable, split: Split | None, order: Indices | None = None) -> Grid:
    """Return each row's target, output and residual, or only the output if it has no targets."""
    table, targets = matched.table, matched.model.targets.variables
    ids = [column for column in table.columns if column.typed is not None]
    headers = ["Line", *(["Set"] if split else [])]
    fixed = len(headers)
    headers += [column.name for column in ids]
    for target in targets:
        output = "output" if len(targets) == 1 else f"{target.name} out"
        verdict = "right" if target.labels else "diff"
        verdict = verdict if len(targets) == 1 else f"{target.name} {verdict}"
        headers += [target.name, output, verdict] if matched.targets else [target.name]

    def arrays(start: int, stop: int) -> list[NDArray[Any]]:
        indices = np.arange(start, stop) if order is None else order[start:stop]
        cells = [table.all_lines[indices], *([split.sets_of(indices)] if split else [])]
        cells += [column.as_typed(indices) for column in ids]
        if not matched.targets:
            return [*cells, *map(decode_column, targets, matched.answers(indices).T)]
        given = matched.targets.values(), matched.y_true(indices).T, matched.answers(indices).T
        for target, column, y_true, answers in zip(targets, *given, strict=True):
            residuals: NDArray[Any] = y_true - answers
            if target.labels:
                residuals = _RIGHT[np.where(np.isnan(residuals), 2, residuals != 0)]
            elif column.is_text:
                residuals = np.full(len(indices), np.nan)
            cells += [column.array(indices), decode_column(target, answers), residuals]
        return cells

    return grid_by_columns(headers, len(table), arrays, fixed)


def sweep_grid(points: Sequence[SweepPoint]) -> Grid:
    rows = [[point.speed, point.outcome, point.epochs, point.error] for point in points]
    return grid_of(["Speed", "Outcome", "Epochs", "E"], rows)


def forecast_grid(forecast: Forecast) -> Grid:
    """Return a row for each step of each series, with its group and date where it has them."""
    targets, dates = forecast.matched.model.targets.variables, forecast.dates
    steps = [*range(1, forecast.steps + 1)] * len(forecast.answers)
    labels: list[tuple[str, Sequence[Cell]]] = [*forecast.groups.items()]
    labels += [(forecast.timeline.time_name, dates)] if dates else []
    answers = forecast.answers.reshape(-1, len(targets)).tolist()
    rows: list[list[Cell]] = [
        [step, *(cells[at] for _, cells in labels), *map(decode_answer, targets, row)]
        for at, (step, row) in enumerate(zip(steps, answers, strict=True))
    ]
    headers = ["Step ahead", *(name for name, _ in labels), *(target.name for target in targets)]
    return grid_of(headers, rows)


def score_grids(evaluation: Evaluation) -> list[Grid]:
    numbers = [
        [name, each.rmse, each.baseline, each.mae, each.r2]
        for name, each in evaluation.numbers.items()
    ]
    grids = [grid_of(["Target", "RMSE", "Baseline", "MAE", "R²"], numbers)] if numbers else []
    return grids + [_confusion_grid(name, score) for name, score in evaluation.classes.items()]


def worst_grid(evaluation: Evaluation, model: Perceptron) -> Grid:
    headers = [each for target in model.targets.variables for each in (target.name, "answer")]
    rows: list[list[Cell]] = [
        [wrong.line, *chain(*zip(wrong.targets, wrong.answers, strict=True))]
        for wrong in evaluation.worst
    ]
    return grid_of(["Worst: line", *headers], rows)


def importance_grid(importance: Mapping[str, float]) -> Grid:
    largest = max(importance.values(), default=0.0) or 1.0
    rows: list[list[Cell]] = [
        [name, f"{fraction:6.1%}", "█" * round(BAR_WIDTH * fraction / largest)]
        for name, fraction in importance.items()
    ]
    return grid_of(["Input", "Impact", ""], rows)


def _confusion_grid(name: str, score: ClassScore) -> Grid:
    def round_rates(rates: dict[str, float | None]) -> list[Cell]:
        return [fraction and round(fraction, 3) for fraction in rates.values()]

    recalls = *round_rates(score.recall), 0
    lines = zip((*score.labels, UNSEEN_CLASS), score.confusion, recalls, strict=False)
    rows: list[list[Cell]] = [[label, *counts, recall] for label, counts, recall in lines]
    rows.append(["Precision", *round_rates(score.precision), None])
    return grid_of([f"{name} ↓ answer →", *score.labels, "Recall"], rows)
