"""The original article's experiments as a preset: a sweep, then a comparison of two runs."""

from dataclasses import dataclass, replace

from ..base.errors import refusal
from ..learning.training import Result
from ..options.settings import Settings
from ..table.split import Split
from .diagnosis import Diagnosis
from .sweep import Sweep, best_point

DEFAULT_HOLDOUT = 0.2
MIN_ROWS_TO_HOLD_OUT = 10
EPOCHS_FOR_A_FALL = 10


@dataclass(frozen=True, eq=False)
class Study:
    settings: Settings
    sweep: Sweep
    constant: Result
    """The run at the best speed, which the falling one is set against, and which is tested."""
    falling: Result
    diagnosis: Diagnosis

    @property
    def prolonged(self) -> bool:
        """Whether the constant run went past Epsilon, which it reached in a single epoch."""
        point = next(each for each in self.sweep.points if each.speed == self.constant.speed)
        return point.epochs == 1


def settings_to_sweep(settings: Settings, split: Split) -> Settings:
    """Return the settings of the plain rule, with test rows held out if there are none yet."""
    settings = replace(settings, speed=None, linear_speed=False, exact=None)
    if len(split.test) or len(split.train) < MIN_ROWS_TO_HOLD_OUT:
        return settings
    return replace(settings, rows=None, holdout=DEFAULT_HOLDOUT)


def settings_to_compare(sweep: Sweep) -> list[Settings]:
    """Return those of the best constant speed, and of a falling one for as many epochs."""
    if not (finite := [point for point in sweep.points if point.error is not None]):
        raise refusal("all_diverged")
    best = best_point(finite, sweep.settings) or min(finite, key=lambda point: point.error or 0.0)
    # As in the article, the fall begins at the top of the range that works.
    top = max((point.speed for point in finite if point.outcome == "reached"), default=best.speed)
    constant = replace(sweep.settings, speed=best.speed, folds=0)
    same_epochs = replace(constant, epochs=best.epochs, epsilon=0.0, stop_change=None)
    if best.epochs == 1:  # the speed falls only from one epoch to the next
        constant = same_epochs = replace(same_epochs, epochs=EPOCHS_FOR_A_FALL)
    return [constant, replace(same_epochs, speed=top, linear_speed=True)]
