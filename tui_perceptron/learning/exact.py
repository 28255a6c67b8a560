"""The exact finish: when a run has one, and the weights that it gives."""

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.stop import Stop
from ..base.threads import side_by_side, threads_for
from ..options.settings import Settings
from .least_squares import decomposed_by_gram, is_too_large, least_squares
from .logistic import FINE, ROUGH, logistic_weights
from .ridge import ridge_by_gram, ridge_weights
from .sample import MOST_SOLVED_COLUMNS, Sample, gram_of
from .weights import accuracy
from .whitening import whitened_by_gram

BRIEF_EPOCHS = range(3, 200)  # of a rule that only shows the way
BRIEF_WORK = 12_000_000  # multiplications in those


def is_solvable(sample: Sample) -> bool:
    if sample.activation.is_linear:
        return not is_too_large(sample)
    return sample.activation.is_logistic_on(sample.targets.variables)


def require_solvable(sample: Sample) -> None:
    if sample.activation.is_linear and is_too_large(sample):
        raise refusal("too_wide_to_solve", limit=MOST_SOLVED_COLUMNS)


def is_finished_exactly(sample: Sample, settings: Settings) -> bool:
    """Whether that is certain before the rule has run."""
    if settings.exact is not None:
        return settings.exact
    return _is_decided(sample, settings) and not sample.rule_wins


def brief_epochs(sample: Sample, settings: Settings) -> int | None:
    """Where the rule stops, if it need not crawl toward weights that can be solved for."""
    if not _is_decided(sample, settings):
        return None
    work = len(sample.train) * sample.targets.width * (sample.width + 20)
    return int(np.clip(BRIEF_WORK // work, BRIEF_EPOCHS.start, BRIEF_EPOCHS.stop))


def is_last_resort(sample: Sample, settings: Settings, by_rule: Floats) -> bool:
    """With no rows to hold out, classes are solved for only if the rule leaves a mistake."""
    undecided = _is_automatic(sample, settings) and not _is_decided(sample, settings)
    return undecided and accuracy(sample, by_rule) < 1


def exact_weights(sample: Sample, stop: Stop, tolerance: float = FINE) -> Floats:
    with threads_for(sample.train.size):
        if not sample.activation.is_linear:
            every_row = np.ones((1, len(sample.train)), bool)
            return logistic_weights(sample, every_row, tolerance, stop)[0]
        solution = least_squares(sample, stop) if sample.is_plain else None
        return solution.weights if solution else ridge_weights(sample, stop)


def fold_weights(sample: Sample, fold_of: Indices, folds: int, stop: Stop) -> list[Floats] | None:
    """The exact weights without each fold's rows, all at once; None if that loses digits."""
    if not sample.activation.is_linear:
        return logistic_weights(sample, fold_of != np.arange(folds)[:, None], ROUGH, stop)
    if len(sample.pulls):
        return None
    held = [np.flatnonzero(fold_of == fold) for fold in range(folds)]
    grams = [gram_of(sample.train, stop, places) for places in held]

    def without(fold: int) -> Floats | None:
        gram, rows = (
            np.sum(grams[:fold] + grams[fold + 1 :], axis=0),
            len(fold_of) - len(held[fold]),
        )
        if sample.is_plain:
            solved = decomposed_by_gram(sample, gram)
            return solved.weights if solved else None
        inputs = whitened_by_gram(sample, gram, rows)
        return ridge_by_gram(sample, inputs, gram, rows) if inputs else None

    found = side_by_side(without, range(folds), sample.width**2)
    layers = [weights for weights in found if weights is not None]
    return layers if len(layers) == folds else None


def _is_automatic(sample: Sample, settings: Settings) -> bool:
    return settings.automatic and settings.exact is not False and is_solvable(sample)


def _is_decided(sample: Sample, settings: Settings) -> bool:
    return _is_automatic(sample, settings) and (sample.activation.is_linear or sample.is_tuned)
