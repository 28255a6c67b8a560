"""The three experiments of the original article, on any table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..base.errors import refusal
from ..base.stop import Stop
from ..learning.preprocessing import prepare
from ..learning.training import Result, train_to_end
from ..options.settings import Settings
from ..table.roles import Roles
from ..table.split import split_rows
from ..table.table import Table
from .diagnosis import Diagnosis, diagnose
from .sweep import Sweep, best_point, run_speeds

DEFAULT_HOLDOUT = 0.2
FEWEST_ROWS_TO_HOLD_OUT = 10
EPOCHS_FOR_A_FALL = 10


@dataclass(frozen=True, eq=False)
class Study:
    settings: Settings
    sweep: Sweep
    constant: Result
    """The run at the best speed that the falling one is set against, and that is tested."""
    prolonged: bool
    """Whether it was run past Epsilon, which it reached in a single epoch."""
    falling: Result
    diagnosis: Diagnosis


def make_study(
    table: Table,
    roles: Roles,
    settings: Settings,
    speeds: Sequence[float] | None,
    stop: Stop,
    on_progress: Callable[[Sweep], object],
) -> Study:
    settings = replace(settings, speed=None, linear_speed=False, exact=None)
    split = split_rows(table, roles, settings)
    if not len(split.test) and len(split.train) >= FEWEST_ROWS_TO_HOLD_OUT:
        settings = replace(settings, rows=None, holdout=DEFAULT_HOLDOUT)
        split = split_rows(table, roles, settings)
    dataset = prepare(table, roles, split, settings.for_a_sweep(), stop)
    for sweep in run_speeds(dataset, settings, speeds, stop):
        stop.check()
        on_progress(sweep)
    sound = [point for point in sweep.points if point.error is not None]
    if not sound:
        raise refusal("all_diverged")
    best = best_point(sound, sweep.settings) or min(sound, key=lambda point: point.error or 0.0)
    constant = train_to_end(dataset, replace(sweep.settings, speed=best.speed), stop)
    # As in the article, the fall begins at the top of the range that works.
    top = max((point.speed for point in sound if point.outcome == "reached"), default=best.speed)
    same_epochs = replace(
        sweep.settings, epochs=constant.model.epochs, epsilon=0.0, stop_change=None
    )
    if prolonged := constant.model.epochs == 1:  # the speed falls only from one epoch to the next
        same_epochs = replace(same_epochs, epochs=EPOCHS_FOR_A_FALL)
        constant = train_to_end(dataset, replace(same_epochs, speed=best.speed), stop)
    falling = train_to_end(dataset, replace(same_epochs, speed=top, linear_speed=True), stop)
    return Study(settings, sweep, constant, prolonged, falling, diagnose(constant, stop))
