"""The Python interface."""

import os
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from .base.errors import InputError, InputWarning
from .base.stop import Stop
from .experiments.sweep import Sweep, sweeping
from .learning.sample import Sample, prepare
from .learning.training import Result, training
from .model.perceptron import Perceptron as Model
from .options.column_choice import ColumnChoice
from .options.reading import Reading
from .options.settings import Settings, read_speeds
from .reader.formats import open_table
from .reader.frames import FrameReader
from .storage.model_file import read_model, write_model
from .storage.weights_file import read_init
from .table.roles import choose_roles
from .table.split import split_rows
from .table.table import Table

__all__ = ["InputError", "InputWarning", "Model", "load", "read_table", "save", "sweep", "train"]

Record = TypeVar("Record")

_NEGATED = {"no_header": "header", "no_classes": "classes", "no_exact": "exact"}
_NEGATED |= {"no_linear_speed": "linear_speed"}


def read_table(source: str | Path, **reading: Any) -> Table:
    """Read a file or a bundled example. Keywords are the reading flags, such as `decimal=","`."""
    (given,) = _sorted_keywords(reading, Reading)
    return open_table(_path_text(source), Reading(**given), Stop()).table


def save(model: Model, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    if not isinstance(model, Model):
        raise InputError(f"A model is needed, such as result.model, not {type(model).__name__}.")
    write_model(model, os.path.expanduser(_path_text(path)), force)


def load(path: str | Path) -> Model:
    """Read a model that `save` or the command wrote."""
    return read_model(_path_text(path))


def train(
    data: Any,
    targets: Any = None,
    *,
    on_progress: Callable[[Result], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> Result:
    """Train on a file, a table, a DataFrame or an array. Keywords are the command's flags."""
    stop = stop or Stop()
    return _last(training(*_prepared(data, targets, options, stop), stop), on_progress)


def sweep(
    data: Any,
    targets: Any = None,
    *,
    speeds: Iterable[float] | str | None = None,
    on_progress: Callable[[Sweep], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> Sweep:
    """Train once for each speed, with everything else as in `train`."""
    stop = stop or Stop()
    listed = None if speeds is None else read_speeds(speeds)
    return _last(sweeping(*_prepared(data, targets, options, stop), listed, stop), on_progress)


def _last(records: Iterable[Record], on_progress: Callable[[Record], object] | None) -> Record:
    for record in records:
        if on_progress:
            on_progress(record)
    return record


def _prepared(
    data: Any, targets: Any, options: dict[str, Any], stop: Stop
) -> tuple[Sample, Settings]:
    reading, choice, changes = _sorted_keywords(options, Reading, ColumnChoice, Settings)
    if isinstance(data, str | os.PathLike):
        data, reading = open_table(_path_text(data), Reading(**reading), stop).table, {}
    usable = () if isinstance(data, Table) else ("text", "decimal")
    if unusable := [name for name in reading if name not in usable]:
        raise InputError(f"{unusable[0]} applies as a file is read: give it to read_table.")
    asked = Reading(**reading)
    table, given_targets = FrameReader(asked.text, asked.decimal).table(data, targets)
    chosen = ColumnChoice(**choice)
    if given_targets:
        if chosen.target:
            raise InputError("Give the targets themselves, or name them with target=, not both.")
        chosen = replace(chosen, target=tuple(table.names[-given_targets:]))
    if isinstance(changes.get("init"), str | os.PathLike):
        changes["init"] = read_init(os.fspath(changes["init"]))
    settings = Settings(rows=table.training_rows).changed(changes)
    roles = choose_roles(table, chosen)
    return prepare(table, roles, split_rows(table, roles, settings), settings, stop), settings


def _sorted_keywords(options: dict[str, Any], *kinds: Any) -> list[dict[str, Any]]:
    """The keywords that are fields of each of these dataclasses."""
    given = {name: value for name, value in options.items() if name not in _NEGATED}
    given |= {name: False for negated, name in _NEGATED.items() if options.get(negated)}
    groups = [[each.name for each in fields(kind)] for kind in kinds]
    known = [name for group in groups for name in group]
    for name in given.keys() - known:
        hint = "".join(f" Is it {near}?" for near in get_close_matches(name, known, 1))
        raise InputError(f"There is no keyword {name}.{hint}")
    return [{name: given[name] for name in group if name in given} for group in groups]


def _path_text(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in (text := os.fsdecode(path)):
        raise InputError(f"A path is needed, not {type(path).__name__} {path!r:.40}.")
    return text
