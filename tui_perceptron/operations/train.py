"""Training, sweeping, stepping and the study. Each reports its progress, and obeys Stop."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..base.errors import refusal
from ..base.stop import OnStage, Stop, ignore
from ..experiments.diagnosis import Diagnosis, diagnose
from ..experiments.history import Run
from ..experiments.search.search import Search
from ..experiments.study import Study, make_study
from ..experiments.sweep import Sweep, run_speeds
from ..experiments.validation import cross_validate, require_enough_rows
from ..learning.dataset import Dataset
from ..learning.replay import Replay
from ..learning.stepping import Stepper
from ..learning.training import Result, training
from ..learning.tuning import tune
from ..options.settings import Settings
from ..options.speeds import SPEEDS
from ..reader.formats import Opened
from ..report.command_line import command_line
from ..report.study_report import study_report
from ..report.write_report import report_format, write_report
from ..table.roles import Roles
from ..table.table import Column, Table
from .improve import improved, search_from
from .task import Task

Progress = TypeVar("Progress")


def run_training(
    task: Task,
    stop: Stop,
    on_progress: Callable[[Result], object] = ignore,
    on_prepared: Callable[[Dataset], object] = ignore,
    on_stage: OnStage = ignore,
    on_search: Callable[[Search], object] = ignore,
) -> Result:
    """`on_prepared` may still refuse, before any time is spent on epochs."""
    if not task.settings.improve:
        return _run_plainly(task, stop, on_progress, on_prepared, on_stage)
    unimproved = replace(task, settings=task.settings.unimproved())
    plain = _run_plainly(unimproved, stop, on_progress, on_prepared, on_stage)
    if stop.requested or plain.model.outcome == "diverged":
        return plain
    search = search_from(plain, stop, on_search)
    with stop.deferred():
        result = improved(plain, search, stop, on_stage)
    on_progress(result)
    return result


def _run_plainly(
    task: Task,
    stop: Stop,
    on_progress: Callable[[Result], object],
    on_prepared: Callable[[Dataset], object],
    on_stage: OnStage,
) -> Result:
    on_prepared(dataset := task.dataset(stop))
    require_enough_rows(dataset, task.settings)
    dataset = tune(dataset, task.settings, stop, on_stage)
    trained = _last(training(dataset, task.settings, stop, on_stage), on_progress)
    if (scored := cross_validate(trained, stop, on_stage)) is not trained:
        on_progress(scored)
    dataset.forget_large()
    return scored


def run_sweep(
    task: Task, speeds: Sequence[float] | None, stop: Stop, on_progress: Callable[[Sweep], object]
) -> Sweep:
    _require_plain(task)
    dataset = replace(task, settings=task.settings.for_a_sweep()).dataset(stop)
    return _last(run_speeds(dataset, task.settings, speeds, stop), on_progress)


def run_study(
    task: Task,
    opened: Opened,
    speeds: str | None,
    path: Path,
    stop: Stop,
    on_progress: Callable[[Sweep], object],
) -> Study:
    """Write its report to `path`. That repeats the `speeds` as they were typed."""
    _require_plain(task)
    study = make_study(
        task.table, task.roles, task.settings, SPEEDS.read(speeds), stop, on_progress
    )
    more = [SPEEDS.flag, speeds] if speeds else []
    more += ["--format", "html"] * (report_format(path) == "html")
    command = command_line("study", opened, task.roles, study.settings, *more)
    write_report(study_report(study, opened, command), path)
    return study


def stepper_for(task: Task, stop: Stop) -> Stepper:
    _require_plain(task)
    return Stepper(tune(task.dataset(stop), task.settings, stop), task.settings)


def roles_on(run: Run, table: Table) -> Roles:
    """It refuses a run that was not made on this table."""
    if run.setup is None or run.setup.data != table.fingerprint:
        raise refusal("on_other_data", run=run.number)
    return run.setup.roles


def replay_of(run: Run, table: Table, stop: Stop) -> Replay:
    settings = run.model.settings
    dataset = Task(table, roles_on(run, table), settings).dataset(stop)
    return Replay(tune(dataset, settings, stop), settings, run.model.epochs)


def diagnose_afresh(task: Task, stop: Stop) -> Diagnosis:
    """The verdict on a run of which only the model was kept."""
    return diagnose(run_training(task, stop, lambda _: stop.check()), stop)


def warm_up() -> None:
    """Load or compile all of the rule, so that the first run or step does not wait for it."""
    table = Table(tuple(Column(name, np.arange(2.0)) for name in "xy"))
    task = Task(table, Roles(("input", "target")), Settings(epochs=2))
    stepper_for(task, Stop()).step_numbered(len(table) + 1)


def _require_plain(task: Task) -> None:
    if task.settings.improve:
        raise refusal("only_in_training")


def _last(records: Iterable[Progress], on_progress: Callable[[Progress], object]) -> Progress:
    for record in records:
        on_progress(record)
    return record
