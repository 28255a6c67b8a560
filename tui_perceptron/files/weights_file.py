"""Weights as the original program's w.txt has them: a row a neuron, w0 first, spaces between."""

import os
from pathlib import Path

import numpy as np

from ..network.errors import InputError, Stop
from ..network.model import Model
from ..network.settings import NAMED_INITS, SETTINGS, WeightRows
from ..network.words import in_full
from .atomic import writing
from .reading import Reading
from .tables import open_table


def write_weights(model: Model, path: Path) -> None:
    model.require_sound()
    with writing(path) as file:
        file.writelines(" ".join(map(in_full, row)) + "\n" for row in model.weights)


def read_init(text: str) -> str | WeightRows:
    """The Initial weights setting from its text, which may name a file."""
    if text in NAMED_INITS or not os.path.exists(os.path.expanduser(text)):
        init: str | WeightRows = SETTINGS["init"].read(text)
        return init
    table = open_table(text, Reading(), Stop()).table
    columns = [column for column in table.columns if not column.is_text]
    if not columns or any(column.missing for column in columns):
        raise InputError(f"{table.name} must hold a row of numbers for each neuron, with no gaps.")
    rows = np.column_stack([column.take(slice(None)) for column in columns])
    return tuple(map(tuple, rows.tolist()))
