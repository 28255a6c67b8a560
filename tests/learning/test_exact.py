"""The solved weights, against scikit-learn; and the rule, which heads for the same."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.utils.class_weight import compute_sample_weight

import tui_perceptron as tp
from tests.support.data import linear, minmax, two_classes, with_ones
from tests.support.findings import holds


def weights_of(peer):
    return np.column_stack([peer.intercept_, peer.coef_])


@pytest.mark.parametrize("rows, inputs", [(60, 3), (12, 30)])
@pytest.mark.parametrize("decay", [1e-4, 0.3])
def test_ridge(rows, inputs, decay):
    x, y = linear(rows, inputs, 2)
    peer = Ridge(decay * rows).fit(minmax(x), minmax(y))
    assert tp.train(x, y, decay=decay).model.weights == pytest.approx(weights_of(peer))


@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize("name, within", [("iris", 1e-5), ("wine", 1e-5), ("digits", 1e-2)])
def test_softmax(name, within, balance):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    x, y = x[:400], y[:400]
    x = x[:, np.ptp(x, axis=0) > 0]
    model = tp.train(x, y, decay=0.01, folds=0, balance=balance).model
    weight = "balanced" if balance else None
    peer = LogisticRegression(C=100 / len(x), solver="newton-cg", tol=1e-10, class_weight=weight)
    peer.fit(minmax(x), y)
    assert model.activation.name == "softmax"
    assert model.predict_proba(x) == pytest.approx(peer.predict_proba(minmax(x)), abs=within)


@pytest.mark.parametrize("activation, low", [("tanh", -1), ("sigmoid", 0)])
def test_logistic_regression(activation, low):
    x, y = two_classes()
    model = tp.train(x, y, activation=activation, decay=0.02).model
    peer = LogisticRegression(C=(1 - low) / 0.02 / len(x), tol=1e-10).fit(minmax(x, low), y)
    assert model.weights == pytest.approx(weights_of(peer), abs=1e-5)


@pytest.mark.parametrize("balance", [False, True])
def test_the_softmax_rule_is_its_formula(balance):
    x, y = (part[30:130] for part in datasets.load_iris(return_X_y=True))
    row_weights = compute_sample_weight("balanced" if balance else None, y)
    weights = np.zeros((3, 5))
    for row, target, row_weight in zip(
        with_ones(minmax(x)), np.eye(3)[y], row_weights, strict=True
    ):
        change = np.outer(target - softmax(weights @ row), row) - [0, *[0.2] * 4] * weights
        weights += 0.05 * row_weight * change
    by_hand = {"speed": 0.05, "epochs": 1, "init": "zeros", "order": "file", "decay": 0.2}
    model = tp.train(x, y, activation="softmax", balance=balance, **by_hand).model
    assert model.weights == pytest.approx(weights)


@pytest.mark.parametrize(
    "data, options",
    [
        (linear(), {}),
        (two_classes(), {}),
        (two_classes(shift=2), {"balance": True}),
        (["iris"], {"activation": "softmax"}),
        (([[n % 3 / 2, "abc"[n % 7 % 3]] for n in range(50)], np.arange(50) % 7 / 2), {}),
    ],
)
def test_the_rule_with_a_decay_comes_to_rest_at_the_solved_weights(data, options):
    options |= {"decay": 0.03, "init": "zeros", "folds": 0}
    rule = tp.train(*data, speed=0.01, linear_speed=True, epochs=3_000, epsilon=0, **options)
    assert rule.model.weights == pytest.approx(tp.train(*data, **options).model.weights, abs=0.01)


@pytest.mark.parametrize("data", [linear(3_000, 5, noise=1), linear(40, 12, noise=0), ["and"]])
def test_plentiful_or_exact_rows_get_no_decay(data):
    assert tp.train(*data).model.decay == 0


def test_few_noisy_rows_get_a_decay_that_helps_on_new_ones():
    x, y = linear(1_000, 25, noise=2)
    chosen, none = (tp.train(x, y, rows=32, decay=decay) for decay in ("auto", 0))
    assert holds(chosen.findings, "decay_chosen", decay=chosen.model.decay)
    assert chosen.test.error < 0.8 * none.test.error


@pytest.mark.parametrize("given", [{"speed": 0.1}, {"epsilon": 0.01}, {"epochs": 50}])
def test_a_run_that_is_not_automatic_is_the_plain_rule(given):
    result = tp.train("iris", **given)
    model = result.model
    assert (model.decay, model.exact, model.activation.name) == (0, False, "tanh")
    assert result.validation is None


def test_the_rule_does_not_crawl_toward_weights_that_can_be_solved_for():
    x = np.linspace(1, 2, 5_000)[:, None] ** np.arange(1, 9)
    model = tp.train(x, np.sin(5 * x[:, 0])).model
    assert 3 <= model.epochs <= 200
    assert model.error < 1e-3
