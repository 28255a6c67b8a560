"""Grids that compare several runs."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..base.arrays import Floats, Indices
from ..experiments.comparison import BASES, Comparison, setting_text
from ..experiments.history import COMMON_E, Run, scales_differ
from ..model.perceptron import Perceptron, decode_answer
from ..options.settings import SETTINGS
from ..storage.replacing import csv_kind
from .grid import Cell, Grid, grid_by_columns, grid_of

COMPARISON = csv_kind("an export of a comparison", r"Run(,\d+)+")
ERRORS = csv_kind("an export of errors by epoch", "(Run,)?Epoch,E,MSE,Test E,Mistakes")


def runs_grid(comparison: Comparison) -> Grid:
    """Return a summary with a row for each run."""
    headers, *columns = zip(*_summary_rows(comparison), strict=True)
    pairs = zip(comparison.runs, columns, strict=True)
    rows = [[run.number, *column, run.command] for run, column in pairs]
    return grid_of(["Run", *map(str, headers), "Command"], rows)


def comparison_grid(
    comparison: Comparison, max_weights: int | None = None, max_answers: int | None = None
) -> Grid:
    """Return a column for each run, with its outcome, scores, weights and predictions."""
    runs = comparison.runs
    starts = [_weights_by_name(run.model, run.initial_weights) for run in runs]
    models = (run.model if run in comparison.not_diverged else None for run in runs)
    ends = [_weights_by_name(model, model.weights) if model else {} for model in models]
    above = _summary_rows(comparison)
    for stage, layers in (("Initial", starts), ("Final", ends)):
        names = list(dict.fromkeys(name for layer in layers for name in layer))[:max_weights]
        above += [[f"{stage} {name}", *(layer.get(name) for layer in layers)] for name in names]
    matched = next(iter(comparison.answers.values()), None)
    per_row = len(matched.model.targets.variables) if matched else 1
    answers = min(len(matched.table), max_answers or len(matched.table)) if matched else 0

    def rows(start: int, stop: int) -> list[list[Cell]]:
        first, last = (max(0, index - len(above)) for index in (start, stop))
        below = list(_answer_rows(comparison, np.arange(first // per_row, -(-last // per_row))))
        return above[start:stop] + below[first % per_row :][: last - first]

    return Grid(["Run", *(str(run.number) for run in runs)], len(above) + answers * per_row, rows)


def errors_grid(by_run: Mapping[int, Floats]) -> Grid:
    """Return the errors by epoch, from each run's `Replay.every_epoch` under its number."""
    parts = [np.column_stack([np.full(len(it), number), it]) for number, it in by_run.items()]
    run, epoch, error, test, mistakes = np.vstack(parts).T
    with np.errstate(over="ignore"):
        values = np.column_stack([run, epoch, error, error**2, test, mistakes])
    first = 0 if len(by_run) > 1 else 1
    headers = ["Run", "Epoch", "E", "MSE", "Test E", "Mistakes"][first:]
    return grid_by_columns(
        headers, len(values), lambda start, stop: [*values[start:stop, first:].T], 1
    )


def outcome_of(model: Perceptron) -> str:
    return "exact" if model.exact else model.outcome


def common_errors(runs: Sequence[Run]) -> tuple[str, list[float | None]]:
    """Return the name of E and each run's value, on a common scale if their scales differ."""
    rescaled = scales_differ(runs)
    return COMMON_E if rescaled else "E", [
        None if it.outcome == "diverged" else it.error * (it.to_common_scale if rescaled else 1)
        for it in (run.model for run in runs)
    ]


def _summary_rows(comparison: Comparison) -> list[list[Cell]]:
    runs, (error_name, errors) = comparison.runs, common_errors(comparison.runs)
    rows: list[list[Cell]] = [
        [SETTINGS[name].label, *(setting_text(run, name) for run in runs)]
        for name in comparison.varied
    ]
    rows += [
        ["Outcome", *(outcome_of(run.model) for run in runs)],
        ["Epochs", *(run.model.epochs for run in runs)],
        [error_name, *errors],
    ]
    measure = comparison.measure[0].upper() + comparison.measure[1:]
    for basis, name in reversed(BASES.items()):  # the one that ranks them comes first
        scores = [comparison.score(run, basis) for run in runs]
        if any(score is not None for score in scores):
            rows.append([f"{measure}, {name if basis == 'validation' else basis}", *scores])
    return rows


def _weights_by_name(model: Perceptron, weights: Floats | None) -> dict[str, float]:
    if weights is None:
        return {}
    names = ["w0", *model.inputs.names]
    neurons = [f" → {name}" * (len(weights) > 1) for name in model.targets.short_names]
    return {
        name + neuron: weight
        for neuron, row in zip(neurons, weights.tolist(), strict=True)
        for name, weight in zip(names, row, strict=True)
    }


def _answer_rows(comparison: Comparison, rows: Indices) -> Iterator[list[Cell]]:
    if not len(rows):
        return
    first = next(iter(comparison.answers.values()))
    by_run = {
        number: [
            {it.name: decode_answer(it, value) for it, value in zip(targets, row, strict=True)}
            for row in matched.answers(rows).tolist()
        ]
        for number, matched in comparison.answers.items()
        if (targets := matched.model.targets.variables)
    }
    for index, row in enumerate(rows.tolist()):
        for name in (target.name for target in first.model.targets.variables):
            found = (by_run.get(run.number) for run in comparison.runs)
            cells = (answers[index].get(name) if answers else None for answers in found)
            yield [f"Line {first.table.line(row)}: {name}", *cells]
