"""Derived inputs, Improve and the model as code, by keys."""

import time
from pathlib import Path

import numpy as np

from tests.support.data import as_csv
from tests.support.exported import run_python
from tests.support.pilot import using
from tui_perceptron.learning.additive import stages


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


async def test_the_terms_are_listed_plotted_kept_and_can_be_dropped(write):
    async with using(table := curved(write)) as user:
        await user.do("Improve")
        assert user.sees("improved") and user.state.status.tone == "good"
        assert user.state.run.command.endswith("--improve") and "a × b" in user.text
        assert len(user.app.presenter.drawing().series) == 3  # the pair, at three values of b
        await user.show("Weights")
        await user.go_to_row("a")
        await user.use("plot the term")
        assert [it.label for it in user.app.presenter.drawing().series] == ["rows", "answer"]
        await user.use("terms or weights")
        assert "w0" in user.text
    async with using(table) as user:
        assert len(user.state.model.inputs.lookups) == 2 and not user.state.outdated
        await user.show("Weights")
        await user.go_to_row("a × b")
        await user.use("drop the term")
        assert [it.name for it in user.state.model.inputs.lookups] == ["a"]
        assert user.state.run.command.endswith("--improve --without-term 'a*b'")
        assert len(user.state.runs) == 3 and not user.state.outdated


async def test_the_plot_shows_the_class_that_the_rows_do(write):
    a = np.random.default_rng(0).uniform(-3, 3, 200).round(2)
    labels = np.array([*"pqr"])[np.digitize(np.abs(a), [1, 2])]
    async with using(write(as_csv("a,b,y", a, np.sin(np.arange(200)).round(2), labels))) as user:
        await user.do("Improve")
        await user.show("Weights")
        await user.use("next equation")
        await user.use("plot the term")
        assert "on score(y=q)" in user.text and user.app.presenter.drawing().y.name.endswith("y=q")


async def test_a_report_has_a_row_and_a_plot_for_each_term(write):
    async with using(curved(write)) as user:
        await user.do("Improve", "Report on the runs")
        await user.answer("r.html")
        report = Path("r.html").read_text().partition("The terms")[2].partition("The weights")[0]
        assert "a × b" in report and report.count("<img") + report.count("<svg") == 3


async def test_escape_keeps_the_plain_layer(write, monkeypatch):
    def held(posterior, smoothers, settings, stop):
        reached.append(True)
        while not stop.requested:
            time.sleep(0.01)
        return posterior

    reached = []
    monkeypatch.setattr(stages, "add_pairs", held)
    async with using(curved(write)) as user:
        await user.do("Improve", wait=False)
        await user.until(lambda: reached)
        await user.cancel()
        assert "Stopped" in user.status and len(user.state.runs) == 1 and not user.state.outdated


async def test_rows_held_out_afterwards_are_not_those_that_improve_saw(write):
    async with using(curved(write)) as user:
        await user.do("Improve", "Test")
        await user.pick("Hold out")
        assert user.state.run.command.endswith("--holdout 0.2 --improve")
        assert "Test on 30 rows" in user.status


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
