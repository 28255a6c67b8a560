import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.data import FIXTURES, least_error, linear
from tests.support.findings import holds
from tui_perceptron.options.commands import SPEEDS
from tui_perceptron.options.examples import ARTICLE_SETTINGS
from tui_perceptron.options.settings import ACTIVATIONS


@settings(max_examples=30)
@given(
    st.sampled_from(ACTIVATIONS),
    st.sampled_from(["shuffle", "file"]),
    st.booleans(),
    st.integers(0, 99),
    st.lists(st.floats(0.001, 5), min_size=1, max_size=5),
)
def test_a_point_equals_its_single_run(activation, order, falling, seed, speeds):
    x, y = linear(25, 3, 2, seed=seed)
    data = x, np.array([*"abcde"] * 5) if activation == "softmax" else y
    options = {"activation": activation, "order": order, "linear_speed": falling, "seed": seed}
    options |= {"epochs": 40, "epsilon": 0.12}
    for point in tp.sweep(*data, speeds=speeds, **options).points:
        model = tp.train(*data, speed=point.speed, **options).model
        assert (point.outcome, point.epochs) == (model.outcome, model.epochs)
        assert point.error == (None if model.outcome == "diverged" else model.error)


def test_the_articles_experiment():
    table = tp.read_table(FIXTURES / "original.txt")
    sweep = tp.sweep(table, speeds=SPEEDS.read("0.1:1:0.1"), neurons=2, **vars(ARTICLE_SETTINGS))
    assert [point.epochs for point in sweep.points] == [28, 14, 9, 7, 6, 5, 4, 4, 3, 3]
    assert sweep.best.speed == 0.9


def test_left_to_itself_it_shows_the_slow_side_and_the_unstable_side():
    x, y = linear(noise=0.3)
    sweep = tp.sweep(x, y)
    assert 1 < sweep.settings.epsilon / least_error(x, y) < 1.15
    assert holds(sweep.findings, "epsilon_chosen", epsilon=sweep.settings.epsilon)
    assert sweep.points[0].epochs > 5 * sweep.best.epochs
    assert sweep.points[-1].outcome == "diverged"


def test_hopeless_speeds_are_cut_short_unless_the_epochs_are_given():
    options = {"speeds": [1e-7, 0.05], "epsilon": 0.1}
    cut, waited = (tp.sweep(*linear(), epochs=epochs, **options) for epochs in (None, 900))
    assert cut.points[0].epochs == 50 * cut.best.epochs
    assert holds(cut.findings, "slow_speeds", epochs=cut.points[0].epochs)
    assert waited.points[0].epochs == 900


def test_a_diverged_run_is_never_the_best():
    sweep = tp.sweep(*linear(), speeds=[100, 0.001], epsilon=0.1)
    assert [point.outcome for point in sweep.points] == ["diverged", "reached"]
    assert sweep.best.speed == 0.001
