"""The exact finish: when a run has one, and the weights that it gives."""

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.errors import refusal
from ..base.stop import Stop
from ..base.threads import limit_blas_threads, parallel_map
from ..options.settings import Settings
from .dataset import MOST_SOLVED_COLUMNS, Dataset, gram_of
from .least_squares import decomposed_by_gram, is_too_large, least_squares
from .logistic import FINE, ROUGH, logistic_weights
from .ridge import ridge_by_gram, ridge_weights
from .weights import accuracy
from .whitening import whitened_by_gram

BRIEF_EPOCHS = range(3, 200)  # of a rule that only shows the way
BRIEF_WORK = 12_000_000  # multiplications in those


def is_solvable(dataset: Dataset) -> bool:
    if dataset.activation.is_linear:
        return not is_too_large(dataset)
    return dataset.activation.is_logistic_on(dataset.targets.variables)


def require_solvable(dataset: Dataset) -> None:
    if dataset.activation.is_linear and is_too_large(dataset):
        raise refusal("too_wide_to_solve", limit=MOST_SOLVED_COLUMNS)


def is_finished_exactly(dataset: Dataset, settings: Settings) -> bool:
    """Whether that is certain before the rule has run."""
    if settings.exact is not None:
        return settings.exact
    return _is_decided(dataset, settings) and not dataset.rule_wins


def brief_epochs(dataset: Dataset, settings: Settings) -> int | None:
    """Where the rule stops, if it need not crawl toward weights that can be solved for."""
    if not _is_decided(dataset, settings):
        return None
    work = len(dataset.train) * dataset.targets.width * (dataset.width + 20)
    return int(np.clip(BRIEF_WORK // work, BRIEF_EPOCHS.start, BRIEF_EPOCHS.stop))


def is_last_resort(dataset: Dataset, settings: Settings, by_rule: Floats) -> bool:
    """With no rows to hold out, classes are solved for only if the rule leaves a mistake."""
    undecided = _is_automatic(dataset, settings) and not _is_decided(dataset, settings)
    return undecided and accuracy(dataset, by_rule) < 1


def exact_weights(dataset: Dataset, stop: Stop, tolerance: float = FINE) -> Floats:
    with limit_blas_threads(dataset.train.size):
        if not dataset.activation.is_linear:
            every_row = np.ones((1, len(dataset.train)), bool)
            return logistic_weights(dataset, every_row, tolerance, stop)[0]
        solution = least_squares(dataset, stop) if dataset.is_plain else None
        return solution.weights if solution else ridge_weights(dataset, stop)


def fold_weights(dataset: Dataset, fold_of: Indices, folds: int, stop: Stop) -> list[Floats] | None:
    """The exact weights without each fold's rows, all at once; None if that loses digits."""
    if not dataset.activation.is_linear:
        return logistic_weights(dataset, fold_of != np.arange(folds)[:, None], ROUGH, stop)
    if len(dataset.sample_weight):
        return None
    held = [np.flatnonzero(fold_of == fold) for fold in range(folds)]
    grams = [gram_of(dataset.train, stop, places) for places in held]

    def without(fold: int) -> Floats | None:
        gram, rows = (
            np.sum(grams[:fold] + grams[fold + 1 :], axis=0),
            len(fold_of) - len(held[fold]),
        )
        if dataset.is_plain:
            solved = decomposed_by_gram(dataset, gram)
            return solved.weights if solved else None
        inputs = whitened_by_gram(dataset, gram, rows)
        return ridge_by_gram(dataset, inputs, gram, rows) if inputs else None

    found = parallel_map(without, range(folds), dataset.width**2)
    layers = [weights for weights in found if weights is not None]
    return layers if len(layers) == folds else None


def _is_automatic(dataset: Dataset, settings: Settings) -> bool:
    return settings.automatic and settings.exact is not False and is_solvable(dataset)


def _is_decided(dataset: Dataset, settings: Settings) -> bool:
    return _is_automatic(dataset, settings) and (dataset.activation.is_linear or dataset.is_tuned)
