"""One run for each value of a setting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..base.errors import InputError, refusal
from ..base.stop import Stop, StoppedError, ignore
from ..experiments.comparison import Comparison
from ..experiments.facts import Facts
from ..experiments.history import Run, Setup, run_of
from ..experiments.sweep import can_run_in_parallel, train_in_parallel
from ..experiments.validation import cross_validate, require_enough_rows
from ..learning.training import Result, score_test_rows
from ..model.matched import MatchedTable, match_table
from ..model.perceptron import Perceptron
from ..options.settings import SETTINGS, Settings
from ..options.variation import Variation
from ..reader.formats import Opened
from ..report.comparison_report import best_run, comparison_report
from ..report.write_report import write_report
from ..table.split import split_rows
from .predict import run_test
from .task import Task
from .train import diagnose_afresh, roles_on, run_training


@dataclass(frozen=True, eq=False)
class Comparing:
    """A comparison so far."""

    runs: tuple[Run, ...]
    wanted: int
    epoch: int = 0


def run_comparison(
    task: Task,
    variation: Variation,
    stop: Stop,
    on_progress: Callable[[Comparing], object] = ignore,
) -> Comparison:
    """Each run is the one that training with its value gives. Stop leaves those that are done."""
    each, runs = variation.of(task.settings), dict[int, Run]()
    for settings in each:  # what can be refused at once
        with _naming(variation, settings):
            split_rows(task.table, task.roles, settings)

    def done() -> tuple[Run, ...]:
        return tuple(run for _, run in sorted(runs.items()))

    def progressed(result: Result) -> None:
        on_progress(Comparing(done(), len(each), result.model.epochs))

    with suppress(StoppedError):
        way = _together if can_run_in_parallel(each) else _in_turn
        for place, result in way(task, variation, stop, progressed):
            if result.model.outcome != "stopped":
                setup = Setup(task.table.fingerprint, task.roles, each[place])
                run = run_of(result, place + 1, setup, "")
                runs[place] = replace(run, accuracy=Facts(result, stop).accuracy)
                progressed(result)
    if not runs:
        raise StoppedError
    return Comparison(done())


def with_answers(comparison: Comparison, match: Callable[[Perceptron], MatchedTable]) -> Comparison:
    """To one further table, which `match` reads for a model."""
    if not (runs := comparison.not_diverged):
        return comparison
    table = match(runs[0].model).table
    answered = {run.number: run_test(match_table(run.model, table)) for run in runs}
    answers = {number: each.matched for number, each in answered.items()}
    tests = {number: each.test for number, each in answered.items() if each.test}
    return replace(comparison, answers=answers, tests=tests)


def _in_turn(
    task: Task, variation: Variation, stop: Stop, on_progress: Callable[[Result], None]
) -> Iterator[tuple[int, Result]]:
    """Each run as it ends, with the place of its value."""
    for place, settings in enumerate(variation.of(task.settings)):
        stop.check()
        with _naming(variation, settings):
            result = run_training(replace(task, settings=settings), stop, on_progress)
        yield place, result


def _together(
    task: Task, variation: Variation, stop: Stop, on_progress: Callable[[Result], None]
) -> Iterator[tuple[int, Result]]:
    each, ended = variation.of(task.settings), set[int]()
    dataset = replace(task, settings=each[0]).dataset(stop)
    require_enough_rows(dataset, each[0])
    for results in train_in_parallel(dataset, each, stop):
        for place, result in enumerate(results):
            if result.model.outcome != "stopped" and place not in ended:
                ended.add(place)
                yield place, cross_validate(score_test_rows(result), stop, ignore)
        on_progress(max(results, key=lambda result: result.model.epochs))


@contextmanager
def _naming(variation: Variation, settings: Settings) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.finding is None:
            raise
        value = SETTINGS[variation.name].write(getattr(settings, variation.name))
        raise refusal(
            "value_failed", option=variation.name, value=value, why=error.finding
        ) from None


def write_comparison(
    comparison: Comparison, opened: Opened, commands: list[str], path: Path, stop: Stop
) -> None:
    """With the verdict on its best run."""
    best, table = best_run(comparison), opened.table
    roles = [roles_on(run, table) for run in comparison.runs][comparison.runs.index(best)]
    if best.diagnosis is None and best.model.outcome != "stopped":
        diagnosis = diagnose_afresh(Task(table, roles, best.settings), stop)
        runs = (replace(it, diagnosis=diagnosis) if it is best else it for it in comparison.runs)
        comparison = replace(comparison, runs=tuple(runs))
    write_report(comparison_report(comparison, opened, roles, commands), path)
