"""What was typed is never lost without a word."""

import errno
import os
from pathlib import Path

import pytest

from tests.support.data import FIXTURES, cells
from tests.support.pilot import using
from tui_perceptron.storage.state_folder import edits_files, state_name, write_state

TABLE = "size,kind\n1,a\n2,a\n3,b\n4,b\n"


def first_cell(user):
    return next(iter(cells(user.state.opened.table).values()))[0]


@pytest.fixture
def full_disk(monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)


async def test_edits_of_format_version_1_come_back_and_can_be_dropped():
    write_state(state_name("and", ".edits"), (FIXTURES / "and-v1.edits").read_bytes())
    async with using("and") as user:
        assert first_cell(user) == 7
        await user.press("ctrl+l down enter")
    assert edits_files("and") == []


@pytest.mark.parametrize("keys", ["ctrl+q", "f10", "ctrl+c", "f12 n"])
async def test_leaving_asks_when_the_edits_cannot_be_kept(write, full_disk, keys):
    async with using(write(TABLE)) as user:
        await user.press(f"f12 e 9 {keys}")
        assert "cannot keep your edits" in user.text
        await user.press("enter")
        assert first_cell(user) == 9


async def test_two_copies_of_the_app_each_keep_their_edits(write):
    async with using(write(TABLE)) as one:
        await one.press("f12 e 7")
        one.context.autosave_now()
        async with using("table.csv") as other:
            await other.press("8")
    found = set()
    for _ in range(2):
        async with using("table.csv") as user:
            found.add(first_cell(user))
            await user.press("ctrl+l down enter")
    assert (found, edits_files("table.csv")) == ({7, 8}, [])


async def test_a_new_table_that_is_dropped_does_not_come_back():
    for keys in ("f12 n b enter 1", "f12 n down enter b enter 2"):
        async with using("and") as user:
            await user.press(keys)
    assert len(edits_files("(untitled)")) == 1


async def test_saving_never_deletes_the_lines_that_were_skipped(write):
    content = "0,0\n9,9\n1,2\n2,4\n3,6\n"
    async with using(write(content), settings={"skip": 2}) as user:
        await user.press("f12 e 5 f2")
        assert "table-edited.csv" in user.text
        await user.type("table.csv")
        await user.press("enter")
        assert user.sees("more_than_a_table")
    assert Path("table.csv").read_text() == content


async def test_a_sentinel_stays_a_gap_through_editing_and_saving(write):
    rows = "".join(f"{-999 if at % 8 == 3 else at},{2 * at}.5\n" for at in range(24))
    async with using(write("x,y\n" + rows)) as user:
        await user.press("f12 e 1")
        assert user.state.opened.table.columns[0].missing == 3
        await user.press("f2 enter down enter")
        assert user.state.opened.table.columns[0].missing == 3
    assert Path("table.csv").read_text() == "x,y\n1" + rows[1:]


async def test_a_late_write_does_not_bring_back_a_table_that_was_saved():
    async with using("and") as user:
        await user.press("f12 n b enter 1 tab 2 tab 3")
        user.context.autosave_now()
        user.context.autosaver.forget_edits("(untitled)")  # as saving does
        user.context.autosaver.write()  # as a job does that began before it
        assert edits_files("(untitled)") == []


async def test_quitting_twice_asks_once(write, full_disk):
    async with using(write(TABLE)) as user:
        await user.press("f12 e 9 ctrl+q ctrl+q enter")
        assert "cannot keep your edits" not in user.text
