"""Repeats, groups, time and alike neighbours are found, and nothing else is taken for them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import TimeSeriesSplit

import tui_perceptron as tp
from tests.support.findings import refused
from tui_perceptron.estimators import PerceptronClassifier
from tui_perceptron.experiments.validation import scoring_folds
from tui_perceptron.model.scores import design_effect


def noise(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("m")


def people(count=36, visits=7):
    """Each person has a look of their own, and a diagnosis that has nothing to do with it."""
    person = np.repeat(np.arange(count), visits)
    data = noise(count, 25).iloc[person].reset_index(drop=True) + 0.3 * noise(len(person), 25, 1)
    return data.assign(patient_id=person + 100, ill=np.where(person % 2, "yes", "no"))


def shops(days=90):
    data = pd.DataFrame(
        {"shop": np.repeat([*"abc"], days), "day": [*pd.date_range("2023", periods=days)] * 3}
    )
    return data.assign(sold=np.repeat([10, 50, 90], days) + noise(3 * days, 1)["m0"])


def shuffled(data):
    return data.sample(frac=1, random_state=0).reset_index(drop=True)


def every_split(result):
    """Yield the training and test rows of Hold out, of the score and of the tuning."""
    dataset = result.dataset
    yield dataset.split.train, dataset.split.test
    tuning = dataset.split.splitter.tuning_folds(dataset.split.train, dataset.classes, 10)
    for folds in (scoring_folds(dataset, result.model.settings), tuning):
        yield from ((folds.rows[train], folds.rows[test]) for train, test in folds)


def assert_kept_together(data, groups):
    for train, test in every_split(tp.train(data, holdout=0.25)):
        assert len(test) and not {*groups[train]} & {*groups[test]}


@pytest.mark.parametrize("copied", [10, 100])
def test_copies_stay_on_one_side(copied):
    source = np.random.default_rng(0).permutation([*range(100), *range(copied), *range(copied)])
    assert_kept_together(noise(100, 6).iloc[source], source)


def test_copies_are_found_in_a_large_table():
    data = noise(60_000, 4)
    assert tp.train(data).validation.split == "random"
    assert tp.train(shuffled(pd.concat([data, data[:5_000]]))).validation.split == "group"


@pytest.mark.parametrize("options", [{}, {"improve": True}])
def test_copied_noise_is_no_success(options):
    data = shuffled(pd.concat([noise(70, 30).assign(y=["p", "q"] * 35)] * 4))
    result = tp.train(data, **options)
    assert result.validation.accuracy < 0.65 and "no_better" in result.verdicts
    assert tp.train(data, split="random").validation.accuracy > 0.7


def test_rows_that_repeat_by_nature_are_new_rows():
    random = np.random.default_rng(0)
    town = random.integers(0, 15, 300)
    for inputs in (
        {"kind": random.choice([*"abcd"], 300), "size": random.integers(1, 5, 300)},
        1 * ((random.random((300, 16)) < 0.1) ^ (town[:, None] < 7)),  # votes along party lines
        {"town": [f"town {at}" for at in town], "people": 1.5 * town, "area": np.sin(town)},
    ):
        assert tp.train(inputs, noise(300, 1)["m0"]).validation.split == "random"


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "subject", "id", "Customer No"])
def test_a_repeating_id_is_a_group_and_no_input(name):
    data = shuffled(people()).rename(columns={"patient_id": name})
    assert_kept_together(data, data[name].to_numpy())
    result = tp.train(data)
    assert name not in result.importance and result.validation.accuracy < 0.7
    assert (result.validation.split_by, result.validation.clusters) == ((name,), 36)


@pytest.mark.parametrize("name, count", [("region_id", 12), ("store_id", 4), ("age", 36)])
def test_a_code_of_a_category_is_no_group(name, count):
    data = noise(200, 3)
    data.insert(0, name, np.random.default_rng(0).integers(0, count, 200))
    assert name in tp.train(data).importance


def test_a_column_under_which_a_clock_starts_afresh_is_a_group():
    data = pd.DataFrame({"tree": np.repeat(range(12), 5), "age": [1, 2, 4, 8, 9] * 12})
    assert tp.train(data, noise(60, 1)["m0"]).validation.split_by == ("tree",)


def test_the_headline_and_why_say_what_is_new(cli):
    people().to_csv("people.csv", index=False)
    at_random = cli("train people.csv --split random --json").json["validation"]["accuracy"]
    ran = cli("train people.csv")
    assert "New patients (patient_id): " in ran.out and "over 36 groups" in ran.out
    assert ran.says("easier_at_random", at_random=at_random) and at_random > 0.7
    assert "rows (new patients): " in cli("train people.csv --holdout 0.3").out
    assert "New stretches of the file: " in cli("train people.csv --ignore patient_id").out
    shops().to_csv("shops.csv", index=False)
    assert "Later rows: " in cli("train shops.csv").out


def test_the_standard_error_counts_groups():
    result = tp.train(people().assign(ill=np.repeat(noise(36, 1, 2)["m0"].to_numpy(), 7)))
    by_rows = tp.train(result.dataset.table, split="random", decay=result.model.decay).validation
    ratio = [it.spread.rmse["ill"] / it.rmse["ill"] for it in (result.validation, by_rows)]
    assert ratio[0] > 1.8 * ratio[1]


def test_the_design_effect_of_copies_is_their_number():
    values = np.random.default_rng(0).normal(size=50)
    clusters = np.repeat(range(50), 6)
    assert design_effect(values[clusters], clusters) == pytest.approx(6 * 50 / 49)


@pytest.mark.parametrize("has_classes", [True, False])
def test_alike_neighbours_are_held_out_in_stretches(has_classes):
    data = people()
    person = data.pop("patient_id").to_numpy()
    data = data if has_classes else data.assign(ill=np.sin(person))
    result = tp.train(data)
    assert result.validation.split == "blocks"
    for train, test in scoring_folds(result.dataset, result.model.settings):
        assert not {*person[train]} & {*person[test]}
    assert tp.train(shuffled(data)).validation.split == "random"


@pytest.mark.parametrize("rows", [60, 500, 8_000])
@pytest.mark.parametrize(
    "keys", ["y", "x", "near", "kind", "age", "kind x", "age near", "kind age y"]
)
def test_a_table_that_is_merely_sorted_loses_nothing(rows, keys):
    random = np.random.default_rng(0)
    x, kind = random.uniform(0, 10, rows), random.integers(0, 5, rows)
    data = noise(rows, 1, 1).assign(
        x=x, near=x + kind + random.normal(size=rows), kind=np.array([*"vwxyz"])[kind]
    )
    data = data.assign(age=(3 * x + random.uniform(0, 9, rows)).round(), y=np.sin(3 * x) + x + kind)
    data = data.sort_values(keys.split(), ascending=rows != 500)
    assert tp.train(data).validation.split == "random"
    assert tp.train(data.assign(y=data["y"] > 7)).validation.split == "random"


@pytest.mark.parametrize("order", [["shop", "day"], ["day"], ["sold"]])
def test_later_rows_are_answered_from_earlier_ones(order):
    data = shops().sort_values(order, ascending=order != ["day"]).reset_index(drop=True)
    result = tp.train(data, holdout=0.2)
    assert result.validation.split == "time" and result.validation.rmse["sold"] < 1.2
    for train, test in every_split(result):
        assert data["day"][train].max() < data["day"][test].min()


def test_the_score_in_time_is_scikit_learns_and_the_baseline_the_last_known_value():
    walks = noise(120, 3).cumsum()
    x, y = walks[["m0", "m1"]].to_numpy(), walks["m2"].to_numpy()
    residuals, of_last, of_mean = [], [], []
    for train, test in TimeSeriesSplit(4, test_size=10).split(x):
        residuals += [*y[test] - LinearRegression().fit(x[train], y[train]).predict(x[test])]
        of_last += [*y[test] - y[train[-1]]]
        of_mean += [*y[test] - y[train].mean()]
    dated = walks.set_axis(pd.date_range("2020", periods=120))
    rmse, last, mean = np.sqrt(np.mean(np.square([residuals, of_last, of_mean]), axis=1))
    for scored in (
        tp.train(it, folds=4, decay=0, **way).validation
        for it, way in ((dated, {}), (walks, {"split": "time"}))
    ):
        assert (scored.rmse["m2"], scored.baseline.rmse["m2"]) == pytest.approx((rmse, last))
    assert last < mean


@pytest.mark.parametrize(
    "months", [range(1, 13), pd.date_range("2020", periods=12, freq="MS").month_name()]
)
def test_a_year_and_a_month_are_time(months):
    data = pd.DataFrame({"Year": np.repeat(range(2010, 2016), 12), "Month": [*months] * 6})
    result = tp.train(data, np.tile(np.arange(12) ** 2 % 7, 6) + 0.5 * data["Year"])
    assert result.validation.split_by == ("Year", "Month")
    assert max(result.validation.rmse.values()) < 1e-6


def test_a_date_or_a_year_that_is_a_trait_of_the_rows_is_no_time():
    random = np.random.default_rng(0)
    days = pd.Timestamp("1960") + pd.to_timedelta(random.integers(0, 15_000, 200), "D")
    for trait in (
        {"joined": days},
        {"birth_date": days.sort_values()},
        {"year": np.sort(days.year)},
    ):
        assert tp.train(pd.DataFrame(trait).join(noise(200, 2))).validation.split == "random"


def test_people_with_one_diagnosis_each_are_groups_though_their_visits_have_dates():
    data = people().assign(visit=[*pd.date_range("2020", periods=7)] * 36)
    assert tp.train(data).validation.split == "group"
    assert tp.train(data, time="visit").validation.split == "time"


@pytest.mark.parametrize(
    "flags, split, roles, inputs",
    [
        ("", "time", "group time", "shop"),
        ("--split random", "random", "group time", "shop"),
        ("--split blocks", "blocks", "group time", "shop"),
        ("--split group", "group", "group time", ""),
        ("--group shop", "group", "group input", ""),
        ("--group none", "time", "input time", "shop"),
        ("--time none", "random", "input input", "shop"),
        ("--ignore day", "random", "input ignored", "shop"),
        ("--input m0", "time", "group time", ""),
    ],
)
def test_the_user_overrules(cli, flags, split, roles, inputs):
    noise(270, 1, 3).join(shops()).to_csv("shops.csv", index=False)
    trained = cli(f"train shops.csv --json {flags}").json
    assert trained["validation"]["split"] == split
    assert ("shop" in trained["importance"]) == bool(inputs)
    columns = cli(f"inspect shops.csv --json {'' if 'split' in flags else flags}").json["columns"]
    assert [it["role"] for it in columns[1:3]] == roles.split()


def test_what_cannot_be_split_so_is_refused():
    with refused("no_group"):
        tp.train(noise(50, 3), split="group")
    with refused("too_many_folds", rows=36):
        tp.train(people(), folds=40)
    with refused("no_time", column="shop"):
        tp.train(shops(), time="shop")
    with refused("two_roles", column="sold"):
        tp.train(shops(), target="sold", group="sold")


def test_compare_and_the_estimators_keep_groups_together():
    data = shuffled(people())
    runs = tp.compare(data, vary="decay=0.001,0.1").runs
    assert {run.validation.split for run in runs} == {"group"}
    inputs, ill = data.drop(columns="ill"), data["ill"]
    fitted = PerceptronClassifier().fit(inputs, ill)
    assert fitted.coef_.shape == (1, 25) and fitted.model_.decay == tp.train(data).model.decay
    assert PerceptronClassifier(split="random").fit(inputs, ill).model_.decay < fitted.model_.decay


def test_the_date_of_an_event_is_time_in_any_order():
    days = pd.Timestamp("2020") + pd.to_timedelta(
        np.random.default_rng(0).integers(0, 500, 300), "D"
    )
    data = pd.DataFrame({"Order Date": days}).join(noise(300, 2))
    assert tp.train(data).validation.split == "time"
    PerceptronClassifier().fit(data, data["m0"] > 0).predict(data)


def test_two_years_are_too_few_to_be_a_time():
    data = pd.DataFrame(
        {"state": [f"s{at}" for at in range(20)] * 2, "year": np.repeat([1985, 1995], 20)}
    )
    assert tp.train(data.join(noise(40, 2))).validation.split == "random"


def test_a_number_with_one_unforeseeable_answer_each_is_an_id():
    data = shuffled(people()).rename(columns={"patient_id": "PT"})
    assert tp.train(data).validation.split_by == ("PT",)
    assert "PT" in tp.train(data.assign(ill=data["PT"] > 120)).importance


@pytest.mark.parametrize("new", [slice(-50, None, 5), slice(-57, None, 2)])
def test_a_class_that_appears_late_does_not_sway_the_decay(new):
    data = noise(500, 2).assign(day=pd.date_range("2020", periods=500))
    labels = np.where(data["m0"] > 0.4, "high", "low")
    labels[new] = "new"
    assert np.mean(tp.train(data, labels).model.predict(data)[:, 0] == labels) > 0.9


def test_the_rows_after_input_data_are_not_called_later(cli):
    shops(40)[::-1].to_csv("shops.csv", index=False)
    assert "Test on 20 rows: " in cli("train shops.csv --rows 100").out
    conclusions = cli("compare shops.csv --vary split --json").json["conclusions"]
    assert "easiest test" in conclusions[0]


def test_an_id_that_is_the_only_input_stays_one():
    assert tp.train(people()[["patient_id", "ill"]]).model.inputs.names == ["patient_id"]
