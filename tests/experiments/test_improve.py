"""Improve finds what is there, nothing that is not, and says truly how good the result is."""

from itertools import product

import numpy as np
import pytest
from sklearn.datasets import make_friedman1, make_moons
from sklearn.ensemble import HistGradientBoostingRegressor

import tui_perceptron as tp
from tests.support.data import linear
from tests.support.findings import holds, refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.experiments.search import search
from tui_perceptron.operations.request import request_of
from tui_perceptron.operations.task import task_for
from tui_perceptron.operations.train import run_training
from tui_perceptron.reader.frames import FrameReader


def rmse(answers, wanted):
    return np.sqrt(np.mean((np.ravel(answers) - wanted) ** 2))


def curved(rows=300, seed=0):
    random = np.random.default_rng(seed)
    a, b, c = random.uniform(-2, 2, (3, rows))
    return {"a": a, "b": b, "c": c, "y": 3 * a * b + c * c + random.normal(0, 0.3, rows)}


def test_it_finds_just_the_terms_of_a_formula():
    result = tp.train(curved(), improve=True)
    assert [set(text) & set("abc") for text in result.derived] == [{"a", "b"}, {"c"}]
    assert result.validation.rmse["y"] == pytest.approx(0.3, rel=0.15)
    assert result.plain.validation.rmse["y"] > 3
    assert holds(result.findings, "improved", inputs=2, after=result.validation.rmse["y"])


def test_it_beats_boosting_on_friedmans_problem_and_its_score_is_true():
    x, y = make_friedman1(3_400, noise=1, random_state=0)
    result = tp.train(x[:400], y[:400], improve=True)
    ours = rmse(result.model.predict(x[400:]), y[400:])
    assert ours < rmse(
        HistGradientBoostingRegressor().fit(x[:400], y[:400]).predict(x[400:]), y[400:]
    )
    assert result.validation.rmse["y1"] == pytest.approx(ours, rel=0.12)


def test_it_bends_the_border_between_classes():
    x, y = make_moons(1_200, noise=0.2, random_state=0)
    result = tp.train(x[:200], y[:200], improve=True)
    assert result.model.test(x[200:], y[200:]).accuracy > 0.94
    assert result.plain.model.test(x[200:], y[200:]).accuracy < 0.89


def test_labels_gaps_and_three_classes():
    random = np.random.default_rng(0)
    x, kind = random.uniform(-3, 3, 300), random.choice(['a "b"', "c"], 300)
    wanted = np.array(["low", "mid", "high"])[np.digitize(np.where(kind == "c", x, -x), [-1, 1])]
    x[::30] = np.nan
    result = tp.train({"the x": x, "kind": kind, "y": wanted}, improve=True)
    assert result.validation.accuracy > 0.9 > 0.7 > result.plain.validation.accuracy
    tp.save(result.model, "m.json")
    assert tp.load("m.json").predict([2.5, 'a "b"']).tolist() == [["low"]]


def test_growth_gets_a_logarithmic_target():
    x = np.random.default_rng(0).uniform(0, 2, (150, 3))
    y = np.exp(x.sum(axis=1) + np.random.default_rng(1).normal(0, 0.03, 150))
    result = tp.train(x, y, improve=True)
    assert result.model.settings.log_target and result.derived == []


def test_far_outside_its_curves_level_off_and_a_trend_goes_on():
    data = curved()
    data["y"] += 2 * data["b"]
    model = tp.train(data, improve=True).model
    near, far, farthest = model.predict([[0, 0, 2], [0, 0, 20], [1e9, 1e9, 1e9]]).ravel()
    assert far == pytest.approx(near, abs=2) and abs(farthest) < 2 * np.ptp(data["y"])
    assert model.predict([0, 5, 0])[0, 0] == pytest.approx(10, abs=2.5)


def test_a_run_that_fails_on_the_way_leaves_the_plain_one():
    wild = tp.train(curved(), improve=True, speed=0.15, epochs=20, scale="none")
    assert holds(wild.findings, "improve_failed") and wild.derived == []


@pytest.mark.parametrize("seed", range(6))
def test_noise_gains_nothing(seed):
    random = np.random.default_rng(seed)
    y = random.choice(["no", "yes"], 80) if seed % 2 else random.lognormal(size=80)
    result = tp.train(random.normal(size=(80, 8)), y, improve=True)
    assert result.derived == [] and result.plain is None
    assert holds(result.findings, "nothing_helps", stopped=False)


@pytest.mark.parametrize("noise", [0, 0.3])
def test_a_linear_table_keeps_its_plain_model(noise):
    x, y = linear(200, noise=noise)
    result = tp.train(x, y, improve=True)
    assert result.model.weights == pytest.approx(tp.train(x, y).model.weights)


def test_what_it_found_trains_to_the_same_model_with_a_doubt_on_the_score():
    found = tp.train(curved(), improve=True, derive="sin(a)")
    settings = found.model.settings
    again = tp.train(
        curved(), derive="sin(a)", found=settings.found, tame=True, decay=settings.decay
    )
    assert again.model.weights == pytest.approx(found.model.weights)
    assert "searched" in again.verdicts and "searched" not in found.verdicts


def test_a_stop_keeps_the_best_so_far():
    stop, table = Stop(), FrameReader().table(curved())[0]
    task = task_for(table, request_of({"improve": True}))
    result = run_training(task, stop, on_search=lambda so_far: so_far.best() and stop.request())
    assert holds(result.findings, "improved", inputs=1, stopped=True) and stop.requested
    assert 1 < result.validation.rmse["y"] < 2


def test_a_stop_while_it_scores_leaves_the_plain_run_and_says_so():
    stop, searches = Stop(), []
    task = task_for(FrameReader().table(curved())[0], request_of({"improve": True}))
    result = run_training(
        task, stop, on_stage=lambda _: searches and stop.request(), on_search=searches.append
    )
    assert holds(result.findings, "improve_stopped") and not result.model.settings.found


def test_an_abort_during_the_search_trains_nothing_more():
    stop = Stop()
    task = task_for(FrameReader().table(curved())[0], request_of({"improve": True}))
    result = run_training(task, stop, on_search=lambda so_far: so_far.best() and stop.abort())
    assert not result.model.settings.found


def test_a_large_table_is_searched_on_some_of_its_rows(monkeypatch):
    monkeypatch.setattr(search, "MOST_ROWS", 200)
    searches, table = [], FrameReader().table(curved(3_000))[0]
    task = task_for(table, request_of({"improve": True}))
    result = run_training(task, Stop(), on_search=searches.append)
    assert {it.problem.training for each in searches[-1].growths.values() for it in each} == {200}
    assert result.model.origin.rows == 3_000 and result.validation.rmse["y"] < 0.35


@pytest.mark.parametrize(
    "options", [{"speed": 0.05, "epochs": 50}, {"folds": 0}, {"scale": "none"}, {"init": "0,0,0,0"}]
)
def test_it_works_under_other_settings(options):
    assert tp.train(curved(150), improve=True, **options).validation.rmse["y"] < 0.5


@pytest.mark.parametrize(
    "values, inputs, rule, fewest",
    [
        ((0, 1), 2, lambda a, b: a != b, 1),
        ((-1, 1), 2, lambda a, b: a == b, 1),
        (("no", "yes"), 2, lambda a, b: a != b, 1),
        ((0, 1), 5, lambda *bits: sum(bits) % 2, 1),
        ((0, 1), 3, lambda pick, a, b: a if pick else b, 1),
        ((0, 1), 3, lambda *bits: sum(bits) > 1, 0),
    ],
)
def test_a_truth_table_gets_the_fewest_products(values, inputs, rule, fewest):
    rows = list(product(values, repeat=inputs))
    wanted = [int(rule(*row)) for row in rows]
    result = tp.train(rows, wanted, improve=True)
    assert len(result.derived) == fewest
    assert result.model.predict(rows).ravel().tolist() == wanted


def test_it_runs_only_when_asked_and_only_in_training():
    assert (
        tp.train("xor").derived == [] and "improve=True" in tp.train("xor").verdicts["inseparable"]
    )
    assert tp.train("xor", improve=True).derived == ["a*b"]
    assert holds(tp.train("article", improve=True).findings, "cannot_improve")
    with refused("only_in_training"):
        tp.sweep("xor", improve=True)


def test_it_keeps_a_given_log_target_and_decay():
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 200))
    data = {"a": a, "b": b, "y": 50 + 9 * (a - 2) * (b - 2)}
    model = tp.train(data, improve=True, log_target=True, decay=0.002).model
    assert model.inputs.derived and (model.settings.log_target, model.decay) == (True, 0.002)
