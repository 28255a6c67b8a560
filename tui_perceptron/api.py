"""The Python interface: keywords in, and findings out as words."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import NDArray

from .base.errors import InputError, InputWarning
from .base.stop import Stop
from .experiments.sweep import Sweep
from .learning.training import Result
from .model.perceptron import Perceptron
from .operations.answering import match_data
from .operations.request import Request, request_of
from .operations.running import run_sweep, run_training
from .operations.task import Task, task_for
from .options.column_choice import COLUMN_CHOICE
from .options.option import Option
from .options.reading import READING, Reading
from .options.settings import SETTINGS
from .options.speeds import SPEEDS
from .reader.formats import open_table
from .reader.frames import FrameReader
from .report.wording import FOR_PYTHON
from .storage.model_file import read_model, write_model
from .table.table import Table

__all__ = ["InputError", "InputWarning", "Model", "load", "read_table", "save", "sweep", "train"]

_Shown = TypeVar("_Shown")

_TRAINING_KEYWORDS = READING | COLUMN_CHOICE | SETTINGS


class Model(Perceptron):
    def predict(self, data: Any) -> NDArray[Any]:
        """Answers in the user's units and labels: a row for each row, a column for each target.

        Where an input is missing the answer is NaN, or None among text labels. What the command
        would print as notes comes as `InputWarning`s.
        """
        with _in_words():
            matched = match_data(self, data)
        for note in matched.prediction_notes():
            warnings.warn(FOR_PYTHON.words(note), InputWarning, stacklevel=2)
        return matched.predictions()


class TrainingResult(Result):
    model: Model

    @property
    def notes(self) -> list[str]:
        return list(map(FOR_PYTHON.words, self.findings))


class SweepResult(Sweep):
    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(FOR_PYTHON.words, self.findings))


def read_table(source: str | Path, **reading: Any) -> Table:
    """Read a file or a bundled example. Keywords are the reading flags, such as `decimal=","`."""
    with _in_words():
        return open_table(_path_text(source), _request(reading, READING).reading, Stop()).table


def save(model: Model, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    if not isinstance(model, Perceptron):
        raise InputError(f"A model is needed, such as result.model, not {type(model).__name__}.")
    with _in_words():
        write_model(model, os.path.expanduser(_path_text(path)), force)


def load(path: str | Path) -> Model:
    """Read a model that `save` or the command wrote."""
    with _in_words():
        return _as(Model, read_model(_path_text(path)))


def train(
    data: Any,
    targets: Any = None,
    *,
    on_progress: Callable[[TrainingResult], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> TrainingResult:
    """Train on a file, a table, a DataFrame or an array. Keywords are the command's flags."""
    stop = stop or Stop()
    with _in_words():
        task = _task(data, targets, options, stop)
        return _trained(
            run_training(task, stop, lambda it: on_progress and on_progress(_trained(it)))
        )


def sweep(
    data: Any,
    targets: Any = None,
    *,
    speeds: Iterable[float] | str | None = None,
    on_progress: Callable[[SweepResult], object] | None = None,
    stop: Stop | None = None,
    **options: Any,
) -> SweepResult:
    """Train once for each speed, with everything else as in `train`."""
    stop = stop or Stop()
    with _in_words():
        listed, task = SPEEDS.read(speeds), _task(data, targets, options, stop)
        shown = partial(_as, SweepResult)
        return shown(
            run_sweep(task, listed, stop, lambda it: on_progress and on_progress(shown(it)))
        )


@contextmanager
def _in_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (FOR_PYTHON.explain(error),)
        raise


def _trained(result: Result) -> TrainingResult:
    return _as(TrainingResult, result, model=_as(Model, result.model))


def _as(kind: Callable[..., _Shown], made: Any, **changes: Any) -> _Shown:
    return kind(**{each.name: getattr(made, each.name) for each in fields(made)} | changes)


def _task(data: Any, targets: Any, keywords: dict[str, Any], stop: Stop) -> Task:
    request = _request(keywords, _TRAINING_KEYWORDS)
    reading = request.reading
    if isinstance(data, str | os.PathLike):
        data, reading = open_table(_path_text(data), reading, stop).table, Reading()
    usable = () if isinstance(data, Table) else ("text", "decimal")
    for name, value in vars(reading).items():
        if value not in (None, ()) and name not in usable:
            raise InputError(f"{name} applies as a file is read: give it to read_table.")
    table, given_targets = FrameReader(reading.text, reading.decimal).table(data, targets)
    if given_targets:
        if request.choice.target:
            raise InputError("Give the targets themselves, or name them with target=, not both.")
        choice = replace(request.choice, target=tuple(table.names[-given_targets:]))
        request = replace(request, choice=choice)
    return task_for(table, request)


def _request(keywords: dict[str, Any], known: Mapping[str, Option]) -> Request:
    given = dict(keywords)
    for name, option in known.items():
        if option.is_switch and given.pop(f"no_{name}", False):
            given[name] = False
    for name in given.keys() - known.keys():
        hint = "".join(f" Is it {near}?" for near in get_close_matches(name, known, 1))
        raise InputError(f"There is no keyword {name}.{hint}")
    return request_of(given)


def _path_text(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in (text := os.fsdecode(path)):
        raise InputError(f"A path is needed, not {type(path).__name__} {path!r:.40}.")
    return text
