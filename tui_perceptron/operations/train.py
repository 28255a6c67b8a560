"""Training, sweeping and stepping. Each reports its progress, and obeys Stop."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..base.errors import refusal
from ..base.stop import OnStage, Stop, ignore
from ..experiments.diagnosis import Diagnosis, diagnose
from ..experiments.history import Run
from ..experiments.sweep import Sweep, run_speeds
from ..experiments.validation import cross_validate, require_enough_rows
from ..learning.dataset import Dataset
from ..learning.replay import Replay
from ..learning.solver import release_copies
from ..learning.stepping import Stepper
from ..learning.training import Result, train_with_progress
from ..learning.tuning import tune
from ..options.settings import Settings
from ..table.roles import Roles
from ..table.table import Column, Table
from .improve import run_improve
from .task import Task

Progress = TypeVar("Progress")


def run_training(
    task: Task,
    stop: Stop,
    on_progress: Callable[[Result], object] = ignore,
    on_prepared: Callable[[Dataset], object] = ignore,
    on_stage: OnStage = ignore,
) -> Result:
    """Prepare, tune, train, cross-validate and, if it is asked for, improve.

    `on_prepared` may still refuse, before any time is spent on epochs.
    """
    settings = task.settings.unimproved() if task.settings.improve else task.settings
    on_prepared(dataset := replace(task, settings=settings).dataset(stop))
    require_enough_rows(dataset, settings)
    dataset = tune(dataset, settings, stop, on_stage)
    trained = _last(train_with_progress(dataset, settings, stop, on_stage), on_progress)
    if (result := cross_validate(trained, stop, on_stage)) is not trained:
        on_progress(result)
    release_copies(dataset.train)
    if task.settings.improve and not stop.requested and result.model.outcome != "diverged":
        on_progress(result := run_improve(result, task.settings, stop, on_stage))
    return result


def run_sweep(
    task: Task, speeds: Sequence[float] | None, stop: Stop, on_progress: Callable[[Sweep], object]
) -> Sweep:
    _require_plain(task)
    dataset = replace(task, settings=task.settings.for_a_sweep()).dataset(stop)
    return _last(run_speeds(dataset, task.settings, speeds, stop), on_progress)


def stepper_for(task: Task, stop: Stop) -> Stepper:
    _require_plain(task)
    return Stepper(tune(task.dataset(stop), task.settings, stop), task.settings)


def roles_on(run: Run, table: Table) -> Roles:
    """Return the roles that a run had, or refuse one that was not made on this table."""
    if run.setup is None or run.setup.data != table.fingerprint:
        raise refusal("on_other_data", run=run.number)
    return run.setup.roles


def replay_of(run: Run, table: Table, stop: Stop) -> Replay:
    settings = run.model.settings
    dataset = Task(table, roles_on(run, table), settings).dataset(stop)
    return Replay(tune(dataset, settings, stop), settings, run.model.epochs)


def diagnose_afresh(task: Task, stop: Stop) -> Diagnosis:
    """Train again, for the verdict on a run of which only the model was kept."""
    return diagnose(run_training(task, stop, lambda _: stop.check()), stop)


def warm_up() -> None:
    """Load or compile all of the rule, so that the first run or step does not wait for it."""
    table = Table(tuple(Column(name, np.arange(2.0)) for name in "xy"))
    task = Task(table, Roles(("input", "target")), Settings(epochs=2))
    stepper_for(task, Stop()).step_at(len(table) + 1)


def _require_plain(task: Task) -> None:
    if task.settings.improve:
        raise refusal("only_in_training")


def _last(records: Iterable[Progress], on_progress: Callable[[Progress], object]) -> Progress:
    for record in records:
        on_progress(record)
    return record
