"""Verdicts, stepping, runs and the study in the app."""

import re
import shlex
from pathlib import Path

import pandas as pd

from tests.support.pilot import BY_HAND, using


async def test_the_verdict_follows_the_run():
    async with using("xor") as user:
        await user.do("Start")
        assert user.sees("inseparable")


async def test_one_key_adopts_the_exact_solution_and_one_copies_it(write):
    async with using(write("x,y\n0,1\n1,3\n3,7\n"), settings={"epochs": 1}) as user:
        await user.do("Start")
        assert not user.state.model.exact
        await user.do("Exact finish", "Copy equation")
        assert user.state.model.exact
        assert user.app.clipboard == "y = 1 + 2*x"


async def test_stepping_forwards_back_and_on():
    async with using("and", settings=BY_HAND) as user:
        await user.do("Step")
        assert "S = 0*1 + 0*0 + 0*0 = 0" in user.text
        assert "T - Y = 0 - 1 = -1" in user.text
        await user.use("finish epoch")
        assert user.state.stepped.step.after.tolist() == [[0, 1, 1]]
        await user.use("next row")
        await user.use("next row")
        await user.use("back")
        assert user.status.startswith("Step 5: epoch 2, row 1 of 4")
        await user.use("export")
        await user.pick("The steps so far")
        await user.accept()
        assert pd.read_csv("and-steps.csv")["T - Y"].tolist() == [-1, 0, 0, 1, -1]
        await user.use("run on")
        assert user.state.model.error == 0


async def test_runs_come_back_overlay_and_repeat(cli):
    async with using("article") as user:
        await user.do("Start")
        first = user.state.model
        await user.fill("Speed", "0.2")
        await user.do("Start")
        await user.show("Runs")
        await user.go_to_row(1)
        await user.use("mark to compare")
        assert re.search(r"speed: \W*0.9 \W*0.2", user.text)
        await user.use("bring it back")
        await user.use("copy the command")
        assert (user.state.model, user.state.settings.speed) == (first, 0.9)
        _, *words = shlex.split(user.app.clipboard)
    assert cli("", *words, "--json").json["weights"] == first.weights.tolist()


async def test_runs_shows_the_command_of_the_newest_run():
    async with using("linnerud") as user:
        await user.do("Start", "Start")
        await user.show("Runs")
        await user.go_to_row(1)
        await user.fill("Speed", "0.05")
        await user.do("Start")
        await user.show("Runs")
        await user.use("copy the command")
        assert user.app.clipboard == "tui-perceptron train linnerud --speed 0.05"
        assert user.app.clipboard in user.text


async def test_a_model_that_no_longer_matches_the_roles_says_so_until_retrained():
    async with using("iris", settings={"holdout": 0.2}) as user:
        await user.do("Start")
        await user.set_role("sepal_length", "ignored")
        await user.do("Test")
        assert "outdated" in user.text
        assert "This model is older than the form" in user.text
        await user.do("Start", "Test")
        assert "outdated" not in user.text
        assert "older than" not in user.text


async def test_the_study_is_the_one_that_its_command_writes(cli):
    async with using("article") as user:
        await user.do("Study")
        await user.answer("article-study.md")
        assert user.status.startswith("Wrote the study to article-study.md")
    report = Path("article-study.md").read_text()
    _, *words = shlex.split(report.splitlines()[-2])
    assert Path(cli("", *words, "--json").json["report"]).read_text() == report
