"""Which rows train, test and are left out."""

import numpy as np
import pytest
from sklearn.model_selection import TimeSeriesSplit
from sklearn.preprocessing import MinMaxScaler

import tui_perceptron as tp
from tests.support.data import linear
from tests.support.findings import holds
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.preprocessing import prepare
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.options.settings import Settings
from tui_perceptron.reader.frames import FrameReader
from tui_perceptron.table.role_choice import choose_roles
from tui_perceptron.table.split import Split
from tui_perceptron.table.splitters import StratifiedSplitter, TimeSeriesSplitter


def test_test_rows_have_no_say_in_the_model():
    x, y = linear()
    wild = np.vstack([x[:40], x[40:] * 1000])
    first, second = (tp.train(each, y, rows=40).model.weights for each in (x, wild))
    assert (first == second).all()


def test_a_hold_out_takes_its_share_of_each_class_by_the_seed():
    iris = tp.read_table("iris")
    held = [tp.train(iris, holdout=0.2, seed=n, epochs=1).dataset.split.test for n in (0, 0, 1)]
    assert np.bincount(held[0] // 50).tolist() == [10, 10, 10]
    assert held[0].tolist() == held[1].tolist() != held[2].tolist()


def test_rows_that_lack_a_used_value_are_left_out_and_reported(write):
    table = tp.read_table(write("a,b,y\n1,,2\n2,1,?\n3,1,6\nNA,2,8\n5,3,10\n6,4,13\n"))
    result = tp.train(table, ignore="b")
    assert result.dataset.split.train.tolist() == [0, 2, 4, 5]
    assert holds(result.findings, "lacking_rows", rows=2, lines=[3, 5])


def test_a_dataset_is_fitted_on_whatever_split_it_is_handed():
    (x, y), rows = linear(), np.arange(60)
    table, _ = FrameReader().table(x, y)
    train, test = rows[rows % 3 > 0], rows[rows % 3 == 0]
    split, roles = (
        Split(train, test, rows[:0], StratifiedSplitter(0)),
        choose_roles(table, ColumnChoice()),
    )
    dataset = prepare(table, roles, split, Settings(), Stop())
    scaler = MinMaxScaler((-1, 1)).fit(x[train])
    np.testing.assert_allclose(dataset.train.inputs[:, 1:4], scaler.transform(x[train]), atol=1e-12)
    np.testing.assert_allclose(dataset.test.inputs[:, 1:4], scaler.transform(x[test]), atol=1e-12)


def test_stratified_folds_hold_each_row_out_once_and_keep_the_classes_in_proportion():
    strata = np.repeat([0, 1, 2], [50, 20, 5])
    folds = list(StratifiedSplitter(seed=3).k_fold(np.arange(75), strata, 5))
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(75))
    for train, test in folds:
        assert np.bincount(strata[test]).tolist() == [10, 4, 1]
        assert train.tolist() == np.delete(np.arange(75), test).tolist()


def test_the_folds_of_a_series_are_scikit_learns_over_its_later_half():
    rows = np.arange(80)
    ours = TimeSeriesSplitter(1.0 * rows, is_series=True).k_fold(rows, np.zeros(80), 4)
    for fold, expected in zip(ours, TimeSeriesSplit(4, test_size=10).split(rows), strict=True):
        assert all(map(np.array_equal, fold, expected))
    assert ours.train_share == pytest.approx(np.mean([len(fold.train) for fold in ours]) / 80)
