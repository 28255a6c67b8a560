"""How the commands say that something went well or badly."""

from typing import Any

from ..model.evaluation import Evaluation
from ..report.result_grids import score_grids
from ..report.sentences import test_line
from .console import Console


def exit_status(stopped: bool, missed: bool) -> int:
    return 130 if stopped else 3 if missed else 0


def show_scores(console: Console, evaluation: Evaluation) -> None:
    console.lines([test_line(evaluation)])
    for grid in score_grids(evaluation):
        console.grid(grid)


def score_json(evaluation: Evaluation) -> dict[str, Any]:
    numbers = evaluation.numbers.items()
    return {
        "rows": evaluation.rows,
        "error": evaluation.error,
        "independent": evaluation.independent,
        "rmse": {name: score.rmse for name, score in numbers},
        "mae": {name: score.mae for name, score in numbers},
        "r2": {name: score.r2 for name, score in numbers},
        "accuracy": evaluation.accuracy,
        "classes": evaluation.classes,
    }
