"""The Python interface. The commands call these same functions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .files.model_file import load, save
from .files.reading import Reading
from .files.tables import open_table
from .network.choice import Choice
from .network.errors import InputError, Stop
from .network.model import Model
from .network.roles import choose_roles
from .network.sample import Sample, prepare
from .network.settings import Settings
from .network.sweep import Sweep, sweeping
from .network.table import Table, as_table
from .network.training import Result, training

__all__ = ["InputError", "Model", "load", "read_table", "save", "sweep", "train"]

Record = TypeVar("Record")


def read_table(source: str | Path, **reading: Any) -> Table:
    """Read a file or a bundled example. Keywords are the reading flags, such as `decimal=","`."""
    return open_table(str(source), Reading(**reading), Stop()).table


def train(
    data: Any,
    targets: Any = None,
    *,
    on_progress: Callable[[Result], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> Result:
    """Train on a table, a DataFrame or an array. Keywords are the setting and column flags."""
    stop = stop or Stop()
    return _last(training(*_prepared(data, targets, options, stop), stop), on_progress)


def sweep(
    data: Any,
    targets: Any = None,
    *,
    speeds: Sequence[float] | None = None,
    on_progress: Callable[[Sweep], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> Sweep:
    """Train once for each speed, with everything else as in `train`."""
    stop = stop or Stop()
    return _last(sweeping(*_prepared(data, targets, options, stop), speeds, stop), on_progress)


def _last(records: Iterable[Record], on_progress: Callable[[Record], object] | None) -> Record:
    for record in records:
        if on_progress:
            on_progress(record)
    return record


def _prepared(
    data: Any, targets: Any, options: dict[str, Any], stop: Stop
) -> tuple[Sample, Settings]:
    table = as_table(data, targets)
    choice = {each.name: options.pop(each.name) for each in fields(Choice) if each.name in options}
    for name in ("target", "input", "ignore", "class_target"):
        if isinstance(choice.get(name), str | int):
            choice[name] = (choice[name],)
    if targets is not None:
        given = 1 if np.ndim(targets) == 1 else np.shape(targets)[1]
        choice["target"] = tuple(table.names[-given:])
    settings = Settings(**options)
    return prepare(table, choose_roles(table, Choice(**choice)), settings, stop), settings
