"""The compiled loops around the rule: rows in order, E after each epoch, and when a run ends.

Several runs, each a layer with its own speed, share one pass over the rows. No run affects
another, so a run gives the same bits alone, in a sweep, and on any thread.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..base.arrays import Floats, Indices
from ..model.activation import SOFTMAX
from .native.jit import entry, inline
from .native.vectors import dot, prefetch
from .rule import Rule, joint_outputs, learn_row, learn_row_jointly, output, speed_in_epoch

RUNNING, REACHED, DIVERGED, LEVELLED = range(4)
ROWS_AHEAD = 8

Flag = NDArray[np.uint8]


class Rows(NamedTuple):
    matrix: Floats  # a row holds 1, the inputs, then the targets
    gram: Floats  # matrix' * matrix, or empty where it is of no use
    sample_weight: Floats  # what each row multiplies the speed by; empty if all count alike


class Plan(NamedTuple):
    rule: Rule
    epsilon: float
    least_change: float  # of E^2 in an epoch, for a run to go on; below 0 for any
    blown_up: float  # the E that counts as diverged
    keeps_last: bool  # or else the epoch with the least E
    shuffled: bool
    seed: int


class RunArrays(NamedTuple):
    """Each array has one entry a run."""

    weights: Floats  # run, neuron, weight
    seen: Floats  # the same array, unless the rule is a batch
    speed: Floats
    status: Indices
    epochs: Indices
    error: Floats  # after its latest whole epoch
    kept_weights: Floats  # of a whole epoch, as Stop may come in the middle of one
    kept_error: Floats
    kept_epoch: Indices
    rate: Floats  # the speed in the current epoch
    squares: Floats  # the sum of (T - Y)^2 being added up
    outputs: Floats  # room for one row's softmax


def _present_rows(
    rows: Rows,
    order: Indices,
    runs: RunArrays,
    active: Indices,
    neurons: tuple[int, int],
    rule: Rule,
    stop: Flag,
) -> None:
    """Show the rows in `order` to each active run."""
    width = runs.weights.shape[2]
    for place in range(len(order)):
        if stop[0]:
            return
        if place + ROWS_AHEAD < len(order):
            _fetch(rows.matrix, order[place + ROWS_AHEAD])
        row = rows.matrix[np.uint64(order[place])]
        pull = rows.sample_weight[np.uint64(order[place])] if len(rows.sample_weight) else 1.0
        for lane in range(len(active)):
            run = np.uint64(active[lane])  # unsigned, or every use is checked for a minus
            speed = runs.rate[run] * pull
            if rule.f[0] == SOFTMAX:
                layer, outputs = runs.weights[run], runs.outputs[run]
                learn_row_jointly(layer, runs.seen[run], row, outputs, speed, rule)
                continue
            for neuron in range(neurons[0], neurons[1]):
                weights, seen = runs.weights[run, neuron], runs.seen[run, neuron]
                learn_row(weights, seen, row, row[width + neuron], speed, rule)


_present, present = inline(_present_rows), entry(_present_rows)


@inline
def _fetch(rows: Floats, index: int) -> None:
    """A shuffled row is rarely in the cache, and waiting for it costs more than its arithmetic."""
    for line in range(4):  # the processor follows a longer row by itself
        prefetch(rows, index * rows.shape[1] + 8 * line)


@inline
def _shuffle(order: Indices, plan: Plan, epoch: int) -> None:
    """Fisher-Yates on SplitMix64. An epoch's order depends on the seed and its number alone."""
    state = np.uint64(plan.seed) << np.uint64(32) | np.uint64(epoch)
    for place in range(len(order)):
        other = np.int64(place)
        if plan.shuffled:
            state += np.uint64(0x9E3779B97F4A7C15)
            bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            other = np.int64((bits >> np.uint64(32)) * np.uint64(place + 1) >> np.uint64(32))
        order[place] = order[other]
        order[other] = place


@inline
def _squares_from_gram(gram: Floats, layer: Floats) -> float:
    """The sum of (T - S)^2 = t't - 2w'X't + w'X'Xw, or -1 if it cancels too far to be trusted."""
    neurons, width = layer.shape
    total = magnitude = 0.0
    for neuron in range(neurons):
        weights, target = layer[neuron], width + neuron
        total += gram[target, target] - 2 * dot(weights, gram[target])
        magnitude += gram[target, target]
        for i in range(width):
            total += weights[i] * dot(weights, gram[i])
            magnitude += weights[i] ** 2 * gram[i, i]
    return total if total > 1e-5 * magnitude else -1.0


@inline
def _measure(rows: Rows, runs: RunArrays, active: Indices, rule: Rule, stop: Flag) -> None:
    """Put each active run's sum of (T - Y)^2 in `runs.squares`."""
    _, neurons, width = runs.weights.shape
    joint = rule.f[0] == SOFTMAX
    for run in active:
        layer, outputs = runs.weights[run], runs.outputs[run]
        squares = _squares_from_gram(rows.gram, layer) if len(rows.gram) else -1.0
        if squares < 0:
            squares = 0.0
            for index in range(len(rows.matrix)):
                row = rows.matrix[index]
                if joint:
                    joint_outputs(layer, row, outputs)
                for neuron in range(neurons):
                    answer = outputs[neuron] if joint else output(layer[neuron], row, rule)
                    squares += (row[width + neuron] - answer) ** 2
        runs.squares[run] = squares
        if stop[0]:
            return


@inline
def _judge(runs: RunArrays, run: int, error: float, plan: Plan) -> None:
    layer = runs.weights[run]
    runs.epochs[run] += 1
    change, runs.error[run] = abs(error**2 - runs.error[run] ** 2), error
    size = 0.0
    for weight in layer.flat:
        size += abs(weight)
    if not (error < plan.blown_up and size < 1e150):  # NaN fails too
        runs.status[run] = DIVERGED
        return
    if error < plan.epsilon:
        runs.status[run] = REACHED
    elif change <= plan.least_change:
        runs.status[run] = LEVELLED
    if plan.keeps_last or error < runs.kept_error[run]:
        runs.kept_error[run], runs.kept_epoch[run] = error, runs.epochs[run]
        _copy(layer, runs.kept_weights[run])


@inline
def _copy(layer: Floats, into: Floats) -> None:
    for neuron in range(layer.shape[0]):
        for i in range(layer.shape[1]):
            into[neuron, i] = layer[neuron, i]


@entry
def run_epochs(
    train: Rows,
    test: Rows,
    plan: Plan,
    runs: RunArrays,
    active: Indices,
    order: Indices,
    errors: Floats,
    stop: Flag,
) -> None:
    """Run the active runs, which are at the same epoch, for as many epochs as `errors` holds.

    errors[run, step] receives E on the training rows and on the test rows. With an empty
    `order` no rows are shown, and the epoch is only measured and judged.
    """
    neurons = runs.weights.shape[1]
    for step in range(errors.shape[1]):
        epoch = runs.epochs[active[0]]
        _shuffle(order, plan, epoch)
        for run in active:
            runs.rate[run] = speed_in_epoch(runs.speed[run], epoch, plan.rule)
            if plan.rule.batch:
                _copy(runs.weights[run], runs.seen[run])
        _present(train, order, runs, active, (0, neurons), plan.rule, stop)
        for side in range(2 if len(test.matrix) else 1):
            rows = test if side else train
            _measure(rows, runs, active, plan.rule, stop)
            for run in active:
                errors[run, step, side] = math.sqrt(
                    runs.squares[run] / (neurons * len(rows.matrix))
                )
        if stop[0]:
            return
        running = 0
        for run in active:
            _judge(runs, run, errors[run, step, 0], plan)
            if runs.status[run] == RUNNING:
                active[running] = run
                running += 1
        if not running:
            return
        active = active[:running]


@entry
def begin_epoch(order: Indices, plan: Plan, epoch: int, speed: float) -> float:
    """Fill in an epoch's order of rows, and return its speed."""
    _shuffle(order, plan, epoch)
    return speed_in_epoch(speed, epoch, plan.rule)
