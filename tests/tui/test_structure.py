"""Groups, time and dates in the app."""

import shlex

import numpy as np
import pandas as pd
import pytest

from tests.support.pilot import using


@pytest.fixture
def visits(write):
    random, days = np.random.default_rng(0), pd.date_range("2024", periods=30)
    data = pd.DataFrame({"ward": np.repeat([*"abcd"], 30), "day": [*days.strftime("%d.%m.%Y")] * 4})
    data = data.assign(x=random.normal(size=120), y=np.tile(np.arange(30.0), 4) + 0.5)
    return write(data.to_csv(index=False))


async def test_the_roles_in_data_and_split_decide_what_is_held_out(visits, cli):
    async with using(visits) as user:
        await user.do("Start")
        assert "Later rows: " in user.text
        await user.show("Data")
        await user.go_to_row("day")
        await user.use("time")
        await user.do("Start")
        assert "New wards (ward): " in user.text and "ward=a" not in user.state.model.inputs.names
        await user.choose("Split", "random")
        await user.do("Start")
        assert "New rows: " in user.text
    for run in user.state.runs:
        again = cli("train --json", *shlex.split(run.command)[2:]).json
        assert again["weights"] == run.model.weights.tolist()
        assert again["validation"]["split"] == run.validation.split
    async with using(visits) as user:
        assert user.state.roles.groups == [0] and user.state.runs[0].validation.split == "time"


async def test_text_that_is_no_time_is_refused(visits):
    async with using(visits) as user:
        await user.show("Data")
        await user.go_to_row("ward")
        await user.use("time")
        assert user.sees("no_time") and user.state.roles.times == [1]


async def test_a_date_is_typed_in_predict(visits):
    async with using(visits) as user:
        await user.do("Start")
        await user.show("Predict")
        await user.go_to_row("day")
        await user.press(" ".join("5.2.2024").replace(".", "full_stop"))
        assert "y = 35.5" in user.text


async def test_a_run_on_random_rows_is_outdated_only_where_auto_would_differ(visits):
    for source, is_outdated in (("iris", False), (visits, True)):
        async with using(source) as user:
            await user.choose("Split", "random")
            await user.do("Start")
            await user.choose("Split", "auto")
            assert user.state.outdated == is_outdated
