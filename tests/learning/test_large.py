"""The short cuts that large tables take give the answers of the long way."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import tui_perceptron as tp
from benchmarks.data import classes, mixed, numbers, powers
from tests.support.data import minmax
from tui_perceptron.base.threads import usable_cores
from tui_perceptron.experiments.validation import scoring_folds
from tui_perceptron.report.exports import csv_text
from tui_perceptron.report.grid import Grid, grid_by_columns

ROWS = 12_000


def folds_of(result):
    return PredefinedSplit(scoring_folds(result.dataset, result.model.settings).test_fold)


@pytest.mark.parametrize("decay", [0, 0.01])
def test_numbers_and_their_folds_are_scikit_learns(decay):
    x, y = numbers(ROWS, 30)
    result = tp.train(x, y, decay=decay, folds=3)
    whole, fold = (Ridge(decay * rows) if decay else LinearRegression() for rows in (ROWS, 8_000))
    assert result.model.predict(x)[:, 0] == pytest.approx(
        whole.fit(minmax(x), y).predict(minmax(x))
    )
    held = cross_val_predict(fold, minmax(x), y, cv=folds_of(result))
    assert result.validation.rmse["y1"] == pytest.approx(np.sqrt(np.mean((held - y) ** 2)), 1e-9)


@pytest.mark.parametrize("inputs, count", [(10, 2), (10, 3), (25, 8)])
def test_classes_and_their_folds_are_scikit_learns(inputs, count):
    x, y = classes(ROWS, inputs, count)
    result, peer = (
        tp.train(x, y, decay=0, folds=3, exact=True),
        LogisticRegression(C=1e9, tol=1e-8, max_iter=999),
    )
    assert result.model.predict_proba(x) == pytest.approx(
        peer.fit(minmax(x), y).predict_proba(minmax(x)), abs=3e-3
    )
    held = cross_val_predict(peer, minmax(x), y, cv=folds_of(result), method="predict_proba")
    assert result.validation.log_loss == pytest.approx(-np.log(held[range(ROWS), y]).mean(), 1e-3)


def test_collinear_and_far_off_inputs_keep_their_digits():
    x, _ = powers(60_000)
    y = x @ np.arange(1.0, 9)
    found = tp.train(x, y).equation["y1"].coefficients
    assert list(found.values()) == pytest.approx(range(1, 9), rel=1e-7)
    x, y = numbers(ROWS, 30)
    far, near = (tp.train(x + shift, y, scale="none", decay=0.5) for shift in (1e8, 0))
    assert far.model.weights[0, 1:] == pytest.approx(near.model.weights[0, 1:], abs=1e-7)
    assert far.validation.error == pytest.approx(near.validation.error)


def test_categories_and_gaps_reach_the_floor():
    result = tp.train(*mixed(ROWS), decay=0)
    inputs, targets = result.dataset.train.inputs, result.dataset.train.targets
    residuals = targets - inputs @ np.linalg.lstsq(inputs, targets)[0]
    assert result.model.error == pytest.approx(np.sqrt(np.mean(residuals**2)), 1e-10)


@pytest.mark.parametrize("order", "CF")
def test_an_array_gets_the_answers_and_warnings_of_a_table(order):
    x, kinds = classes(ROWS, 5, 3)
    for targets in (x[:, 0] * x[:, 1], np.array([*"abc"])[kinds], kinds % 2):
        model, new = tp.train(x, targets).model, np.array(x, order=order)
        new[777, 3] = 1e4
        with pytest.warns(tp.InputWarning) as warned:
            direct, by_table = model.predict(new), model.predict(pd.DataFrame(new))
        assert direct[:, 0].tolist() == pytest.approx(by_table[:, 0].tolist())
        assert str(warned[0].message) == str(warned[1].message) and direct.dtype == by_table.dtype
        new[5, 0] = np.nan
        assert (model.predict(new) == model.predict(pd.DataFrame(new))).all()


def test_columns_are_written_just_as_rows_are():
    chance = np.random.default_rng(0)
    odd = [0.0, -0.0, 1.0, -20.0, 1e-5, 1e15, 1e16, 123456789012345.0, np.nan, np.inf, 0.1 + 0.2]
    floats = np.append(odd, chance.normal(size=300) * 10.0 ** chance.integers(-20, 20, 300))
    texts = np.resize(np.array(["=1+1", 'a "b"', "c,d", None, "e\nf", ""], object), len(floats))
    for columns in ([floats, texts, np.arange(len(floats))], [texts], [floats]):
        grid = grid_by_columns(
            "abc"[: len(columns)], len(floats), lambda a, b, of=columns: [it[a:b] for it in of], 0
        )
        assert csv_text(grid) == csv_text(Grid(grid.headers, grid.length, grid.rows))


@pytest.mark.parametrize(
    "files, is_limited",
    [
        ({"cpu.max": "50000 100000\n"}, True),
        ({"cpu.max": "max 100000\n"}, False),
        ({"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"}, True),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, False),
    ],
)
def test_threads_keep_within_a_containers_quota(tmp_path, monkeypatch, files, is_limited):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(str(tmp_path)) == (1 if is_limited else 64)


def test_a_sweep_reports_the_run_that_chooses_its_epsilon(cli, monkeypatch):
    lines = []
    monkeypatch.setattr(
        "tui_perceptron.cli.console.Console.progress", lambda *it: lines.append(it[2])
    )
    assert cli("sweep linnerud").status == 0
    assert any(line.startswith("Choosing Epsilon") for line in lines)


@pytest.mark.parametrize("holder", ["jobs", "jobs/mine"])
def test_the_quota_of_a_nested_cgroup_counts(tmp_path, monkeypatch, holder):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    (tmp_path / "jobs/mine").mkdir(parents=True)
    (tmp_path / "cpu.max").write_text("max 100000\n")
    (tmp_path / holder / "cpu.max").write_text("250000 100000\n")
    (tmp_path / "own").write_text("0::/jobs/mine\n")
    assert usable_cores(str(tmp_path), str(tmp_path / "own")) == 3
