"""The scores as the commands print them, and the exit status."""

from typing import Any

from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron
from ..report.result_grids import score_grids, worst_grid
from ..report.sentences import probability_line
from .console import Console


def exit_status(stopped: bool, missed: bool) -> int:
    return 130 if stopped else 3 if missed else 0


def show_scores(console: Console, title: str, scored: Evaluation, model: Perceptron) -> None:
    console.lines(filter(None, [title, probability_line(scored, model)]))
    for grid in score_grids(scored):
        console.grid(grid)
    if scored.worst:
        console.grid(worst_grid(scored, model))


def score_json(evaluation: Evaluation) -> dict[str, Any]:
    numbers = evaluation.numbers.items()
    parts = ("accuracy", "labels", "confusion", "precision", "recall", "log_loss")
    return {
        "rows": evaluation.rows,
        "error": evaluation.error,
        "independent": evaluation.independent,
        "rmse": evaluation.rmse,
        "mae": {name: score.mae for name, score in numbers},
        "r2": {name: score.r2 for name, score in numbers},
        "accuracy": evaluation.accuracy,
        "spread": evaluation.spread,
        "baseline": evaluation.baseline,
        "auc": evaluation.auc,
        "log_loss": evaluation.log_loss,
        "classes": {
            name: {part: getattr(score, part) for part in parts}
            for name, score in evaluation.classes.items()
        },
        "worst": evaluation.worst,
        "split": evaluation.split,
    } | ({"folds": evaluation.folds} if evaluation.folds else {})
