"""Derived inputs, Improve and the model as code, by keys."""

import time
from pathlib import Path

import numpy as np

from tests.support.data import as_csv
from tests.support.exported import run_python
from tests.support.pilot import using
from tui_perceptron.experiments.search.growth import Growth


def curved(write):
    a, b = np.random.default_rng(0).uniform(-2, 2, (2, 150)).round(2)
    noise = np.random.default_rng(1).normal(0, 0.2, 150)
    return write(as_csv("a,b,y", a, b, (3 * a * b + 2 * a * a + noise).round(2)))


async def test_xor_fails_names_the_key_and_is_solved_by_it():
    async with using("xor") as user:
        await user.do("Start")
        assert "Ctrl+F" in user.status
        await user.do("Improve")
        assert user.sees("separated", products=["a*b"], after=1.0)
        assert [len(run.model.inputs.derived) for run in user.state.runs] == [0, 1]
        assert user.app.presenter.drawing().regions and not user.state.outdated


async def test_an_input_is_derived_refused_and_dropped_in_the_data_panel():
    async with using("xor") as user:
        await user.show("Data")
        await user.use("derive")
        await user.answer("a*c")
        assert user.sees("no_column_to_derive", column="c")
        await user.press("backspace")
        await user.answer("b")
        await user.do("Start")
        assert user.state.run.diagnosis.accuracy == 1 and "--derive 'a*b'" in user.state.run.command
        await user.show("Data")
        await user.use("drop")
        assert user.state.settings.derive == () and user.state.outdated


async def test_the_better_run_is_shown_kept_and_can_be_pruned(write):
    async with using(table := curved(write)) as user:
        await user.do("Improve")
        assert user.sees("improved", inputs=2) and user.state.status.tone == "good"
        assert user.state.run.command.endswith("--improve") and "→ a" in user.text
        await user.show("Effects")
        await user.use("next column")
        assert "→ b" in user.text
    async with using(table) as user:
        assert len(user.state.model.inputs.derived) == 2 and not user.state.outdated
        await user.show("Data")
        await user.use("last row")
        await user.use("drop")
        await user.do("Start")
        assert len(user.state.model.inputs.derived) == 1
        assert user.sees("searched") and user.state.status.tone == "warning"
        await user.show("Data")
        await user.use("last row")
        await user.use("drop")
        await user.do("Start")
        assert user.state.run.setup == user.state.runs[0].setup


async def test_escape_keeps_the_best_so_far(write, monkeypatch):
    def held_at_two(growth, size, stop):
        while size == 2 and not stop.flag[0]:
            time.sleep(0.01)
        time.sleep(0.01)
        grow(growth, size, stop)

    grow = Growth.grow
    monkeypatch.setattr(Growth, "grow", held_at_two)
    async with using(curved(write)) as user:
        await user.do("Improve", wait=False)
        await user.until(lambda: "with 1 derived input" in user.status)
        await user.cancel()
        assert user.sees("improved", inputs=1, stopped=True)
        assert "--found" in user.state.run.command


async def test_rows_held_out_afterwards_are_not_those_that_the_search_saw(write):
    async with using(curved(write)) as user:
        await user.do("Improve", "Test")
        await user.pick("Hold out")
        assert user.state.run.command.endswith("--holdout 0.2 --improve")
        assert "Test on 30 rows" in user.status
        await user.set_role("a", "target")
        assert not user.state.settings.found and "Ctrl+F" in user.status


async def test_where_nothing_helps_no_run_is_added():
    async with using("and") as user:
        await user.do("Start", "Improve")
        assert user.sees("no_products", needless=True) and len(user.state.runs) == 1


async def test_the_model_is_saved_and_copied_as_code():
    async with using("xor", settings={"improve": True}) as user:
        await user.do("Start", "Export")
        await user.pick("The model as", "A Python function", "Save it to a file")
        await user.accept()
        code = Path("xor_model.py").read_text()
        assert run_python(code, [{"a": 1, "b": 0}, {"a": 1, "b": 1}]) == [[1], [0]]
        await user.do("Model as code")
        await user.pick("A SQL query", "Copy it")
        assert user.app.clipboard.startswith("-- A single-layer perceptron for y")
