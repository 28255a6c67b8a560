"""Dates are read as people write them, and become inputs."""

import numpy as np
import pandas as pd
import pytest

import tui_perceptron as tp
from tests.support.dates import FORMS, WEEK, sales, written
from tests.support.findings import holds, refused
from tui_perceptron.model.matched import match_table
from tui_perceptron.plots.effects import effects_figure
from tui_perceptron.table.dates import read_dates


@pytest.mark.parametrize("form", FORMS)
def test_dates_are_read_as_people_write_them(form):
    dates, texts = written(form)
    expected = (dates - pd.Timestamp("1970")) / pd.Timedelta(days=1)
    column = tp.train({"date": texts, "y": range(200)}, folds=0).dataset.table.columns[0]
    assert column.as_dates and column.days(slice(None)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "texts",
    [
        ["10-14", "15-19", "0-4"],
        ["2019-20", "2020-21", "2021-22"],
        ["AB-2020-01", "AB-2020-02"],
        ["1.12.0", "2.0.1", "3.15.2"],
        ["Marketing", "Decor"],
        ["192.168.0.1", "10.0.0.1"],
    ],
)
def test_codes_are_no_dates(texts):
    assert read_dates(texts) is None


def test_days_with_no_year_are_not_taken_for_years():
    days = pd.date_range("2021", periods=90).strftime("%b %d")
    assert tp.train({"day": days, "x": range(90), "y": np.sin(range(90))}).model.inputs.names == [
        "x"
    ]


def test_a_date_gives_its_trend_weekday_and_month_in_the_users_units():
    dates = pd.date_range("2020-03-01", periods=1_200)
    result = tp.train({"day": dates.strftime("%d.%m.%Y"), "sales": sales(dates)})
    slopes = result.equation["sales"].coefficients
    assert slopes["days(day - 2020-03-01)"] == pytest.approx(0.05)
    assert slopes["weekday(day)=Sat"] == pytest.approx(9 - WEEK.mean())
    assert slopes["month(day)=Feb"] - slopes["month(day)=Jan"] == pytest.approx(
        4 * (np.cos(2) - np.cos(1))
    )
    later = pd.date_range("2020-03-01", periods=1_300)
    for cells in (later, later.astype(str), later.strftime("%d %b %Y")):
        assert result.model.predict({"day": cells})[:, 0] == pytest.approx(sales(later))


def test_a_part_that_later_rows_do_not_gain_from_is_left_out():
    random, dates = np.random.default_rng(0), pd.date_range("2020", periods=900)
    data = pd.DataFrame({"day": dates, "x": random.normal(size=900)})
    result = tp.train(data, data["x"].rename("y") + random.normal(size=900))
    assert result.model.inputs.names == ["x"] and holds(result.findings, "date_unused")
    assert result.model.predict({"x": [1]}).item() == pytest.approx(1, abs=0.1)
    # It rose and then fell, so a trend would miss what follows.
    names = tp.train(
        data, np.sin(np.arange(900) / 260) + 0.3 * WEEK[dates.day_of_week]
    ).model.inputs.names
    assert "weekday(day)=Mon" in names and not any(name.startswith("days") for name in names)


@pytest.mark.parametrize("form", ["%H:%M", "%H.%M.%S", "%I:%M %p"])
def test_a_time_in_the_next_column_gives_the_hour(form):
    dates = pd.date_range("2020", periods=500, freq="h")
    data = {
        "Date": dates.strftime("%d/%m/%Y"),
        "Time": dates.strftime(form),
        "y": dates.hour % 5 + 0.5,
    }
    result = tp.train(data)
    assert result.validation.split_by == ("Date", "Time") and result.validation.rmse["y"] < 1e-6
    assert "hour(Time)=13" in result.model.inputs.names


def test_an_order_that_the_column_cannot_settle_gets_a_message():
    data = {"day": [f"{day:02}/03/2020" for day in range(1, 11)], "y": np.arange(10.0) ** 2}
    result = tp.train(data | {"x": np.sin(range(10))}, target="y")
    assert holds(result.findings, "either_order") and result.model.inputs.names == ["x"]
    with refused("day_or_month", column="day"):
        tp.train(data, time="day")
    assert holds(tp.train({"day": written("%d/%m/%Y")[1], "y": range(200)}).findings, "date_order")


@pytest.mark.parametrize("form, cell", [("%d/%m/%y", "02/01/95"), ("%m/%d/%Y", "01/02/1995")])
def test_a_model_reads_doubtful_dates_as_its_table_wrote_them(cli, form, cell):
    dates, texts = written(form)
    tp.save(tp.train({"day": texts, "y": 3.0 * np.arange(len(dates))}).model, "m.json")
    assert cli("predict m.json --json --values", cell).json["predictions"] == [
        {"y": pytest.approx(1)}
    ]
    assert cli("predict m.json --values soon").refuses("no_date", cell="soon")


def test_a_model_of_plain_dates_does_not_guess_at_doubtful_ones():
    model = tp.train({"day": written("%Y-%m-%d")[1], "y": np.arange(200.0)}).model
    with refused("day_or_month"):
        model.predict({"day": ["01/02/1995"]})


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%y", "%m/%d/%Y"])
@pytest.mark.parametrize("cell", ["unknown", "31/02/95", "1900-01-01", "2031-01-22", "31/12/9999"])
def test_a_stray_cell_among_dates_is_a_gap(cli, form, cell):
    dates, texts = written(form)
    texts[7] = cell
    pd.DataFrame({"day": texts, "x": np.sin(range(200)), "y": sales(dates)}).to_csv(
        "t.csv", index=False
    )
    assert cli("train t.csv --holdout 0.2 --save m.json").says("unread_dates", line=9)
    assert cli("test m.json t.csv").status == 0
    assert tp.load("m.json").inputs.variables[0].maximum < 365 * 27


def test_the_cell_that_is_no_date_is_the_one_blamed():
    model = tp.train({"day": written("%d/%m/%y")[1], "y": np.arange(200.0)}).model
    with refused("no_date", cell="soon"):
        model.predict({"day": ["03/02/96", "soon", "later"]})


def test_dates_that_a_spreadsheet_half_converted_are_not_used():
    dates = pd.date_range("2023", periods=100)
    texts = np.where(dates.day > 12, dates.strftime("%d/%m/%Y"), dates.strftime("%Y-%d-%m"))
    result = tp.train({"day": texts, "x": np.sin(range(100)), "y": np.arange(100.0)})
    assert holds(result.findings, "half_converted") and result.model.inputs.names == ["x"]


def test_months_with_two_digit_years_are_read_in_any_order():
    for start in ("1960", "2021"):
        months = pd.date_range(start, periods=120, freq="MS")
        data = pd.DataFrame({"when": months.strftime("%b-%y"), "y": np.arange(120.0)})
        trend, *_ = tp.train(data.sort_values("when")).model.inputs.names
        assert trend == f"days(when - {start}-01-01)"


def test_dates_can_be_derived_from_or_kept_as_labels():
    starts = pd.date_range("2020", periods=60)
    ends = starts + pd.to_timedelta(np.arange(60) * 7 % 11, "D")
    data = {
        "start": starts,
        "end": ends,
        "y": 2.0 * (ends - starts).days + 9 * (starts == "2020-01-09"),
    }
    model = tp.train(data, derive=["end - start", 'start == "2020-01-09"']).model
    assert model.predict({"start": ["2020-01-09"], "end": ["2020-01-14"]}).item() == pytest.approx(
        19
    )
    labels = tp.train(
        {"day": ["2020-01-01", "2020-02-01"] * 9, "y": [1.5, 3] * 9}, text="day", input="day"
    )
    assert labels.model.inputs.names == ["day=2020-01-01", "day=2020-02-01"]


def test_a_frames_own_dates_are_those_of_their_text():
    dates = pd.Series(pd.date_range("2020", periods=300, freq="7h", tz="CET")).mask(
        np.arange(300) == 5
    )
    native, text = (
        tp.train({"when": it, "y": np.arange(300) % 24 + 0.5}) for it in (dates, dates.astype(str))
    )
    assert native.equation == text.equation and "hour(when)=7" in native.model.inputs.names


def test_a_date_that_is_the_only_input_is_kept_though_it_has_gaps_and_tells_nothing():
    days = pd.Series(pd.date_range("2020", periods=90)).mask(np.arange(90) % 9 == 4)
    assert (
        tp.train({"day": days, "y": np.sin(np.arange(90) ** 2)}).model.inputs.variables[0].calendar
    )


def test_a_trend_is_said_to_be_less_certain_only_far_from_its_dates(cli):
    tp.save(
        tp.train({"day": pd.date_range("2020", periods=366), "y": np.arange(366.0)}).model, "m.json"
    )
    for day, is_far in (("2021-03-01", False), ("2023-01-01", True), ("2019-06-01", True)):
        assert cli("predict m.json --values", day).says("outside_range") == is_far


def test_the_effects_of_a_long_span_show_no_false_cycle():
    dates = pd.date_range("2020", periods=500)
    result = tp.train({"day": dates, "y": 1.0 * WEEK[dates.day_of_week]}, classes=False)
    matched = match_table(result.model, result.dataset.table)
    figure = effects_figure(matched, np.arange(500), "day", 0)
    assert np.ptp(figure.series[-1].y) < 1e-6 and figure.x.name == "days since 2020-01-01"


@pytest.mark.parametrize("others, missing", [([], "fill"), (["x"], "drop")])
def test_a_stray_cell_among_dates_is_the_same_as_an_empty_one(others, missing):
    dates, texts = written("%d.%m.%Y")
    data = pd.DataFrame({"day": texts, "x": np.sin(range(200)), "y": sales(dates)})
    tables = [data[["day", *others, "y"]].replace(texts[7], cell) for cell in ("unknown", None)]
    stray, empty = (tp.train(table, missing=missing) for table in tables)
    assert stray.equation == empty.equation and len(stray.dataset.train) == 199
    assert stray.model.test(tables[0]).rmse == empty.model.test(tables[1]).rmse
