"""Open, train, save, test, predict and sweep, by keys alone."""

import json
import re
from pathlib import Path

import pytest

import tui_perceptron as tp
from tests.support.data import as_csv, linear
from tests.support.pilot import ENDLESS, using
from tui_perceptron.base.findings import Finding
from tui_perceptron.operations.task import Task
from tui_perceptron.options.settings import Settings

FUNCTION_KEYS = ["f3", "f5", "f2", "f7", "f6", "f4"]
OTHER_KEYS = ["ctrl+o", "ctrl+r", "ctrl+k", "ctrl+t", "ctrl+g", "ctrl+u"]


@pytest.mark.parametrize("keys", [FUNCTION_KEYS, OTHER_KEYS])
async def test_the_whole_job(write, keys):
    open_key, start, save, test, sweep, adopt = keys
    x, y = linear(40, 2)
    write(as_csv("a,b,y", x, y), "lab.csv")
    async with using("article") as user:
        await user.press(open_key)
        await user.answer("la")
        assert "lab.csv · 40 rows · 2 inputs → y" in user.text
        assert user.state.settings == Settings()
        await user.fill("Input data", "30")
        await user.press(start)
        assert user.status.startswith("New rows: RMSE")
        assert "unsaved" in user.text
        await user.press(save)
        await user.accept()
        assert "unsaved" not in user.text
        expected = tp.train(x, y, rows=30)
        assert (tp.load("lab.json").weights == expected.model.weights).all()
        await user.press(test)
        assert user.status.startswith(f"Test on 10 rows: RMSE {expected.test.rmse['y1']:.4g}")
        await user.show("Predict")
        await user.go_to_row("a")
        await user.type("-3,5")
        await user.go_to_row("b")
        await user.type("70")
        assert f"y = {expected.model.predict([[-3.5, 70]])[0, 0]:.6g}" in user.text
        await user.press(sweep)
        best = tp.sweep(x, y, rows=30).best
        assert user.status.startswith(f"Best speed {best.speed:g}")
        await user.press(f"{adopt} {start}")
        assert re.match(rf"Reached Epsilon \S+ in {best.epochs} epoch", user.status)


@pytest.mark.parametrize("key", ["f5", "escape", "ctrl+c"])
async def test_stop_keeps_the_weights_so_far(key):
    async with using("iris", settings=ENDLESS) as user:
        await user.do("Start", wait=False)
        await user.until(lambda: user.status.startswith("Epoch"))
        assert "F5 Stop" in user.text
        await user.press(key)
        assert user.status.startswith("Stopped after")
        await user.do("Save")
        await user.accept()
    assert tp.load("iris.json").predict([5.1, 3.5, 1.4, 0.2]).tolist() == [["setosa"]]


async def test_save_asks_before_overwriting_and_survives_a_bad_folder(write):
    write("mine", "and.json")
    async with using("and") as user:
        await user.do("Start", "Save")
        await user.accept()
        assert "Overwrite it?" in user.text
        await user.cancel()
        await user.do("Save")
        await user.answer("no/m")
        assert user.sees("no_folder")
        assert Path("and.json").read_text() == "mine"
        await user.cancel()
        await user.do("Save")
        await user.accept()
        await user.pick("Overwrite it")
    assert json.loads(Path("and.json").read_text())["version"] == 3


async def test_no_yes_replaces_a_file_that_the_app_has_read(write):
    write("0 1 1\n", "w.txt")
    write("a,b\n1,1\n", "new.csv")
    async with using("and") as user:
        await user.fill("Initial weights", "w.txt")
        await user.do("Start", "Test on a file")
        await user.pick("new.csv")
        for name in ("w.txt", "new.csv"):
            await user.do("Save")
            await user.answer(name)
            assert user.sees("cannot_write", path=Path(name), why=Finding("being_read"))
            await user.cancel()


async def test_no_speed_is_marked_or_adopted_where_none_stands_out():
    async with using("xor") as user:
        await user.do("Sweep")
        assert "none stands out" in user.status
        assert "best " not in user.text
        await user.do("Use best speed")
        assert user.state.settings.speed is None


async def test_a_field_is_checked_as_it_is_typed():
    async with using("and") as user:
        await user.fill("Speed", "-1")
        assert user.sees("bad_value", option="speed")
        await user.do("Start")
        assert user.state.run is None
        await user.fill("Speed", "0,5")
        await user.press("enter")  # in a field it starts
        assert user.state.model.settings.speed == 0.5
        await user.type("5")
        assert "has changed since this result" in user.status


async def test_only_runs_that_differ_in_speed_alone_share_a_curve():
    async with using("article") as user:
        await user.do("Start")
        await user.fill("Speed", "0.3")
        await user.do("Start")
        assert [point.speed for point in user.state.curves[-1].points] == [0.3, 0.9]
        await user.fill("Epsilon", "0.3")
        await user.do("Start")
        assert [point.speed for point in user.state.curves[-1].points] == [0.3]


async def test_without_test_rows_test_offers_a_hold_out_or_a_file(write):
    write("5.1,3.5,1.4,0.2\n", "new.csv")
    async with using("iris") as user:
        await user.do("Start", "Test")
        await user.pick("Test on another file", "iris")
        assert user.status.startswith("Not a test: 150 rows")
        await user.do("Test on a file")
        await user.pick("new.csv")
        assert user.status.startswith("Predictions for 1 row")
        await user.do("Export")
        await user.pick("Predictions for new.csv")
        await user.accept()
        assert Path("iris-predictions.csv").read_text() == "Line,species\n1,setosa\n"
        await user.do("Test")
        await user.pick("Hold out")
        assert user.status.startswith("Test on 30 rows")


async def test_a_saved_model_opens_on_predict():
    tp.save(tp.train([[0], [1], [2]], [10, 12, 14]).model, "m.json")
    async with using("m.json") as user:
        await user.type("5")
        assert "y1 = 20" in user.text


@pytest.mark.parametrize("name", ["empty.csv", "damaged.json", "absent.csv"])
async def test_a_file_that_fails_to_open_leaves_the_work(write, name):
    write("", "empty.csv")
    write("{", "damaged.json")
    async with using("and") as user:
        await user.do("Start", "Open")
        model = user.state.model
        await user.answer(name)
        assert name in user.status
        assert (user.state.model, user.state.opened.source) == (model, "and")


async def test_an_error_in_a_worker_becomes_a_message(monkeypatch):
    async with using("and") as user:
        await user.do("Start")
        model = user.state.model
        monkeypatch.setattr(Task, "dataset", lambda *_: 1 / 0)
        await user.do("Start")
        assert "ZeroDivisionError" in user.status
        assert user.state.model is model
