"""The Python interface: keywords in, and findings out as words."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .base.arrays import Floats
from .base.errors import InputError, InputWarning
from .base.findings import Finding
from .base.stop import Stop
from .experiments.diagnosis import diagnose
from .experiments.facts import Facts
from .experiments.sweep import Sweep
from .learning.training import Result
from .model.arrays import ArrayAnswers
from .model.equation import Equation, equations
from .model.evaluation import Evaluation
from .model.forecast import forecast_of, require_window
from .model.matched import MatchedTable
from .model.perceptron import Outcome, Perceptron
from .operations.answering import match_data, match_file, run_test
from .operations.comparing import run_comparison, with_answers
from .operations.request import Request, request_of
from .operations.running import run_sweep, run_training
from .operations.task import Task, task_for
from .options.column_choice import COLUMN_CHOICE
from .options.counts import STEPS_AHEAD
from .options.option import Option
from .options.reading import READING, Reading
from .options.settings import SETTINGS
from .options.speeds import SPEEDS
from .options.variation import VARY
from .reader.formats import open_table
from .reader.frames import FrameReader, require_rising_index
from .report.comparison_report import comparison_conclusions
from .report.wording import FOR_PYTHON
from .report.words import listed
from .storage.model_file import read_model, write_model
from .table.table import Table
from .table.variable import Label

_Shown = TypeVar("_Shown")

_TRAINING_KEYWORDS = READING | COLUMN_CHOICE | SETTINGS


class Model(Perceptron):
    """What the commands would print as notes on its answers comes as `InputWarning`s."""

    @property
    def labels(self) -> dict[str, tuple[Label, ...]]:
        """Each class target's, in the order of its probabilities."""
        return {each.name: each.labels for each in self.targets.variables if each.labels}

    def predict(self, data: Any, threshold: float | None = None) -> NDArray[Any]:
        """Answers in the user's units and labels: a row for each row, a column for each target.

        A row that gets no answer has NaN, or None among text labels.
        """
        if threshold is None and (found := self._array_answers.to(data)):
            _warn(found[1], 3)
            return found[0]
        return self._matched(data, threshold).predictions()

    def predict_proba(self, data: Any) -> Floats | list[Floats]:
        """A row for each row and a column for each label; a list of those for several targets."""
        matched = self._matched(data)
        with in_words():
            found = list(matched.probabilities(np.arange(len(matched.table))).values())
        return found if len(found) > 1 else found[0]

    def test(self, data: Any, targets: Any = None, threshold: float | None = None) -> Evaluation:
        """Its scores on data that holds the targets, or on these."""
        with in_words():
            matched = match_data(self.with_threshold(threshold), data, targets)
            if (scored := run_test(matched).test) is None:
                names = listed([each.name for each in self.targets.sources])
                raise InputError(f"A test needs the true values of {names}.")
        _warn(scored.notes, 3)
        return scored

    def forecast(self, data: Any, steps: int | None = None) -> NDArray[Any]:
        """The values that follow a series: a row for each step, a column for each target."""
        with in_words():
            require_window(self)
            matched = match_data(self, data, is_series=True)
            forecast = forecast_of(matched, STEPS_AHEAD.read(steps), Stop())
        _warn(forecast.notes, 3)
        return self.in_own_terms(forecast.answers)

    @cached_property
    def _array_answers(self) -> ArrayAnswers:
        return ArrayAnswers(self)

    def _matched(self, data: Any, threshold: float | None = None) -> MatchedTable:
        with in_words():
            matched = match_data(self.with_threshold(threshold), data)
        _warn(matched.prediction_notes(), 4)
        return matched


class TrainingResult(Result):
    model: Model

    @property
    def notes(self) -> list[str]:
        return list(map(FOR_PYTHON.words, self.findings))

    @cached_property
    def verdicts(self) -> dict[str, str]:
        """The words of each, by its name in the manual."""
        found = () if self.model.outcome == "stopped" else diagnose(self, Stop()).verdicts
        return {verdict.kind: FOR_PYTHON.words(verdict) for verdict in found}

    @property
    def derived(self) -> list[str]:
        """The expressions of its derived inputs."""
        return list(self.model.settings.expressions)

    @property
    def importance(self) -> dict[str, float]:
        return Facts(self, Stop()).importance

    @property
    def equation(self) -> dict[str, Equation]:
        """By neuron."""
        with in_words():
            self.model.require_sound()
        return {each.name: each for each in equations(self.model)}


class SweepResult(Sweep):
    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(map(FOR_PYTHON.words, self.findings))


@dataclass(frozen=True, eq=False)
class ComparedRun:
    """As in the JSON of `compare`."""

    value: Any
    outcome: Outcome
    epochs: int
    error: float
    accuracy: float | None
    initial_weights: Floats | None
    weights: Floats
    validation: Evaluation | None
    test: Evaluation | None
    predictions: NDArray[Any] | None
    model: Model


@dataclass(frozen=True, eq=False)
class ComparisonResult:
    runs: list[ComparedRun]
    conclusions: list[str]
    notes: list[str]


def read_table(source: str | Path, **reading: Any) -> Table:
    """Read a file or a bundled example. Keywords are the reading flags, such as `decimal=","`."""
    with in_words():
        return open_table(_path_text(source), _request(reading, READING).reading, Stop()).table


def save(model: Model, path: str | Path, force: bool = False) -> None:
    """Write a model to a JSON file, atomically. Only `force` replaces a file that is no model."""
    if not isinstance(model, Perceptron):
        raise InputError(f"A model is needed, such as result.model, not {type(model).__name__}.")
    with in_words():
        write_model(model, os.path.expanduser(_path_text(path)), force)


def load(path: str | Path) -> Model:
    """Read a model that `save` or the command wrote."""
    with in_words():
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
    with in_words():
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
    with in_words():
        listed, task = SPEEDS.read(speeds), _task(data, targets, options, stop)

        def progressed(so_far: Sweep) -> None:
            if on_progress and so_far.trial_epoch is None:
                on_progress(_as(SweepResult, so_far))

        return _as(SweepResult, run_sweep(task, listed, stop, progressed))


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
    with in_words():
        variation = VARY.read(vary)
        found = run_comparison(_task(data, targets, options, stop), variation, stop)
        if isinstance(test, str | os.PathLike):
            source = _path_text(test)
            found = with_answers(found, lambda it: match_file(it, source, Reading(), Stop()))
        elif test is not None:
            found = with_answers(found, partial(match_data, data=test))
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
            found.test_of(run),
            found.answers[run.number].predictions() if run.number in found.answers else None,
            _as(Model, run.model),
        )
        for run in found.runs
    ]
    notes = list(map(FOR_PYTHON.words, found.shared_notes))
    return ComparisonResult(runs, comparison_conclusions(found), notes)


@contextmanager
def in_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (FOR_PYTHON.explain(error),)
        raise


def _warn(notes: Iterable[Finding], stacklevel: int) -> None:
    for note in notes:
        warnings.warn(FOR_PYTHON.words(note), InputWarning, stacklevel=stacklevel)


def _trained(result: Result) -> TrainingResult:
    return _as(
        TrainingResult,
        result,
        model=_as(Model, result.model),
        plain=result.plain and _trained(result.plain),
    )


def _as(kind: Callable[..., _Shown], made: Any, **changes: Any) -> _Shown:
    return kind(**{each.name: getattr(made, each.name) for each in fields(made)} | changes)


def _task(data: Any, targets: Any, keywords: dict[str, Any], stop: Stop) -> Task:
    request = _request(keywords, _TRAINING_KEYWORDS)
    reading = request.reading
    if request.changes.get("window"):
        require_rising_index(data)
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
