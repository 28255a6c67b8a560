"""The ROC curve, which shows how well two classes are told apart at every threshold."""

from ..base.numbers import brief
from ..model.evaluation import Evaluation
from .figure import Axis, Figure, Series


def roc_figure(scored: Evaluation, target: int = 0) -> Figure | None:
    """Plot the ROC curve of one of the binary targets, or return None if there is none."""
    ranked = [(score, score.ranking) for score in scored.classes.values() if score.ranking]
    if not ranked:
        return None
    score, ranking = ranked[target % len(ranked)]
    (first, second), (specificity, sensitivity) = score.labels, score.recall.values()
    fpr, tpr = ranking.false_positives, ranking.true_positives
    return Figure(
        Axis(f"{first} taken for {second}", limits=(0, 1)),
        Axis(f"{second} found", limits=(0, 1)),
        (
            Series("", [0, 1], [0, 1], "fine", "default", "line"),
            Series(f"AUC {brief(ranking.auc, 3)}", fpr, tpr, "fine", "cyan", "line"),
            Series("threshold", [1 - (specificity or 0)], [sensitivity or 0], "diamond", "yellow"),
        ),
    )
