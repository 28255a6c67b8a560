"""The error surface over two of a neuron's weights, as contours, with the path of training."""

from collections.abc import Iterator

import numpy as np

from ..base.arrays import Floats
from ..base.errors import refusal
from ..base.numbers import brief
from ..learning.dataset import Dataset
from .figure import Axis, Figure, Series

GRID = 41  # points along each axis
MAX_OUTPUTS = 2_000_000  # over the whole grid; rows are subsampled to stay within it
LEVELS = (0.02, 0.1, 0.25, 0.5, 0.8)  # the quantiles of E at which contours are drawn
MANY_WEIGHTS = 10
MAX_DISTANCE = 1_000  # times the start and the goal: the rest of a diverging path is left out


def free_weights(dataset: Dataset) -> list[int]:
    return list(range(0 if dataset.bias else 1, dataset.n_weights))


def default_axes(dataset: Dataset) -> tuple[int, int]:
    if len(free_weights(dataset)) < 2:
        raise refusal("one_weight")
    if (
        dataset.n_weights > MANY_WEIGHTS
    ):  # the first may be corners of a picture, which never change
        spreads = dataset.train.subsample(1_000).inputs.std(axis=0)
        first, second = sorted(np.argsort(-spreads, kind="stable")[:2].tolist())
        return first, second
    return (1, 2) if dataset.n_weights > 2 else (0, 1)


def surface_figure(
    dataset: Dataset, path: Floats, goal: Floats | None, neuron: int, axes: tuple[int, int]
) -> Figure:
    """Plot E over two weights, the rest fixed at the path's end. `path` and `goal` are layers."""
    known = np.array([path[0], *([] if goal is None else [goal])])
    near = np.abs(path).max(axis=(1, 2)) <= MAX_DISTANCE * (1 + np.abs(known).max())
    path = path[np.logical_and.accumulate(near)]
    trail, optimum = (it[:, neuron, list(axes)].T for it in (path, known[1:]))
    x_range, y_range = _padded_ranges(np.hstack([trail, optimum]))
    x, y = np.linspace(*x_range, GRID), np.linspace(*y_range, GRID)
    errors = error_grid(dataset, path[-1], neuron, axes, x, y)
    names = ["w0", *(f"w{at} {name}" for at, name in enumerate(dataset.input_recipe.names, 1))]
    of_neuron = f" of {dataset.target_recipe.names[neuron]}" * (len(path[0]) > 1)
    return Figure(
        Axis(names[axes[0]] + of_neuron, limits=x_range),
        Axis(names[axes[1]], limits=y_range),
        (
            *_contours(x, y, errors),
            Series("path", trail[0], trail[1], "star", "yellow", "line"),
            Series("start", trail[0, :1], trail[1, :1], "dot", "yellow"),
            Series("solved", optimum[0], optimum[1], "plus", "green"),
            Series("now", trail[0, -1:], trail[1, -1:], "diamond", "red"),
        ),
    )


def error_grid(
    dataset: Dataset, weights: Floats, neuron: int, axes: tuple[int, int], x: Floats, y: Floats
) -> Floats:
    """Return the layer's E at each pair of values of two weights, in shape (len(y), len(x))."""
    f, moving = dataset.activation, slice(None) if dataset.activation.is_joint else [neuron]
    rows = dataset.train.subsample(max(20, MAX_OUTPUTS // (GRID**2 * len(weights[moving]))))
    inputs, targets = rows.inputs, rows.targets
    errors = np.empty((len(y), len(x)))
    with np.errstate(over="ignore", invalid="ignore"):
        nets = inputs @ weights.T
        squares = np.square(targets - f(nets))
        others = squares.sum() - squares[:, moving].sum()
        own = np.arange(len(weights))[moving] == neuron
        x_shift = np.outer(x - weights[neuron, axes[0]], inputs[:, axes[0]])
        for row, dy in enumerate(y - weights[neuron, axes[1]]):
            moved = nets[:, moving] + (x_shift + dy * inputs[:, axes[1]])[:, :, None] * own
            errors[row] = np.square(targets[:, moving] - f(moved)).sum(axis=(1, 2))
        return np.asarray(np.sqrt(np.maximum(errors + others, 0) / targets.size))


def _padded_ranges(points: Floats) -> list[tuple[float, float]]:
    low, high = points.min(axis=1), points.max(axis=1)
    padding = 0.3 * (float((high - low).max()) or 1.0)
    return list(zip((low - padding).tolist(), (high + padding).tolist(), strict=True))


def _contours(x: Floats, y: Floats, errors: Floats) -> Iterator[Series]:
    from contourpy import contour_generator

    finite = errors[np.isfinite(errors)]
    if not len(finite):
        return
    heights = np.unique(finite)
    levels = np.quantile(finite, LEVELS)
    if len(heights) <= 2 * len(LEVELS):  # a step makes terraces, and each edge is drawn
        levels = (heights[1:] + heights[:-1]) / 2
    levels = np.unique([float(f"{level:.3g}") for level in levels])
    if not len(levels):
        return
    tracer = contour_generator(x, y, errors)
    label = f"E {brief(levels[0], 3)}..{brief(levels[-1], 3)}"
    for level in levels:
        for line in map(np.asarray, tracer.lines(level)):
            yield Series(label, line[:, 0], line[:, 1], "fine", "blue", "line")
            label = ""
