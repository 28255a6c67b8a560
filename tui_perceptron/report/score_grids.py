"""Grids of a model's scores, worst rows and feature importance."""

from collections.abc import Mapping
from itertools import chain

from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron
from ..model.scores import ClassScore
from .grid import Cell, Grid, grid_of

UNSEEN_CLASS = "(unseen)"
BAR_WIDTH = 16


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
