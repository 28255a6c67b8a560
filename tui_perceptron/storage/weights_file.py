"""Reads and writes weights as the original's w.txt: a row a neuron, w0 first, spaces between."""

import os
import re
from pathlib import Path

import numpy as np

from ..base.errors import InputError, refusal
from ..base.findings import Finding
from ..base.numbers import format_exact
from ..base.stop import Stop
from ..model.perceptron import Perceptron
from ..options.reading import NO_SENTINELS, Reading
from ..options.settings import NAMED_INITS, SETTINGS, WeightRows
from ..reader.formats import open_table
from .atomic import atomic_open
from .replacing import FileKind

_WRITTEN_NUMBER = re.compile(r"-?\d+(\.\d*[1-9])?(e[-+]\d+)?")


def weights_kind(neurons: int, width: int) -> FileKind:
    """Recognise weights by shape and digits, as the original's tables are spaced numbers too."""

    def matches(text: str) -> bool:
        lines = text.split("\n")[:-1] or [text]
        rows = [line.split(" ") for line in lines[: max(neurons, width) + 1]]
        if not all(_WRITTEN_NUMBER.fullmatch(cell) for row in rows for cell in row):
            return False
        trained = len(lines) <= len(rows[0]) and all(max(map(len, row)) > 14 for row in rows)
        return trained or (len(lines), len(rows[0])) == (neurons, width)

    return FileKind(Finding("these_weights"), matches)


def write_weights(model: Perceptron, path: Path) -> None:
    model.require_not_diverged()
    with atomic_open(path) as file:
        file.writelines(" ".join(map(format_exact, row)) + "\n" for row in model.weights)


def init_file(text: str | None) -> Path | None:
    """Return the file that the text of Initial weights names, if it names one."""
    path = os.path.expanduser(text or "")
    return Path(path) if text not in NAMED_INITS and os.path.exists(path) else None


def read_init(text: str) -> str | WeightRows:
    """Parse the Initial weights setting from its text, which may name a file."""
    if init_file(text) is None:
        init: str | WeightRows = SETTINGS["init"].read(text)
        return init
    # The reader's own messages would name reading options, which do not apply to this file.
    unusable = refusal("bad_weights_file", path=text)
    try:
        table = open_table(text, Reading(na=(NO_SENTINELS,)), Stop()).table
    except InputError as error:
        raise unusable from error
    columns = [column for column in table.columns if not column.is_text]
    if not columns or any(column.missing for column in columns):
        raise unusable
    rows = np.column_stack([column.take(slice(None)) for column in columns])
    return tuple(map(tuple, rows.tolist()))
