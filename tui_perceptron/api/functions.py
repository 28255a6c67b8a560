"""The functions of the Python interface, and the parsing of their data and keywords."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from ..base.errors import InputError
from ..base.stop import Stop
from ..experiments.sweep import Sweep
from ..model.perceptron import Perceptron
from ..operations.compare import run_comparison, with_answers
from ..operations.predict import match_data, match_file
from ..operations.request import Request, request_of
from ..operations.task import Task, task_for
from ..operations.train import run_sweep, run_training
from ..options.column_choice import COLUMN_CHOICE
from ..options.commands import SPEEDS, VARY
from ..options.option import Option
from ..options.reading import READING, Reading
from ..options.settings import SETTINGS
from ..reader.formats import open_table
from ..reader.frames import FrameReader
from ..report.comparison_report import comparison_conclusions
from ..report.wording import FOR_PYTHON
from ..storage.model_file import read_model, write_model
from ..table.table import Table
from .errors import format_errors
from .model import Model
from .results import (
    ComparedRun,
    ComparisonResult,
    SweepResult,
    TrainingResult,
    public_result,
    recast,
)

_TRAINING_KEYWORDS = READING | COLUMN_CHOICE | SETTINGS


def read_table(source: str | Path, **reading: Any) -> Table:
    """Read a file or a bundled example. Keywords are the reading flags, such as `decimal=","`."""
    with format_errors():
        return open_table(path_text(source), request_from(reading, READING).reading, Stop()).table


def save(model: Model, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    if not isinstance(model, Perceptron):
        raise InputError(f"A model is needed, such as result.model, not {type(model).__name__}.")
    with format_errors():
        write_model(model, os.path.expanduser(path_text(path)), force)


def load(path: str | Path) -> Model:
    """Read a model that `save` or the command wrote."""
    with format_errors():
        return recast(Model, read_model(path_text(path)))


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
    with format_errors():
        task = task_from(data, targets, options, stop)
        result = run_training(task, stop, lambda it: on_progress and on_progress(public_result(it)))
        return public_result(result)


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
    with format_errors():
        values, task = SPEEDS.read(speeds), task_from(data, targets, options, stop)

        def report(so_far: Sweep) -> None:
            if on_progress and so_far.trial_epoch is None:
                on_progress(recast(SweepResult, so_far))

        return recast(SweepResult, run_sweep(task, values, stop, report))


def compare(
    data: Any,
    targets: Any = None,
    *,
    vary: Mapping[str, Any] | str,
    test: Any = None,
    stop: Stop | None = None,
    **options: Any,
) -> ComparisonResult:
    """Train once for each value of a setting, as in `vary={"seed": range(5)}` or "seed=1:5".

    Each run answers `test`, which is data as `Model.predict` takes it, or a path.
    """
    stop = stop or Stop()
    with format_errors():
        variation = VARY.read(vary)
        comparison = run_comparison(task_from(data, targets, options, stop), variation, stop)
        if isinstance(test, str | os.PathLike):
            match = partial(match_file, source=path_text(test), reading=Reading(), stop=Stop())
            comparison = with_answers(comparison, match)
        elif test is not None:
            comparison = with_answers(comparison, partial(match_data, data=test))
    predictions = {number: it.predictions() for number, it in comparison.answers.items()}
    runs = [
        ComparedRun(
            getattr(run.settings, variation.name),
            run.model.outcome,
            run.model.epochs,
            run.model.error,
            run.accuracy,
            run.initial_weights,
            run.model.weights,
            run.validation,
            comparison.test_of(run),
            predictions.get(run.number),
            recast(Model, run.model),
        )
        for run in comparison.runs
    ]
    notes = list(map(FOR_PYTHON.words, comparison.shared_notes))
    return ComparisonResult(runs, comparison_conclusions(comparison), notes)


def task_from(data: Any, targets: Any, keywords: dict[str, Any], stop: Stop) -> Task:
    request = request_from(keywords, _TRAINING_KEYWORDS)
    reading = request.reading
    if isinstance(data, str | os.PathLike):
        data, reading = open_table(path_text(data), reading, stop).table, Reading()
    usable = () if isinstance(data, Table) else ("text", "decimal", "na")
    for name, value in vars(reading).items():
        if value not in (None, ()) and name not in usable:
            raise InputError(f"{name} applies as a file is read: give it to read_table.")
    reader = FrameReader(reading.text, reading.decimal, reading.na)
    table, given_targets = reader.table(data, targets)
    if given_targets:
        if request.choice.target:
            raise InputError("Give the targets themselves, or name them with target=, not both.")
        choice = replace(request.choice, target=tuple(table.names[-given_targets:]))
        request = replace(request, choice=choice)
    return task_for(table, request)


def request_from(keywords: dict[str, Any], known: Mapping[str, Option]) -> Request:
    given = dict(keywords)
    for name, option in known.items():
        if option.is_switch and given.pop(f"no_{name}", False):
            given[name] = False
    for name in given.keys() - known.keys():
        hint = "".join(f" Is it {near}?" for near in get_close_matches(name, known, 1))
        raise InputError(f"There is no keyword {name}.{hint}")
    return request_of(given)


def path_text(path: Any) -> str:
    if not isinstance(path, str | os.PathLike) or "\0" in (text := os.fsdecode(path)):
        raise InputError(f"A path is needed, not {type(path).__name__} {path!r:.40}.")
    return text
