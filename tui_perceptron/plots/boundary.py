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

MOST_CLASSES = 12
FINE_GRID, COARSE_GRID = 200, 100  # points along each axis
MANY_DERIVED = 14  # or neurons

Range = tuple[float, float]


class Plane(NamedTuple):
    """The net inputs that compete, over a grid."""

    x: Floats
    y: Floats
    nets: Floats

    @property
    def answers(self) -> Indices:
        return np.asarray(self.nets.argmax(axis=0))

    def borders(self) -> Iterator[tuple[Floats, Floats]]:
        """Points along each."""
        winners, points = self.answers, np.array([self.x, self.y])
        for first, second in combinations(np.unique(winners)[:MOST_CLASSES].tolist(), 2):
            with np.errstate(all="ignore"):
                lead = self.nets[first] - self.nets[second]
                theirs = (winners == first) | (winners == second)
                turned = lead.T, theirs.T, points.transpose(0, 2, 1)
                found = np.hstack([_crossings(lead, theirs, points), _crossings(*turned)])
            if found.size:
                yield found[0], found[1]


def rivals(model: Perceptron, nets: Floats, target: int) -> Floats:
    """From a target's net inputs, along the first axis, one for each answer: the largest wins.

    A lone neuron competes with the level at which its answer changes.
    """
    if len(nets) > 1:
        return nets
    level = model.activation.net_for(model.targets.cuts[model.targets.spans[target].start])
    return np.array([np.full_like(nets[0], level), nets[0]])


def plane_of(
    model: Perceptron,
    features: Floats,
    axes: tuple[int, int],
    target: int,
    across: Range,
    up: Range,
) -> Plane:
    """With the other plain inputs at their means in `features`."""
    size = (
        COARSE_GRID if len(model.inputs.derived) + len(model.weights) > MANY_DERIVED else FINE_GRID
    )
    x, y = np.meshgrid(np.linspace(*across, size), np.linspace(*up, size))
    neurons = model.targets.spans[target]
    intercepts, slopes = (part[neurons] for part in net_input_line(model))
    means = features.mean(axis=0)
    moving = _moving_units(model.inputs, means, dict(zip(axes, (x, y), strict=True)))
    means[list(moving)] = 0.0
    with np.errstate(all="ignore"):
        nets = np.tensordot(slopes[:, list(moving)], np.array(list(moving.values())), 1)
        nets += (intercepts + slopes @ means)[:, None, None]
    return Plane(x, y, rivals(model, nets, target))


def _crossings(lead: Floats, counted: NDArray[np.bool_], points: Floats) -> Floats:
    """Where `lead` passes 0 between two neighbouring rows of the grid."""
    before, after = lead[:-1], lead[1:]
    crossed = ((before > 0) != (after > 0)) & counted[:-1] & counted[1:]
    share = before[crossed] / (before - after)[crossed]
    return np.asarray(points[:, :-1][:, crossed] * (1 - share) + points[:, 1:][:, crossed] * share)


def _moving_units(recipe: Recipe, means: Floats, axes: dict[int, Floats]) -> dict[int, Floats]:
    """The values over the grid of the axes' units, and of the derived ones, which follow them."""
    grid = next(iter(axes.values()))
    moving = dict(axes)

    def value_of(derived: Derived, part: Named | Is) -> Floats:
        source = derived.sources[part.column]
        places, own = recipe.features_by_column.get(source.name), 0
        if isinstance(part, Is) and source.labels:
            own = source.place_of(label_text(part.label))
        if not places or own == UNSEEN:
            values = np.full_like(grid, source.median)
        else:
            values = moving.get(places[own], np.full_like(grid, means[places[own]]))
        if isinstance(part, Is):
            return values if source.labels else 1.0 * (values == part.label)
        return np.clip(values, *source.clip_range) if derived.clips else values

    for derived, span in recipe.derived_spans:
        values = evaluate(derived.tree, partial(value_of, derived))
        moving.setdefault(span.start, np.nan_to_num(values, nan=derived.variable.median))
        if derived.variable.marks_gaps:
            moving.setdefault(span.start + 1, 1.0 * np.isnan(values))
    return moving
