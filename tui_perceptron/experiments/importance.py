"""Which inputs matter to a model's answers."""

import numpy as np

from ..base.arrays import Floats
from ..learning.dataset import Dataset

MAX_WEIGHED_CELLS = 20_000_000


def importance(dataset: Dataset, weights: Floats) -> dict[str, float]:
    """Return each column's share, the largest first, of how far the parts of S vary."""
    rows = dataset.train.subsample(MAX_WEIGHED_CELLS // (dataset.n_weights + dataset.n_neurons))
    slopes = weights[:, 1:].copy()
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
        for variable in dataset.input_recipe.variables:
            features = dataset.input_recipe.features_reading[variable.name]
            together = len(features) > 1
            parts = (
                (inputs[:, features] @ slopes[:, features].T).var(axis=0)
                if together
                else variances[features]
            )
            sizes[variable.name] = float(np.nan_to_num(np.sqrt(parts.sum())))
    total = sum(sizes.values()) or 1.0
    return {name: sizes[name] / total for name in sorted(sizes, key=lambda name: -sizes[name])}
