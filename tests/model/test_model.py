"""A model's answers, scores and equation."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression

import tui_perceptron as tp
from tests.support.data import linear
from tests.support.findings import holds, refused
from tui_perceptron.model.equation import equations
from tui_perceptron.model.evaluation import evaluate_table
from tui_perceptron.model.matched import match_table
from tui_perceptron.reader.frames import FrameReader

SHOP = pd.DataFrame(
    {"size": [1, 2, 3, 4, 5, 6], "city": list("ababab"), "price": [2, 14, 6, 18, 10, 22]}
)


def as_table(*parts):
    return FrameReader().table(*parts)[0]


def test_the_equation_is_ordinary_regression_in_the_users_units():
    x, y = linear(outputs=2)
    peer = LinearRegression().fit(x, y)
    found = equations(tp.train(x, y, exact=True, limits=(-3, 8)).model)
    np.testing.assert_allclose([each.intercept for each in found], peer.intercept_)
    np.testing.assert_allclose([list(each.coefficients.values()) for each in found], peer.coef_)


def test_scores_for_numbers_agree_with_scikit_learn():
    x, y = linear(noise=0.5)
    result = tp.train(x, y, rows=40)
    score, answers = result.test.numbers["y1"], result.model.predict(x[40:])
    assert score.rmse == pytest.approx(metrics.root_mean_squared_error(y[40:], answers))
    assert score.mae == pytest.approx(metrics.mean_absolute_error(y[40:], answers))
    assert score.r2 == pytest.approx(metrics.r2_score(y[40:], answers))
    assert result.test.error == pytest.approx(2 * score.rmse / np.ptp(y[:40]))


def test_scores_for_classes_agree_with_scikit_learn():
    x, y = linear(300, noise=0.6)
    labels = np.array(["low", "mid", "top"])[np.digitize(y[:, 0], np.quantile(y, [0.3, 0.7]))]
    result = tp.train(x, labels, rows=200)
    score, answers = result.test.classes["y1"], result.model.predict(x[200:])[:, 0]
    assert score.accuracy == metrics.accuracy_score(labels[200:], answers) < 1
    assert np.array_equal(score.confusion, metrics.confusion_matrix(labels[200:], answers))


@pytest.mark.parametrize("rows", [60, 5_000])
def test_training_rows_are_never_taken_for_a_test(rows):
    x, y = linear(2 * rows)
    model = tp.train(x[:rows], y[:rows], epochs=1).model

    def independent(part):
        return evaluate_table(match_table(model, as_table(x[part], y[part]))).independent

    assert independent(slice(rows, None))
    assert not independent(slice(rows - 1, None, -1))
    assert not independent(slice(rows // 2))
    assert not independent(slice(None))


def test_columns_are_matched_by_name_in_any_order():
    model = tp.train(SHOP).model
    asked = pd.DataFrame({"extra": [9], "City": [" B "], "size": [10]})
    assert model.predict(asked)[0, 0] == pytest.approx(30)
    with refused("missing_inputs", inputs=["city"]):
        model.predict(SHOP[["size", "price"]])


def test_without_filling_a_missing_input_gets_an_empty_answer_in_its_place():
    answers = tp.train(SHOP, missing="drop").model.predict(
        [[1, "a"], [None, "a"], [2, None], [2, "b"]]
    )
    np.testing.assert_allclose(answers[:, 0], [2, np.nan, np.nan, 14], atol=1e-6)


def test_unseen_categories_and_values_out_of_range_are_answered_with_notes():
    matched = match_table(
        tp.train(SHOP).model, as_table(pd.DataFrame({"size": [50], "city": ["Lima"]}))
    )
    assert matched.answers(np.arange(1))[0, 0] == pytest.approx(105)
    unseen, outside = matched.prediction_notes()
    assert holds(unseen, "unseen_labels", labels=["Lima"])
    assert holds(outside, "training_range", column="size", low="1", high="6")
