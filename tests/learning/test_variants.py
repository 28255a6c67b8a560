"""The textbooks' variants of the rule, against NumPy and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

import tui_perceptron as tp
from tests.support.data import dataset_of, linear, minmax, two_classes, with_ones
from tests.support.findings import holds, refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.replay import Replay
from tui_perceptron.learning.stepping import Stepper
from tui_perceptron.options.settings import Settings

X, Y = linear(30)
ROWS, TARGETS = with_ones(minmax(X)), minmax(Y)[:, 0]


@pytest.mark.parametrize("decay", [0, 0.1])
def test_a_batch_is_gradient_descent(decay):
    weights = np.zeros(4)
    for _ in range(6):
        pull = 30 * decay * weights * [0, 1, 1, 1]
        weights = weights + 0.01 * (ROWS.T @ (TARGETS - ROWS @ weights) - pull)
    options = {"init": "zeros", "speed": 0.01, "epochs": 6, "epsilon": 0, "decay": decay}
    assert tp.train(X, Y, update="batch", **options).model.weights[0] == pytest.approx(weights)


def test_a_batch_of_softmax_answers_from_the_epochs_first_weights():
    options = {"activation": "softmax", "init": "zeros", "speed": 0.01, "epochs": 3}
    result = tp.train("iris", update="batch", epsilon=0, **options)
    rows, targets = result.dataset.train.inputs, result.dataset.train.targets
    weights = np.zeros((3, 5))
    for _ in range(3):
        powers = np.exp(rows @ weights.T)
        weights += 0.01 * (targets - powers / powers.sum(axis=1, keepdims=True)).T @ rows
    assert result.model.weights == pytest.approx(weights)


@pytest.mark.parametrize("bias", [True, False])
def test_the_safe_speed_of_a_batch_is_the_edge_of_divergence(bias):
    def ending(factor):
        options = {"update": "batch", "bias": bias, "epochs": 3000, "epsilon": 0}
        return tp.train(X, Y, speed=factor * safe, **options).model.outcome

    safe = 2 / np.linalg.norm(ROWS if bias else ROWS[:, 1:], 2) ** 2
    assert tp.train(X, Y, update="batch", bias=bias).dataset.safe_speed == pytest.approx(safe)
    assert (ending(0.99), ending(1.01)) == ("epoch-limit", "diverged")


def test_a_batch_sweep_is_its_single_runs_on_any_thread():
    x, y = linear(30_000, 30)
    options = {"update": "batch", "epochs": 8, "epsilon": 0}
    for point in tp.sweep(x, y, speeds=[1e-5, 2e-5, 3e-5], **options).points:
        assert point.error == tp.train(x, y, speed=point.speed, **options).model.error


def test_a_batchs_steps_add_up_and_change_the_weights_only_at_the_end():
    settings = Settings(update="batch", speed=0.02, epochs=2, epsilon=0)
    stepper = Stepper(dataset_of("linnerud", settings, neurons=3), settings)
    steps = list(stepper.steps(40))
    assert all(np.array_equal(step.after, steps[0].before) for step in steps[:19])
    for step in steps:
        assert step.change == pytest.approx(
            0.02 * np.outer(step.targets - step.outputs, step.inputs)
        )
    assert steps[19].total == pytest.approx(sum(step.change for step in steps[:20]))
    trained = tp.train("linnerud", update="batch", speed=0.02, epochs=2, epsilon=0)
    assert np.array_equal(steps[-1].after, trained.model.weights)


@pytest.mark.parametrize("decay", [0, 0.05])
def test_without_a_bias_the_solution_goes_through_the_origin(decay):
    x = np.column_stack([X, np.full(30, 2.0)])  # a constant is then an input like any other
    weights = tp.train(x, Y, no_bias=True, scale="none", decay=decay).model.weights[0]
    peer = Ridge(30 * decay, fit_intercept=False).fit(x, Y[:, 0])
    assert weights == pytest.approx([0, *peer.coef_], abs=1e-6)


def test_without_a_bias_classes_are_solved_through_the_origin_too():
    x, y = two_classes(shift=1)
    model = tp.train(x, y, bias=False, decay=0.02).model
    peer = LogisticRegression(C=2 / 0.02 / len(x), fit_intercept=False, tol=1e-10).fit(minmax(x), y)
    assert model.weights[0] == pytest.approx([0, *peer.coef_[0]], abs=1e-4)


@pytest.mark.parametrize("init", ["random", "ramp", "uniform:1:2", [1, 1, 1, 1]])
def test_w0_stays_0_from_any_start(init):
    result = tp.train(X, Y, bias=False, init=init, speed=0.01, epochs=3)
    assert result.initial_weights[0, 0] == result.model.weights[0, 0] == 0
    assert holds(result.findings, "scaled_without_bias")


def test_and_is_blamed_on_the_missing_bias():
    verdicts = tp.train("and", bias=False, scale="none", activation="step", limits=(0, 1)).verdicts
    assert "through the origin" in verdicts["inseparable"]


def test_z_scores_are_scikit_learns_and_are_saved():
    result = tp.train(X, Y, scale="zscore", decay=0)
    assert result.dataset.train.matrix[:, 1:] == pytest.approx(scale(np.hstack([X, Y])))
    tp.save(result.model, "m.json")
    answers = tp.train(X, Y, decay=0).model.predict(X)
    assert tp.load("m.json").predict(X) == pytest.approx(answers)
    (line,) = result.equation.values()
    assert X @ list(line.coefficients.values()) + line.intercept == pytest.approx(answers[:, 0])


def test_among_z_scores_classes_stay_at_the_limits():
    train = tp.train("and", scale="zscore").dataset.train.matrix
    assert train[:, 3].tolist() == [-1, -1, -1, 1]


def test_uniform_weights_follow_the_seed_and_fill_their_range():
    starts = [
        tp.train("letters", init="uniform:-0.5:2", seed=seed, epochs=1).initial_weights
        for seed in (1, 1, 2)
    ]
    assert np.array_equal(starts[0], starts[1]) and not np.array_equal(starts[0], starts[2])
    assert -0.5 <= starts[0].min() < -0.4 and 1.9 < starts[0].max() <= 2
    for bad in ("uniform:1:0", "uniform:0", "uniform:a:b"):
        with refused("bad_value", option="init"):
            tp.train("and", init=bad)


def test_a_small_change_ends_the_run_where_the_textbook_loop_does():
    weights, epochs, before = np.zeros(4), 0, np.inf
    while abs((now := np.mean((TARGETS - ROWS @ weights) ** 2)) - before) > 1e-7:
        for row, target in zip(ROWS, TARGETS, strict=True):
            weights = weights + 0.002 * (target - row @ weights) * row
        epochs, before = epochs + 1, now
    model = tp.train(X, Y, init="zeros", order="file", speed=0.002, stop_change=1e-7).model
    assert (model.outcome, model.epochs, model.exact) == ("settled", epochs, False)
    assert model.weights[0] == pytest.approx(weights)


def test_a_speed_that_only_stalls_is_not_the_sweeps_best():
    sweep = tp.sweep(X, Y, speeds=[1e-9, 0.002, 0.02], stop_change=1e-7)
    assert sweep.points[0].epochs == 1
    assert (sweep.best.speed, sweep.settings.epsilon) == (0.02, None)


def test_a_replay_gives_every_epoch_and_counts_the_mistakes():
    options = {"activation": "step", "speed": 0.01, "epsilon": 0}
    result = tp.train("iris", epochs=700, **options)
    listed = Replay(result.dataset, result.model.settings, 700).every_epoch(Stop())
    assert np.array_equal(listed[result.curve.epochs.astype(int) - 1, 1], result.curve.train)
    table = tp.read_table("iris")
    for epoch in (1, 301):
        scored = tp.train("iris", epochs=epoch, **options).model.test(table)
        assert listed[epoch - 1, 3] == pytest.approx(150 * (1 - scored.accuracy))
