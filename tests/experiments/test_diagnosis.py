"""Each verdict has a run that provokes it, and a near neighbour on which it stays silent."""

import re

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import collinear, least_error, linear
from tests.support.findings import holds, kinds_of
from tui_perceptron.base.stop import Stop
from tui_perceptron.experiments import diagnosis

PLAIN = linear(noise=0.3)
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = (CORNERS, [0, 0, 0, 1]), (CORNERS, [0, 1, 1, 0])


def with_first_input(value, rows=7):
    x = PLAIN[0].copy()
    x[rows, 0] = value
    return x, PLAIN[1]


def diagnose(data, **settings):
    return diagnosis.diagnose(tp.train(*data, **settings), Stop())


# kind: some of its facts, the run that provokes it, the run that must not
CASES = {
    "diverged": ({"speed": 5}, (PLAIN, {"speed": 5}), (PLAIN, {"speed": 0.3})),
    "gaps": (
        {"lost": 40, "rows": 60, "column": "x1"},
        (with_first_input(np.nan, slice(40)), {"missing": "drop"}),
        (with_first_input(np.nan, slice(40)), {}),
    ),
    "leak": (
        {"inputs": ["x4"], "target": "y1"},
        ((np.hstack([PLAIN[0], 3 * PLAIN[1]]), PLAIN[1]), {}),
        (linear(noise=0), {}),
    ),
    "no_better": ({"new_rows": True, "classes": False}, (linear(noise=99), {}), (PLAIN, {})),
    "out_of_reach": (
        {"low": 0, "high": 1},
        (PLAIN, {"activation": "sigmoid", "scale": "none"}),
        (AND, {"activation": "sigmoid", "scale": "none"}),
    ),
    "below_floor": (
        {"exact": True, "least": pytest.approx(least_error(*PLAIN))},
        (PLAIN, {"epsilon": 0.99 * least_error(*PLAIN)}),
        (PLAIN, {"epsilon": 1.01 * least_error(*PLAIN), "speed": 1e-4, "epochs": 3}),
    ),
    "too_fast": (
        {"speed": 0.7},
        (PLAIN, {"speed": 0.7, "epochs": 200, "epsilon": 0}),
        (PLAIN, {"speed": 1e-4, "epochs": 200, "epsilon": 0}),
    ),
    "ended_early": (
        {"epochs": 1, "jumps": False},
        (PLAIN, {"speed": 1e-7, "stop_change": 1e-4}),
        (PLAIN, {"speed": 0.01, "stop_change": 1e-7}),
    ),
    "outlier": (
        {"line": 8, "value": 1e5},
        (with_first_input(1e5), {}),
        (with_first_input(200), {}),
    ),
    "collinear": (
        {"inputs": ["x1", "x4"]},
        (collinear(), {"exact": False}),
        (PLAIN, {"speed": 1e-4, "epochs": 20}),
    ),
    "still_improving": (
        {"slow": True},
        (PLAIN, {"speed": 1e-4, "epochs": 20}),
        (PLAIN, {"speed": 0.002, "epochs": 900, "epsilon": 0}),
    ),
    "inseparable": (
        {"neuron": "y1", "binary": True},
        (XOR, {}),
        (AND, {"speed": 1e-9, "epochs": 1}),
    ),
    "overfitted": (
        {},
        (linear(60, 12, noise=1), {"rows": 14}),
        (linear(600, 12, noise=1), {"rows": 400}),
    ),
}


def test_every_verdict_has_a_case():
    kinds = {re.sub("check_|_on_.*", "", check.__name__) for check in diagnosis._CHECKS}
    assert CASES.keys() == kinds


@pytest.mark.parametrize("kind", CASES)
def test_a_verdict_is_given_when_it_is_due(kind):
    facts, (data, settings), _ = CASES[kind]
    verdicts = diagnose(data, **settings).verdicts
    assert holds(verdicts, kind, **facts)
    assert "sound" not in kinds_of(verdicts)


@pytest.mark.parametrize("kind", CASES)
def test_a_verdict_is_withheld_when_it_is_not(kind):
    data, settings = CASES[kind][2]
    assert kind not in kinds_of(diagnose(data, **settings).verdicts)


def test_a_good_run_hears_only_that():
    assert kinds_of(diagnose(PLAIN).verdicts) == ["sound", "adopted"]
    assert kinds_of(diagnose(PLAIN, exact=False).verdicts) == ["sound"]
    assert holds(diagnose(AND).verdicts, "classified", accuracy=1)


def test_softmax_is_asked_only_for_a_line_between_each_two_classes():
    in_a_row = np.arange(30.0), np.repeat([*"abc"], 10)
    assert not holds(diagnose(in_a_row, decay=9).verdicts, "inseparable")
    assert holds(diagnose(in_a_row, activation="step").verdicts, "inseparable", neuron="y1=b")
    pair = {"neuron": "species=versicolor", "other": "species=virginica"}
    assert holds(diagnose(["iris"]).verdicts, "inseparable", **pair)


def test_an_exact_fit_to_too_few_rows_is_not_praised():
    assert holds(diagnose(linear(4, 3), exact=False).verdicts, "underdetermined", weights=4)
    assert not holds(diagnose(linear(5, 3), exact=False).verdicts, "underdetermined")


def test_the_speed_that_a_verdict_suggests_does_what_it_says():
    cure = diagnose(PLAIN, speed=5, epsilon=0.15).verdicts[0].facts["cure"].facts
    model = tp.train(*PLAIN, speed=cure["speed"], epsilon=0.15).model
    assert (cure["reached"], model.outcome, model.epochs) == (True, "reached", cure["epochs"])


@pytest.mark.parametrize(
    "data", [PLAIN, collinear(), (np.hstack([PLAIN[0], 2 * PLAIN[0]]), PLAIN[1]), linear(9000, 30)]
)
def test_the_floor_is_the_least_squares_error(data):
    floor = diagnose(data, epochs=1).floor
    assert floor.exact
    assert floor.error == pytest.approx(least_error(*data), rel=1e-8)


def test_the_estimated_floor_is_the_automatic_runs_whatever_the_users_run():
    automatic = tp.train(*AND).model.error
    runs = {}, {"epochs": 1}, {"speed": 9, "epochs": 9_000, "epsilon": 0}, {"init": "ramp"}
    assert {diagnose(AND, **settings).floor.error for settings in runs} == {automatic}
    assert diagnose(AND).floor.beaten_by(tp.train(*AND, **runs[2]).model.error)


def test_for_other_activations_the_floor_is_called_an_estimate():
    found = diagnose(PLAIN, activation="tanh", epsilon=1e-4)
    assert not found.floor.exact
    assert holds(found.verdicts, "below_floor", exact=False)


def test_easy_classes_are_no_leak_and_an_identity_is():
    assert "leak" not in tp.train("iris", without_class="virginica").verdicts
    other, tax, net = np.random.default_rng(0).uniform(1, 90, (3, 200)).round(2)
    result = tp.train({"other": other, "tax": tax, "gross": (net + tax).round(2), "net": net})
    assert result.verdicts["leak"].startswith("gross and tax together give net")


def test_a_model_that_is_solved_exactly_is_not_called_collinear():
    assert "collinear" not in tp.train(*collinear()).verdicts


def test_many_rare_labels_get_a_decay_that_helps():
    random = np.random.default_rng(0)
    codes, x = np.minimum(random.pareto(0.6, 9000).astype(int), 400), random.normal(size=9000)
    y = x + random.normal(0, 0.2, 401)[codes] + random.normal(size=9000)
    data = {"x": x, "shop": [f"s{code}" for code in codes], "y": y}
    tuned, plain = (tp.train(data, rows=3000, folds=0, **it) for it in ({}, {"decay": 0}))
    assert tuned.model.decay > 0 and tuned.test.rmse["y"] < plain.test.rmse["y"]
