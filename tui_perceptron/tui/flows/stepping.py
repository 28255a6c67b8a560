"""Stepping through a run, a row or an epoch at a time."""

from dataclasses import replace

from ...base.errors import InputError
from ...base.numbers import brief
from ...base.stop import Stop
from ...learning.sample import prepare
from ...learning.stepping import Stepper
from ..desk import Desk
from ..jobs import Job
from ..state import Stepping
from .training import start

AT_ONCE = 200_000  # cells; on a smaller table a step is quicker than a thread


def step(desk: Desk, rows: int = 1) -> None:
    current = _current(desk)
    _go_to(desk, current.step.number + rows if current else 1)


def step_epoch(desk: Desk, direction: int) -> None:
    """To the last row of this epoch or the next, or back to that of the one before."""
    if (current := _current(desk)) is None:
        _go_to(desk, 1)
        return
    rows, number = current.stepper.rows, current.step.number
    _go_to(desk, (number // rows + 1 if direction > 0 else (number - 1) // rows) * rows)


def run_on(desk: Desk) -> None:
    """The steps are the run's own, so with the same settings it is simply that run."""
    stepping = desk.state.stepping
    if stepping is None:
        raise InputError("Press F8 to take a step first.")
    if stepping.setup != desk.state.setup:
        weights = stepping.step.after.tolist()
        desk.state.settings = replace(desk.state.settings, init=weights)
        desk.view.fill_form("init")
    start(desk)


def _current(desk: Desk) -> Stepping | None:
    stepping = desk.state.stepping
    return stepping if stepping and stepping.setup == desk.state.setup else None


def _go_to(desk: Desk, number: int) -> None:
    if desk.jobs.foreground and desk.jobs.foreground.title == "Stepping":
        return  # a held key outruns a large table
    opened, setup = desk.require_setup()
    current = _current(desk)

    def work(stop: Stop) -> Stepping:
        stepper = (
            current.stepper
            if current
            else Stepper(prepare(opened.table, setup.roles, setup.settings, stop), setup.settings)
        )
        if (found := stepper.step(max(1, number))) is None:
            raise InputError("The run ends with this step. Enter or F5 shows its result.")
        return Stepping(setup, stepper, found, stepper.model(found))

    def done(stepping: Stepping) -> None:
        desk.state.stepping, found = stepping, stepping.step
        ending = (
            "" if found.error is None else f" The epoch ends here, with E = {brief(found.error)}."
        )
        desk.say(
            f"Step {found.number:,}: epoch {found.epoch:,}, row {found.place:,} of"
            f" {stepping.stepper.rows:,} (line {opened.table.line(found.row):,} of the file)",
            f"Each weight changes by speed * (T - Y) * x.{ending}",
        )
        desk.view.reveal("step", focus=True)
        if current is None:
            desk.view.reveal("line")

    if current and current.stepper.sample.train.size < AT_ONCE:
        done(work(Stop()))
    else:
        desk.begin(Job("Stepping", lambda stop, _: work(stop), done))
