"""The score for new rows is honest."""

import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import tui_perceptron as tp
from tests.support.data import linear, two_classes
from tests.support.findings import holds, refused
from tui_perceptron.base.stop import Stage, Stop, StoppedError
from tui_perceptron.operations.request import request_of
from tui_perceptron.operations.task import task_for
from tui_perceptron.operations.train import run_training


def test_each_fold_is_filled_and_scaled_without_its_own_rows():
    x, y = linear(24, noise=0.5)
    x[[3, 9], 0] = np.nan
    peer = make_pipeline(SimpleImputer(strategy="median"), MinMaxScaler((-1, 1)), Ridge(23 * 0.1))
    misses = cross_val_predict(peer, x, y[:, 0], cv=LeaveOneOut()) - y[:, 0]
    scored = tp.train(x, y, folds=24, decay=0.1).validation
    assert scored.rmse == {"y1": pytest.approx(np.sqrt(np.mean(misses**2)))}
    assert scored.baseline.rmse == {"y1": pytest.approx(y.std())}


def test_each_fold_chooses_its_own_decay():
    x, y = linear(20, 10, noise=1.5)
    alone = [tp.train(np.delete(x, n, 0), np.delete(y, n, 0), folds=0).model for n in range(20)]
    with pytest.warns(tp.InputWarning):
        misses = [model.predict(x[n]) - y[n] for n, model in enumerate(alone)]
    assert len({model.decay for model in alone}) > 1
    scored = tp.train(x, y, folds=20).validation
    assert scored.rmse == {"y1": pytest.approx(np.sqrt(np.mean(np.square(misses))))}


def test_held_out_rows_take_no_part():
    x, y = linear(80)
    with_test, without = tp.train(x, y, rows=50), tp.train(x[:50], y[:50])
    assert with_test.validation.rmse == without.validation.rmse


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shares", [None, [0.5, 0.5], [0.95, 0.05], [0.4, 0.3, 0.3]])
@pytest.mark.parametrize("rows, inputs", [(60, 40), (400, 5)])
def test_noise_is_no_success(rows, inputs, shares, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, inputs))
    y = random.normal(size=rows)
    if shares:
        y = np.repeat([*"abc"][: len(shares)], np.round(rows * np.array(shares)).astype(int))
    assert next(iter(tp.train(x, y, seed=seed).verdicts)) == "no_better"


def test_the_truth_lies_within_two_standard_errors_as_a_rule():
    hits = 0
    for seed in range(20):
        result = tp.train(*two_classes(5_200, seed=seed), rows=200)
        scored = result.validation
        hits += abs(scored.accuracy - result.test.accuracy) < 2 * scored.spread.accuracy
        assert scored.spread.accuracy < 0.04
    assert hits >= 17


@pytest.mark.parametrize(
    "data, why",
    [
        (linear(19), "few_rows"),
        ((np.indices([2] * 5).reshape(5, -1).T, np.arange(32) > 20), "truth_table"),
    ],
)
def test_too_few_rows_get_no_figure(data, why):
    result = tp.train(*data)
    assert result.validation is None
    assert holds(result.findings, why)


def test_more_folds_than_rows_are_refused():
    with refused("too_many_folds", rows=4):
        tp.train("and", folds=5)


@pytest.mark.parametrize("stage", ["tuning", "solving", "validating"])
def test_every_stage_shows_and_obeys_stop(stage):
    stop, seen = Stop(), []

    def watch(now):
        seen.append(now)
        if now.name == stage:
            stop.request()

    task = task_for(tp.read_table("iris"), request_of({}))
    if stage == "tuning":
        with pytest.raises(StoppedError):
            run_training(task, stop, on_stage=watch)
    else:
        result = run_training(task, stop, on_stage=watch)
        assert result.model.outcome == ("settled" if stage == "validating" else "stopped")
        assert result.validation is None
    assert seen[-1] == Stage(stage, 0)
