"""The labs, by keys alone at 80x24. Typing a table has its own tests."""

import csv
from pathlib import Path

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv
from tests.support.pilot import using


def series_in_view(user):
    return {each.label: each for each in user.app.presenter.drawing().series}


async def test_the_first_screen_offers_only_what_applies():
    async with using("linnerud", size=(160, 60)) as user:
        await user.choose("More", "on")
        await user.do("Start", "Labs")
        for word in ("Pictures", "Noise", "Series", "Save the table", "Without class", "Grid"):
            assert word not in user.text
        assert "Stop change" in user.text


async def test_a_textbook_rule_is_set_stepped_and_plotted():
    async with using("and") as user:
        await user.fill("Speed", "0.1")
        await user.fill("Initial weights", "uniform:0:1")
        await user.choose("Update", "batch")
        await user.fill("Stop change", "1e-4")
        await user.choose("Bias", "off")
        await user.choose("Scaling", "zscore")
        await user.do("Step", "Step")
        assert "Sum" in user.text and "After" not in user.text
        await user.use("finish epoch")
        assert "After" in user.text
        await user.do("Start")
        await user.show("Error")
        await user.use("E, MSE or mistakes")
        options = {"update": "batch", "bias": False, "scale": "zscore", "init": "uniform:0:1"}
        result = tp.train("and", speed=0.1, stop_change=1e-4, **options)
        assert np.array_equal(user.state.model.weights, result.model.weights)
        assert series_in_view(user)["train"].y == pytest.approx(result.curve.train**2)
        await user.use("E, MSE or mistakes")
        assert "mistakes" in user.text
        assert series_in_view(user)["train"].y[-1] == 4 * (1 - user.state.run.diagnosis.accuracy)


async def test_seeds_are_compared_and_answer_a_file(write):
    write("a,b\n1,1\n", "new.csv")
    async with using("and", settings={"speed": 0.5, "epsilon": 0.1}) as user:
        await user.do("Compare a setting")
        await user.pick("Seed")
        await user.accept()
        assert "Initial w0" in user.text and "Compared 5 values of Seed" in user.status
        assert [run.settings.seed for run in user.state.runs] == [1, 2, 3, 4, 5]
        await user.use("answer a file")
        await user.pick("new.csv")
        await user.use("last row")
        assert "Line 2: y" in user.text
        await user.use("use the best")
        assert (user.state.settings.seed, user.state.outdated) == (user.state.run.number, False)
        await user.show("Error")
        assert {f"seed {seed}" for seed in range(1, 6)} <= series_in_view(user).keys()
        await user.show("Runs")
        assert "Run Seed" in " ".join(user.text.split())
    async with using("and") as user:
        await user.show("Compare")
        assert "Initial w0" in user.text


async def test_a_chosen_column_is_forecast(write):
    wave = np.sin(0.5 * np.arange(52))
    async with using(write(as_csv("level,other", wave[:40], np.arange(40) ** 2))) as user:
        await user.do("Forecast")
        await user.pick("level")
        await user.answer("3")
        await user.answer("12")
        assert "Step ahead" in user.text and "window of 3" in user.text
        assert series_in_view(user)["forecast"].y == pytest.approx(wave[40:], abs=1e-6)
        await user.use("export")
        await user.pick("The forecast")
        await user.accept()
    assert np.loadtxt("table-forecast.csv", delimiter=",", skiprows=1)[:, 1] == pytest.approx(
        wave[40:], abs=1e-6
    )


async def test_a_lone_column_has_its_window_on_the_first_screen(write):
    async with using(write(as_csv("level", np.sin(np.arange(40))))) as user:
        await user.fill("Window", "2")
        await user.do("Start")
        assert user.status.startswith("Later rows") and "output" in series_in_view(user)


async def test_a_letter_is_seen_drawn_and_flipped_by_noise():
    async with using("letters") as user:
        await user.show("Pictures")
        assert "▀▀▀▀▀ ▀▀▀▀▀" in user.text
        await user.do("Start")
        await user.use("rows or weights")
        assert user.app.presenter.drawing().signed
        await user.show("Predict")
        await user.use("pen down or up")
        await user.go_to_pixel(7, 1)
        await user.go_to_pixel(7, 5)
        assert "letter = L" in user.text
        await user.use("pen down or up")
        await user.use("wipe")
        await user.use("next example")
        assert "letter = A" in user.text
        await user.use("pixels as numbers")
        assert "r1c1" in user.text
        await user.show("Noise")
        right = series_in_view(user)["training rows"].y
        assert right[0] == 100 and right[-1] < 10


async def test_the_path_moves_over_the_surface_with_each_step():
    async with using("article") as user:
        await user.show("Surface")
        for _ in range(3):
            await user.use("next row")
            now = series_in_view(user)["now"]
            assert [*now.x, *now.y] == user.state.stepped.step.after[0, 1:3].tolist()
        assert len(series_in_view(user)["path"].x) == 4
        await user.use("x axis")
        await user.do("Start")
        assert "w2 x2" in user.text
        assert series_in_view(user)["now"].x[0] == user.state.model.weights[0, 2]


async def test_plots_a_report_and_tables_are_handed_in():
    async with using("article") as user:
        await user.do("Start")
        await user.show("Runs")
        await user.use("mark to compare")
        await user.fill("Speed", "0.2")
        await user.do("Start")
        await user.show("Runs")
        await user.use("mark to compare")
        await user.use("report")
        await user.accept()
        await user.show("Error")
        await user.use("save")
        await user.answer("e.pdf")
        for table in ("The error by epoch", "The Runs table"):
            await user.do("Export")
            await user.pick(table)
            await user.accept()
        await user.do("Study")
        await user.answer("rep.html")
        epochs = [run.model.epochs for run in user.state.runs]
    assert Path("e.pdf").read_bytes().startswith(b"%PDF")
    assert "by Speed" in Path("article-report.html").read_text()
    assert Path("rep.html").read_text().count("data:image/svg") == 3
    with open("article-runs.csv") as runs, open("article-errors.csv") as errors:
        listed = [(row["Speed"], int(row["Epochs"])) for row in csv.DictReader(runs)]
        assert listed == list(zip(["0.9", "0.2"], epochs, strict=True))
        assert len(list(csv.DictReader(errors))) == sum(epochs)
