"""Each verdict has a run that provokes it, and a near neighbour on which it stays silent."""

import re

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import collinear, least_error, linear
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


# kind: words that it says, the run that provokes it, the run that must not
CASES = {
    "diverged": ("blew up", (PLAIN, {"speed": 5}), (PLAIN, {"speed": 0.3})),
    "gaps": (
        "cost 40 of the 60 rows, and x1",
        (with_first_input(np.nan, slice(40)), {}),
        (with_first_input(np.nan), {}),
    ),
    "out_of_reach": (
        "but sigmoid gives 0 to 1",
        (PLAIN, {"activation": "sigmoid", "scale": "none"}),
        (AND, {"activation": "sigmoid", "scale": "none"}),
    ),
    "below_floor": (
        "no weights can reach it",
        (PLAIN, {"epsilon": 0.99 * least_error(*PLAIN)}),
        (PLAIN, {"epsilon": 1.01 * least_error(*PLAIN), "speed": 1e-4, "epochs": 3}),
    ),
    "too_fast": (
        "too high to settle",
        (PLAIN, {"speed": 0.7, "epochs": 200, "epsilon": 0}),
        (PLAIN, {"speed": 1e-4, "epochs": 200, "epsilon": 0}),
    ),
    "adopted": ("least-squares weights", (collinear(), {}), (PLAIN, {})),
    "outlier": ("on line 8", (with_first_input(1e5), {}), (with_first_input(200), {})),
    "collinear": (
        "x1 and x4|x4 and x1",
        (collinear(), {"exact": False}),
        (PLAIN, {"speed": 1e-4, "epochs": 20}),
    ),
    "still_improving": (
        "Raise Count generation or Speed",
        (PLAIN, {"speed": 1e-4, "epochs": 20}),
        (PLAIN, {"speed": 0.002, "epochs": 900, "epsilon": 0}),
    ),
    "inseparable": ("not linearly separable", (XOR, {}), (AND, {"speed": 1e-9, "epochs": 1})),
    "overfitted": (
        "far above the training error",
        (linear(60, 12, noise=1), {"rows": 14}),
        (linear(600, 12, noise=1), {"rows": 400}),
    ),
}


def test_every_verdict_has_a_case():
    assert set(CASES) == {check.__name__ for check in diagnosis._CHECKS}


@pytest.mark.parametrize("kind", CASES)
def test_a_verdict_is_given_when_it_is_due(kind):
    words, (data, settings), _ = CASES[kind]
    verdicts = diagnose(data, **settings).verdicts
    assert re.search(words, verdicts[kind])
    assert "sound" not in verdicts


@pytest.mark.parametrize("kind", CASES)
def test_a_verdict_is_withheld_when_it_is_not(kind):
    data, settings = CASES[kind][2]
    assert kind not in diagnose(data, **settings).verdicts


def test_a_good_run_hears_only_that():
    assert list(diagnose(PLAIN).verdicts) == ["sound"]
    assert "Every training row" in diagnose(AND).verdicts["sound"]


def test_an_exact_fit_to_too_few_rows_is_not_praised():
    assert "proves nothing" in diagnose(linear(4, 3), exact=False).verdicts["sound"]
    assert "proves nothing" not in diagnose(linear(5, 3), exact=False).verdicts["sound"]


def test_the_speed_that_a_verdict_suggests_does_what_it_says():
    verdict = diagnose(PLAIN, speed=5, epsilon=0.15).verdicts["diverged"]
    speed, epochs = re.search(r"Try (\S+): it reached Epsilon in (\d+)", verdict).groups()
    model = tp.train(*PLAIN, speed=speed, epsilon=0.15).model
    assert (model.outcome, model.epochs) == ("reached", int(epochs))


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
    assert "estimated floor" in found.verdicts["below_floor"]
