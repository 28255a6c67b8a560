"""The curved border and the Effects plot, against the formulas that made the data."""

import numpy as np
import pytest

import tui_perceptron as tp
from tui_perceptron.model.matched import match_table
from tui_perceptron.operations.predict import match_data
from tui_perceptron.plots.decision import decision_figure
from tui_perceptron.plots.effects import effects_figure

A, B = np.random.default_rng(0).uniform(-2, 2, (2, 200))


def matched_for(y, **options):
    result = tp.train({"a": A, "b": B, "y": y}, **options)
    return match_table(result.model, result.dataset.table), result.dataset.split.train


def test_the_border_follows_the_derived_inputs():
    matched, rows = matched_for(np.where(A * A + B * B > 2, "out", "in"), derive="a^2; b^2")
    border = decision_figure(matched, rows, (0, 1), 0).series[0]
    assert len(border.x) > 100
    assert np.hypot(border.x, border.y) == pytest.approx(2**0.5, rel=0.05)
    on_it = match_data(matched.model, {"a": border.x, "b": border.y})
    assert on_it.probabilities(np.arange(len(border.x)))["y"] == pytest.approx(0.5, abs=0.01)


def test_an_effect_is_the_mean_answer_at_each_value():
    rows, curve = effects_figure(*matched_for(A * A + 3 * B, derive="a^2"), "a", 0).series
    assert curve.y == pytest.approx(curve.x**2 + 3 * B.mean())
    assert (rows.x.tolist(), rows.y.tolist()) == (A.tolist(), (A * A + 3 * B).tolist())


def test_on_classes_it_is_a_probability_over_the_shares_in_the_data():
    rows, curve = effects_figure(*matched_for(np.where(B > 0, "yes", "no")), "b", 0).series
    assert (rows.y[0], rows.y[-1]) == (0, 1)
    assert curve.y[[0, -1]] == pytest.approx([0, 1], abs=0.01)
