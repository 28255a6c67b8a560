"""The exact finish: when a run has one, and the weights that it gives."""

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.stop import Stop
from ..base.threads import threads_for
from ..options.settings import Settings
from .least_squares import is_too_large, least_squares
from .logistic import FINE, logistic_weights
from .ridge import ridge_weights
from .sample import MOST_SOLVED_COLUMNS, Sample
from .weights import accuracy

BRIEF_EPOCHS = range(3, 200)  # of a rule that only shows the way
BRIEF_WORK = 30_000_000  # multiplications in those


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
            return logistic_weights(sample, tolerance, stop)
        solution = least_squares(sample, stop) if sample.is_plain else None
        return solution.weights if solution else ridge_weights(sample)


def _is_automatic(sample: Sample, settings: Settings) -> bool:
    return settings.automatic and settings.exact is not False and is_solvable(sample)


def _is_decided(sample: Sample, settings: Settings) -> bool:
    return _is_automatic(sample, settings) and (sample.activation.is_linear or sample.is_tuned)
