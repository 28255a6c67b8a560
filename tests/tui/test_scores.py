"""What an analyst asks of the app."""

import re

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv, two_classes
from tests.support.pilot import using

X, Y = two_classes(shift=1)
TABLE = as_csv("a,b,c,y", X, Y)


@pytest.mark.parametrize(
    "table, verdict, tone",
    [
        (TABLE, "inseparable", "good"),
        (as_csv("a,b,c,y", X, np.where(np.arange(300) % 20, "no", "yes")), "no_better", "warning"),
        (as_csv("a,b,c,told,y", X, Y == "yes", Y), "leak", "warning"),
    ],
    ids=["learnt", "always no", "leaked"],
)
async def test_only_a_real_success_is_green(write, table, verdict, tone):
    async with using(write(table)) as user:
        await user.do("Start")
        assert re.match(r"New rows: [\d.]+% ± [\d.]+% right, baseline [\d.]+% · E = ", user.status)
        assert user.sees(verdict)
        assert user.state.status.tone == tone


@pytest.mark.parametrize(
    "rows, settings, tone",
    [
        (12, {}, "plain"),
        (300, {"epochs": 50}, "plain"),
        (300, {"epochs": 50, "rows": 200}, "warning"),
    ],
)
async def test_noise_is_not_green_without_a_cross_validation_either(write, rows, settings, tone):
    noise = np.random.default_rng(1).normal(size=(rows, 8))
    table = write(as_csv("a,b,c,d,e,f,g,h,y", noise, ["no", "yes"] * (rows // 2)))
    async with using(table, settings=settings) as user:
        await user.do("Start")
        assert user.state.status.tone == tone


async def test_a_test_or_a_moved_threshold_hides_no_warning(write):
    table = write(as_csv("a,b,c,y", X, np.where(np.arange(300) % 20, "no", "yes")))
    async with using(table, settings={"holdout": 0.2}) as user:
        await user.do("Start", "Test")
        assert "not clearly better" in user.status
        await user.show("Test")
        await user.use("lower")
        await user.use("raise threshold")
        assert "never answers y = yes. That is not clearly better" in user.status
        assert [verdict.kind for verdict in user.state.run.diagnosis.doubts] == ["no_better"]


async def test_the_confusion_matrix_and_the_saved_model_follow_the_threshold(write):
    async with using(write(TABLE)) as user:
        await user.do("Start")
        await user.show("Test")
        for threshold in (0.45, 0.4, 0.35, 0.3):
            await user.use("lower")
            assert user.status.startswith(f"Threshold {threshold}:")
        expected = tp.train(X, Y, threshold=0.3).validation.sole_class.confusion
        for label, counts in zip(("no", "yes"), expected, strict=True):
            assert re.search(rf"{label} +{counts[0]} +{counts[1]} ", user.text)
        await user.show("AUC")
        assert "◆ threshold" in user.text
        await user.do("Save")
        await user.accept()
    assert tp.load("table.json").settings.threshold == 0.3


async def test_impact_probabilities_and_the_worst_rows(write):
    result = tp.train(write(TABLE))
    async with using("table.csv") as user:
        await user.do("Start")
        await user.show("Impact")
        assert re.search(rf"a +{result.importance['a']:.1%}", user.text)
        await user.show("Predict")
        await user.type("1\n0\n0")
        assert f"P(yes) {result.model.predict_proba([1, 0, 0])[0, 1]:.3g}" in user.text
        await user.show("Outputs")
        worst = result.model.predict_proba(X)[np.arange(300), (Y == "yes").astype(int)].argmin()
        assert re.search(r"(\d+) +train", user.text)[1] == str(worst + 2)
        await user.use("worst first or as in the file")
        assert re.search(r"(\d+) +train", user.text)[1] == "2"


async def test_runs_are_compared_on_one_scale(write):
    async with using(write(TABLE), size=(160, 45), settings={"decay": 0}) as user:
        await user.do("Start")
        await user.choose("Activation", "sigmoid")
        await user.do("Start")
        await user.show("Runs")
        tanh, sigmoid = (run.model for run in user.state.runs)
        assert (tanh.activation.name, sigmoid.activation.name) == ("tanh", "sigmoid")
        assert tanh.error == pytest.approx(2 * sigmoid.error, rel=1e-3)
        first, second = re.findall(
            r"[12] +(?:tanh|sigmoid) +([\d.]+%) +([\d.]+%) +exact +\d+ +(\S+)", user.text
        )
        assert first == second
