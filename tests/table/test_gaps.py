"""Missing cells are filled, the same way in training and after it."""

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.findings import holds


def test_a_gap_takes_the_median_of_the_training_rows(write):
    table = write("a,b,y\n1,0,2\n2,1,5\n?,0,6\n4,1,9\n9,3,21\n500,0,0\n600,0,0\n")
    result = tp.train(table, rows=5)
    assert result.model.error < 1e-12
    assert result.model.predict([None, 2]) == pytest.approx(2 * 3 + 2)
    assert holds(result.findings, "filled")


def test_gaps_that_mean_something_get_an_input_of_their_own():
    x = np.where(np.arange(30) % 5, np.arange(30.0), np.nan)
    other = np.arange(30) % 4 / 2
    model = tp.train({"x": x, "z": other}, np.nan_to_num(2 * x, nan=-70)).model
    assert model.inputs.names == ["x", "x=(missing)", "z"]
    assert model.predict([[None, 1], [3, 1]])[:, 0] == pytest.approx([-70, 6])


def test_a_region_called_na_is_a_category_and_the_coefficients_are_unique(write):
    levels = {"EU": 10, "NA": 40, "AS": 25}
    rows = (f"{name},{x},{level + x}\n" for name, level in levels.items() for x in (0.5, 2, 7))
    result = tp.train(write("region,x,y\n" + "".join(rows)))
    assert result.model.predict([["NA", 1], ["AF", 1]])[:, 0] == pytest.approx([41, 18.5])
    assert result.equation["y"].intercept == pytest.approx(17.5)
    assert result.equation["y"].coefficients == pytest.approx(
        {"region=AS": 7.5, "region=EU": -7.5, "region=(missing)": 22.5, "x": 1}, abs=1e-9
    )


def test_rows_without_a_target_or_without_any_input_are_left_out(write):
    result = tp.train(write("a,b,y\n1,2,3\n2,1,\n?,?,4\n3,5,8.5\n4,,9\n"))
    assert holds(result.findings, "lacking_rows", lines=[3, 4])
    assert np.isnan(result.model.predict([[None, None], [1, None]])[:, 0]).tolist() == [True, False]


def test_a_class_called_na_is_not_lost_in_silence(write):
    table = write("x,region\n" + "".join(f"{n},{('EU', 'NA', 'AS')[n % 3]}\n" for n in range(12)))
    assert holds(tp.train(table).findings, "unnamed_class", target="region", rows=4)


def test_a_class_whose_rows_all_have_a_gap_is_kept_unless_they_are_dropped(write):
    table = write("a,b,kind\n1,1,p\n2,2,p\n8,1,q\n9,2,q\n5,,r\n4,,r\n")
    assert tp.train(table).model.labels == {"kind": ("p", "q", "r")}
    assert holds(tp.train(table, missing="drop").findings, "lost_classes", labels=["r"])
