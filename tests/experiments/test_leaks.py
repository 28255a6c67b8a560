"""Held-out rows teach nothing: whatever they hold, the model that answers them is the same.

Each table gives every fitted step something to learn: ranges, medians, gap indicators, labels,
z-scores, derived inputs, sample weights, the decay, and what Improve finds.
"""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import tui_perceptron as tp
from tests.support.data import two_classes
from tui_perceptron.experiments import validation
from tui_perceptron.learning import tuning
from tui_perceptron.storage.model_record import record_of_model

ROWS = 120
SETTINGS = [
    {},
    {"scale": "zscore"},
    {"derive": "a*b; log(c)"},
    {"speed": 0.02, "epochs": 5, "folds": 4},
]


def table(has_classes=False):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(ROWS, 12)), columns=[*"abcdefghijkl"])
    data["kind"] = random.choice(["p", "q", "r"], ROWS).astype(object)
    y = 2 * data["a"] * data["b"] + data["c"] + random.normal(size=ROWS)
    data.loc[::9, "d"] = np.nan
    return data.assign(y=np.where(y > 1, "yes", "no") if has_classes else y)


def spoil(data, rows):
    """Change all the cells of these rows, but for their classes, by which folds are stratified."""
    spoilt, numbers = data.copy(), data.select_dtypes(float).columns
    spoilt.loc[rows, numbers] = np.random.default_rng(1).normal(2, 6, (len(rows), len(numbers)))
    if "kind" in data:
        spoilt.loc[rows[:5], ["e", "kind"]] = np.nan, "new"
    return spoilt


def learnt(model):
    """All that a model file keeps, but for the note on the table that it came from."""
    return record_of_model(model) | {"origin": None}


@pytest.fixture
def models_by_fold(monkeypatch):
    """Train, and return the first fold's test rows and each model that was scored on them."""
    seen, predict = [], validation.predict_held_out

    def watch(matched, split, *rest):
        seen.append((split.test, matched.model))
        return predict(matched, split, *rest)

    def train(data, **options):
        seen.clear()
        result = tp.train(data, **options)
        folds = validation.scoring_folds(result.dataset, result.model.settings)
        first = folds.rows[folds[0].test]
        return first, [learnt(model) for rows, model in seen if np.array_equal(rows, first)]

    monkeypatch.setattr(validation, "predict_held_out", watch)
    return train


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize("options", [*SETTINGS, {"improve": True}])
def test_test_rows_teach_nothing(has_classes, options):
    data, options = table(has_classes), options | {"rows": 90, "balance": has_classes}
    spoilt = spoil(data, np.arange(90, ROWS))
    spoilt.loc[90:, "y"] = "yes" if has_classes else 50.0
    one, other = tp.train(data, **options), tp.train(spoilt, **options)
    assert learnt(one.model) == learnt(other.model)
    assert one.validation == other.validation and one.test.error != other.test.error


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize("options", SETTINGS)
def test_a_folds_rows_teach_its_model_nothing(models_by_fold, has_classes, options):
    rows, models = models_by_fold(data := table(has_classes), **options)
    assert len(models) == 1 and models_by_fold(spoil(data, rows), **options)[1] == models


def test_each_fold_chooses_between_the_rule_and_the_solver_by_itself(models_by_fold):
    x, y = two_classes(ROWS, 30)
    data = pd.DataFrame(x).add_prefix("x").assign(y=y)
    rows, (model,) = models_by_fold(data, decay=0)
    assert not model["exact"]
    # With these the rule no longer wins on the whole table.
    spoilt = data.copy()
    spoilt.loc[rows, "x0"] *= 1_000
    assert tp.train(spoilt, decay=0, folds=0).model.exact
    assert models_by_fold(spoilt, decay=0)[1] == [model]


def test_the_tuning_tries_the_rule_without_the_rows_that_judge_it(monkeypatch):
    trained_on, train_to_end = [], tuning.train_to_end

    def watch(dataset, *rest):
        trained_on.append(dataset.split.train)
        return train_to_end(dataset, *rest)

    monkeypatch.setattr(tuning, "train_to_end", watch)
    tp.train(table(has_classes=True), decay=0, folds=0)
    assert np.bincount(np.concatenate(trained_on)).tolist() == [len(trained_on) - 1] * ROWS


def test_the_decay_of_a_series_is_chosen_by_its_last_quarter():
    series = np.random.default_rng(0).normal(size=ROWS + 20).cumsum()
    series[-30:] += np.random.default_rng(1).normal(0, 3, 30)
    dataset = tp.train(series, window=20, folds=0).dataset
    x, y = dataset.train.inputs[:, 1:], dataset.train.targets[:, 0]

    def late_error(decay):
        return np.square(Ridge(90 * decay).fit(x[:90], y[:90]).predict(x[90:]) - y[90:]).mean()

    assert late_error(dataset.decay) < 1.01 * min(map(late_error, np.logspace(-4, 1, 50)))


def test_later_rows_of_a_series_teach_nothing(models_by_fold):
    data = table()[["y"]]
    rows, models = models_by_fold(data, window=6)
    assert len(models) == 1
    assert models_by_fold(spoil(data, np.arange(rows[0], ROWS)), window=6)[1] == models


def test_later_rows_have_no_say_in_which_parts_of_a_date_are_kept(models_by_fold):
    data = table()[["a", "y"]].assign(day=pd.date_range("2024", periods=ROWS))
    rows, (model,) = models_by_fold(data, target="y")
    late = np.arange(rows[0], ROWS)
    data.loc[late, "y"] += 50 * (late % 7 == 0) + late
    assert models_by_fold(data, target="y")[1] == [model]
    assert len(tp.train(data, target="y").model.inputs.names) > len(model["weights"][0])


@pytest.mark.parametrize("options", [{}, {"window": 25}])
def test_the_tuning_is_not_scored_on_its_own_training_rows(options):
    """On those, no decay would always win. On noise, a heavy one must."""
    random = np.random.default_rng(0)
    for y in (random.normal(size=ROWS), random.choice(["no", "yes"], ROWS)):
        data = pd.DataFrame(random.normal(size=(ROWS, 25))).add_prefix("x").assign(y=y)
        assert tp.train(data, folds=0, **options).model.decay >= 0.01


@pytest.mark.parametrize("has_classes", [False, True])
@pytest.mark.parametrize("options", [{}, {"group": "who"}, {"time": "when"}])
def test_each_fold_of_improve_finds_its_own_terms(models_by_fold, options, has_classes):
    data = table(has_classes).assign(who=np.arange(ROWS) % 30, when=np.arange(ROWS))
    options = options | {"input": [*"abcde", "kind"], "target": "y", "improve": True}
    rows, (plain, additive) = models_by_fold(data, **options)
    assert additive["lookups"] or (has_classes and "time" in options)  # too few early rows
    assert models_by_fold(spoil(data, rows), **options)[1] == [plain, additive]
