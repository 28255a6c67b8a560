"""A run from Start to its verdict, and earlier runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from ...base.numbers import brief
from ...base.stop import Stop
from ...experiments.diagnosis import Diagnosis, diagnose
from ...experiments.history import Run, Setup, SpeedCurve
from ...experiments.sweep import Point
from ...learning.sample import prepare
from ...learning.training import Result, final, training
from ...report.command_line import command_line
from ...report.sentences import outcome_line
from ..desk import Desk
from ..jobs import Job, Report
from ..state import Status, Tone

_TONES: dict[str, Tone] = {"reached": "good", "settled": "good", "diverged": "error"}


def start_or_stop(desk: Desk) -> None:
    if desk.jobs.foreground:
        desk.stop()
    else:
        start(desk)


def start(desk: Desk, then: Callable[[], None] | None = None) -> None:
    opened, setup = desk.require_setup()
    state, number = desk.state, desk.state.next_number
    # It looks through every column, so once a run, and only when the roles have proved sound.
    command = cache(partial(command_line, "train", opened, setup.roles, setup.settings))

    def work(stop: Stop, report: Report) -> Result:
        sample = prepare(opened.table, setup.roles, setup.settings, stop)
        for result in training(sample, setup.settings, stop):
            report(result)
        return result

    def record(result: Result) -> Run:
        notes = tuple(result.notes)
        run = Run(number, result.model, result.curve, setup, command(), result.test, notes=notes)
        state.note_split(setup, result.sample.split)
        state.choose(run)
        return run

    def progressed(result: Result) -> None:
        if result.model.epochs:
            if state.chosen != number:
                desk.view.reveal("error")
            record(result)
            desk.say(
                f"Epoch {result.model.epochs:,}: E = {brief(result.model.error)}", "Esc stops it."
            )

    def ended(result: Result) -> None:
        if not result.model.epochs:
            return
        announce(desk, record(result))
        desk.view.reveal("speed" if _add_point(desk, setup, result) else "error")
        if result.model.outcome != "stopped":
            _diagnose(desk, number, lambda stop: diagnose(result, stop))
            if then and result.model.outcome != "diverged":
                then()

    desk.begin(Job("Training", work, ended, progressed, on_stop=ended))
    desk.view.make_room("step", "test")


def finish_exactly(desk: Desk) -> None:
    """Train with Exact finish on, and leave the form as it was for the next run."""
    state = desk.state
    settings, state.settings = state.settings, replace(state.settings, exact=True)
    try:
        start(desk)
    finally:
        state.settings = settings


def announce(desk: Desk, run: Run) -> None:
    model = run.model
    missed = model.outcome in ("settled", "epoch-limit") and model.settings.epsilon
    tone = "warning" if missed else "good" if model.exact else _TONES.get(model.outcome, "warning")
    detail = "The best weights so far are kept." if model.outcome == "stopped" else ""
    desk.state.status = Status(outcome_line(model), detail, tone, run.number)


def recall(desk: Desk, number: int) -> None:
    desk.require_idle()
    state = desk.state
    if (run := state.run_numbered(number)) is None:
        return
    state.choose(run)
    state.settings = run.model.settings
    if run.setup and state.is_current(run.setup):
        state.roles = run.setup.roles
        for curve in state.curves:
            if curve.setup == run.setup.at_any_speed():
                state.put_curve(curve)
    desk.view.fill_form()
    announce(desk, run)
    diagnose_chosen(desk)


def mark(desk: Desk, number: int) -> None:
    desk.state.marked ^= {number}
    desk.view.reveal("error")


def diagnose_chosen(desk: Desk) -> None:
    """Work out a verdict that was cut short, as by quitting."""
    run, opened = desk.state.run, desk.state.opened
    if not (run and opened and (setup := run.setup) and desk.state.is_current(setup)):
        return
    if run.diagnosis or run.model.outcome == "stopped":
        return

    def work(stop: Stop) -> Diagnosis:
        sample = prepare(opened.table, setup.roles, setup.settings, stop)
        return diagnose(final(sample, setup.settings, stop), stop)

    _diagnose(desk, run.number, work)


def _diagnose(desk: Desk, number: int, work: Callable[[Stop], Diagnosis]) -> None:
    def done(diagnosis: Diagnosis) -> None:
        if run := desk.state.run_numbered(number):
            desk.state.put_run(replace(run, diagnosis=diagnosis))

    desk.jobs.start(Job("Diagnosing", lambda stop, _: work(stop), done), quietly=True)


def _add_point(desk: Desk, setup: Setup, result: Result) -> bool:
    """Put a fixed-speed run on its speed curve. Says whether that plot is now the one to see."""
    model = result.by_rule or result.model
    if setup.settings.speed is None or model.outcome == "stopped":
        return False
    point = Point(
        result.speed,
        model.outcome,
        model.epochs,
        None if model.outcome == "diverged" else model.error,
    )
    desk.state.put_curve(SpeedCurve(setup.at_any_speed(), (point,), result.sample.speed_bound))
    return bool(setup.settings.epsilon) and len(desk.state.curves[-1].points) > 1
