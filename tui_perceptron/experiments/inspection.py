"""What a trained model relies on: which inputs matter, and how it bears noise in pictures."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..base.arrays import Indices, subsample
from ..base.errors import refusal
from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron

MAX_WEIGHED_CELLS = 20_000_000
SHARES = [share / 20 for share in range(11)]
TRIALS = 2_000  # at each share; few rows are each tried several times
MAX_TRIED_PIXELS = 400_000


def importance(
    dataset: Dataset, model: Perceptron, groups: Mapping[str, list[int]]
) -> dict[str, float]:
    """Return the share of each group of features, the largest first, in how far S varies."""
    if model.outcome == "diverged":
        return {}
    rows = dataset.train.subsample(MAX_WEIGHED_CELLS // (dataset.n_weights + dataset.n_neurons))
    slopes = model.weights[:, 1:].copy()
    for target, span in zip(
        dataset.target_recipe.variables, dataset.target_recipe.spans, strict=True
    ):
        if span.stop - span.start > 1:  # what all its classes share decides nothing
            slopes[span] -= slopes[span].mean(axis=0)
        elif not target.labels and (deviation := rows.targets[:, span.start].std()):
            slopes[span] /= deviation
    sizes, inputs = {}, rows.inputs[:, 1:]
    with np.errstate(over="ignore", invalid="ignore"):
        variances = inputs.var(axis=0) * np.square(slopes).sum(axis=0)
        for name, features in groups.items():
            together = len(features) > 1
            parts = (
                (inputs[:, features] @ slopes[:, features].T).var(axis=0)
                if together
                else variances[features]
            )
            sizes[name] = float(np.nan_to_num(np.sqrt(parts.sum())))
    total = sum(sizes.values()) or 1.0
    return {name: sizes[name] / total for name in sorted(sizes, key=lambda name: -sizes[name])}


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
