"""Proof that no hyperplane separates a class from the rest, or from another."""

from itertools import combinations

import numpy as np

from ..base.arrays import Floats
from ..base.stop import Stop
from ..learning.dataset import Dataset

MAX_PROOF_INPUTS = 200
MAX_PROOF_ROWS = 3_000
MAX_PROOFS = 20
MAX_PROOF_STEPS = 60


def inseparable_neurons(dataset: Dataset, weights: Floats, stop: Stop) -> tuple[int, ...]:
    """Return the first neuron that is proved to have no line that sets its class apart, if any.

    Softmax needs only a line between each two classes, so for it they are a pair.
    By Gordan's theorem there is no such line exactly when some average of the rows, each signed
    by its class, is zero. A proof for some of the rows is a proof for all.
    """
    if dataset.n_weights > MAX_PROOF_INPUTS:
        return ()
    rows = dataset.train.subsample(MAX_PROOF_ROWS)
    inputs, belongs = rows.inputs, rows.targets > dataset.target_recipe.cuts
    lengths, tried = np.abs(inputs).max(axis=0), 0
    for neurons in combinations(range(len(weights)), 2 if dataset.activation.is_joint else 1):
        stop.check()
        signed, line = np.where(belongs[:, [neurons[0]]], inputs, -inputs), weights[neurons[0]]
        if len(neurons) == 2:
            signed, line = signed[belongs[:, neurons].any(axis=1)], line - weights[neurons[1]]
        if np.all(signed @ line > 0):
            continue
        if _averages_to_zero(signed / np.where(lengths, lengths, 1.0), stop):
            return neurons
        if (tried := tried + 1) == MAX_PROOFS:
            break
    return ()


def _averages_to_zero(rows: Floats, stop: Stop) -> bool:
    """Minimise the exponential loss by Newton's method, to find a line or else that average."""
    margins = np.zeros(len(rows))
    for _ in range(MAX_PROOF_STEPS):
        stop.check()
        losses = np.exp(margins.min() - margins)
        weighted = rows.T * losses
        step = rows @ np.linalg.lstsq(weighted @ rows, weighted.sum(axis=1))[0]
        # By the normal equations these weigh the rows to zero, if none had to be raised to 0.
        mixture = np.maximum(losses * (1 - step), 0)
        if np.abs(mixture @ rows).max() < 1e-12 * mixture.sum():
            return True
        while np.exp(np.minimum(margins.min() - margins - step, 700)).sum() > losses.sum():
            step /= 2
        if (margins := margins + step).min() > 1e-9:
            break
    return False
