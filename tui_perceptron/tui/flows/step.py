"""Stepping through a run, a row or an epoch at a time."""

from dataclasses import replace

from ...base.errors import InputError
from ...base.numbers import brief
from ...base.stop import Stop
from ...operations.train import stepper_for
from ...report.sentences import update_formula
from ..context import FlowContext
from ..jobs import Job
from ..offers import featured_plots
from ..state import SteppedRun
from .train import start

MAX_INLINE_CELLS = 200_000  # on a smaller table a step is quicker than a thread


def step_rows(context: FlowContext, rows: int = 1) -> None:
    current = _current_run(context)
    _go_to(context, current.step.number + rows if current else 1)


def step_epoch(context: FlowContext, direction: int) -> None:
    """Step to the last row of this epoch or the next, or back to that of the one before."""
    if (current := _current_run(context)) is None:
        _go_to(context, 1)
        return
    rows, number = current.stepper.rows, current.step.number
    _go_to(context, (number // rows + 1 if direction > 0 else (number - 1) // rows) * rows)


def run_to_end(context: FlowContext) -> None:
    """Finish the stepped run. If the settings have changed, train on from the step's weights."""
    stepped = context.state.stepped
    if stepped is None:
        raise InputError("Press F8 to take a step first.")
    if stepped.setup != context.state.setup:
        weights = stepped.step.after.tolist()
        context.state.settings = replace(context.state.settings, init=weights)
    start(context)


def _current_run(context: FlowContext) -> SteppedRun | None:
    stepped = context.state.stepped
    return stepped if stepped and stepped.setup == context.state.setup else None


def _go_to(context: FlowContext, number: int) -> None:
    if context.jobs.foreground and context.jobs.foreground.key_repeats:
        return  # a held key outruns a large table
    setup, current = context.require_setup(), _current_run(context)
    task = context.task_of(setup)

    def work(stop: Stop) -> SteppedRun:
        stepper = current.stepper if current else stepper_for(task, stop)
        if (step := stepper.step_at(max(1, number))) is None:
            raise InputError("The run ends with this step. Enter or F5 shows its result.")
        return SteppedRun(setup, stepper, step, stepper.model(step))

    def on_done(stepped: SteppedRun) -> None:
        context.state.stepped, step = stepped, stepped.step
        detail = f"Each weight changes by {update_formula(stepped.model)}."
        if step.error is not None:
            detail += f" The epoch ends here, with E = {brief(step.error)}."
        settings = setup.settings
        changes = {"scaled": settings.scale != "none", "shuffled": settings.order != "file"}
        if step.number == 1 and (changed := " and ".join(filter(changes.get, changes))):
            detail += f" The rows are {changed}: see Scaling and Order under More."
        row = f"row {step.place:,} of {stepped.stepper.rows:,} (line {task.table.line(step.row):,})"
        context.say(f"Step {step.number:,}: epoch {step.epoch:,}, {row}", detail)
        if current is None:
            context.view.suggest(featured_plots(context.state)[0])

    if not context.view.is_focused("surface"):
        context.view.reveal("step", focus=True)
    if current and current.stepper.dataset.train.size < MAX_INLINE_CELLS:
        on_done(work(Stop()))
    else:
        context.begin(Job("Stepping", lambda stop, _: work(stop), on_done, key_repeats=True))
