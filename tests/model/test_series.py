"""A series: its windows, its scores on later rows, and its forecast."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import tui_perceptron as tp
from tests.support.data import as_csv
from tests.support.exported import run_python
from tests.support.findings import holds, refused

WAVE = 2 * np.sin(0.5 * np.arange(60)) + 0.3
WALK = np.random.default_rng(0).normal(size=203).cumsum()


def windows(series, length):
    view = np.lib.stride_tricks.sliding_window_view(series, length + 1)
    return view[:, :-1], view[:, -1]


def test_a_wave_goes_on_as_it_began():
    tp.save(tp.train(WAVE[:40], window=4).model, "m.json")
    assert tp.load("m.json").forecast(WAVE[:40], 20)[:, 0] == pytest.approx(WAVE[40:])


def test_each_fold_is_answered_from_the_rows_before_it():
    x, y = windows(WALK, 3)
    misses = [
        y[at:][:20] - LinearRegression().fit(x[:at], y[:at]).predict(x[at:][:20])
        for at in range(100, 200, 20)
    ]
    scored = tp.train(WALK, window=3, decay=0).validation
    assert (scored.rows, scored.rmse["y1"]) == (
        100,
        pytest.approx(np.sqrt(np.mean(np.square(misses)))),
    )


def test_a_random_walk_does_not_beat_its_last_value():
    result = tp.train(WALK, window=3)
    assert result.validation.baseline.rmse["y1"] == pytest.approx(
        np.sqrt(np.mean(np.diff(WALK)[-100:] ** 2))
    )
    assert "no_better" in result.verdicts and "leak" not in result.verdicts


def test_the_test_rows_are_the_last_and_teach_nothing():
    result = tp.train(WALK, window=3, holdout=0.25)
    assert result.dataset.split.test.tolist() == list(range(153, 203))
    assert np.array_equal(result.model.weights, tp.train(WALK[:153], window=3).model.weights)


@pytest.mark.parametrize("gap", ["", "NA"])
def test_no_window_bridges_a_gap(write, gap):
    lines = ["level", *map(str, WAVE[:20]), gap, *map(str, WAVE[21:])]
    result = tp.train(write("\n".join(lines) + "\n"), window=4)
    assert len(result.dataset.train) == 60 - 4 - 5
    assert result.model.error < 1e-6


def test_a_forecast_needs_a_whole_last_window(cli, write):
    cli("train sine --save m.json")
    assert cli("forecast m.json", write("value\n1\n2\n")).refuses("short_series")
    holed = write("value\n" + "1\n" * 20 + "\n2\n")
    assert cli("forecast m.json", holed).refuses("gap_at_the_end", line=22)
    assert cli("forecast m.json iris").refuses("no_series")
    cli("train iris --save m.json")
    assert cli("forecast m.json iris").refuses("no_window")


def test_a_chosen_column_is_learnt_from_its_own_past_alone(cli, write):
    table = write(as_csv("t,level,other", np.arange(60), WAVE, WALK[:60]))
    trained = cli("train --target level --window 2 --save m.json --json", table)
    assert list(trained.json["importance"]) == ["level(t-1)", "level(t-2)"]
    assert trained.says("only_the_past", columns=["other"])
    answers = [row["level"] for row in cli("predict m.json --json", table).json["predictions"]]
    assert answers[:2] == [None, None] and answers[2:] == pytest.approx(WAVE[2:])
    assert cli("forecast m.json --steps 1", table).out.startswith("Step ahead,t,level\n1,60,")


def test_one_window_is_answered_when_typed_or_exported(cli):
    model = tp.train(pd.Series(WAVE, name="v"), window=2).model
    tp.save(model, "m.json")
    assert model.predict(list(WAVE[:2]))[0, 0] == pytest.approx(WAVE[2])
    typed = cli("predict m.json --json --values", *WAVE[:2]).json["predictions"]
    assert typed[0]["v"] == pytest.approx(WAVE[2])
    row = {"v(t-2)": WAVE[0], "v(t-1)": WAVE[1]}
    assert run_python(cli("export m.json").out, [row]) == [[pytest.approx(WAVE[2])]]


def test_labels_and_several_columns_are_series_too():
    days = ["sun", "rain", "fog"] * 15
    assert tp.train(days, window=1).model.forecast(days, 4)[:, 0].tolist() == days[:4]
    circle = np.column_stack([np.sin(np.arange(35.0)), np.cos(np.arange(35.0))])
    model = tp.train(circle[:30], neurons=2, window=1).model
    assert model.forecast(circle[:30], 5) == pytest.approx(circle[30:])


def test_a_forecast_that_runs_off_says_so():
    growth = 1.5 ** np.arange(25)
    with pytest.warns(tp.InputWarning, match="From step 2"):
        assert np.isnan(tp.train(growth, window=1).model.forecast(growth, 3000)[-1, 0])


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d %b %Y %H:%M", "%j"])
def test_a_series_is_put_in_the_order_of_its_dates(write, form):
    dates = pd.date_range("1990", periods=30, freq="5D").strftime(form)
    for order in (np.arange(30), np.arange(30)[::-1], np.random.default_rng(0).permutation(30)):
        table = write(as_csv("date,v", dates[order], WAVE[order]))
        model = tp.train(table, window=3).model
        assert model.forecast(tp.read_table(table), 5)[:, 0] == pytest.approx(WAVE[30:35])


def test_without_its_dates_a_series_with_the_newest_on_top_is_refused():
    falling = pd.DataFrame({"date": pd.date_range("2020", periods=60), "v": WAVE})[::-1]
    for choice in ({"ignore": "date"}, {"time": "none"}):
        with refused("newest_first", column="date"):
            tp.train(falling, window=2, **choice)
    with refused("newest_first", column="date"):
        tp.train(falling[["v"]][::-1], window=2).model.forecast(falling)


def test_an_index_of_dates_orders_a_series():
    for index in (
        pd.date_range("2020", periods=60, tz="CET"),
        pd.period_range("2020-01", periods=60, freq="M"),
    ):
        falling = pd.Series(WAVE, index, name="v")[:50].drop(index[20])[::-1]
        forecast = tp.train(falling, window=3).model.forecast(falling, 10, as_table=True)
        assert forecast["v"] == pytest.approx(WAVE[50:])
        assert forecast["date"][0].startswith(str(index[50])[:10])


@pytest.mark.parametrize("step", ["h", "100ms", "15min", "D", "B", "W", "MS", "ME", "QS", "YE"])
def test_a_skipped_date_is_a_gap_and_a_forecast_carries_its_dates(cli, write, step):
    dates, kept = (
        pd.date_range("1950", periods=60, freq=step),
        np.delete(np.arange(50), [9, 30, 31]),
    )
    table = write(as_csv("when,v", dates[kept].astype(str), WAVE[kept]))
    trained = cli("train --window 3 --save m.json --json", table)
    assert trained.json["rows"] == 47 - 3 * 3 and trained.says("skipped_times", gaps=2, line=11)
    forecast = cli("forecast m.json --steps 10 --json", table).json
    assert [row["v"] for row in forecast["predictions"]] == pytest.approx(WAVE[50:])
    assert pd.to_datetime(forecast["dates"]).equals(dates[50:])


def test_a_forecast_does_not_start_from_a_skipped_date():
    data = pd.DataFrame({"day": pd.date_range("2020", periods=60), "v": WAVE})
    with refused("skip_at_the_end", line=59):
        tp.train(data, window=3).model.forecast(data.drop(58))


def test_names_of_months_order_a_series():
    months = pd.date_range("2020-07", periods=30, freq="MS").month_name()
    data = pd.DataFrame({"month": months, "v": WAVE[:30]})[::-1]
    forecast = tp.train(data, window=3).model.forecast(data, 2, as_table=True)
    assert forecast["month"] == ["Jan", "Feb"] and forecast["v"] == pytest.approx(WAVE[30:32])


@pytest.mark.parametrize("columns", [["day", "store", "v"], ["store", "v"]])
@pytest.mark.parametrize("order", ["store", "day"])
def test_several_series_are_kept_apart(columns, order):
    data = pd.DataFrame(
        {"day": [*pd.date_range("2020", periods=20)] * 2, "store": np.repeat([7, 3], 20)}
    )
    data = data.assign(v=[*WAVE[:20], *WAVE[33:53]]).sort_values(order, kind="stable")[columns]
    result = tp.train(data, window=3)
    assert len(result.dataset.train) == 2 * 17
    forecast = result.model.forecast(data, 2, as_table=True)
    assert forecast["store"] == [3, 3, 7, 7]
    assert forecast["v"] == pytest.approx(WAVE[[53, 54, 20, 21]])
    with refused("several_series"):
        result.model.forecast(data)


def test_a_time_that_comes_twice_is_refused_with_its_cures():
    data = pd.DataFrame(
        {"day": [*pd.date_range("2020", periods=30)] * 2, "k": [1] * 30 + [2] * 30, "v": WAVE}
    )
    with refused("same_time", lines=[1, 31]):
        tp.train(data, window=3)
    assert len(tp.train(data, window=3, group="k").dataset.train) == 54
    assert len(tp.train(data, window=3, time="none").dataset.train) == 57


def test_what_cannot_be_done_with_a_series_is_said():
    with refused("long_window"):
        tp.train(WAVE, window=60)
    assert holds(tp.train("sine", improve=True).findings, "not_for_series")


def test_what_never_was_negative_is_not_forecast_below_0():
    falling = np.arange(40.0, 0, -1)
    assert tp.train(falling, window=2).model.forecast(falling, 9).min() == 0
    assert tp.train(falling - 5, window=2).model.forecast(falling - 5, 9).min() == pytest.approx(
        -13
    )


@pytest.mark.parametrize("form", ["%G-W%V", "%d-%b", "week %W of %Y"])
def test_periods_that_are_no_dates_are_refused_with_the_newest_on_top(form):
    data = pd.DataFrame(
        {"p": pd.date_range("2021-01-04", periods=40, freq="7D").strftime(form), "v": WAVE[:40]}
    )
    assert tp.train(data, window=3).model.error < 1e-6
    with refused("newest_first", column="p"):
        tp.train(data[::-1], window=3)


def test_a_fiscal_year_begins_with_the_month_in_which_it_changes():
    months = pd.date_range("2019-04", periods=48, freq="MS")
    data = pd.DataFrame(
        {"year": months.year - (months.month < 4), "month": months.month, "v": WAVE[:48]}
    )
    forecast = tp.train(data, window=3).model.forecast(data, 1, as_table=True)
    assert (forecast["year month"], forecast["v"]) == (["2023-04-01"], [pytest.approx(WAVE[48])])


def test_the_hour_that_summer_time_repeats_is_no_fault():
    hours = pd.date_range("2023-10-28", periods=60, freq="h", tz="CET")
    assert tp.train({"when": hours.astype(str), "v": WAVE}, window=3).model.error < 1e-6


@pytest.mark.parametrize("step", ["SMS", "BME"])
def test_a_forecast_has_no_dates_where_it_could_only_guess_them(step):
    data = {"when": pd.date_range("2020", periods=60, freq=step), "v": WAVE}
    assert [*tp.train(data, window=3).model.forecast(data, as_table=True)] == ["Step ahead", "v"]


def test_stacked_series_are_one_where_the_user_says_that_there_are_no_groups():
    data = pd.DataFrame({"store": np.repeat([*"ab"], 30), "v": WAVE})
    assert len(tp.train(data, window=3, group="none").dataset.train) == 57
    dated = data.assign(day=[*pd.date_range("2020", periods=30)] * 2)
    assert len(tp.train(dated, window=3, group="none", time="none").dataset.train) == 57
