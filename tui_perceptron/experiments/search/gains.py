"""What Improve has gained, in the figure that the headline gives."""

import math

from ...base.findings import Finding
from ...model.evaluation import Evaluation
from ...options.settings import Settings
from .schemes import LEAST_GAIN, plain_scheme
from .search import Search


def is_better(after: Evaluation, before: Evaluation) -> bool:
    """It has to beat the baseline too, or luck could pass for a gain on a table of noise."""
    if len(after.unlearnt) == len(after.numbers) + len(after.classes):
        return False
    most = 1 - LEAST_GAIN / 2 - 1 / after.rows
    if after.numbers:
        if after.classes and _right(after) < _right(before) - (before.spread.accuracy or 0):
            return False
        ratios = [after.rmse[name] / (rmse or math.nan) for name, rmse in before.rmse.items()]
        return sum(it if math.isfinite(it) else 1.0 for it in ratios) < most * len(ratios)
    if after.log_loss is None or before.log_loss is None:
        return _right(after) > _right(before)
    return _right(after) >= _right(before) and after.log_loss < most**2 * before.log_loss


def gain_between(before: Evaluation, after: Evaluation, found: Settings, stopped: bool) -> Finding:
    if after.numbers:
        name = min(
            after.numbers, key=lambda it: (after.rmse[it] + 1e-300) / (before.rmse[it] + 1e-300)
        )
        several = len(after.numbers) + len(after.classes) > 1
        change = _in_rmse(before.rmse[name], after.rmse[name], name * several)
    else:
        change = _in_share(_right(before), _right(after), after.by_class)
    return _gain(change, len(found.found), found.log_target, stopped)


def gain_so_far(search: Search) -> Finding | None:
    """By the search's own rows, which flatter it a little."""
    if (scheme := search.best()) is None:
        return None
    before, after = (
        float(search.trials[it].faults.mean())
        for it in (plain_scheme(search.trials, slice(None)), scheme)
    )
    if search.dataset.target_recipe.only_classes:
        change = _in_share(1 - before, 1 - after, by_class=False)
    else:
        change = _in_rmse(before**0.5, after**0.5, "")
    return _gain(change, scheme.size, scheme.logs, stopped=False)


def _right(scored: Evaluation) -> float:
    by_class = scored.sole_class if scored.by_class else None
    return by_class.balanced_accuracy()[0] if by_class else scored.accuracy or 0.0


def _in_rmse(before: float, after: float, target: str) -> Finding:
    return Finding("rmse_change", before=before, after=after, target=target)


def _in_share(before: float, after: float, by_class: bool) -> Finding:
    return Finding("share_change", before=before, after=after, by_class=by_class)


def _gain(change: Finding, inputs: int, logs: bool, stopped: bool) -> Finding:
    return Finding("improved", change=change, inputs=inputs, logs=logs, stopped=stopped)
