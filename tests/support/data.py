"""Tables for tests."""

from pathlib import Path

import numpy as np
import pandas as pd

from tui_perceptron import read_table
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.preprocessing import prepare
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.options.settings import ACTIVATIONS
from tui_perceptron.table.role_choice import choose_roles
from tui_perceptron.table.split import split_rows

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
FOR_ANY_TARGET = [name for name in ACTIVATIONS if name != "softmax"]


def linear(rows=60, inputs=3, outputs=1, noise=0.1, seed=0):
    """Inputs of unlike sizes, and targets that depend on them linearly."""
    random = np.random.default_rng(seed)
    x = random.uniform(-1, 1, (rows, inputs))
    y = x @ random.normal(size=(inputs, outputs)) + random.normal(0, noise, (rows, outputs))
    return x * random.uniform(1, 100, inputs) + 50, y * 7 + 3


def collinear(rows=40):
    x, y = linear(rows)
    nudge = np.random.default_rng(1).normal(size=(rows, 1))
    return np.hstack([x, x[:, :1] + 1e-3 * nudge]), y + 10 * nudge


def minmax(values, low=-1, high=1):
    return low + (high - low) * (values - values.min(0)) / np.ptp(values, axis=0)


def with_ones(x):
    return np.column_stack([np.ones(len(x)), x])


def least_error(x, y):
    """The least-squares E in scaled units, by NumPy alone."""
    inputs, targets = with_ones(minmax(x)), minmax(y)
    return np.sqrt(np.mean((inputs @ np.linalg.lstsq(inputs, targets)[0] - targets) ** 2))


def dataset_of(source, settings, **choice):
    table = read_table(source)
    roles = choose_roles(table, ColumnChoice(**choice))
    return prepare(table, roles, split_rows(table, roles, settings), settings, Stop())


def cells(table):
    """Each column's cells by its name."""
    for column in table.columns:
        column.require_no_fault()
    return {column.name: column.cells(slice(None)) for column in table.columns}


def as_csv(header, *parts):
    rows = (",".join(map(str, row)) for row in np.column_stack(parts).tolist())
    return "\n".join([header, *rows]) + "\n"


def leaves(node, path=()):
    """Each value of a stored record, by the keys that lead to it."""
    if not isinstance(node, dict | list):
        return {path: node}
    parts = node.items() if isinstance(node, dict) else enumerate(node)
    return {at: leaf for key, part in parts for at, leaf in leaves(part, (*path, key)).items()}


def two_classes(rows=300, inputs=3, shift=0.0, seed=0):
    """Overlapping classes; the larger the shift, the rarer "yes" is."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, inputs))
    return x, np.where(2 * x[:, 0] - x[:, 1] + random.logistic(size=rows) > shift, "yes", "no")


def shops(rows, labels, classes=0, seed=0):
    """A number with gaps, a category of many labels with gaps, and a target that follows both."""
    random = np.random.default_rng(seed)
    x, shop = random.normal(size=rows), random.integers(0, labels, rows)
    y = x + random.normal(size=labels)[shop] + random.normal(size=rows)
    if classes:
        y = np.array([*"abcd"])[np.digitize(y, np.quantile(y, np.arange(1, classes) / classes))]
    names = np.array([f"shop {each}" for each in shop], dtype=object)
    x[::17], names[5::23] = np.nan, None
    return pd.DataFrame({"x": x, "shop": names, "y": y})
