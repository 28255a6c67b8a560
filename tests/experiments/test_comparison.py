"""Each run of a comparison is the run that training gives."""

import csv
from pathlib import Path

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import linear
from tests.support.findings import refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.operations.compare import run_comparison
from tui_perceptron.operations.request import request_of
from tui_perceptron.operations.task import task_for
from tui_perceptron.options.commands import VARY
from tui_perceptron.options.settings import SETTINGS


@pytest.mark.parametrize(
    "source, vary, options",
    [
        ("iris", {"seed": range(3)}, {"epochs": 5}),
        ("iris", "activation=tanh,step", {"holdout": 0.2}),
        ("linnerud", "rows=10:20:5", {}),
        ("sine", "window=1,4", {}),
        ("and", "init=0,0,0|1,2,3", {"epochs": 2}),
        ("and", "bias", {}),
        ("article", "speed=0.01,0.1,5", {"epsilon": 0.08, "epochs": 400}),
        ("article", "speed=0.01,0.1", {"stop_change": 1e-6, "folds": 2}),
        ("article", "speed=0.01,0.1", {}),
    ],
)
def test_each_run_is_its_own_training(source, vary, options):
    variation = VARY.read(vary)
    assert VARY.read(variation.text) == variation
    runs = tp.compare(source, vary=vary, **options).runs
    assert tuple(run.value for run in runs) == variation.values
    for run in runs:
        alone = tp.train(source, **options, **{variation.name: run.value})
        assert (run.outcome, run.epochs) == (alone.model.outcome, alone.model.epochs)
        assert np.array_equal(run.weights, alone.model.weights, equal_nan=True)
        assert np.array_equal(run.initial_weights, alone.initial_weights)
        assert (run.test, run.validation) == (alone.test, alone.validation)


def test_every_setting_with_choices_can_be_varied_by_its_name_alone():
    for name in (name for name, each in SETTINGS.items() if each.choices):
        assert len(VARY.read(name).values) == len({*SETTINGS[name].choices} - {"softmax", "group"})


def test_speeds_that_share_a_pass_keep_their_own_curves():
    task = task_for(tp.read_table("article"), request_of({"epsilon": 0.08}))
    for run in run_comparison(task, VARY.read("speed=0.01,0.1"), Stop()).runs:
        alone = tp.train("article", epsilon=0.08, speed=run.settings.speed)
        assert np.array_equal(run.curve.points, alone.curve.points)


def test_stop_keeps_the_runs_that_are_done():
    task, stop = task_for(tp.read_table("and"), request_of({"epsilon": 0})), Stop()
    variation = VARY.read("epochs=2,3,1000000000,4")
    found = run_comparison(
        task, variation, stop, lambda so_far: so_far.epoch > 3 and stop.request()
    )
    assert [run.model.epochs for run in found.runs] == [2, 3]


def test_a_speed_that_is_done_need_not_wait_for_the_others():
    task, stop = (
        task_for(tp.read_table("article"), request_of({"epsilon": 0.08, "epochs": 10**9})),
        Stop(),
    )
    variation = VARY.read("speed=1e-12,0.1")
    (run,) = run_comparison(task, variation, stop, lambda it: it.runs and stop.request()).runs
    assert (run.settings.speed, run.model.outcome) == (0.1, "reached")


def test_each_run_answers_the_test_data():
    x, y = linear()
    found = tp.compare(x[:40], y[:40], vary="decay=0,1", test=np.hstack([x, y])[40:])
    for run in found.runs:
        assert np.array_equal(run.predictions, run.model.predict(x[40:]))
        assert run.test.rmse["y1"] == pytest.approx(
            np.sqrt(np.mean((run.predictions - y[40:]) ** 2))
        )
    assert found.conclusions[0].startswith("On the test file the best is decay 0")


@pytest.mark.parametrize(
    "vary, kind",
    [
        ("sead=1:3", "no_such_setting"),
        ("seed=1", "value_range"),
        ("seed=1:1000000000", "value_range"),
        ("seed=3:1", "value_range"),
        ("seed=1:3:0", "bad_value"),
        ("speed=0.1,fast", "bad_value"),
        ("rows=40,120", "one_class"),
    ],
)
def test_bad_values_are_refused(vary, kind):
    with refused(kind):
        tp.compare("iris", vary=vary)


def test_training_rows_in_a_file_are_no_test():
    found = tp.compare("iris", vary="decay=0,1", test="iris").conclusions
    assert found[0].startswith("On new rows") and any("no test" in each for each in found)


def test_the_report_replaces_no_export(cli):
    assert "Two flags" in cli("compare and --vary bias --out r.md --export r.md").err


def test_the_command_prints_and_exports_one_table(cli, write):
    write("a,b\n1,1\n0,1\n", "new.csv")
    command = "compare and --vary seed=1:3 --epochs 9 --test new.csv --export t.csv"
    shown, runs = cli(command).out, cli(command, "--json", "--export-errors", "e.csv").json["runs"]
    assert "seed 3" in shown and "Line 3: y" in shown
    with open("t.csv") as file:
        table = {name: cells for name, *cells in csv.reader(file)}
    assert list(map(float, table["Initial a"])) == [run["initial_weights"][0][1] for run in runs]
    assert list(map(float, table["Final w0"])) == [run["weights"][0][0] for run in runs]
    assert list(map(int, table["Line 2: y"])) == [run["predictions"][0]["y"] for run in runs]
    errors = np.genfromtxt("e.csv", delimiter=",", names=True)
    assert len(errors) == sum(run["epochs"] for run in runs)
    assert errors["MSE"] == pytest.approx(errors["E"] ** 2)


def test_a_refused_export_costs_neither_the_report_nor_the_conclusions(cli, monkeypatch):
    command = "compare article --vary seed=1:2 --epochs 9"
    conclusions = cli(command, "--json").json["conclusions"]
    monkeypatch.setattr("tui_perceptron.learning.replay.MAX_LISTED_EPOCHS", 5)
    done = cli(command, "--export-errors", "e.csv", "--out", "lab.html")
    assert "too many epochs" in done.err and not Path("e.csv").exists()
    assert conclusions[0] in " ".join(done.out.split()) and Path("lab.html").exists()
