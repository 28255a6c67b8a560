"""What the defaults find, and how runs end."""

import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tui_perceptron as tp
from tests.support.data import collinear, least_error, linear
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.learning_curve import LearningCurve

NUMBERS = {
    "few rows": lambda: linear(6, 3),
    "many rows": lambda: linear(20_000, 8),
    "three targets": lambda: linear(80, 5, 3),
    "collinear": collinear,
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "linnerud": lambda: datasets.load_linnerud(return_X_y=True),
}


@pytest.mark.parametrize("name", NUMBERS)
def test_defaults_give_least_squares_unless_rows_are_few_and_noisy(name):
    x, y = NUMBERS[name]()
    model = tp.train(x, y).model
    assert model.outcome == "settled"
    assert (model.error == pytest.approx(least_error(x, y))) == (name != "linnerud")


@pytest.mark.parametrize("name", ["many rows", "three targets", "diabetes", "linnerud"])
def test_the_rule_gets_there_without_the_exact_finish(name):
    x, y = NUMBERS[name]()
    assert tp.train(x, y, exact=False, decay=0).model.error < 1.01 * least_error(x, y)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_defaults_come_within_two_points_of_tuned_logistic_regression(name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    tuned = GridSearchCV(LogisticRegression(), {"C": [0.01, 0.1, 1, 10]}, scoring="neg_log_loss")
    gaps = []
    for seed in range(4):
        result = tp.train(x, y, holdout=0.25, seed=seed, folds=0)
        train, test = result.dataset.split.train, result.dataset.split.test
        peer = make_pipeline(StandardScaler(), tuned).fit(x[train], y[train])
        gaps.append(peer.score(x[test], y[test]) - result.test.accuracy)
    assert np.mean(gaps) < 0.02


def test_skewed_inputs_do_not_blunt_the_line():
    x = np.random.default_rng(0).lognormal(0, 2, (2_000, 2))
    assert tp.train(x, x[:, 0] > x[:, 1], rows=1_500).test.accuracy > 0.98


@pytest.mark.parametrize("name, answers", [("and", [0, 0, 0, 1]), ("or", [0, 1, 1, 1])])
def test_separable_classes_end_early_and_as_a_success(name, answers):
    result = tp.train(tp.read_table(name))
    assert (result.model.outcome, result.missed) == ("settled", False)
    assert result.model.epochs < 2_000
    assert result.model.predict([[0, 0], [0, 1], [1, 0], [1, 1]])[:, 0].tolist() == answers


@pytest.mark.parametrize("speed", [0.3, None])
@pytest.mark.parametrize("limits", [(0, 1), (0.1, 0.7)])
def test_the_step_ends_with_its_first_epoch_without_a_mistake(speed, limits):
    corners = np.indices([2] * 4).reshape(4, -1).T
    result = tp.train(
        corners, corners @ [1, 2, 3, 4] > 6, activation="step", speed=speed, limits=limits
    )
    assert result.model.outcome == "settled"
    assert result.curve.train[-1] < 1e-15 < 0.1 < result.curve.train[:-1].min()


def test_a_run_stops_in_the_first_epoch_below_epsilon():
    result = tp.train(*linear(), speed=0.002, epsilon=0.1)
    assert result.model.outcome == "reached"
    assert result.curve.train[-2] >= 0.1 > result.curve.train[-1] == result.model.error


@pytest.mark.parametrize(
    "settings, outcome, missed",
    [
        ({"speed": 0.01, "epochs": 5, "epsilon": 0}, "epoch-limit", False),
        ({"speed": 0.01, "epochs": 5, "epsilon": 1e-6}, "epoch-limit", True),
        ({"epsilon": 1e-6}, "settled", True),
        ({"speed": 0.01}, "settled", False),
        ({"speed": 50}, "diverged", True),
        ({"speed": 1e300}, "diverged", True),
        ({"speed": 1.5, "epochs": 1}, "diverged", True),
    ],
)
def test_outcomes(settings, outcome, missed):
    result = tp.train(*linear(), **settings)
    assert (result.model.outcome, result.missed) == (outcome, missed)


def test_stop_leaves_usable_weights():
    x, y = linear()
    stop = Stop()

    def watch(so_far):
        if so_far.model.epochs:
            stop.request()

    model = tp.train(x, y, epochs=10**9, epsilon=0, on_progress=watch, stop=stop).model
    assert model.outcome == "stopped"
    assert np.corrcoef(model.predict(x)[:, 0], y[:, 0])[0, 1] > 0.9


def test_the_safe_speed_does_not_blow_up_on_a_lopsided_table():
    x, y = linear(200, 30)
    x[0] *= 50
    safe = tp.train(x, y, epochs=1).dataset.safe_speed
    assert tp.train(x, y, speed=0.99 * safe, epochs=300, epsilon=0).model.outcome == "epoch-limit"


def test_the_exact_finish_is_recorded_and_waits_to_be_asked_for_at_a_given_speed():
    x, y = collinear()
    by_rule, exact = (tp.train(x, y, speed=0.01, epochs=5, exact=on).model for on in (None, True))
    assert (by_rule.exact, exact.exact) == (False, True)
    assert exact.error == pytest.approx(least_error(x, y))


def test_the_last_test_error_of_the_curve_is_the_tests_own():
    result = tp.train(*linear(), rows=40, speed=0.05, epochs=9, epsilon=0)
    assert result.curve.test[-1] == pytest.approx(result.test.error)


def test_the_history_of_millions_of_epochs_stays_small_and_true():
    curve = LearningCurve()
    for start in range(0, 5_000_000, 100_000):
        epochs = np.arange(start + 1, start + 100_001)
        curve = curve.append(np.column_stack([1 / epochs, 2 / epochs]))
    assert len(curve.points) < 2_200
    assert curve.epochs[[0, 1, -1]].tolist() == [1, 2, 5_000_000]
    assert (curve.train == 1 / curve.epochs).all()
