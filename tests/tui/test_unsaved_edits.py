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
        await user.do("Reload")
        await user.pick("Drop them")
    assert edits_files("and") == []


@pytest.mark.parametrize("way", ["ctrl+q", "f10", "ctrl+c", "New table"])
async def test_leaving_asks_when_the_edits_cannot_be_kept(write, full_disk, way):
    async with using(write(TABLE)) as user:
        await user.do("Edit the table")
        await user.type("9")
        await (user.do(way) if way == "New table" else user.press(way))
        assert "cannot keep your edits" in user.text
        await user.accept()
        assert first_cell(user) == 9


async def test_two_copies_of_the_app_each_keep_their_edits(write):
    async with using(write(TABLE)) as one:
        await one.do("Edit the table")
        await one.type("7")
        one.context.autosave_now()
        async with using("table.csv") as other:
            await other.type("8")
    found = set()
    for _ in range(2):
        async with using("table.csv") as user:
            found.add(first_cell(user))
            await user.do("Reload")
            await user.pick("Drop them")
    assert (found, edits_files("table.csv")) == ({7, 8}, [])


async def test_a_new_table_that_is_dropped_does_not_come_back():
    for choices, text in ((["Blank"], "1"), (["Drop it", "Blank"], "2")):
        async with using("and") as user:
            await user.do("New table")
            await user.pick(*choices)
            await user.accept()
            await user.type(text)
    assert len(edits_files("(untitled)")) == 1


async def test_saving_never_deletes_the_lines_that_were_skipped(write):
    content = "0,0\n9,9\n1,2\n2,4\n3,6\n"
    async with using(write(content), settings={"skip": 2}) as user:
        await user.do("Edit the table")
        await user.type("5")
        await user.do("Save")
        assert "table-edited.csv" in user.text
        await user.answer("table.csv")
        assert user.sees("more_than_a_table")
    assert Path("table.csv").read_text() == content


async def test_a_sentinel_stays_a_gap_through_editing_and_saving(write):
    rows = "".join(f"{-999 if at % 8 == 3 else at},{2 * at}.5\n" for at in range(24))
    async with using(write("x,y\n" + rows)) as user:
        await user.do("Edit the table")
        await user.type("1")
        assert user.state.opened.table.columns[0].missing == 3
        await user.do("Save")
        await user.accept()
        await user.pick("Overwrite it")
        assert user.state.opened.table.columns[0].missing == 3
    assert Path("table.csv").read_text() == "x,y\n1" + rows[1:]


async def test_a_late_write_does_not_bring_back_a_table_that_was_saved():
    async with using("and") as user:
        await user.do("New table")
        await user.pick("Blank")
        await user.accept()
        await user.type("1\t2\t3")
        user.context.autosave_now()
        user.context.autosaver.forget_edits("(untitled)")  # as saving does
        user.context.autosaver.write()  # as a job does that began before it
        assert edits_files("(untitled)") == []


async def test_quitting_twice_asks_once(write, full_disk):
    async with using(write(TABLE)) as user:
        await user.do("Edit the table")
        await user.type("9")
        await user.do("Quit", "Quit")
        await user.accept()
        assert "cannot keep your edits" not in user.text
