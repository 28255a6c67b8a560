"""Proof that no hyperplane separates a class from the rest."""

import numpy as np

from ..base.arrays import Floats, thinned
from ..base.stop import Stop
from ..learning.sample import Sample

MOST_PROOF_INPUTS = 200
MOST_PROOF_ROWS = 3_000


def inseparable_neuron(sample: Sample, weights: Floats, stop: Stop) -> int | None:
    """The first neuron that is proved to have no line that sets its class apart, if any.

    By Gordan's theorem there is no such line exactly when some average of the rows, each signed
    by its class, is zero. A proof for some of the rows is a proof for all.
    """
    if sample.width > MOST_PROOF_INPUTS:
        return None
    rows = thinned(sample.train, MOST_PROOF_ROWS)
    inputs = rows[:, : sample.width]
    lengths = np.abs(inputs).max(axis=0)
    for neuron, cut in enumerate(sample.targets.cuts[:20]):
        stop.check()
        signed = np.where(rows[:, [sample.width + neuron]] > cut, inputs, -inputs)
        separated = np.all(signed @ weights[neuron] > 0)
        if not separated and _averages_to_zero(signed / np.where(lengths, lengths, 1.0)):
            return neuron
    return None


def _averages_to_zero(rows: Floats) -> bool:
    from scipy.optimize import nnls  # slow to import

    system = np.vstack([rows.T, np.ones(len(rows))])
    wanted = np.append(np.zeros(rows.shape[1]), 1.0)
    try:
        shares = nnls(system, wanted)[0]
    except RuntimeError:  # out of iterations, so nothing is proved
        return False
    return bool(np.abs(system @ shares - wanted).max() < 1e-12)
