"""What Improve has gained, in the figure that the headline gives."""

from collections.abc import Iterator

import numpy as np

from ..base.findings import Finding
from ..model.evaluation import Evaluation
from ..model.perceptron import Perceptron

MIN_GAIN = 0.005  # of the RMSE, or of the root of the log-loss
LEARNT = 0.9  # of the baseline's error; on independent rows noise does not get below it


def is_better(after: Evaluation, before: Evaluation, model: Perceptron) -> bool:
    """Tell whether a model's cross-validation beats the plain layer's, and not by luck alone."""
    if not _has_learnt(after):
        return False
    right_by, spread = _right(after) - _right(before), before.spread.accuracy or 0
    if after.classes and (right_by < -spread or (right_by > spread and not after.numbers)):
        return right_by > 0
    # A curve or a pair has had to prove itself once already, by the evidence.
    return _error_ratio(after, before) < 1 - (
        0 if model.inputs.lookups else MIN_GAIN + 1 / after.rows
    )


def _has_learnt(scored: Evaluation) -> bool:
    """Tell whether any target is answered better than blindly, as on noise none is."""
    if len(scored.unlearnt) < len(scored.numbers) + len(scored.classes):
        return True
    ratios = [it.rmse / it.baseline for it in scored.numbers.values() if it.baseline]
    for each in scored.classes.values():  # a rare class is learnt long before the accuracy shows it
        shares = each.sizes[each.sizes > 0] / each.sizes.sum()
        if each.log_loss is not None and (entropy := -float(shares @ np.log(shares))):
            ratios.append(each.log_loss / entropy)
    return scored.split == "random" and min(ratios, default=1.0) < LEARNT


def _error_ratio(after: Evaluation, before: Evaluation) -> float:
    """Compare the RMSEs, or else the roots of the log-losses, or else the shares of wrong rows."""
    if after.numbers:
        pairs = [(after.rmse[name], rmse) for name, rmse in before.rmse.items()]
    elif after.log_loss is None or before.log_loss is None:
        pairs = [(1 - _right(after), 1 - _right(before))]
    else:
        pairs = [(after.log_loss**0.5, before.log_loss**0.5)]
    return sum(new / old if old else 1.0 for new, old in pairs) / len(pairs)


def gain_between(before: Evaluation, after: Evaluation, model: Perceptron) -> Finding:
    if after.numbers:
        name = min(
            after.numbers, key=lambda it: (after.rmse[it] + 1e-300) / (before.rmse[it] + 1e-300)
        )
        several = len(after.numbers) + len(after.classes) > 1
        change = Finding(
            "rmse_change", before=before.rmse[name], after=after.rmse[name], target=name * several
        )
    elif _right(after) <= _right(before) and before.log_loss and after.log_loss:
        change = Finding("loss_change", before=before.log_loss, after=after.log_loss)
    else:
        change = Finding(
            "share_change", before=_right(before), after=_right(after), by_class=after.by_class
        )
    without = list(model.settings.without_term)
    return Finding("improved", change=change, means=list(_means(model)), without=without)


def _means(model: Perceptron) -> Iterator[Finding]:
    """Yield what sets the model apart from the plain layer."""
    inputs = model.inputs
    pairs = sum(each.is_pair for each in inputs.lookups)
    curves, dropped = len(inputs.lookups) - pairs, len(inputs.unused)
    logs = model.targets.logs and not model.settings.log_target
    yield from [Finding("with_curves", curves=curves)] * bool(curves)
    yield from [Finding("with_pairs", pairs=pairs)] * bool(pairs)
    yield from [Finding("with_logs")] * logs
    yield from [Finding("with_fewer", columns=dropped)] * bool(dropped)
    yield from [Finding("with_decays")] * (not (inputs.lookups or logs or dropped))


def _right(scored: Evaluation) -> float:
    by_class = scored.sole_class if scored.by_class else None
    return by_class.balanced_accuracy()[0] if by_class else scored.accuracy or 0.0
