"""From a table to what the neurons see: roles, the split and the scaling."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.data import linear
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.table.recipe import Recipe
from tui_perceptron.table.roles import carry_over, choose_roles
from tui_perceptron.table.variable import Variable

PEOPLE = """\
id,when,name,city,count,age,pay
7,2020-01-03,Ann,Rome,1,30,10
8,2020-01-04,Bob,Oslo,2,41,14
9,2020-01-05,Cy,Rome,3,25,9
12,2020-01-06,Di,Oslo,4,58,21
"""


def letters(roles):
    return "".join({"input": "x", "target": "y", "ignored": "-"}[role] for role in roles.of_column)


@pytest.mark.parametrize(
    "choice, expected",
    [
        ({}, "---xxxy"),
        ({"neurons": 2}, "---xxyy"),
        ({"target": ("CITY",)}, "---yxxx"),
        ({"target": ("6",), "ignore": (5,)}, "---x-yx"),
        ({"input": ("id", "age")}, "x----xy"),
        ({"ignore": ("pay",)}, "---xxy-"),
    ],
)
def test_roles(write, choice, expected):
    assert letters(choose_roles(tp.read_table(write(PEOPLE)), ColumnChoice(**choice))) == expected


def test_each_column_ignored_by_default_gets_a_note(write):
    notes = tp.train(tp.read_table(write(PEOPLE))).notes
    assert [note.split()[1] for note in notes if "is ignored" in note] == ["id", "when", "name"]


def test_roles_follow_their_columns_through_an_edit(write):
    before = tp.read_table(write("a,b,c\n1,2,3\n4,5,7\n"))
    roles = choose_roles(before, ColumnChoice(target=("a",), ignore=("b",)))
    after = tp.read_table(write("c,new,a,b\n1,2,3,4\n4,5,7,9\n"))
    assert letters(carry_over(roles, before.names, after)) == "x-y-"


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
    scaling = Recipe((variable,), (low, low + reach), minmax=True).scaling
    scaled = scaling.apply(column)
    assert (scaled.min(), scaled.max()) == pytest.approx((low, low + reach), abs=1e-12)
    np.testing.assert_allclose(scaling.undo(scaled), column, atol=1e-12 * np.abs(column).max())


def test_test_rows_have_no_say_in_the_model():
    x, y = linear()
    wild = np.vstack([x[:40], x[40:] * 1000])
    first, second = (tp.train(each, y, rows=40).model.weights for each in (x, wild))
    assert (first == second).all()


def test_a_constant_input_is_named_and_has_no_influence():
    frame = pd.DataFrame({"a": [1, 2, 3, 4], "same": 5, "y": [2, 4, 6, 9]})
    result = tp.train(frame)
    assert any("same" in note for note in result.notes)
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


def test_a_hold_out_takes_its_share_of_each_class_by_the_seed():
    iris = tp.read_table("iris")
    held = [tp.train(iris, holdout=0.2, seed=n, epochs=1).sample.split.test for n in (0, 0, 1)]
    assert np.bincount(held[0] // 50).tolist() == [10, 10, 10]
    assert held[0].tolist() == held[1].tolist() != held[2].tolist()


def test_rows_that_lack_a_used_value_are_left_out_and_reported(write):
    table = tp.read_table(write("a,b,y\n1,,2\n2,1,?\n3,1,6\nNA,2,8\n5,3,10\n6,4,13\n"))
    result = tp.train(table, ignore="b")
    assert result.sample.split.train.tolist() == [0, 2, 4, 5]
    assert "Left out 2 rows with a missing value: lines 3, 5." in result.notes


@pytest.mark.parametrize(
    "targets, options, neurons, activation",
    [
        ([2, 4, 4, 2], {}, 1, "tanh"),
        (["R", "M", "M", "R"], {}, 1, "tanh"),
        (["a", "b", "c", "a"], {}, 3, "tanh"),
        ([1, 2, 3, 1], {}, 1, "linear"),
        ([1, 2, 3, 1], {"classes": True}, 3, "tanh"),
        ([2, 4, 4, 2], {"classes": False}, 1, "linear"),
    ],
)
def test_which_targets_are_classes(targets, options, neurons, activation):
    model = tp.train([[0], [1], [2], [3]], targets, epochs=1, **options).model
    assert (len(model.weights), model.activation.name) == (neurons, activation)


def test_too_many_labels_are_refused():
    with pytest.raises(tp.InputError, match="1,001 different labels"):
        tp.train(np.arange(1001.0), np.arange(1001), classes=True)


def test_one_hot_growth_is_refused():
    frame = pd.DataFrame({f"c{n}": [f"v{row % 1000}" for row in range(2000)] for n in range(21)})
    with pytest.raises(tp.InputError, match="21,000 inputs"):
        tp.train(frame, np.arange(2000))
