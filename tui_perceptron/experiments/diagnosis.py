"""The verdict on a run: why it ended where it did, and what to try next."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..base.numbers import brief, round_up
from ..base.stop import Stop
from ..base.words import count, percent
from ..learning.training import Result
from ..learning.weights import accuracy
from ..table.roles import columns_by_role, used_columns
from ..table.split import emptiest
from .facts import Facts, Floor
from .separability import inseparable_neuron


@dataclass(frozen=True)
class Diagnosis:
    floor: Floor
    accuracy: float | None
    """On the training rows."""
    verdicts: dict[str, str]
    """Sentences by their kind, the most pressing first."""

    @property
    def problems(self) -> dict[str, str]:
        return {kind: text for kind, text in self.verdicts.items() if kind != "sound"}


def diagnose(result: Result, stop: Stop) -> Diagnosis:
    facts = Facts(result, stop)
    verdicts = {check.__name__: text for check in _CHECKS if (text := check(facts))}
    return Diagnosis(facts.floor, facts.accuracy, verdicts or {"sound": sound(facts)})


def diverged(facts: Facts) -> str | None:
    if facts.by_rule.outcome != "diverged":
        return None
    return (
        f"Speed {brief(facts.result.speed)} is too high: the weights blew up. Up to"
        f" {brief(facts.sample.safe_speed, 3)} is safe here.{_slower_speed(facts)}"
    )


def gaps(facts: Facts) -> str | None:
    table, left_out = facts.sample.table, facts.sample.split.left_out
    if 2 * len(left_out) < len(table):
        return None
    worst = emptiest(used_columns(table, facts.sample.roles))
    return (
        f"Gaps cost {len(left_out):,} of the {count(len(table), 'row')}, and {worst.name} has"
        f" most: {worst.missing:,}. Fill them, or ignore that column."
    )


def below_floor(facts: Facts) -> str | None:
    epsilon, floor = facts.model.settings.epsilon, facts.floor
    least = min(floor.error, facts.model.error)
    if not epsilon or facts.model.outcome == "reached" or epsilon > least:
        return None
    if floor.exact:
        claim = f"the floor, {brief(floor.error)}: no weights can reach it"
    elif least < floor.error:
        claim = f"the least E that training found, this run's {brief(least)}"
    else:
        claim = f"the estimated floor, {brief(least)}, which an automatic run reaches"
    return f"Epsilon {epsilon:g} is below {claim}. Try {round_up(least * 1.02, 2):g}, or auto."


def too_fast(facts: Facts) -> str | None:
    model = facts.model
    if model.settings.speed is None or model.outcome not in ("settled", "epoch-limit"):
        return None
    if model.exact or facts.sample.activation.jumps or not facts.above_floor:
        return None
    trial = facts.slower_trial
    if not trial or not (trial.outcome == "reached" or (trial.error or 0.0) < 0.98 * model.error):
        return None
    if trial.outcome != "reached" and _recent_gain(facts):
        return None
    return (
        f"Speed {brief(facts.result.speed)} is too high to settle: E stays at"
        f" {brief(model.error)}.{_slower_speed(facts)}"
    )


def out_of_reach(facts: Facts) -> str | None:
    sample, activation = facts.sample, facts.sample.activation
    targets = sample.train[:, sample.width :]
    low, high = targets.min(), targets.max()
    beyond = low < activation.low or high > activation.high
    between = activation.jumps and not np.isin(targets, sample.targets.limits).all()
    if sample.targets.minmax or activation.is_linear or not (beyond or between):
        return None
    return (
        f"The unscaled targets run from {brief(low)} to {brief(high)}, but {activation.name} gives"
        f" {brief(activation.low)} {'or' if between else 'to'} {brief(activation.high)}."
        " Set Scaling to minmax, or Limits to match."
    )


def inseparable(facts: Facts) -> str | None:
    if facts.accuracy in (None, 1.0):
        return None
    sample = facts.sample
    neuron = inseparable_neuron(sample, facts.model.weights, facts.stop)
    if neuron is None:
        return None
    name = sample.targets.names[neuron]
    binary = any(target.name == name for target in sample.targets.variables)
    claim = (
        f"The classes of {name} are not linearly separable"
        if binary
        else f"Class {name} is not linearly separable from the rest"
    )
    return (
        f"{claim}: no line sets them apart. {percent(facts.accuracy or 0.0)} of training rows are"
        " right. New inputs may help."
    )


def adopted(facts: Facts) -> str | None:
    if not facts.model.exact:
        return None
    if facts.solution:
        ended = (
            "diverged"
            if facts.by_rule.outcome == "diverged"
            else (f"stopped at E = {brief(facts.by_rule.error)}")
        )
        reached = f"the exact least-squares weights, with E = {brief(facts.model.error)},"
    else:
        right = accuracy(facts.sample, facts.by_rule.weights)
        ended = f"got {percent(right)} of training rows right"
        reached = f"logistic regression's weights, with {percent(facts.accuracy or 0.0)},"
    return f"The rule {ended}; {reached} were adopted. Turn Exact finish off to keep the rule's."


def collinear(facts: Facts) -> str | None:
    solution, model = facts.solution, facts.by_rule
    if not solution or solution.condition < 1e4 or not facts.above_floor:
        return None
    if model.outcome not in ("settled", "epoch-limit") or facts.sample.inputs.width < 2:
        return None
    if model.settings.speed is not None and too_fast(facts):
        return None
    first, second = (
        facts.sample.inputs.names[index] for index in np.argsort(-np.abs(solution.slowest[1:]))[:2]
    )
    cure = "Ignore one of them" + (
        "." if facts.model.exact else ", or train with Exact finish (--exact)."
    )
    return (
        f"Inputs such as {first} and {second} are so collinear that the rule crawls (condition"
        f" number {brief(solution.condition, 2)}). {cure}"
    )


def still_improving(facts: Facts) -> str | None:
    model = facts.model
    if model.outcome != "epoch-limit" or model.exact or not facts.above_floor:
        return None
    if not (gain := _recent_gain(facts)):
        return None
    cure = "Raise Count generation" + (
        " or Speed." if facts.result.speed < facts.sample.safe_speed / 4 else "."
    )
    return (
        f"E was still improving when the epochs ran out: it fell {brief(100 * gain, 2)}% in the"
        f" last quarter, and {_floor_words(facts)}. {cure}"
    )


def overfitted(facts: Facts) -> str | None:
    test, error = facts.result.test, facts.model.error
    if not test or not test.error > 2 * error + 0.05 * facts.sample.spread:
        return None
    if facts.accuracy and (test.accuracy or 0.0) > facts.accuracy - 0.05:
        return None  # with classes, a near-zero E is doubled by a single miss
    return (
        f"The test error, {brief(test.error)}, is far above the training error, {brief(error)}."
        " Train on more rows or fewer inputs, and check that the test rows are alike."
    )


def outlier(facts: Facts) -> str | None:
    sample = facts.sample
    if not sample.inputs.minmax or len(sample.train) < 8:
        return None
    inputs, targets = columns_by_role(sample.table, sample.roles)
    columns = {**inputs, **targets}
    for variable in sample.inputs.variables + sample.targets.variables:
        if variable.labels:
            continue
        facts.stop.check()
        values = columns[variable.name].take(sample.split.train)
        reach = variable.maximum - variable.minimum
        for extreme in (variable.maximum, variable.minimum):
            near = np.abs(values - extreme) < 0.9 * reach
            if np.count_nonzero(near) == 1 and (rest := np.ptp(values[~near])):
                line = sample.table.line(sample.split.train[near][0])
                return (
                    f"One outlier flattens {variable.name}: {brief(extreme, 6)} on line {line}"
                    f" squeezes the other rows into {brief(100 * rest / reach, 2)}% of its range."
                    " Correct or remove it."
                )
    return None


def sound(facts: Facts) -> str:
    """What to say when nothing is wrong."""
    model, sample = facts.model, facts.sample
    tested = facts.result.test is not None
    next_step = "" if tested else " Hold out some rows to test it."
    if facts.accuracy == 1:
        return f"Every training row is classified correctly.{next_step}"
    if facts.above_floor:
        cure = "Lower Epsilon" if model.outcome == "reached" else "Set Speed and Epsilon to auto"
        return f"E is {brief(model.error)} and {_floor_words(facts)}. {cure} for a closer fit."
    if facts.accuracy is not None:
        return (
            f"{percent(facts.accuracy)} of the training rows are classified correctly.{next_step}"
        )
    if len(sample.train) <= sample.width:
        return (
            f"With {count(len(sample.train), 'row')} for {sample.width:,} weights, a close fit"
            " proves nothing. Train on more rows or fewer inputs."
        )
    explained = max(0.0, 1 - (model.error / sample.spread) ** 2) if sample.spread else 1.0
    if facts.solution:
        claim = "at the floor: no linear layer fits these rows better"
    elif facts.floor.beaten_by(model.error):
        claim = f"below that of an automatic run, {brief(facts.floor.error)}"
    else:
        claim = "at the estimated floor"
    return f"E is {claim}. It explains {percent(round(explained, 12))} of the variance.{next_step}"


def _floor_words(facts: Facts) -> str:
    return f"the {'' if facts.floor.exact else 'estimated '}floor is {brief(facts.floor.error)}"


def _slower_speed(facts: Facts) -> str:
    trial = facts.slower_trial
    if trial is None:
        return ""
    got = "Epsilon" if trial.outcome == "reached" else f"E = {brief(trial.error or 0.0)}"
    return f" Try {trial.speed:g}: it reached {got} in {count(trial.epochs, 'epoch')}."


def _recent_gain(facts: Facts) -> float:
    """The share by which E fell in the last quarter of the run, if it clearly did; else 0."""
    curve = facts.result.curve
    start = np.searchsorted(curve.epochs, 0.75 * curve.epochs[-1], side="right") - 1
    recent = curve.train[max(start, 0) :]
    fall = recent[0] - recent[-1]
    # A fall that is small beside the ups and downs is only noise.
    steady = fall > 1e-4 * recent[0] and fall > 0.5 * np.abs(np.diff(recent)).sum()
    return float(fall / recent[0]) if steady else 0.0


_CHECKS: tuple[Callable[[Facts], str | None], ...] = (
    diverged,
    gaps,
    out_of_reach,
    below_floor,
    too_fast,
    adopted,
    outlier,
    collinear,
    still_improving,
    inseparable,
    overfitted,
)
