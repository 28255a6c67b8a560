"""Where the answer changes, over two inputs."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from ..model.equation import net_input_line
from ..model.perceptron import Perceptron
from ..options.expression import Is, Named
from ..table.derived import Derived, evaluate
from ..table.recipe import Recipe
from ..table.variable import UNSEEN, label_text

MAX_CLASSES = 12
FINE_GRID, COARSE_GRID = 200, 100  # points along each axis
MAX_FINE_TERMS = 14  # or neurons

Range = tuple[float, float]


class DecisionGrid(NamedTuple):
    """The net inputs that compete, over a grid."""

    x: Floats
    y: Floats
    nets: Floats

    @property
    def answers(self) -> Indices:
        return np.asarray(self.nets.argmax(axis=0))

    def boundaries(self) -> Iterator[tuple[Floats, Floats]]:
        """Points along each."""
        winners, points = self.answers, np.array([self.x, self.y])
        for first, second in combinations(np.unique(winners)[:MAX_CLASSES].tolist(), 2):
            with np.errstate(all="ignore"):
                margin = self.nets[first] - self.nets[second]
                contested = (winners == first) | (winners == second)
                transposed = margin.T, contested.T, points.transpose(0, 2, 1)
                crossings = np.hstack(
                    [_crossings(margin, contested, points), _crossings(*transposed)]
                )
            if crossings.size:
                yield crossings[0], crossings[1]


def class_scores(model: Perceptron, nets: Floats, target: int) -> Floats:
    """From a target's net inputs, along the first axis, one for each answer: the largest wins.

    A lone neuron competes with the level at which its answer changes.
    """
    if len(nets) > 1:
        return nets
    level = model.activation.net_for(model.targets.cuts[model.targets.spans[target].start])
    return np.array([np.full_like(nets[0], level), nets[0]])


def decision_grid(
    model: Perceptron,
    features: Floats,
    axes: tuple[int, int],
    target: int,
    x_range: Range,
    y_range: Range,
) -> DecisionGrid:
    """With the other plain inputs at their means in `features`."""
    size = (
        COARSE_GRID
        if len(model.inputs.derived) + len(model.weights) > MAX_FINE_TERMS
        else FINE_GRID
    )
    x, y = np.meshgrid(np.linspace(*x_range, size), np.linspace(*y_range, size))
    neurons = model.targets.spans[target]
    intercepts, slopes = (part[neurons] for part in net_input_line(model))
    means = features.mean(axis=0)
    varying = _varying_features(model.inputs, means, dict(zip(axes, (x, y), strict=True)))
    means[list(varying)] = 0.0
    with np.errstate(all="ignore"):
        nets = np.tensordot(slopes[:, list(varying)], np.array(list(varying.values())), 1)
        nets += (intercepts + slopes @ means)[:, None, None]
    return DecisionGrid(x, y, class_scores(model, nets, target))


def _crossings(margin: Floats, mask: NDArray[np.bool_], points: Floats) -> Floats:
    """Where `margin` passes 0 between two neighbouring rows of the grid."""
    before, after = margin[:-1], margin[1:]
    crossed = ((before > 0) != (after > 0)) & mask[:-1] & mask[1:]
    fraction = before[crossed] / (before - after)[crossed]
    return np.asarray(
        points[:, :-1][:, crossed] * (1 - fraction) + points[:, 1:][:, crossed] * fraction
    )


def _varying_features(recipe: Recipe, means: Floats, axes: dict[int, Floats]) -> dict[int, Floats]:
    """The values over the grid of the axes' units, and of the derived ones, which follow them."""
    grid = next(iter(axes.values()))
    varying = dict(axes)

    def value_of(derived: Derived, part: Named | Is) -> Floats:
        source = derived.sources[part.column]
        indices, offset = recipe.features_by_column.get(source.name), 0
        if isinstance(part, Is) and source.labels:
            offset = source.place_of(label_text(part.label))
        if not indices or offset == UNSEEN:
            values = np.full_like(grid, source.median)
        else:
            values = varying.get(indices[offset], np.full_like(grid, means[indices[offset]]))
        if isinstance(part, Is):
            return values if source.labels else 1.0 * (values == part.label)
        return np.clip(values, *source.clip_range) if derived.tame else values

    for derived, span in recipe.derived_spans:
        values = evaluate(derived.tree, partial(value_of, derived))
        varying.setdefault(span.start, np.nan_to_num(values, nan=derived.variable.median))
        if derived.variable.marks_gaps:
            varying.setdefault(span.start + 1, 1.0 * np.isnan(values))
    return varying
