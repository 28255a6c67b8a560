"""How good a model is, and why, as tables."""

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
    return grids + [_confusion(name, score) for name, score in evaluation.classes.items()]


def worst_grid(evaluation: Evaluation, model: Perceptron) -> Grid:
    headers = [each for target in model.targets.variables for each in (target.name, "answer")]
    rows: list[list[Cell]] = [
        [miss.line, *chain(*zip(miss.targets, miss.answers, strict=True))]
        for miss in evaluation.worst
    ]
    return grid_of(["Worst: line", *headers], rows)


def importance_grid(importance: Mapping[str, float]) -> Grid:
    largest = max(importance.values(), default=0.0) or 1.0
    rows: list[list[Cell]] = [
        [name, f"{share:6.1%}", "█" * round(BAR_WIDTH * share / largest)]
        for name, share in importance.items()
    ]
    return grid_of(["Input", "Impact", ""], rows)


def _confusion(name: str, score: ClassScore) -> Grid:
    def rounded(shares: dict[str, float | None]) -> list[Cell]:
        return [share and round(share, 3) for share in shares.values()]

    lines = zip(
        (*score.labels, UNSEEN_CLASS), score.confusion, (*rounded(score.recall), 0), strict=False
    )
    rows: list[list[Cell]] = [[label, *counts, recall] for label, counts, recall in lines]
    rows.append(["Precision", *rounded(score.precision), None])
    return grid_of([f"{name} ↓ answer →", *score.labels, "Recall"], rows)
