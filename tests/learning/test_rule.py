"""The Widrow-Hoff rule itself, against the original program, scikit-learn and plain arithmetic."""

import json
import math

import numpy as np
import pytest
from sklearn.linear_model import Perceptron, SGDRegressor

import tui_perceptron as tp
from tests.support.data import FIXTURES, linear, minmax, with_ones
from tui_perceptron.learning import parallel_runs
from tui_perceptron.model.activation import FUNCTIONS

ORIGINAL_RUNS = json.loads((FIXTURES / "original-weights.json").read_text())
BY_HAND = {"order": "file", "epsilon": 0, "init": "zeros"}
FORMULAS = {
    "linear": lambda net: net,
    "linear-threshold": lambda net: min(max(0.1 + 0.7 * net, -1), 1),
    "tanh": lambda net: math.tanh(1.5 * net / 2),
    "sigmoid": lambda net: 1 / (1 + math.exp(-1.5 * net)),
    "step": lambda net: 1 if net >= 0 else -1,
}


@pytest.mark.parametrize("run", ORIGINAL_RUNS)
def test_weights_are_those_of_the_original_program(run):
    start = [(place + 1) / 7.5 for place in range(4)]
    table = tp.read_table(FIXTURES / run["table"])
    result = tp.train(table, neurons=2, order="file", epsilon=0, init=start, **run["settings"])
    np.testing.assert_allclose(result.model.weights, run["weights"], rtol=1e-10)


@pytest.mark.parametrize("inputs", [1, 3, 4, 15, 16, 23, 130])  # each length of vector loop
def test_weights_agree_with_sgd_regressor(inputs):
    x, y = linear(50, inputs, 2)
    ours = tp.train(x, y, speed=0.005, epochs=7, **BY_HAND).model.weights
    options = {"learning_rate": "constant", "penalty": None, "shuffle": False, "tol": None}
    for weights, target in zip(ours, minmax(y).T, strict=True):
        peer = SGDRegressor(eta0=0.005, max_iter=7, **options).fit(minmax(x), target)
        np.testing.assert_allclose(weights, [*peer.intercept_, *peer.coef_], atol=1e-13)


def test_the_step_is_rosenblatts_perceptron():
    x, y = linear(40, 3)
    classes = np.where(y[:, 0] > np.median(y), 1, -1)
    classes[0] = -1  # at S = 0 the peer always updates; we do only for this class
    ours = tp.train(x, classes, activation="step", speed=0.5, epochs=5, **BY_HAND).model.weights
    peer = Perceptron(max_iter=5, shuffle=False, tol=None).fit(minmax(x), classes)
    np.testing.assert_allclose(ours[0], [*peer.intercept_, *peer.coef_[0]], atol=1e-12)


@pytest.mark.parametrize("falling", [False, True])
@pytest.mark.parametrize("name", FORMULAS)
def test_weights_and_error_follow_the_formulas(name, falling):
    x, y = linear(9, 2)
    low = 0 if name == "sigmoid" else -1
    rows, targets = with_ones(minmax(x, low)), minmax(y, low)[:, 0]
    f, weights, errors = FORMULAS[name], np.zeros(3), []
    for epoch in range(4):
        speed = 0.3 * (1 - epoch / 4) if falling else 0.3
        for row, target in zip(rows, targets, strict=True):
            weights = weights + speed * (target - f(row @ weights)) * row
        errors.append(math.dist(targets, map(f, rows @ weights)) / math.sqrt(9))
    shape = {"activation": name, "b0": 0.1, "b1": 0.7, "alpha": 1.5}
    result = tp.train(x, y, speed=0.3, epochs=4, linear_speed=falling, **shape, **BY_HAND)
    np.testing.assert_allclose(result.model.weights[0], weights, atol=1e-12)
    np.testing.assert_allclose(result.curve.train, errors, atol=1e-12)


@pytest.mark.parametrize("name, ends", [("tanh", [-1, 1]), ("sigmoid", [0, 1])])
def test_smooth_activations_do_not_overflow(name, ends):
    outputs = FUNCTIONS[name](0, 1, 5, *ends)(np.array([-1e300, 1e300]))
    assert outputs.tolist() == pytest.approx(ends)


@pytest.mark.parametrize("noise", [0.3, 1e-4, 1e-9])
def test_error_keeps_its_digits_however_close_the_fit(noise):
    x, y = linear(400, 5, noise=noise)
    model = tp.train(x, y, speed=0.05, epochs=60, epsilon=0).model
    misses = with_ones(minmax(x)) @ model.weights.T - minmax(y)
    assert model.error == pytest.approx(np.sqrt(np.mean(misses**2)), rel=1e-6)


def test_the_seed_alone_decides_the_model():
    def weights(seed):
        return tp.train(*linear(), speed=0.1, epochs=3, init="zeros", seed=seed).model.weights

    assert (weights(1) == weights(1)).all()
    assert (weights(1) != weights(2)).all()


def test_results_do_not_depend_on_threads_or_on_the_size_of_a_round(monkeypatch):
    x, y = linear(300, 120, 5)

    def results():
        model = tp.train(x, y, speed=0.002, epochs=6, epsilon=0).model
        sweep = tp.sweep(x, y, speeds=[0.001, 0.002, 0.004, 0.01, 1], epochs=6, epsilon=0.05)
        return model.weights.tolist(), model.error, sweep.points

    monkeypatch.setattr(parallel_runs, "THREADS", 1)
    alone = results()
    monkeypatch.setattr(parallel_runs, "ROUND_WORK", 1_000)
    for threads in (1, 2, 3):
        monkeypatch.setattr(parallel_runs, "THREADS", threads)
        assert results() == alone
