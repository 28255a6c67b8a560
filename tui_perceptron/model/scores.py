"""How right the answers to one target are, and whether that beats answering blindly."""

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Indices
from ..table.variable import UNSEEN, Variable, label_text

CLEARLY_BETTER = 2  # standard errors
PLAINLY = 0.25  # of the baseline's loss; a few huge gains widen the standard error too
THRESHOLDS = 100  # the steps in which a threshold can be moved without the rows
ROC_POINTS = 200

Counts = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class NumberScore:
    rmse: float
    mae: float
    r2: float | None
    """The coefficient of determination, or None where the target does not vary."""
    baseline: float | None = None
    """The RMSE of always answering these rows' mean. Kept work may lack this and what follows."""
    spread: float | None = None
    """The standard error of `rmse`."""
    beats_baseline: bool = True


@dataclass(frozen=True)
class Ranking:
    """How well the net input orders two classes, at any threshold."""

    auc: float
    false_positives: tuple[float, ...]
    true_positives: tuple[float, ...]
    """The ROC curve, as shares of the first class's rows and of the second's."""
    seconds: Counts
    """How many rows of each true class are answered with the second, at each threshold."""


@dataclass(frozen=True)
class ClassScore:
    accuracy: float
    labels: tuple[str, ...]
    confusion: Counts
    """A row for each true label and a column for each answer; unseen labels share a last row."""
    log_loss: float | None = None
    ranking: Ranking | None = None
    design_effect: float = 1.0
    design_effect_of_gain: float = 1.0
    """These are the `design_effect` of being right, and of being so more than the baseline."""

    @property
    def sizes(self) -> Indices:
        """The rows of each true label."""
        return np.asarray(np.sum(self.confusion, axis=1))

    @property
    def recall(self) -> dict[str, float | None]:
        return self._right_of(self.sizes)

    @property
    def precision(self) -> dict[str, float | None]:
        return self._right_of(np.sum(self.confusion, axis=0))

    @property
    def baseline(self) -> float:
        """The accuracy of always answering these rows' commonest class."""
        return float(self.sizes[self._commonest] / max(1, self.sizes.sum()))

    def balanced_accuracy(self) -> tuple[float, float, float]:
        """Return the balanced accuracy (mean recall), its standard error and its baseline."""
        found = zip(self.recall.values(), self.sizes.tolist(), strict=False)
        pairs = [(recall, rows) for recall, rows in found if recall is not None] or [(0.0, 1)]
        spread = np.linalg.norm(
            [standard_error(recall, rows / self.design_effect) for recall, rows in pairs]
        ) / len(pairs)
        return sum(recall for recall, _ in pairs) / len(pairs), float(spread), 1 / len(pairs)

    def beats_baseline(self, by_class: bool) -> bool:
        if by_class:
            mean, spread, baseline = self.balanced_accuracy()
            return mean == 1 or mean - baseline > CLEARLY_BETTER * spread
        rights, commonest = np.diagonal(self.confusion), self._commonest
        # McNemar's test: only the rows on which the two differ count.
        won, lost = rights.sum() - rights[commonest], self.sizes[commonest] - rights[commonest]
        plainly = 1 - self.accuracy < PLAINLY * (1 - self.baseline)
        return bool(
            plainly
            or won - lost > CLEARLY_BETTER * np.sqrt((won + lost) * self.design_effect_of_gain)
        )

    def at_threshold(self, threshold: float) -> "ClassScore":
        if self.ranking is None:
            return self
        seconds = (counts[round(threshold * THRESHOLDS)] for counts in self.ranking.seconds)
        rows = tuple(
            (size - it, it) for size, it in zip(self.sizes.tolist(), seconds, strict=False)
        )
        return replace(self, confusion=rows, accuracy=float(np.trace(rows) / self.sizes.sum()))

    @property
    def _commonest(self) -> int:
        return int(self.sizes[: len(self.labels)].argmax())

    def _right_of(self, totals: Indices) -> dict[str, float | None]:
        return {
            label: self.confusion[at][at] / int(totals[at]) if totals[at] else None
            for at, label in enumerate(self.labels)
        }


def standard_error(share: float, rows: float) -> float:
    """Return a share's standard error, with a right and a wrong row added to temper 100%."""
    tempered = (share * rows + 1) / (rows + 2)
    return float(np.sqrt(tempered * (1 - tempered) / (rows + 2)))


def design_effect(values: Floats, clusters: Indices | None) -> float:
    """Return how many times the variance of their mean is raised by rows that err together.

    That is the cluster-robust variance over the plain one, and is never taken to be under 1.
    """
    if clusters is None or not (count := int(clusters.max())):
        return 1.0
    deviations = values - values.mean()
    deviations /= np.abs(deviations).max() or 1.0  # so that no square overflows
    between = np.square(np.bincount(clusters, deviations)).sum() * (count + 1) / count
    return max(1.0, float(between / (np.square(deviations).sum() or 1.0)))


def is_lower(losses: Floats, than: Floats, errors: float, clusters: Indices | None = None) -> bool:
    """Tell by a paired test whether the rows' losses are lower by so many standard errors."""
    gains = than - losses
    count = len(gains) / design_effect(gains, clusters)
    return bool(gains.mean() > errors * gains.std() / np.sqrt(count))


def number_score(
    y_true: Floats, answers: Floats, means: Floats, previous: Floats, clusters: Indices | None
) -> NumberScore:
    """Score numbers, beside the better of answering the `means` or the `previous` values.

    Where those are NaN, the baseline is these rows' own mean.
    """
    squares, baseline_squares = np.square(y_true - answers), np.square(y_true - y_true.mean())
    rmse, variance = float(squares.mean()) ** 0.5, float(baseline_squares.mean())
    if not np.isnan(means).any():
        baseline_squares = np.square(y_true - means)
    if (repeating := np.square(y_true - previous)).mean() < baseline_squares.mean():
        baseline_squares = repeating
    to_beat = float(baseline_squares.mean())
    r2 = 1 - float(squares.mean() / variance) if y_true.min() < y_true.max() else None
    spread = rmse * float((squares / rmse / rmse).std()) / 2 / len(y_true) ** 0.5 if rmse else 0.0
    spread *= design_effect(squares, clusters) ** 0.5
    beats = (r2 is not None and to_beat > 0) and (
        rmse**2 < PLAINLY * to_beat
        or is_lower(squares / to_beat, baseline_squares / to_beat, CLEARLY_BETTER, clusters)
    )
    mae = float(np.abs(y_true - answers).mean())
    return NumberScore(rmse, mae, r2, to_beat**0.5, spread, beats)


def class_score(
    target: Variable, y_true: Floats, answers: Floats, clusters: Indices | None
) -> ClassScore:
    labels = tuple(map(label_text, target.labels or ()))
    size = len(labels)
    cells = np.where(y_true == UNSEEN, size, y_true) * size + answers
    confusion = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=(size + 1) * size)
    rows = confusion.reshape(size + 1, size).tolist()
    kept = rows if any(rows[-1]) else rows[:-1]
    rights = 1.0 * (y_true == answers)
    gains = rights - (y_true == np.sum(rows[:size], axis=1).argmax())
    effects = design_effect(rights, clusters), design_effect(gains, clusters)
    return ClassScore(float(rights.mean()), labels, tuple(map(tuple, kept)), None, None, *effects)


def log_losses(probabilities: Floats) -> Floats:
    """Return -log of the true classes' probabilities, clipped so that no row is infinite."""
    return -np.log(np.maximum(probabilities, 1e-15))


def ranking_of(y_true: Floats, nets: Floats, probabilities: Floats) -> Ranking | None:
    """Work out the ROC curve and its AUC, or return None unless there are rows of both classes."""
    first, second = np.sort(nets[y_true == 0]), np.sort(nets[y_true == 1])
    if not (len(first) and len(second)):
        return None
    # The AUC is the Mann-Whitney statistic: the share of pairs in the right order, ties as half.
    beaten = first.searchsorted(second, "left") + first.searchsorted(second, "right")
    evenly = np.linspace(0, 1, ROC_POINTS // 2)
    cuts = np.unique([np.quantile(each, evenly, method="lower") for each in (first, second)])[::-1]
    false, true = ((0.0, *(1 - it.searchsorted(cuts) / len(it)).tolist()) for it in (first, second))
    thresholds = np.arange(THRESHOLDS + 1) / THRESHOLDS
    by_truth = (np.sort(probabilities[y_true == index]) for index in (0, 1, UNSEEN))
    seconds = tuple(tuple((len(it) - it.searchsorted(thresholds)).tolist()) for it in by_truth)
    return Ranking(float(beaten.mean() / 2 / len(first)), false, true, seconds)
