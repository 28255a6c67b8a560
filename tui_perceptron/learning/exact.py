"""Weights solved for directly, for where the rule stops short of them."""

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, thinned
from ..base.errors import refusal
from ..base.stop import Stop
from ..model.perceptron import Perceptron
from .least_squares import MOST_SOLVED_COLUMNS, is_too_large, least_squares
from .sample import Sample
from .weights import accuracy

WORTH_ADOPTING = 0.02  # of the training rows
ROWS_A_WEIGHT = 10  # with more, the logistic penalty fades
LOGISTIC_WORK = 30_000_000  # multiplications in one pass of the solver


def exact_weights(sample: Sample, model: Perceptron, stop: Stop) -> Floats | None:
    """The exact weights if the user asked for them or they are clearly better, else None."""
    asked = model.settings.exact
    if sample.activation.is_linear:
        solution = least_squares(sample, stop)
        adopt = solution is not None and (asked or solution.beats(model.error, sample))
        return solution.weights if solution and adopt else None
    if not sample.activation.is_logistic_on(sample.targets.variables):
        return None
    if asked:
        return logistic_weights(sample, stop)
    to_beat = accuracy(sample, model.weights) + max(WORTH_ADOPTING, 1 / len(sample.train))
    if to_beat >= 1:
        return None
    weights = logistic_weights(sample, stop)
    return weights if accuracy(sample, weights) > to_beat else None


def require_solvable(sample: Sample) -> None:
    if sample.activation.is_linear and is_too_large(sample):
        raise refusal("too_wide_to_solve", limit=MOST_SOLVED_COLUMNS)


def logistic_weights(sample: Sample, stop: Stop) -> Floats:
    """Multinomial logistic regression, with a ridge penalty on standardised inputs."""
    most_rows = max(2_000, LOGISTIC_WORK // (sample.width * sample.targets.width))
    rows = thinned(sample.train, min(most_rows, 50_000))
    inputs, targets = rows[:, 1 : sample.width], rows[:, sample.width :]
    mean, deviation = inputs.mean(axis=0), inputs.std(axis=0)
    deviation[inputs.min(axis=0) == inputs.max(axis=0)] = np.inf
    standard = np.column_stack([rows[:, 0], (inputs - mean) / deviation])
    wanted = targets > sample.targets.cuts
    solved = np.vstack([_softmax(standard, wanted[:, span], stop) for span in sample.targets.spans])
    slopes = solved[:, 1:] / deviation
    weights = np.column_stack([solved[:, 0] - slopes @ mean, slopes])
    return np.asarray(weights / sample.activation.alpha)


def _softmax(inputs: Floats, wanted: NDArray[np.bool_], stop: Stop) -> Floats:
    from scipy.optimize import minimize  # slow to import

    shape = wanted.shape[1], inputs.shape[1]
    # Few rows need the penalty. With many it only blunts the line, badly so on skewed inputs.
    penalty = min(1.0, ROWS_A_WEIGHT * shape[0] * shape[1] / len(inputs)) ** 2

    def loss(flat: Floats) -> tuple[float, Floats]:
        stop.check()
        weights = flat.reshape(shape)
        nets = inputs @ weights.T
        # A lone neuron stands against a net input of 0.
        totals = np.logaddexp.reduce(nets, axis=1, initial=0.0 if shape[0] == 1 else -np.inf)
        slopes = weights * (np.arange(shape[1]) > 0)
        gradient = (np.exp(nets - totals[:, None]) - wanted).T @ inputs + penalty * slopes
        ridge = penalty * np.square(slopes).sum() / 2
        return totals.sum() - nets[wanted].sum() + ridge, gradient.ravel()

    start = np.zeros(shape[0] * shape[1])
    options = {"maxiter": 150, "ftol": 1e-7}
    return np.asarray(
        minimize(loss, start, jac=True, options=options, method="L-BFGS-B").x
    ).reshape(shape)
