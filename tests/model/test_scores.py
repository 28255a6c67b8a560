"""The scores, against scikit-learn's."""

import numpy as np
import pytest
from sklearn import datasets, metrics

import tui_perceptron as tp
from tests.support.data import linear, two_classes
from tests.support.findings import refused

NEW_X, NEW_Y = two_classes(200, shift=1, seed=1)
NEW_X = NEW_X.round()  # so that many rows tie


@pytest.fixture(scope="module")
def model():
    return tp.train(*two_classes(shift=1)).model


def test_auc_and_log_loss(model):
    scored, chances = model.test(NEW_X, NEW_Y), model.predict_proba(NEW_X)
    assert model.labels == {"y1": ("no", "yes")}
    assert scored.auc == pytest.approx(metrics.roc_auc_score(NEW_Y, chances[:, 1]))
    assert scored.log_loss == pytest.approx(metrics.log_loss(NEW_Y, chances))
    assert scored.baseline.accuracy == np.mean(NEW_Y == "no")


def test_the_roc_curves_points(model):
    ranking = model.test(NEW_X, NEW_Y).sole_class.ranking
    false, true, _ = metrics.roc_curve(
        NEW_Y == "yes", model.predict_proba(NEW_X)[:, 1], drop_intermediate=False
    )
    theirs = set(map(tuple, np.round([false, true], 9).T))
    ours = set(map(tuple, np.round([ranking.false_positives, ranking.true_positives], 9).T))
    assert {(0, 0), (1, 1)} < ours <= theirs


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.85])
def test_answers_and_the_confusion_matrix_follow_the_threshold(model, threshold):
    answers = np.where(model.predict_proba(NEW_X)[:, 1] >= threshold, "yes", "no")
    expected = metrics.confusion_matrix(NEW_Y, answers)
    assert (model.predict(NEW_X, threshold=threshold)[:, 0] == answers).all()
    assert (model.test(NEW_X, NEW_Y, threshold).sole_class.confusion == expected).all()
    assert (model.test(NEW_X, NEW_Y).sole_class.at_threshold(threshold).confusion == expected).all()


def test_precision_and_recall_by_class():
    x, y = datasets.load_wine(return_X_y=True)
    model = tp.train(x[::2, :2], y[::2]).model
    scored, answers = model.test(x[1::2, :2], y[1::2]), model.predict(x[1::2, :2])[:, 0]
    precision, recall, *_ = metrics.precision_recall_fscore_support(y[1::2], answers)
    assert list(scored.sole_class.precision.values()) == pytest.approx(precision)
    assert list(scored.sole_class.recall.values()) == pytest.approx(recall)
    chances = model.predict_proba(x[1::2, :2])
    assert (scored.auc, scored.log_loss) == (
        None,
        pytest.approx(metrics.log_loss(y[1::2], chances)),
    )


def test_the_worst_rows_come_first():
    x, y = linear()
    y[[30, 7], 0] += [50, -30]
    worst = tp.train(x, y).validation.worst
    assert [miss.line for miss in worst[:2]] == [31, 8]


def test_balance_finds_the_rare_class():
    x, y = two_classes(2_000, shift=5)
    plain, balanced = (tp.train(x, y, balance=on).validation.sole_class for on in (False, True))
    assert plain.recall["yes"] < 0.5 < 0.8 < balanced.recall["yes"]


def test_what_needs_classes_is_refused_for_numbers():
    x, y = linear()
    for options, kind in [
        ({"balance": True}, "nothing_to_balance"),
        ({"threshold": 0.3}, "no_threshold"),
        ({"activation": "softmax"}, "softmax_needs_classes"),
    ]:
        with refused(kind):
            tp.train(x, y, **options)
    with refused("no_probabilities"):
        tp.train(x, y).model.predict_proba(x)
