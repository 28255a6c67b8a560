"""Improve finds what is there, nothing that is not, and says truly how good the result is."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1, make_moons
from sklearn.ensemble import HistGradientBoostingRegressor

import tui_perceptron as tp
from tests.support.data import linear
from tests.support.findings import holds, is_said, refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.additive import bases
from tui_perceptron.learning.tuning import tune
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


def kinds(result):
    return {"*".join(sorted(term.columns)): term.kind for term in result.terms}


def test_it_finds_just_the_terms_of_a_formula():
    data = curved() | {name: np.random.default_rng(ord(name)).normal(size=300) for name in "de"}
    result = tp.train(data | {"y": data["y"] + 2 * data["d"]}, target="y", improve=True)
    assert kinds(result) == {"a*b": "pair", "c": "curve", "d": "line", "a": "line", "b": "line"}
    assert result.equation["y"].coefficients["d"] == pytest.approx(2, abs=0.05)
    assert sum(term.importance for term in result.terms) == pytest.approx(1)
    assert result.validation.rmse["y"] == pytest.approx(0.3, rel=0.15)
    assert result.plain.validation.rmse["y"] > 3 and result.derived == []
    assert holds(result.findings, "improved", after=result.validation.rmse["y"])


@pytest.mark.filterwarnings("error")
def test_a_column_that_has_dropped_out_may_be_given_or_not():
    data = {"idle": np.random.default_rng(1).normal(size=300)} | curved()
    model = tp.train(data, improve=True).model
    by_place = model.predict([1e6, 1, 1, 0])
    assert model.predict([{"a": 1, "b": 1, "c": 0}]) == by_place == pytest.approx(3, abs=0.2)


def test_a_smooth_curve_stays_smooth_beside_a_sharp_one():
    random = np.random.default_rng(0)
    a, b = random.uniform(-2, 2, (2, 1_500))
    y = a * a / 2 + 2 * (b > 0.5) + random.normal(0, 0.5, 1_500)
    model, steps = tp.train({"a": a, "b": b, "y": y}, improve=True).model, np.linspace(-1.9, 1.9)
    assert rmse(model.predict(np.c_[steps, 0 * steps]), steps**2 / 2) < 0.07
    assert model.predict([[0, 0.25], [0, 0.75]]).ravel() == pytest.approx([0, 2], abs=0.3)


def test_each_of_several_targets_gets_its_own_shapes():
    data = curved()
    data["z"] = 100 * np.sin(2 * data["a"]) + np.random.default_rng(1).normal(0, 10, 300)
    scores = tp.train(data, target=["y", "z"], improve=True).validation.rmse
    assert scores == pytest.approx({"y": 0.3, "z": 10}, rel=0.25)


def test_a_few_odd_rows_make_no_rule_but_many_do():
    def pairs_with(odd):
        random = np.random.default_rng(0)
        size, is_rare = random.uniform(0, 1, 2_000), np.arange(2_000) < 100
        size[:odd] = random.uniform(0.9, 1, odd)
        size[odd:100] *= 0.9
        y = np.sin(5 * size) - 3 * (np.arange(2_000) < odd) + random.normal(0, 0.1, 2_000)
        result = tp.train({"size": size, "rare": 1 * is_rare, "y": y}, improve=True, split="random")
        return [*kinds(result).values()].count("pair")

    assert (pairs_with(2), pairs_with(40)) == (0, 1)


def test_odd_rows_side_by_side_bend_no_curve():
    a, b, noise = np.random.default_rng(0).uniform(-2, 2, (3, 400))
    y = 2 * a + np.sin(2 * a) + noise / 4 + 60 * (b >= np.sort(b)[-3])
    task = task_for(FrameReader().table({"a": a, "b": b, "y": y})[0], request_of({"improve": True}))
    recipe = tune(task.dataset(Stop()), task.settings, Stop()).input_recipe
    assert recipe.unused == {"b"} and [each.name for each in recipe.lookups] == ["a"]


def test_terms_can_be_dropped_and_pairs_limited():
    for options in ({"pairs": 0}, {"without_term": "B * a"}, {"without_term": "a"}):
        assert "a*b" not in kinds(tp.train(curved(), improve=True, **options))
    worse = tp.train(curved(), improve=True, without_term=["c", "a×b"])
    assert "c" not in kinds(worse) and worse.validation.rmse["y"] > 3
    assert holds(tp.train(curved(), pairs=0).findings, "needs_improve")
    with refused("no_term", term="a*y"):
        tp.train(curved(), improve=True, without_term="a*y")
    with refused("no_term_left"):
        tp.train(curved(), improve=True, without_term="a; b; c")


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
    assert [*result.equation] == ["log(y1)"] and {*kinds(result).values()} == {"line"}
    assert [*tp.train(x, y, improve=True, without_term="log(y1)").equation] == ["y1"]


def test_far_outside_a_curve_is_held_a_line_goes_on_and_both_say_so():
    random = np.random.default_rng(0)
    dose, x = random.uniform(0, 10, (2, 400))
    y = 5 * np.minimum(dose, 3) + x + random.normal(0, 0.2, 400)
    model = tp.train({"dose": dose, "x": x, "y": y}, improve=True).model
    with pytest.warns(tp.InputWarning) as said:
        answers = model.predict([[1e9, 5], [5, 15], [5, 1e9]]).ravel()
    assert answers == pytest.approx([20, 30, y.max() + np.ptp(y)], abs=0.5)
    words = " ".join(str(each.message) for each in said)
    assert is_said(words, "held_terms", terms=["curve(dose)"]) and is_said(
        words, "held_answers", rows=1
    )


@pytest.mark.filterwarnings("ignore::tui_perceptron.InputWarning")
@pytest.mark.parametrize("split", ["auto", "random"])
def test_growth_in_time_goes_on_with_its_season(split):
    months = np.arange(150)
    dates = [f"{2001 + it // 12}-{it % 12 + 1:02}-01" for it in months]
    y = np.exp(0.03 * months + 0.1 * np.cos(months * np.pi / 6))
    noisy = y * np.random.default_rng(0).lognormal(0, 0.01, 150)
    model = tp.train({"date": dates[:100], "y": noisy[:100]}, improve=True, split=split).model
    assert model.predict({"date": dates[100:]}).ravel() == pytest.approx(y[100:], rel=0.05)


def test_the_hours_of_a_date_can_pair_with_a_column():
    times = pd.date_range("2021-03-01", periods=1_500, freq="h")
    is_open = np.random.default_rng(0).integers(0, 2, 1_500)
    y = np.where(is_open, 5 * np.sin(times.hour / 4), 0) + np.sin(np.arange(1_500) ** 2) / 5
    result = tp.train({"at": times, "open": is_open, "y": y}, improve=True)
    assert kinds(result)["at*open"] == "pair" and result.validation.rmse["y"] < 0.2


def test_curves_that_only_tell_the_groups_apart_are_not_kept():
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(25), 20)
    traits, x = random.normal(size=(3, 25))[:, who], random.normal(size=500)
    y = 2 * x + random.normal(size=25)[who] + random.normal(0, 0.2, 500)
    data = dict(zip("abc", traits, strict=True)) | {"x": x, "who": who, "y": y}
    assert not tp.train(data, group="who", improve=True).model.inputs.lookups
    assert tp.train(data, ignore="who", split="random", improve=True).model.inputs.lookups


def test_a_run_that_fails_on_the_way_leaves_the_plain_one():
    wild = tp.train(curved(), improve=True, speed=0.85, epochs=50)  # too fast for more inputs
    assert holds(wild.findings, "improve_failed") and wild.plain is None


@pytest.mark.parametrize("seed", range(6))
def test_noise_gains_nothing(seed):
    random = np.random.default_rng(seed)
    y = random.choice(["no", "yes"], 80) if seed % 2 else random.lognormal(size=80)
    result = tp.train(random.normal(size=(80, 8)), y, improve=True)
    assert result.plain is None and holds(result.findings, "nothing_helps")


@pytest.mark.parametrize("noise", [0, 0.3])
def test_a_linear_table_keeps_its_plain_model(noise):
    x, y = linear(200, noise=noise)
    result = tp.train(x, y, improve=True)
    assert result.model.weights == pytest.approx(tp.train(x, y).model.weights)


def test_a_derived_input_stays_and_leaves_no_pair_to_find():
    result = tp.train(curved(), improve=True, derive="a*b")
    assert result.derived == ["a*b"] and kinds(result) == {"a*b": "derived", "c": "curve"}


@pytest.mark.parametrize("stage", ["improving", "validating"])
def test_a_stop_leaves_the_plain_run_and_says_so(stage):
    stop, stages = Stop(), set()

    def on_stage(now):
        stages.add(now.name)
        if now.name == stage and "improving" in stages:
            stop.request()

    task = task_for(FrameReader().table(curved())[0], request_of({"improve": True}))
    result = run_training(task, stop, on_stage=on_stage)
    assert holds(result.findings, "improve_stopped") and result.validation.rmse["y"] > 3


def test_a_large_table_has_its_shapes_from_some_rows_and_its_weights_from_all(monkeypatch):
    monkeypatch.setattr(bases, "MAX_ROWS", 200)
    result = tp.train(curved(3_000), improve=True)
    assert result.model.origin.rows == 3_000 and result.validation.rmse["y"] < 0.35


@pytest.mark.parametrize("most_features", [1_200, 50])
def test_a_wide_table_is_screened(monkeypatch, most_features):
    monkeypatch.setattr(bases, "MAX_PLAIN_FEATURES", most_features)
    x = (random := np.random.default_rng(0)).normal(size=(800, 90))
    y = x[:, :3].sum(axis=1) + np.abs(2 * x[:, 0]) + x[:, 1] * x[:, 2] + random.normal(0, 0.3, 800)
    found = kinds(tp.train(x, y, improve=True))
    assert {name: kind for name, kind in found.items() if kind != "line"} == {
        "x1": "curve",
        "x2*x3": "pair",
    }


@pytest.mark.parametrize(
    "options",
    [
        {"speed": 0.05, "epochs": 50},
        {"folds": 0},
        {"scale": "none"},
        {"init": "0,0,0,0"},
        {"scale": "zscore"},
        {"missing": "drop"},
    ],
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
    for limit in ({"pairs": 0}, {"without_term": "b*a"}):
        assert holds(tp.train("xor", improve=True, **limit).findings, "no_products", needless=False)
    assert holds(tp.train("article", improve=True).findings, "cannot_improve")
    with refused("only_in_training"):
        tp.sweep("xor", improve=True)


def test_it_keeps_a_given_log_target_and_decay():
    a, b = np.random.default_rng(0).uniform(1, 3, (2, 200))
    data = {"a": a, "b": b, "y": 50 + 9 * (a - 2) * (b - 2)}
    model = tp.train(data, improve=True, log_target=True, decay=0.002).model
    assert model.inputs.lookups and (model.targets.logs, model.decay) == (True, 0.002)
