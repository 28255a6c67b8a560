"""Comparing runs: one for each value of a setting, or the two of the study."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import InputError, refusal
from ..base.stop import Stop, StoppedError, ignore
from ..experiments.comparison import Comparison
from ..experiments.diagnosis import diagnose
from ..experiments.facts import Facts
from ..experiments.history import Run, Setup, run_of
from ..experiments.study import Study, settings_to_compare, settings_to_sweep
from ..experiments.sweep import Sweep, can_run_in_parallel, train_in_parallel
from ..experiments.validation import cross_validate, require_enough_rows
from ..learning.training import Result, score_test_rows
from ..model.matched import MatchedTable, match_table
from ..model.perceptron import Perceptron
from ..options.commands import SPEEDS, Variation
from ..options.settings import SETTINGS, Settings
from ..reader.formats import OpenedTable
from ..report.command_line import command_line
from ..report.comparison_report import best_run, comparison_report
from ..report.study_report import study_report
from ..report.write_report import report_format, write_report
from ..table.split import split_rows
from .predict import run_test
from .task import Task
from .train import diagnose_afresh, roles_on, run_sweep, run_training


@dataclass(frozen=True, eq=False)
class ComparisonProgress:
    runs: tuple[Run, ...]
    total: int
    epoch: int = 0


def run_comparison(
    task: Task,
    variation: Variation,
    stop: Stop,
    on_progress: Callable[[ComparisonProgress], object] = ignore,
) -> Comparison:
    """Train once for each value, just as a single run would. Stop leaves the finished runs."""
    each, runs = variation.of(task.settings), dict[int, Run]()
    for settings in each:  # what can be refused at once
        with _name_the_value(variation, settings):
            split_rows(task.table, task.roles, settings)

    def done() -> tuple[Run, ...]:
        return tuple(run for _, run in sorted(runs.items()))

    def report_progress(result: Result) -> None:
        on_progress(ComparisonProgress(done(), len(each), result.model.epochs))

    with suppress(StoppedError):
        for index, result in _train_each(task, each, stop, report_progress, variation):
            if result.model.outcome != "stopped":
                setup = Setup(task.table.fingerprint, task.roles, each[index])
                run = run_of(result, index + 1, setup, "")
                runs[index] = replace(run, accuracy=Facts(result, stop).accuracy)
                report_progress(result)
    if not runs:
        raise StoppedError
    return Comparison(done())


def run_study(
    task: Task,
    opened: OpenedTable,
    speeds: str | None,
    path: Path,
    stop: Stop,
    on_progress: Callable[[Sweep], object],
) -> Study:
    """Sweep, compare, and write the report to `path`. It repeats the `speeds` as typed."""
    split = split_rows(task.table, task.roles, task.settings)
    task = replace(task, settings=settings_to_sweep(task.settings, split))
    sweep = run_sweep(task, SPEEDS.read(speeds), stop, on_progress)
    stop.check()
    runs = dict(_train_each(task, settings_to_compare(sweep), stop, lambda _: stop.check()))
    study = Study(task.settings, sweep, runs[0], runs[1], diagnose(runs[0], stop))
    more = [SPEEDS.flag, speeds] if speeds else []
    more += ["--format", "html"] * (report_format(path) == "html")
    command = command_line("study", opened, task.roles, study.settings, *more)
    write_report(study_report(study, opened, command), path)
    return study


def with_answers(comparison: Comparison, match: Callable[[Perceptron], MatchedTable]) -> Comparison:
    """Add each run's answers to one further table, which `match` reads for a model."""
    if not (runs := comparison.not_diverged):
        return comparison
    table = match(runs[0].model).table
    answered = {run.number: run_test(match_table(run.model, table)) for run in runs}
    answers = {number: each.matched for number, each in answered.items()}
    tests = {number: each.test for number, each in answered.items() if each.test}
    return replace(comparison, answers=answers, tests=tests)


def _train_each(
    task: Task,
    each: list[Settings],
    stop: Stop,
    on_progress: Callable[[Result], None],
    variation: Variation | None = None,
) -> Iterator[tuple[int, Result]]:
    """Yield each run as it ends, with its index. Runs that differ in speed alone share a pass."""
    if not can_run_in_parallel(each):
        for index, settings in enumerate(each):
            stop.check()
            with _name_the_value(variation, settings):
                result = run_training(replace(task, settings=settings), stop, on_progress)
            yield index, result
        return
    dataset, ended = replace(task, settings=each[0]).dataset(stop), set[int]()
    require_enough_rows(dataset, each[0])
    for results in train_in_parallel(dataset, each, stop):
        for index, result in enumerate(results):
            if result.model.outcome != "stopped" and index not in ended:
                ended.add(index)
                yield index, cross_validate(score_test_rows(result), stop, ignore)
        on_progress(max(results, key=lambda result: result.model.epochs))


@contextmanager
def _name_the_value(variation: Variation | None, settings: Settings) -> Iterator[None]:
    """Make a refusal say which of the varied values it is about."""
    try:
        yield
    except InputError as error:
        if error.finding is None or variation is None:
            raise
        value = SETTINGS[variation.name].write(getattr(settings, variation.name))
        raise refusal(
            "value_failed", option=variation.name, value=value, why=error.finding
        ) from None


def write_comparison(
    comparison: Comparison, opened: OpenedTable, commands: list[str], path: Path, stop: Stop
) -> None:
    """Write its report, with the verdict on its best run."""
    best, table = best_run(comparison), opened.table
    roles = [roles_on(run, table) for run in comparison.runs][comparison.runs.index(best)]
    if best.diagnosis is None and best.model.outcome != "stopped":
        diagnosis = diagnose_afresh(Task(table, roles, best.settings), stop)
        runs = (replace(it, diagnosis=diagnosis) if it is best else it for it in comparison.runs)
        comparison = replace(comparison, runs=tuple(runs))
    write_report(comparison_report(comparison, opened, roles, commands), path)
