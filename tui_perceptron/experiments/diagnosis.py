"""The verdict on a run: why it ended where it did, and what to try next."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ..base.findings import Finding
from ..base.numbers import round_up
from ..base.stop import Stop
from ..learning.dataset import Dataset
from ..learning.losses import SquaredError
from ..learning.training import Result
from ..model.evaluation import Evaluation
from ..table.roles import used_columns
from ..table.split import emptiest
from .facts import Facts, Floor
from .score_checks import (
    check_leak,
    check_no_better_on_few_rows,
    check_no_better_on_many_rows,
    check_random_rows,
    no_better_verdict,
)
from .separability import inseparable_neurons

COLLINEAR = 1e4  # a condition number
NEARLY_DEPENDENT = 0.01  # a variance of z-scores along one axis
MAX_CORRELATED_ROWS = 10_000

_REMARKS = ("sound", "easier_at_random", "adopted")
_DOUBTS = ("leak", "no_better")


@dataclass(frozen=True)
class Diagnosis:
    floor: Floor
    accuracy: float | None
    """The accuracy on the training rows."""
    verdicts: tuple[Finding, ...]
    """The most pressing verdict comes first. Their kinds are the names in the manual."""
    importance: dict[str, float] = field(default_factory=dict)
    term_importance: dict[str, float] = field(default_factory=dict)
    """These two are shares by column and by term, the largest first."""

    @property
    def problems(self) -> list[Finding]:
        return [verdict for verdict in self.verdicts if verdict.kind not in _REMARKS]

    @property
    def doubts(self) -> list[Finding]:
        """The verdicts that the score is no success, however it looks."""
        return [verdict for verdict in self.verdicts if verdict.kind in _DOUBTS]

    def at_threshold(self, threshold: float, scored: Evaluation | None) -> "Diagnosis":
        """Drop the verdicts that rest on the old threshold. `scored` is the score at the new."""
        kept = [each for each in self.verdicts if each.kind in ("leak", "gaps", "outlier")]
        if scored and scored.unlearnt:
            kept.append(no_better_verdict(scored.unlearnt, new_rows=True, classes=True))
        moved = Finding("sound", how=Finding("threshold_moved", threshold=threshold))
        return replace(self, accuracy=None, verdicts=(*kept, moved))


def diagnose(result: Result, stop: Stop) -> Diagnosis:
    facts = Facts(result, stop)
    problems = tuple(filter(None, (check(facts) for check in _CHECKS)))
    verdicts = problems or (Finding("sound", how=_soundness(facts)),)
    verdicts += tuple(filter(None, [check_random_rows(facts), check_adopted(facts)]))
    return Diagnosis(facts.floor, facts.accuracy, verdicts, facts.importance, facts.term_importance)


def check_diverged(facts: Facts) -> Finding | None:
    if facts.by_rule.outcome != "diverged":
        return None
    speed, safe = facts.result.speed, facts.dataset.safe_speed
    return Finding("diverged", speed=speed, safe=safe, cure=_slower_speed(facts))


def check_gaps(facts: Facts) -> Finding | None:
    table, left_out = facts.dataset.table, facts.dataset.split.left_out
    if 2 * len(left_out) < len(table):
        return None
    worst = emptiest(used_columns(table, facts.dataset.roles))
    return Finding(
        "gaps",
        lost=len(left_out),
        rows=len(table),
        column=worst.name,
        gaps=worst.missing,
        fills=facts.dataset.input_recipe.fills,
    )


def check_below_floor(facts: Facts) -> Finding | None:
    epsilon, floor = facts.model.settings.epsilon, facts.floor
    least = min(floor.error, facts.model.error)
    if not epsilon or facts.model.outcome == "reached" or epsilon > least:
        return None
    return Finding(
        "below_floor",
        epsilon=epsilon,
        least=floor.error if floor.exact else least,
        exact=floor.exact,
        by_this_run=least < floor.error,
        reachable=round_up(least * 1.02, 2),
    )


def check_too_fast(facts: Facts) -> Finding | None:
    model = facts.model
    if model.settings.speed is None or model.outcome not in ("settled", "epoch-limit"):
        return None
    if model.exact or facts.dataset.activation.jumps or not facts.above_floor:
        return None
    trial = facts.slower_trial
    if not trial or not (trial.outcome == "reached" or (trial.error or 0.0) < 0.98 * model.error):
        return None
    if trial.outcome != "reached" and _recent_gain(facts):
        return None
    return Finding(
        "too_fast", speed=facts.result.speed, error=model.error, cure=_slower_speed(facts)
    )


def check_ended_early(facts: Facts) -> Finding | None:
    model = facts.model
    if model.settings.stop_change is None or model.outcome != "settled" or model.exact:
        return None
    if facts.accuracy == 1 or not facts.above_floor or model.error < 1.1 * facts.floor.error:
        return None
    jumps = model.activation.jumps
    return Finding("ended_early", epochs=model.epochs, floor=_floor(facts), jumps=jumps)


def check_out_of_reach(facts: Facts) -> Finding | None:
    dataset, activation = facts.dataset, facts.dataset.activation
    targets = dataset.train.targets
    low, high = targets.min(), targets.max()
    beyond = low < activation.low or high > activation.high
    between = activation.jumps and not np.isin(targets, dataset.target_recipe.limits).all()
    if dataset.target_recipe.scale == "minmax" or activation.is_linear or not (beyond or between):
        return None
    return Finding(
        "out_of_reach",
        least=low,
        most=high,
        activation=activation.name,
        low=activation.low,
        high=activation.high,
        between=between,
        scaled=dataset.target_recipe.scale != "none",
        fixed=activation.own_range is not None,
    )


def check_inseparable(facts: Facts) -> Finding | None:
    if facts.model.inputs.lookups:  # its boundary is no line
        return None
    if facts.accuracy in (None, 1.0):
        return None
    dataset = facts.dataset
    if not (neurons := inseparable_neurons(dataset, facts.model.weights, facts.stop)):
        return None
    name, *others = (dataset.target_recipe.names[neuron] for neuron in neurons)
    return Finding(
        "inseparable",
        neuron=name,
        other=others[0] if others else None,
        binary=any(target.name == name for target in dataset.target_recipe.variables),
        accuracy=facts.accuracy,
        bias=dataset.bias,
        cure=_try_improve(facts),
    )


def check_adopted(facts: Facts) -> Finding | None:
    if not facts.model.exact:
        return None
    rule, linear = facts.by_rule, isinstance(facts.dataset.loss, SquaredError)
    higher = not linear and facts.model.error > 1.1 * rule.error
    diverged = rule.outcome == "diverged"
    return Finding("adopted", linear=linear, diverged=diverged, before=rule.error, higher=higher)


def check_collinear(facts: Facts) -> Finding | None:
    solution, model, recipe = facts.solution, facts.model, facts.dataset.input_recipe
    if model.exact or not solution or solution.condition < COLLINEAR or not facts.above_floor:
        return None
    if model.outcome not in ("settled", "epoch-limit"):
        return None
    if model.settings.speed is not None and check_too_fast(facts):
        return None
    if not (features := [recipe.features[index] for index in _collinear_units(facts.dataset)]):
        return None
    return Finding(
        "collinear",
        inputs=[feature.name for feature in features],
        condition=solution.condition,
        ignorable=all(feature.column for feature in features) and not facts.dataset.is_series,
    )


def _collinear_units(dataset: Dataset) -> list[int]:
    """Find the numbers that nearly determine one another, by their correlations' least eigenvalue.

    A large condition number alone may come of rare labels, or of inputs that are not scaled.
    """
    inputs = dataset.train.subsample(MAX_CORRELATED_ROWS).inputs[:, 1:]
    varies = np.ptp(inputs, axis=0) > 0
    indices = np.flatnonzero(
        varies & [not feature.is_indicator for feature in dataset.input_recipe.features]
    )
    if len(indices) < 2:
        return []
    variances, axes = np.linalg.eigh(np.corrcoef(inputs[:, indices].T))
    # An exact dependence leaves the rule nothing to learn along it, and so does not slow it.
    least = int(np.argmax(variances > 1e-13 * variances[-1]))
    if variances[least] > NEARLY_DEPENDENT:
        return []
    loadings = np.abs(axes[:, least])
    return [int(index) for index in indices[loadings >= 0.2 * loadings.max()]]


def check_still_improving(facts: Facts) -> Finding | None:
    model = facts.model
    if model.outcome != "epoch-limit" or model.exact or not facts.above_floor:
        return None
    if not (gain := _recent_gain(facts)):
        return None
    slow = facts.result.speed < facts.dataset.safe_speed / 4
    return Finding("still_improving", percent=100 * gain, floor=_floor(facts), slow=slow)


def check_overfitted(facts: Facts) -> Finding | None:
    test, error = facts.result.test, facts.model.error
    if not test or not test.error > 2 * error + 0.05 * facts.dataset.baseline_error:
        return None
    if facts.accuracy and (test.accuracy or 0.0) > facts.accuracy - 0.05:
        return None  # with classes, a near-zero E is doubled by a single miss
    return Finding("overfitted", test=test.error, training=error)


def check_outlier(facts: Facts) -> Finding | None:
    dataset = facts.dataset
    if dataset.input_recipe.scale != "minmax" or len(dataset.train) < 8:
        return None
    columns = {**dataset.input_columns, **dataset.target_columns}
    targets = () if dataset.target_recipe.logs else dataset.target_recipe.variables
    for variable in (*dataset.input_recipe.plain_variables, *targets):
        if variable.labels or variable.calendar:
            continue
        facts.stop.check()
        values = columns[variable.name].take(dataset.split.train)
        values = np.nan_to_num(values, nan=variable.median)
        reach = variable.maximum - variable.minimum
        for extreme in (variable.maximum, variable.minimum):
            near = np.abs(values - extreme) < 0.9 * reach
            if np.count_nonzero(near) == 1 and (rest := np.ptp(values[~near])):
                line = dataset.table.line(dataset.split.train[near][0])
                percent = 100 * rest / reach
                return Finding(
                    "outlier", column=variable.name, value=extreme, line=line, percent=percent
                )
    return None


def _soundness(facts: Facts) -> Finding:
    """Return what there is to say when nothing is wrong."""
    model, dataset, floor = facts.model, facts.dataset, facts.floor
    result = facts.result
    cure = None if result.test or result.validation or result.unscored else Finding("untested")
    if facts.accuracy != 1 and facts.above_floor and not model.exact:
        reached = model.outcome == "reached"
        return Finding("above_floor", error=model.error, floor=_floor(facts), reached=reached)
    if facts.accuracy is not None:
        return Finding("classified", accuracy=facts.accuracy, all=facts.accuracy == 1, cure=cure)
    if len(dataset.train) <= dataset.n_weights and not dataset.decay:
        return Finding("underdetermined", rows=len(dataset.train), weights=dataset.n_weights)
    explained = (
        max(0.0, 1 - (model.error / dataset.baseline_error) ** 2) if dataset.baseline_error else 1.0
    )
    cure = cure or (_try_improve(facts) if explained < 0.99 else None)
    if not dataset.seeks_least_error:
        return Finding("held_off_floor", explained=explained, floor=_floor(facts), cure=cure)
    return Finding(
        "at_floor",
        floor=floor.error,
        exact=floor.exact,
        beaten=floor.beaten_by(model.error),
        explained=round(explained, 12),
        cure=cure,
    )


def _try_improve(facts: Facts) -> Finding | None:
    return Finding("try_improve") if facts.is_improvable else None


def _floor(facts: Facts) -> Finding:
    return Finding("floor", error=facts.floor.error, exact=facts.floor.exact)


def _slower_speed(facts: Facts) -> Finding | None:
    if (trial := facts.slower_trial) is None:
        return None
    reached = trial.outcome == "reached"
    return Finding(
        "slower_speed", speed=trial.speed, reached=reached, error=trial.error, epochs=trial.epochs
    )


def _recent_gain(facts: Facts) -> float:
    """Return the share by which E fell in the last quarter of the run, or 0 if it is noise."""
    curve = facts.result.curve
    start = np.searchsorted(curve.epochs, 0.75 * curve.epochs[-1], side="right") - 1
    recent = curve.train[max(start, 0) :]
    fall = recent[0] - recent[-1]
    # A fall that is small beside the ups and downs is only noise.
    steady = fall > 1e-4 * recent[0] and fall > 0.5 * np.abs(np.diff(recent)).sum()
    return float(fall / recent[0]) if steady else 0.0


_CHECKS: tuple[Callable[[Facts], Finding | None], ...] = (
    check_diverged,
    check_leak,
    check_gaps,
    check_out_of_reach,
    check_below_floor,
    check_too_fast,
    check_ended_early,
    check_no_better_on_many_rows,
    check_outlier,
    check_collinear,
    check_still_improving,
    check_inseparable,
    check_no_better_on_few_rows,
    check_overfitted,
)
