"""How well pictures are recognised as more and more of their pixels are flipped."""

from dataclasses import replace

import numpy as np

from ..base.arrays import Indices, subsample
from ..base.errors import refusal
from ..base.stop import Stop
from ..model.matched import MatchedTable

SHARES = [share / 20 for share in range(11)]
TRIALS = 2_000  # at each share; few rows are each tried several times
MAX_TRIED_PIXELS = 400_000


def accuracy_by_noise(matched: MatchedTable, rows: Indices, stop: Stop) -> dict[float, float]:
    """Measure the accuracy at each probability that a pixel is turned into its opposite."""
    model, canvas = matched.model, matched.model.canvas
    if canvas is None or not model.targets.only_classes:
        raise refusal("no_pictures", classes=canvas is not None)
    most = max(1, min(TRIALS, MAX_TRIED_PIXELS // len(matched.inputs)))
    tried = np.tile(some := subsample(rows, most), most // len(some))
    y_true, random = matched.y_true(tried), np.random.default_rng(model.settings.seed)
    clean = np.array([column.take(tried) for column in matched.inputs.values()])
    # One draw for all the shares, so that each adds to the flips of the one before.
    draws, accuracies = random.random(clean.shape), {}
    for share in SHARES:
        stop.check()
        noisy = np.where(draws < share, canvas.paper + canvas.ink - clean, clean)
        pairs = zip(matched.inputs.items(), noisy, strict=True)
        columns = {name: replace(column, values=values) for (name, column), values in pairs}
        answers = model.answers(model.net_inputs(columns, np.arange(len(tried))))
        accuracies[share] = float((answers == y_true).all(axis=1).mean())
    return accuracies
