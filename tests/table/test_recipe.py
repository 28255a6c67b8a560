"""From columns to what the neurons see."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.findings import holds, refused
from tui_perceptron.table.recipe import Recipe
from tui_perceptron.table.terms import Feature, Number
from tui_perceptron.table.variable import Variable


@given(
    st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=20, unique=True).filter(
        lambda values: np.ptp(values) > 1e-6
    ),
    st.floats(-10, 10),
    st.floats(0.1, 10),
)
def test_scaling_fills_the_limits_and_comes_back(values, low, reach):
    column = np.array(values)[:, None]
    variable = Variable("v", min(values), max(values), None)
    scaling = Recipe((variable,), (Number(variable),), (low, low + reach), "minmax").scaling
    scaled = scaling.apply(column)
    assert (scaled.min(), scaled.max()) == pytest.approx((low, low + reach), abs=1e-12)
    np.testing.assert_allclose(scaling.undo(scaled), column, atol=1e-12 * np.abs(column).max())


def test_a_constant_input_is_named_and_has_no_influence():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "same": 5, "y": [2, 4, 6, 9]})
    result = tp.train(frame)
    assert holds(result.findings, "constant_inputs", columns=["same"])
    assert result.model.predict([[2, 5]]) == result.model.predict([[2, -900]])


@pytest.mark.parametrize("values", [(0.3, 0.1 + 0.2), (0.0, 0.1 + 0.2 - 0.3), (1e6, 1e6 + 1e-10)])
def test_rounding_noise_is_a_constant(values):
    x = np.column_stack([np.arange(12), np.resize(values, 12)])
    model = tp.train(x, 2 * x[:, 0] + np.resize([0, 1, 0], 12)).model
    assert model.predict([[5, values[0]]]) == model.predict([[5, values[0] + 1e-3]])
    assert tp.train(x).model.targets.variables[0].labels is None


@pytest.mark.parametrize("x", [1.7e15 + np.arange(4), 1.6e-19 * np.arange(4)])
def test_small_but_real_differences_are_inputs(x):
    assert tp.train(x, [0, 2, 4, 6]).model.predict(x)[:, 0] == pytest.approx([0, 2, 4, 6], abs=1e-6)


def test_too_many_labels_are_refused():
    with refused("too_many_labels", labels=1_001):
        tp.train(np.arange(1001.0), np.arange(1001), classes=True)


def test_one_hot_growth_is_refused():
    frame = pd.DataFrame({f"c{n}": [f"v{row % 1000}" for row in range(5000)] for n in range(21)})
    with refused("too_many_inputs", inputs=21_000):
        tp.train(frame, np.arange(5000))


class Product(Number):
    """A term that the program does not have, whose feature stands for no one column."""

    def value_features(self):
        return [Feature("a*b", 0.0, 1.0, False, None)]

    def values(self, cells):
        return (cells["a"] * cells["b"])[None]


def test_nothing_takes_a_feature_for_a_column(monkeypatch, cli):
    def with_product(variables, terms, *rest):
        return Recipe(variables, (Product(variables[0]), *terms), *rest)

    monkeypatch.setattr("tui_perceptron.table.recipe.Recipe", with_product)
    trained = cli("train xor --save m.json --plot all --axes b a*b --export-steps s.csv")
    assert trained.says("classified", accuracy=1)
    assert "w1 a*b" in trained.out
    assert cli("predict m.json xor").out.split() == ["y", "0", "1", "1", "0"]
    assert cli("predict m.json --values 1 0").out == "y = 1\n"
