"""The estimators, by scikit-learn's own checks and in its tools."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tests.support.data import linear, two_classes
from tui_perceptron.estimators import PerceptronClassifier, PerceptronRegressor


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [PerceptronClassifier, PerceptronRegressor])
def test_they_pass_check_estimator(estimator):
    results = check_estimator(estimator(), on_fail=None)
    assert len(results) > 40
    assert [(it["check_name"], it["exception"]) for it in results if it["status"] == "failed"] == []


def test_a_grid_search_over_a_pipeline():
    steps = make_pipeline(StandardScaler(), PerceptronClassifier())
    search = GridSearchCV(steps, {"perceptronclassifier__decay": [0.001, 100]}, cv=3)
    search.fit(*load_wine(return_X_y=True))
    assert search.best_params_ == {"perceptronclassifier__decay": 0.001}
    assert search.best_score_ > 0.95


def test_every_column_counts_even_one_that_looks_like_an_id():
    x, y = linear(outputs=2)
    frame = pd.DataFrame(x, columns=[*"abc"]).assign(id=np.arange(len(x)))
    theirs = LinearRegression().fit(frame, y).predict(frame)
    assert PerceptronRegressor(decay=0).fit(frame, y).predict(frame) == pytest.approx(theirs)


def test_a_frame_may_hold_labels_and_gaps_and_be_derived_from():
    x = np.linspace(-3, 3, 40)
    frame = pd.DataFrame({"x": x, "side": ["l", "r"] * 20})
    labels = np.where(abs(x) > 1.5, "far", "near")
    fitted = PerceptronClassifier(derive="x^2").fit(frame, labels)
    assert fitted.predict(frame).tolist() == labels.tolist()
    empty = pd.DataFrame({"x": [np.nan, 3], "side": [None, "l"]})
    assert fitted.predict(empty).tolist() == ["near", "far"]


def test_a_run_that_diverges_fails_in_fit_and_in_words():
    x, y = linear()
    with pytest.raises(ValueError, match="diverged"):
        PerceptronRegressor(speed=50).fit(x, y.ravel())


def test_coefficients_and_scores_are_scikit_learns():
    x, y = linear()
    ours, theirs = (
        it.fit(x, y.ravel()) for it in (PerceptronRegressor(decay=0), LinearRegression())
    )
    assert [ours.intercept_, *ours.coef_] == pytest.approx([theirs.intercept_, *theirs.coef_])
    x, y = two_classes()
    ours = PerceptronClassifier(decay=0, random_state=np.random.RandomState(1)).fit(x, y)
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(x, y)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-3)
    assert ours.decision_function(x) == pytest.approx(theirs.decision_function(x), abs=1e-3)


@pytest.mark.parametrize("activation", ["auto", "linear", "step", "linear-threshold"])
def test_a_positive_score_is_the_second_class(activation):
    x, y = two_classes()
    threshold = 0.5 if activation == "step" else 0.3
    fitted = PerceptronClassifier(activation=activation, threshold=threshold).fit(x, y)
    assert ((fitted.decision_function(x) > 0) == (fitted.predict(x) == "yes")).all()
