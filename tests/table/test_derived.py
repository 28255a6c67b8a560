"""Derived inputs, from training to a saved model's answers."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import tui_perceptron as tp
from tests.support.findings import holds, refused

U, V = np.array([(u, v) for u in range(1, 9) for v in range(-3, 4)], float).T
FORMULA = {"u": U, "v": V, "y": 2 + 3 * np.log(U) - V * V}
SHOP = {"price": [1.0, 2, 4, 8], "kind": ["new", "old", "new", "old"], "y": [3.5, 1, 4, 1.5]}


def test_a_formula_is_recovered_saved_and_extrapolated():
    result = tp.train(FORMULA, derive=["log(u)", "V^2"])
    wanted = {"u": 0, "v": 0, "log(u)": 3, "V^2": -1}
    assert result.equation["y"].coefficients == pytest.approx(wanted, abs=1e-9)
    tp.save(result.model, "m.json")
    assert tp.load("m.json").predict({"v": [10], "u": [50]})[0, 0] == pytest.approx(
        3 * math.log(50) - 98
    )


def test_a_product_solves_xor():
    model = tp.train("xor", derive="a*b").model
    assert model.predict([[0, 0], [0, 1], [1, 0], [1, 1]]).ravel().tolist() == [0, 1, 1, 0]


def test_an_ignored_column_can_stand_only_in_its_expression():
    result = tp.train(FORMULA, ignore=["u", "v"], target="y", derive="log(u); v^2")
    assert list(result.equation["y"].coefficients) == ["log(u)", "v^2"]
    assert set(result.importance) == {"u", "v"}
    tp.save(result.model, "m.json")
    assert tp.load("m.json").predict([1, 1])[0, 0] == pytest.approx(1)


def test_a_label_gives_each_kind_its_own_slope():
    y = np.where(V > 0, 5 * U, U)
    data = {"u": U, "kind": np.where(V > 0, "New", "old"), "y": y}
    model = tp.train(data, derive="u*(kind == new)", decay=0, classes=False).model
    assert model.predict({"u": [10, 10], "kind": ["New", "old"]}).ravel() == pytest.approx([50, 10])


def test_outside_its_domain_is_a_gap_that_is_filled_or_dropped():
    with np.errstate(all="ignore"):
        logs = np.where(V > 0, np.log(V), np.nan)
    filled = tp.train(FORMULA, derive="log(v)", decay=0)
    assert holds(filled.findings, "undefined", expression="log(v)", rows=32, median=math.log(2))
    inputs = np.column_stack([U, V, np.nan_to_num(logs, nan=math.log(2)), np.isnan(logs)])
    theirs = LinearRegression().fit(inputs, FORMULA["y"]).predict(inputs)
    with pytest.warns(tp.InputWarning, match="no value in 32 rows"):
        assert filled.model.predict(FORMULA).ravel() == pytest.approx(theirs)
    dropped = tp.train(FORMULA, derive="log(v)", missing="drop")
    assert dropped.model.origin.rows == dropped.model.test(FORMULA).rows == 24
    assert np.isnan(dropped.model.predict(FORMULA).ravel()).tolist() == (V <= 0).tolist()


def test_a_missing_column_is_filled_before_it_is_used():
    model = tp.train(FORMULA, derive="log(u); v^2").model
    assert model.predict([None, 2]) == pytest.approx(model.predict([np.median(U), 2]))


def test_a_logarithmic_target_grows():
    growth = {"t": U, "y": 3 * np.exp(0.5 * U)}
    result = tp.train(growth, log_target=True)
    assert result.equation["log(y)"].coefficients == pytest.approx({"t": 0.5})
    assert result.model.predict([[12]])[0, 0] == pytest.approx(3 * math.exp(6))
    assert math.isfinite(result.model.test({"t": [1, 2], "y": [0, -1]}).error)


@pytest.mark.parametrize(
    "options, kind",
    [
        ({"derive": "price.__class__"}, "no_column_to_derive"),
        ({"derive": "log(y)"}, "derived_from_target"),
        ({"derive": "kind*price"}, "arithmetic_on_labels"),
        ({"derive": "kind == used"}, "no_such_label"),
        ({"derive": "price == old"}, "no_such_label"),
        ({"derive": "log(-price)"}, "never_defined"),
        ({"log_target": True, "target": "kind"}, "nothing_to_log"),
    ],
)
def test_what_does_not_suit_the_table_is_refused(options, kind):
    with refused(kind):
        tp.train(SHOP, **options)


def test_a_target_that_reaches_zero_has_no_logarithm():
    with refused("no_logarithm", target="y"):
        tp.train(FORMULA, log_target=True)


def test_a_model_file_cannot_bring_code():
    tp.save(tp.train(FORMULA, derive="v^2").model, "m.json")
    record = json.loads(Path("m.json").read_text())
    record["derived"][0]["name"] = "open('made', 'w')"
    Path("m.json").write_text(json.dumps(record))
    with refused("no_function", name="open"):
        tp.load("m.json")
    assert not Path("made").exists()
