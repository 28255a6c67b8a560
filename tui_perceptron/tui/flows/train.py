"""A run from Start to its verdict, and the restoring and marking of earlier runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ...base.stop import Stage, Stop
from ...experiments.diagnosis import Diagnosis, diagnose
from ...experiments.history import Run, Setup, SpeedCurve, run_of
from ...experiments.sweep import SweepPoint
from ...experiments.validation import without_score
from ...learning.training import Result
from ...operations.train import diagnose_afresh, run_training
from ...report.command_line import command_line
from ...report.sentences import brief_score, epoch_line, headline, stage_line
from ..context import FlowContext
from ..form_state import FormState
from ..jobs import Job, Report
from ..state import Status, Tone
from ..voice import FOR_APP

MIN_CURVE_EPOCHS = 3  # too few for a curve
_TONES: dict[str, Tone] = {"reached": "good", "settled": "good", "diverged": "error"}
_IMPROVEMENTS = (
    "improved",
    "separated",
    "nothing_helps",
    "no_products",
    "cannot_improve",
    "improve_failed",
    "not_for_series",
)


class _Progress(NamedTuple):
    result: Result | None
    stage: Stage | None


def start(
    context: FlowContext,
    then: Callable[[Result], None] | None = None,
    exact: bool = False,
    again: bool = True,
) -> None:
    """Train with the form's settings. `exact` turns on Exact finish for this run alone.

    Unless `again` is set, the run replaces an earlier one with the same setup.
    """
    setup, opened = context.require_setup(), context.require_table()
    # Improve is a flow of its own, which begins with this plain run.
    setup = replace(setup, settings=setup.settings.unimproved())
    if exact:
        setup = replace(setup, settings=replace(setup.settings, exact=True))
    state = context.state
    number = state.next_number if again else state.number_for(setup)
    # It looks through every column, so once a run, and only when the roles have proved sound.
    command = cache(partial(command_line, "train", opened, setup.roles, setup.settings))

    def work(stop: Stop, report: Report) -> Result:
        latest: Result | None = None

        def on_epoch(result: Result) -> None:
            nonlocal latest
            report(_Progress(latest := result, None))

        return run_training(task, stop, on_epoch, on_stage=lambda it: report(_Progress(latest, it)))

    def on_progress(progress: _Progress) -> None:
        if (result := progress.result) and result.model.epochs:
            if state.chosen != number:
                context.view.suggest("error")
            _record(context, result, setup, number, command())
            context.say(epoch_line(result.model), "Esc stops it.")
        if progress.stage:
            context.say(stage_line(progress.stage), "Esc stops it.")

    def on_stop(progress: _Progress) -> None:
        if progress.result and progress.stage and progress.stage.name == "validating":
            on_end(without_score(progress.result))
        elif progress.result:
            on_end(progress.result)

    def on_end(result: Result) -> None:
        if not result.model.epochs:
            return
        finish_run(context, result, setup, number, command())
        plot = "series" if setup.settings.window else "error"
        if result.model.epochs < MIN_CURVE_EPOCHS and result.model.targets.has_classes:
            plot = "line"
        context.view.suggest("speed" if _add_point(context, setup, result) else plot)
        if then and not stop.requested and result.model.outcome != "diverged":
            then(result)

    task, stop = context.task_of(setup), Stop()
    context.begin(Job("Training", work, on_end, on_progress, on_stop=on_stop, stop=stop))
    context.view.uncover_plots("step", "test")


def finish_run(
    context: FlowContext, result: Result, setup: Setup, number: int, command: str
) -> None:
    announce(context, _record(context, result, setup, number, command))
    if result.model.outcome != "stopped":
        _diagnose(context, number, lambda stop: diagnose(result, stop))


def _record(context: FlowContext, result: Result, setup: Setup, number: int, command: str) -> Run:
    run = run_of(result, number, setup, command)
    context.state.cache_split(setup, result.dataset.split)
    context.state.choose(run)
    return run


def announce(context: FlowContext, run: Run) -> None:
    model, line = run.model, headline(run.model, run.validation)
    if run.test and not run.validation:
        line += f" · test {brief_score(run.test)}"
    if run.too_few_rows:
        line = f"Too few rows to score · {line}"
    elif any(note.kind == "unscored" for note in run.notes):
        line = f"Not scored · {line}"
    detail = "The weights so far are kept." if model.outcome == "stopped" else ""
    if improvement := next((note for note in run.notes if note.kind in _IMPROVEMENTS), None):
        line, detail = FOR_APP.words(improvement).removesuffix("."), line
        if improvement.kind not in ("improved", "separated"):
            line, detail = detail, f"{line}."
        elif run.diagnosis and run.diagnosis.doubts:
            detail = ""  # so that the verdict shows
    context.state.status = Status(line, detail, _tone(run), run.number)


def _tone(run: Run) -> Tone:
    """Return the status's tone. Green needs a verdict, and a score or the user's Epsilon met."""
    model = run.model
    missed_epsilon = model.outcome in ("settled", "epoch-limit") and model.settings.epsilon
    tone = "good" if model.exact else _TONES.get(model.outcome, "warning")
    tone = "warning" if missed_epsilon else tone
    if model.outcome == "epoch-limit" and model.settings.has_fixed_epochs:
        tone = "good"
    if tone != "good":
        return tone
    scores = run.validation or run.test
    if (scores and scores.unlearnt) or (run.diagnosis and run.diagnosis.doubts):
        return "warning"
    proved = model.outcome == "reached" or scores
    return "good" if proved and run.diagnosis else "plain"


def restore_run(context: FlowContext, number: int) -> None:
    context.require_idle()
    state = context.state
    if (run := state.find_run(number)) is None:
        return
    state.choose(run)
    state.settings, state.form = run.model.settings, FormState()
    if run.setup and state.is_current(run.setup):
        state.roles = run.setup.roles
        for curve in state.curves:
            if curve.setup == run.setup.at_any_speed():
                state.put_curve(curve)
    announce(context, run)
    diagnose_chosen(context)


def toggle_mark(context: FlowContext, number: int) -> None:
    context.state.marked ^= {number}
    context.view.reveal("error")


def diagnose_chosen(context: FlowContext) -> None:
    """Diagnose the chosen run if its diagnosis was cut short, as by quitting."""
    run = context.state.run
    if not (run and (setup := run.setup) and context.state.is_current(setup)):
        return
    if run.diagnosis or run.model.outcome == "stopped":
        return
    _diagnose(context, run.number, partial(diagnose_afresh, context.task_of(setup)))


def _diagnose(context: FlowContext, number: int, work: Callable[[Stop], Diagnosis]) -> None:
    def on_done(diagnosis: Diagnosis) -> None:
        if run := context.state.find_run(number):
            context.state.put_run(run := replace(run, diagnosis=diagnosis))
            if context.state.status.run == number:
                announce(context, run)

    context.jobs.start(Job("Diagnosing", lambda stop, _: work(stop), on_done), background=True)


def _add_point(context: FlowContext, setup: Setup, result: Result) -> bool:
    """Add a fixed-speed run to its speed curve, and return whether to show that plot."""
    model = result.by_rule or result.model
    if setup.settings.speed is None or model.outcome == "stopped":
        return False
    error = None if model.outcome == "diverged" else model.error
    point = SweepPoint(result.speed, model.outcome, model.epochs, error)
    context.state.put_curve(SpeedCurve(setup.at_any_speed(), (point,), result.dataset.speed_bound))
    return bool(setup.settings.epsilon) and len(context.state.curves[-1].points) > 1
