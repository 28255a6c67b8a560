"""Typing and editing a table, by keys."""

from pathlib import Path

import pytest
from textual import events

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.pilot import using
from tui_perceptron.options.examples import UNTITLED

TABLE = "size,kind\n1.50,a\n2,a\n3,b\n4,b\n5,c\n"


def table_of(user):
    return cells(user.state.opened.table)


async def paste(user, text):
    user.app.post_message(events.Paste(text))
    await user.pilot.pause()
    await user.settle()


async def test_a_truth_table_is_filled_in_trained_and_saved():
    async with using("article") as user:
        await user.press("f12 n p 2 enter minus 1 enter 1 enter 1 enter 1 f5")
        assert table_of(user) == {"x1": [-1, -1, 1, 1], "x2": [-1, 1, -1, 1], "y": [-1, 1, 1, 1]}
        assert user.state.run.diagnosis.accuracy == 1
        assert not list(Path().iterdir())
        await user.press("f12 t enter")
        assert Path("table.csv").read_text() == "x1,x2,y\n-1,-1,-1\n-1,1,1\n1,-1,1\n1,1,1\n"
        assert not user.state.outdated
        assert user.state.run.command == "tui-perceptron train table.csv"
        await user.press("f3")
        assert UNTITLED not in user.text


async def test_cells_names_rows_and_columns_change_and_are_undone(write):
    async with using(write(TABLE)) as user:
        original = table_of(user)
        await user.press("f12 e 7 up w t down down slash d slash c 9 insert 8 tab")
        assert table_of(user) == {
            "wt": [7, None, 3, 4, 5],
            "x1": [None, 8, 9, None, None],
            "kind": ["a", None, "b", "b", "c"],
        }
        assert user.state.roles.of_column == ("input", "input", "target")
        await user.press("slash x")
        assert user.state.roles.of_column == ("input", "target")
        await user.press("ctrl+z " * 8)
        assert (table_of(user), user.state.flag) == (original, "")
        await user.press("slash o")
        assert table_of(user)["size"][0] == 7
    assert Path("table.csv").read_text() == TABLE


async def test_a_pasted_table_brings_its_names_and_its_width():
    async with using("and") as user:
        await user.press("f12 n b enter")
        await paste(user, "a\tb\tc\tцена\r\n1,5\t2\t0\t7\r\n2,5\t1\t1\t8\r\n")
        assert table_of(user) == {"a": [1.5, 2.5], "b": [2, 1], "c": [0, 1], "цена": [7, 8]}
        assert user.state.roles.targets == [3]
        await user.press("down down 3 tab 4 enter 5")
        assert table_of(user)["a"] == [1.5, 2.5, 3, 5]


@pytest.mark.parametrize(
    "text",
    [
        "1,0\n0,1\n1,1\n",
        "a\tb\n1,250\t2,5\n3,125\t1\n",
        "a;b\n1,250;2\n3,125;1\n",
        'a,b\n"1,250",2\n"3,125",1\n',
        "a b\n1.250 2\n3 1\n",
        "A title\n\nsize,kind\n1.5,a\n2,b\n3,b\n",
        'note\ty\r\n"two\nlines"\t1\r\none\t2\r\n',
        "colour,kind\nred,a\nblue,b\nred,b\n",
    ],
)
async def test_a_paste_reads_as_the_same_text_does_in_a_file_and_saves_so(write, text):
    wanted = cells(tp.read_table(write(text, "same.txt")))
    async with using("and") as user:
        await user.press("f12 n b enter")
        await paste(user, text)
        assert table_of(user) == wanted
        await user.press("f2 enter")
    assert cells(tp.read_table("table.csv")) == wanted


@pytest.mark.parametrize(
    "table, text, wanted",
    [
        ("a;b\n7;0,5\n8;2\n", "1,250", {"a": [1.25, 8], "b": [0.5, 2]}),
        ("a;b\n7;0,5\n8;2\n", "1,5\n2,5\n", {"a": [1.5, 2.5], "b": [0.5, 2]}),
        ("a;b\n7;0,5\n8;2\n", "1,250\n2.5\n", {"a": [1250, 2.5], "b": [0.5, 2]}),
        ("a,b\n7,0.5\n8,2\n", "1,250", {"a": [1250, 8], "b": [0.5, 2]}),
        ("a,b\n7,0.5\n8,2\n", "1,0\n0,1\n", {"a": [1, 0], "b": [0, 1]}),
        ("a,b\n7,5\n8,2\n", "1,250\t2,5", {"a": [1.25, 8], "b": [2.5, 2]}),
    ],
)
async def test_a_paste_among_other_cells(write, table, text, wanted):
    async with using(write(table)) as user:
        await user.press("f12 e")
        await paste(user, text)
        assert table_of(user) == wanted


@pytest.mark.parametrize(
    "table, text, wanted",
    [
        ("a,b\n7,0.5\n8,2\n", "1,250\n2,500\n", [1250, 2500]),
        ("a;b\n7;3\n8;2\n", "1,5\n2,5\n", [1.5, 2.5]),
        ("a,b\n7,3\n8,2\n", "New York\nLas Vegas\n", ["New York", "Las Vegas"]),
        ("a,b\n7,3\n8,2\n", "12 kg\n13 kg\n", [12, 13]),
        ("a,b,c\n7,3,1\n8,2,0\n", "Wu, Al\nLee, Bo\n", ["Wu, Al", "Lee, Bo"]),
    ],
)
async def test_a_pasted_column_is_not_cut_without_asking(write, table, text, wanted):
    async with using(write(table)) as user:
        beside = table_of(user)["b"]
        await user.press("f12 e")
        await paste(user, text)
        await user.press("enter")
        assert (table_of(user)["a"], table_of(user)["b"]) == (wanted, beside)


async def test_a_paste_that_reads_either_way_asks():
    async with using("and") as user:
        await user.press("f12 n b enter")
        await paste(user, "1,250\t3\n2,500\t4\n")
        assert "Which number is 1,250?" in user.text
        await user.press("down enter")
        assert table_of(user)["x1"] == [1.25, 2.5]


async def test_rows_and_a_class_stay_left_out_as_the_rows_move(write):
    async with using(write(f"A title\n\n{TABLE}")) as user:
        await user.press("f12 e down slash l")
        assert (user.state.settings.without_lines, user.state.edits) == ("5", None)
        await user.press("up slash d ctrl+end up slash k f5")
        assert user.state.settings.without_class == ("c",)
        assert user.state.settings.without_lines == "2"
        assert user.sees("one_class_kept")


async def test_going_back_to_the_file_leaves_the_same_row_out(write):
    async with using(write(TABLE)) as user:
        await user.press("f12 e down down slash l up up slash d")
        assert user.state.settings.without_lines == "3"
        await user.press("ctrl+l down enter")
        assert user.state.settings.without_lines == "4"


async def test_after_training_save_still_offers_the_table(write):
    async with using(write("a;b\n1,5;2\n2,5;x\n3,5;7\n4,5;9\n")) as user:
        await user.press("f12 e 4 full_stop 2 5 0 f5 f2 enter enter down enter")
    assert Path("table.csv").read_text() == "a;b\n1,5;2\n2,5;4,250\n3,5;7\n4,5;9\n"


async def test_edits_come_back_and_reach_the_file_only_when_saved(write):
    async with using(write(TABLE)) as user:
        await user.press("f12 e down 2 full_stop 5")
    assert Path("table.csv").read_text() == TABLE
    async with using("table.csv", fresh=True) as user:
        assert "unsaved edits are back" in user.status
        await user.press("f2 enter down enter")
        assert Path("table.csv").read_text() == TABLE.replace("2,a", "2.5,a")
    async with using("table.csv") as user:
        assert user.state.editor is None


async def test_a_file_that_changed_meanwhile_is_not_offered_and_can_be_gone_back_to(write):
    async with using(write(TABLE)) as user:
        await user.press("f12 e 9")
    write(TABLE + "6,c\n")
    async with using("table.csv") as user:
        assert "The file has changed since" in user.status
        await user.press("f2")
        assert "table-edited.csv" in user.text
        await user.press("escape ctrl+l down enter")
        assert table_of(user)["size"] == [1.5, 2, 3, 4, 5, 6]
    async with using("table.csv") as user:
        assert user.state.edits is None


async def test_a_title_is_never_written_over(write):
    async with using(write(f"A title\n\n{TABLE}")) as user:
        await user.press("f12 e 9 f2")
        await user.type("table.csv")
        await user.press("enter")
        assert user.sees("more_than_a_table")
    assert Path("table.csv").read_text() == f"A title\n\n{TABLE}"


async def test_a_new_table_waits_while_another_is_open():
    async with using("and") as user:
        await user.press("f12 n b enter 4 2")
    async with using("iris") as user:
        assert "not saved yet" in user.status
        await user.press("f12 n enter")
        assert (table_of(user)["x1"], user.state.roles.targets) == ([42], [2])


async def test_the_top_line_keeps_its_parts_apart_with_the_longest_flag():
    async with using("and") as user:
        await user.press("f12 n t enter 0 enter 0 enter 0 enter 1 f5 f12 e 0")
        top = user.text.splitlines()[0]
        assert "(untitled) · 4 rows · 2 inputs → y " in top
        assert top.rstrip().endswith(" outdated, table unsaved")
