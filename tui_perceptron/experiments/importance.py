"""Which inputs matter to a model's answers."""

import numpy as np

from ..base.arrays import Floats, subsample
from ..learning.dataset import Dataset

MOST_WEIGHED_CELLS = 20_000_000


def importance(dataset: Dataset, weights: Floats) -> dict[str, float]:
    """Each column's share, the largest first: how far its part of S varies in training."""
    rows = subsample(dataset.train, MOST_WEIGHED_CELLS // dataset.train.shape[1])
    slopes = weights[:, 1:].copy()
    for target, span in zip(dataset.targets.variables, dataset.targets.spans, strict=True):
        if span.stop - span.start > 1:  # what all its classes share decides nothing
            slopes[span] -= slopes[span].mean(axis=0)
        elif not target.labels and (spread := rows[:, dataset.width + span.start].std()):
            slopes[span] /= spread
    sizes, inputs = {}, rows[:, 1 : dataset.width]
    with np.errstate(over="ignore", invalid="ignore"):
        variances = inputs.var(axis=0) * np.square(slopes).sum(axis=0)
        for variable in dataset.inputs.variables:
            features = dataset.inputs.features_reading[variable.name]
            together = len(features) > 1
            parts = (
                (inputs[:, features] @ slopes[:, features].T).var(axis=0)
                if together
                else variances[features]
            )
            sizes[variable.name] = float(np.nan_to_num(np.sqrt(parts.sum())))
    total = sum(sizes.values()) or 1.0
    return {name: sizes[name] / total for name in sorted(sizes, key=lambda name: -sizes[name])}
