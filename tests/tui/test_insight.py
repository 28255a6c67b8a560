"""Verdicts, stepping, runs and the study in the app."""

import re
import shlex
from pathlib import Path

import pandas as pd

from tests.support.pilot import using

BY_HAND = {"activation": "step", "limits": (0, 1), "speed": 1, "order": "file", "init": "zeros"}


async def test_the_verdict_follows_the_run():
    async with using("xor") as user:
        await user.press("f5")
        assert user.sees("inseparable")


async def test_one_key_adopts_the_exact_solution_and_one_copies_it(write):
    async with using(write("x,y\n0,1\n1,3\n3,7\n"), settings={"epochs": 1}) as user:
        await user.press("f5")
        assert not user.state.model.exact
        await user.press("ctrl+x alt+c")
        assert user.state.model.exact
        assert user.app.clipboard == "y = 1 + 2*x"


async def test_stepping_forwards_back_and_on():
    async with using("and", settings=BY_HAND) as user:
        await user.press("f8")
        assert "S = 0*1 + 0*0 + 0*0 = 0" in user.text
        assert "T - Y = 0 - 1 = -1" in user.text
        await user.press("f")
        assert user.state.stepped.step.after.tolist() == [[0, 1, 1]]
        await user.press("space space b")
        assert user.status.startswith("Step 5: epoch 2, row 1 of 4")
        await user.press("x enter enter")
        assert pd.read_csv("and-steps.csv")["T - Y"].tolist() == [-1, 0, 0, 1, -1]
        await user.press("enter")
        assert user.state.model.error == 0


async def test_runs_come_back_overlay_and_repeat(cli):
    async with using("article") as user:
        await user.press("f5")
        first = user.state.model
        await user.fill("speed", "0.2")
        await user.press("f5 alt+r down space")
        assert re.search(r"speed: \W*0.9 \W*0.2", user.text)
        await user.press("enter c")
        assert (user.state.model, user.state.settings.speed) == (first, 0.9)
        _, *words = shlex.split(user.app.clipboard)
    assert cli("", *words, "--json").json["weights"] == first.weights.tolist()


async def test_runs_shows_the_command_of_the_newest_run():
    async with using("linnerud") as user:
        await user.press("f5 f5 alt+r down")
        await user.fill("speed", "0.05")
        await user.press("f5 alt+r c")
        assert user.app.clipboard == "tui-perceptron train linnerud --speed 0.05"
        assert user.app.clipboard in user.text


async def test_a_model_that_no_longer_matches_the_roles_says_so_until_retrained():
    async with using("iris", settings={"holdout": 0.2}) as user:
        await user.press("f5 alt+d space space f7")
        assert "outdated" in user.text
        assert "This model is older than the form" in user.text
        await user.press("f5 f7")
        assert "outdated" not in user.text
        assert "older than" not in user.text


async def test_the_study_is_the_one_that_its_command_writes(cli):
    async with using("article") as user:
        await user.press("f9")
        await user.type("article-study.md")
        await user.press("enter")
        assert user.status.startswith("Wrote the study to article-study.md")
    report = Path("article-study.md").read_text()
    _, *words = shlex.split(report.splitlines()[-2])
    assert Path(cli("", *words, "--json").json["report"]).read_text() == report
