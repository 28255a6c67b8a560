"""Each fast path of training and predicting gives what the plain one does."""

import numpy as np
import pytest

import tui_perceptron as tp
from benchmarks.data import classes, mixed, numbers
from tests.support.data import shops, two_classes
from tui_perceptron.learning.design import Design

NEVER = 10**18


@pytest.fixture
def train_both_ways(monkeypatch):
    """Train as usual, and again with the constant that switches a fast path set otherwise."""

    def train(constant, value, *data, **options):
        fast = tp.train(*data, **options)
        monkeypatch.setattr(f"tui_perceptron.{constant}", value)
        return fast, tp.train(*data, **options)

    return train


@pytest.mark.parametrize(
    "data, options",
    [
        (numbers(10_000, 60), {}),
        (numbers(10_000, 60), {"decay": 0}),
        (mixed(10_000), {}),
        (classes(10_000, 60, 3), {}),
        (two_classes(10_000, 60, shift=2), {"balance": True}),
        (two_classes(10_000, 60, shift=2), {"balance": True, "activation": "linear"}),
        ([shops(10_000, 250)], {"decay": 0}),
        ([shops(10_000, 250, classes=2)], {}),
        ([shops(10_000, 600, classes=2)], {"decay": 0}),  # here the rule wins in some folds
    ],
)
def test_folds_that_share_preprocessing_score_as_refitted_ones(train_both_ways, data, options):
    results = train_both_ways("experiments.validation.SHARED_FROM", NEVER, *data, **options)
    shared, refitted = (each.validation for each in results)
    assert shared.rmse == pytest.approx(refitted.rmse, rel=1e-3)
    assert shared.accuracy == pytest.approx(refitted.accuracy, abs=0.002)
    assert shared.log_loss == pytest.approx(refitted.log_loss, abs=0.002)


def test_a_subsample_of_plentiful_rows_scores_as_all_do(train_both_ways):
    some, every = train_both_ways("experiments.validation.ENOUGH_ROWS", NEVER, *numbers(80_000, 3))
    assert (some.validation.rows, every.validation.rows) == (50_000, 80_000)
    spread = some.validation.spread.rmse["y1"]
    assert some.validation.rmse == pytest.approx(every.validation.rmse, abs=2 * spread)


@pytest.mark.parametrize("count", [0, 2, 3])
@pytest.mark.parametrize("options", [{}, {"decay": 0.01, "bias": False}, {"scale": "zscore"}])
def test_codes_give_the_model_of_one_hot_columns(train_both_ways, count, options):
    table = shops(1_500, 210, count).assign(kind=shops(1_500, 205, seed=1)["shop"])
    options = options | {"target": "y", "balance": count == 2, "folds": 2}
    constant = "learning.preprocessing.MAX_EXPANDED_LABELS"
    coded, expanded = train_both_ways(constant, NEVER, table, **options)
    assert (len(coded.dataset.train.categories), expanded.dataset.train.categories) == (2, ())
    assert coded.dataset.train.matrix == pytest.approx(expanded.dataset.train.matrix, abs=1e-15)
    assert coded.model.decay == expanded.model.decay
    assert coded.model.error == pytest.approx(expanded.model.error, 1e-3)
    assert coded.validation.error == pytest.approx(expanded.validation.error, 2e-3)


@pytest.mark.parametrize("count", [0, 2])
def test_only_the_rule_expands_a_category(monkeypatch, count):
    expanded, expand = [], Design._expand

    def watch(design):
        expanded.append(len(design))
        return expand(design)

    monkeypatch.setattr(Design, "_expand", watch)
    trained_on = tp.train(shops(5_000, 210, count)).model.origin.rows
    assert [rows for rows in expanded if rows > 2_000] == [trained_on]


@pytest.mark.parametrize("decay", [0, 0.01])
def test_the_gram_matrix_gives_the_weights_of_qr(train_both_ways, decay):
    constant = "learning.whitening.MAX_VARIANCE_RATIO"
    by_gram, by_qr = train_both_ways(constant, 0, *mixed(20_000), decay=decay)
    assert by_gram.model.weights == pytest.approx(by_qr.model.weights, abs=1e-9)
    assert by_gram.validation.rmse == pytest.approx(by_qr.validation.rmse, 1e-9)


@pytest.mark.parametrize(
    "constant, value, data",
    [
        ("optimizers.MAX_NEWTON_WEIGHTS", NEVER, classes(1_000, 80, 3)),
        ("solver.SINGLE_PRECISION_CELLS", NEVER, classes(12_000, 80, 3)),
        ("solver.WARM_START_ROWS", NEVER, classes(30_000, 5, 2)),
        ("design.MAX_DECOMPOSED", 0, classes(1_000, 80, 3)),
    ],
)
def test_every_way_to_iterate_ends_at_one_optimum(train_both_ways, constant, value, data):
    one, other = train_both_ways(f"learning.{constant}", value, *data, decay=1e-3)
    probabilities = one.model.predict_proba(data[0])
    assert probabilities == pytest.approx(other.model.predict_proba(data[0]), abs=3e-3)
    assert one.validation.log_loss == pytest.approx(other.validation.log_loss, 3e-3)


def test_a_forecast_is_the_prediction_for_each_window():
    series = np.random.default_rng(0).normal(size=80).cumsum()
    model = tp.train(series, window=5).model
    forecast = model.forecast(series, 3)
    assert model.predict(np.append(series, forecast))[-3:] == pytest.approx(forecast)
