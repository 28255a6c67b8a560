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

RUNNING, REACHED, DIVERGED, PLATEAUED = range(4)
ROWS_AHEAD = 8

Flag = NDArray[np.uint8]


class Rows(NamedTuple):
    """A `Design`, in a form that compiled code can take."""

    matrix: Floats  # a row holds x0, the inputs, then the targets
    gram: Floats  # matrix' * matrix, or empty where it is of no use
    sample_weight: Floats  # what each row multiplies the speed by; empty if all count alike


class Plan(NamedTuple):
    """What all the runs share: the rule, the order of the rows, and when to stop."""

    rule: Rule
    epsilon: float
    min_change: float  # of E^2 in an epoch, for a run to go on; below 0 for any
    diverged_error: float  # the E that counts as diverged
    keeps_last: bool  # or else the epoch with the least E
    shuffled: bool
    seed: int


class RunState(NamedTuple):
    """The state of the runs. Each array has one entry a run."""

    weights: Floats  # run, neuron, weight
    reference: Floats  # the same array, or in a batch the weights at the epoch's start
    speed: Floats  # as the schedule has set it
    status: Indices
    epochs: Indices
    error: Floats  # after its latest whole epoch
    kept_weights: Floats  # of a whole epoch, as Stop may come in the middle of one
    kept_error: Floats
    epoch_speed: Floats  # the same, after any fall of Linear speed
    squares: Floats  # the sum of (T - Y)^2 being added up
    outputs: Floats  # room for one row's softmax


def _present_rows(
    rows: Rows,
    order: Indices,
    state: RunState,
    active: Indices,
    neurons: tuple[int, int],
    rule: Rule,
    stop: Flag,
) -> None:
    """Show the rows in `order` to each active run."""
    width = state.weights.shape[2]
    for position in range(len(order)):
        if stop[0]:
            return
        if position + ROWS_AHEAD < len(order):
            _prefetch_row(rows.matrix, order[position + ROWS_AHEAD])
        row = rows.matrix[np.uint64(order[position])]
        row_weight = (
            rows.sample_weight[np.uint64(order[position])] if len(rows.sample_weight) else 1.0
        )
        for slot in range(len(active)):
            run = np.uint64(active[slot])  # unsigned, or every use is checked for a minus
            speed = state.epoch_speed[run] * row_weight
            if rule.f[0] == SOFTMAX:
                layer, outputs = state.weights[run], state.outputs[run]
                learn_row_jointly(layer, state.reference[run], row, outputs, speed, rule)
                continue
            for neuron in range(neurons[0], neurons[1]):
                weights, reference = state.weights[run, neuron], state.reference[run, neuron]
                learn_row(weights, reference, row, row[width + neuron], speed, rule)


_present, present = inline(_present_rows), entry(_present_rows)


@inline
def _prefetch_row(rows: Floats, index: int) -> None:
    """Prefetch a shuffled row, since waiting for memory costs more than its arithmetic."""
    for line in range(4):  # the processor follows a longer row by itself
        prefetch(rows, index * rows.shape[1] + 8 * line)


@inline
def _shuffle(order: Indices, plan: Plan, epoch: int) -> None:
    """Shuffle by Fisher-Yates on SplitMix64. The order depends on the seed and epoch alone."""
    counter = np.uint64(plan.seed) << np.uint64(32) | np.uint64(epoch)
    for position in range(len(order)):
        other = np.int64(position)
        if plan.shuffled:
            counter += np.uint64(0x9E3779B97F4A7C15)
            bits = (counter ^ counter >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            other = np.int64((bits >> np.uint64(32)) * np.uint64(position + 1) >> np.uint64(32))
        order[position] = order[other]
        order[other] = position


@inline
def _squares_from_gram(gram: Floats, layer: Floats) -> float:
    """Return sum((T - S)^2) = t't - 2w'X't + w'X'Xw, or -1 if it cancels too far to trust."""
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
def _sum_squared_residuals(
    rows: Rows, state: RunState, active: Indices, rule: Rule, stop: Flag
) -> None:
    """Put each active run's sum of (T - Y)^2 in `state.squares`."""
    _, neurons, width = state.weights.shape
    joint = rule.f[0] == SOFTMAX
    for run in active:
        layer, outputs = state.weights[run], state.outputs[run]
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
        state.squares[run] = squares
        if stop[0]:
            return


@inline
def _end_epoch(state: RunState, run: int, error: float, plan: Plan) -> None:
    """Record an epoch's E, end the run if it diverged or converged, and keep its weights."""
    layer = state.weights[run]
    state.epochs[run] += 1
    change, state.error[run] = abs(error**2 - state.error[run] ** 2), error
    size = 0.0
    for weight in layer.flat:
        size += abs(weight)
    if not (error < plan.diverged_error and size < 1e150):  # NaN fails too
        state.status[run] = DIVERGED
        return
    if error < plan.epsilon:
        state.status[run] = REACHED
    elif change <= plan.min_change:
        state.status[run] = PLATEAUED
    if plan.keeps_last or error < state.kept_error[run]:
        state.kept_error[run] = error
        _copy(layer, state.kept_weights[run])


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
    state: RunState,
    active: Indices,
    order: Indices,
    errors: Floats,
    stop: Flag,
) -> None:
    """Run the active runs, which are at the same epoch, for as many epochs as `errors` holds.

    errors[run, step] receives E on the training rows and on the test rows. With an empty
    `order` no rows are shown, and the epoch is only measured and recorded.
    """
    neurons = state.weights.shape[1]
    for step in range(errors.shape[1]):
        epoch = state.epochs[active[0]]
        _shuffle(order, plan, epoch)
        for run in active:
            state.epoch_speed[run] = speed_in_epoch(state.speed[run], epoch, plan.rule)
            if plan.rule.batch:
                _copy(state.weights[run], state.reference[run])
        _present(train, order, state, active, (0, neurons), plan.rule, stop)
        for side in range(2 if len(test.matrix) else 1):
            rows = test if side else train
            _sum_squared_residuals(rows, state, active, plan.rule, stop)
            for run in active:
                errors[run, step, side] = math.sqrt(
                    state.squares[run] / (neurons * len(rows.matrix))
                )
        if stop[0]:
            return
        running = 0
        for run in active:
            _end_epoch(state, run, errors[run, step, 0], plan)
            if state.status[run] == RUNNING:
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
