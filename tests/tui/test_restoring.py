"""The work comes back at the next start."""

import os

from tests.support.pilot import using
from tui_perceptron.options.settings import Settings
from tui_perceptron.storage.state_folder import state_folder
from tui_perceptron.tui.voice import FOR_APP

TABLE = "a,b,y\n1,2,3\n2,1,5\n3,5,4\n4,4,9\n"


def as_shown(diagnosis):
    verdicts = {each.kind: FOR_APP.words(each) for each in diagnosis.verdicts}
    return diagnosis.floor, diagnosis.accuracy, verdicts


async def leave_some_work(source):
    async with using(source) as user:
        await user.set_role("a", "ignored")
        await user.fill("Count generation", "77")
        await user.do("Start", "Sweep")
        return user.state


async def test_everything_comes_back_and_one_action_forgets_it(write):
    before = await leave_some_work(write(TABLE))
    async with using("./table.csv") as user:
        after = user.state
        assert user.status.startswith("Restored your work")
        assert (after.settings, after.roles) == (before.settings, before.roles)
        assert after.curves == before.curves
        assert as_shown(after.run.diagnosis) == as_shown(before.run.diagnosis)
        assert (after.model.weights == before.model.weights).all()
        await user.do("Start afresh")
        await user.pick("Forget them")
    async with using("table.csv") as user:
        assert (user.state.settings, user.state.runs) == (Settings(), ())


async def test_a_fresh_start_hides_the_kept_runs_and_loses_none(write):
    before = await leave_some_work(write(TABLE))
    async with using("table.csv", fresh=True) as user:
        assert (user.state.settings, user.state.runs, user.state.curves) == (Settings(), (), ())
        assert "1 earlier run" in user.status
        await user.do("Start")
    async with using("table.csv") as user:
        assert [run.model.settings.epochs for run in user.state.runs] == [77, None]
        assert (user.state.chosen, user.state.curves) == (2, before.curves)


async def test_flags_win_and_changed_data_is_noticed(write):
    await leave_some_work(write(TABLE))
    async with using(write(TABLE + "5,5,5\n"), settings={"epochs": 5}) as user:
        assert "The data has changed" in user.status
        assert (user.state.settings.epochs, len(user.state.runs)) == (5, 1)


async def test_an_idle_copy_of_the_app_does_not_undo_a_busy_one(write):
    async with using(write(TABLE)):
        await leave_some_work("table.csv")
    async with using("table.csv") as user:
        assert len(user.state.runs) == 1


async def test_a_damaged_state_file_is_reported(write):
    await leave_some_work(write(TABLE))
    next(state_folder().iterdir()).write_bytes(b"\x00junk")
    async with using("table.csv") as user:
        assert "could not be read" in user.status
        await user.do("Start")
        assert "Solved exactly" in user.status


async def test_a_state_folder_that_cannot_be_made_costs_only_the_memory(write, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", os.path.abspath(write("a file", "home")))
    async with using("and") as user:
        await user.do("Start")
        await user.until(lambda: "will not come back" in user.status)
        await user.do("Save")
        await user.accept()
        assert user.status.startswith("Saved")


async def test_the_theme_is_remembered():
    async with using("and") as user:
        await user.do("Palette")
        await user.type("theme")
        await user.until(lambda: "Choose the colours" in user.text)
        await user.accept()
        await user.type("nord")
        await user.until(lambda: user.text.count("nord") > 1 and "gruvbox" not in user.text)
        await user.accept()
        await user.until(lambda: user.app.theme == "nord")
        await user.settle()
    async with using("iris") as user:
        assert user.app.theme == "nord"
