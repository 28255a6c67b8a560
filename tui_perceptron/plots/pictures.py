"""Plots for inputs that are pixels: rows and weights as pictures, and accuracy against noise."""

from collections.abc import Mapping

import numpy as np

from ..base.arrays import Indices
from ..model.matched import MatchedTable
from ..model.perceptron import Perceptron, decode_answer
from ..options.settings import Settings
from ..table.pixels import Canvas
from ..table.roles import Roles, columns_by_role
from ..table.table import Column, Columns, Table
from ..table.variable import label_text
from .figure import Axis, Figure, Gallery, Picture, Series

MAX_PICTURES = 48


def evaluation_rows(sets: Mapping[str, Indices]) -> tuple[Indices, str]:
    """Return the rows and title of the last non-empty set, which best stands for new data."""
    name = next(name for name in reversed([*sets]) if len(sets[name]))
    return sets[name], rows_title(name)


def rows_title(name: str) -> str:
    """Return the title for the set of rows with this name."""
    return {"train": "Training rows", "test": "Test rows"}.get(name, "Rows")


def table_gallery(canvas: Canvas, table: Table, roles: Roles, rows: Indices, title: str) -> Gallery:
    """Return the pictures of a table's rows, without needing a model."""
    pixels, targets = columns_by_role(table, roles, Settings())
    return rows_gallery(canvas, pixels, next(iter(targets.values()), None), rows, title)


def rows_gallery(
    canvas: Canvas, pixels: Columns, target: Column | None, rows: Indices, title: str
) -> Gallery:
    """Return the pictures of the first of these rows, each labelled with its target."""
    shown = rows[:MAX_PICTURES]
    values = np.column_stack([column.take(shown) for column in pixels.values()])
    levels = np.clip((values - canvas.paper) / (canvas.ink - canvas.paper), 0, 1)
    labels = target.cells(shown) if target else [None] * len(shown)
    pictures = (
        Picture("" if label is None else label_text(label), row.reshape(-1, canvas.width))
        for label, row in zip(labels, levels, strict=True)
    )
    return Gallery(title, tuple(pictures))


def answers_gallery(matched: MatchedTable, canvas: Canvas, rows: Indices, title: str) -> Gallery:
    """Return the pictures of these rows. A wrong prediction follows the target, after an arrow."""
    target, shown = matched.model.targets.variables[0], rows[:MAX_PICTURES]
    plain = rows_gallery(canvas, matched.inputs, matched.targets.get(target.name), shown, title)
    answers = matched.answers(shown)[:, 0]
    y_true = matched.y_true(shown)[:, 0] if matched.targets else np.full(len(shown), np.nan)
    pictures = []
    for picture, truth, value in zip(plain.pictures, y_true, answers, strict=True):
        answer = decode_answer(target, value) if target.labels and truth != value else None
        ending = "" if answer is None else f"→{label_text(answer)}"
        is_wrong = bool(ending and matched.targets)
        pictures.append(Picture(picture.label + ending, picture.pixels, is_wrong))
    return Gallery(title, tuple(pictures))


def weights_gallery(model: Perceptron, canvas: Canvas, first: int = 0) -> Gallery:
    """Return each neuron's weights as a picture, on one scale that is robust to outliers."""
    weights = np.zeros((len(model.weights), len(model.inputs.variables)))
    for at, variable in enumerate(model.inputs.variables):
        if own := model.inputs.features_by_column.get(variable.name):  # Improve drops some pixels
            weights[:, at] = model.weights[:, 1 + own[0]]
    levels = np.clip(weights / (np.quantile(np.abs(weights), 0.98) or 1.0), -1, 1)
    pictures = [
        Picture(name, row.reshape(-1, canvas.width))
        for name, row in zip(model.targets.short_names, levels, strict=True)
    ]
    return Gallery("Weights", tuple(pictures[first:][:MAX_PICTURES]), signed=True)


def noise_figure(accuracies: Mapping[float, float], rows: str) -> Figure:
    flipped, right = 100 * np.array(list(accuracies.items())).T
    line = Series("", flipped, right, "fine", "cyan", "line")
    dots = Series(rows.lower(), flipped, right, "dot", "cyan")
    return Figure(Axis("% of pixels flipped"), Axis("% right", limits=(0, 100)), (line, dots))
