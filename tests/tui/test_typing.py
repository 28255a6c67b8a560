"""Typing and editing a table, by keys."""

from pathlib import Path

import pytest

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.pilot import using
from tui_perceptron.options.examples import UNTITLED

TABLE = "size,kind\n1.50,a\n2,a\n3,b\n4,b\n5,c\n"


def table_of(user):
    return cells(user.state.opened.table)


async def change_table(user, entry):
    await user.use("rows, columns, leave out")
    await user.pick(entry)


async def new_blank_table(user):
    await user.do("New table")
    await user.pick("Blank")
    await user.accept()


async def test_a_truth_table_is_filled_in_trained_and_saved():
    async with using("article") as user:
        await user.do("New table")
        await user.pick("Bipolar truth table")
        await user.answer("2")
        await user.type("-1\n1\n1\n1")
        await user.do("Start")
        assert table_of(user) == {"x1": [-1, -1, 1, 1], "x2": [-1, 1, -1, 1], "y": [-1, 1, 1, 1]}
        assert user.state.run.diagnosis.accuracy == 1
        assert not list(Path().iterdir())
        await user.do("Save the table")
        await user.accept()
        assert Path("table.csv").read_text() == "x1,x2,y\n-1,-1,-1\n-1,1,1\n1,-1,1\n1,1,1\n"
        assert not user.state.outdated
        assert user.state.run.command == "tui-perceptron train table.csv"
        await user.do("Open")
        assert UNTITLED not in user.text


async def test_cells_names_rows_and_columns_change_and_are_undone(write):
    async with using(write(TABLE)) as user:
        original = table_of(user)
        await user.do("Edit the table")
        await user.set_cell(2, "size", "7")
        await user.set_cell("names", "size", "wt")
        await user.go_to_cell(3, "wt")
        await change_table(user, "Delete this row")
        await change_table(user, "Add a column")
        await user.type("9")
        await user.use("add a row")
        await user.type("8")
        assert table_of(user) == {
            "wt": [7, None, 3, 4, 5],
            "x1": [None, 8, 9, None, None],
            "kind": ["a", None, "b", "b", "c"],
        }
        assert user.state.roles.of_column == ("input", "input", "target")
        await user.go_to_cell(3, "kind")
        await change_table(user, "Delete this column")
        assert user.state.roles.of_column == ("input", "target")
        for _ in range(8):  # once for each edit above
            await user.use("undo")
        assert (table_of(user), user.state.flag) == (original, "")
        await change_table(user, "Redo")
        assert table_of(user)["size"][0] == 7
    assert Path("table.csv").read_text() == TABLE


async def test_a_pasted_table_brings_its_names_and_its_width():
    async with using("and") as user:
        await new_blank_table(user)
        await user.paste("a\tb\tc\tцена\r\n1,5\t2\t0\t7\r\n2,5\t1\t1\t8\r\n")
        assert table_of(user) == {"a": [1.5, 2.5], "b": [2, 1], "c": [0, 1], "цена": [7, 8]}
        assert user.state.roles.targets == [3]
        await user.set_cell("+", "a", "3\t4\n5")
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
    expected = cells(tp.read_table(write(text, "same.txt")))
    async with using("and") as user:
        await new_blank_table(user)
        await user.paste(text)
        assert table_of(user) == expected
        await user.do("Save")
        await user.accept()
    assert cells(tp.read_table("table.csv")) == expected


@pytest.mark.parametrize(
    "table, text, expected",
    [
        ("a;b\n7;0,5\n8;2\n", "1,250", {"a": [1.25, 8], "b": [0.5, 2]}),
        ("a;b\n7;0,5\n8;2\n", "1,5\n2,5\n", {"a": [1.5, 2.5], "b": [0.5, 2]}),
        ("a;b\n7;0,5\n8;2\n", "1,250\n2.5\n", {"a": [1250, 2.5], "b": [0.5, 2]}),
        ("a,b\n7,0.5\n8,2\n", "1,250", {"a": [1250, 8], "b": [0.5, 2]}),
        ("a,b\n7,0.5\n8,2\n", "1,0\n0,1\n", {"a": [1, 0], "b": [0, 1]}),
        ("a,b\n7,5\n8,2\n", "1,250\t2,5", {"a": [1.25, 8], "b": [2.5, 2]}),
    ],
)
async def test_a_paste_among_other_cells(write, table, text, expected):
    async with using(write(table)) as user:
        await user.do("Edit the table")
        await user.paste(text)
        assert table_of(user) == expected


@pytest.mark.parametrize(
    "table, text, expected",
    [
        ("a,b\n7,0.5\n8,2\n", "1,250\n2,500\n", [1250, 2500]),
        ("a;b\n7;3\n8;2\n", "1,5\n2,5\n", [1.5, 2.5]),
        ("a,b\n7,3\n8,2\n", "New York\nLas Vegas\n", ["New York", "Las Vegas"]),
        ("a,b\n7,3\n8,2\n", "12 kg\n13 kg\n", [12, 13]),
        ("a,b,c\n7,3,1\n8,2,0\n", "Wu, Al\nLee, Bo\n", ["Wu, Al", "Lee, Bo"]),
    ],
)
async def test_a_pasted_column_is_not_cut_without_asking(write, table, text, expected):
    async with using(write(table)) as user:
        beside = table_of(user)["b"]
        await user.do("Edit the table")
        await user.paste(text)
        await user.accept()
        assert (table_of(user)["a"], table_of(user)["b"]) == (expected, beside)


async def test_a_paste_that_reads_either_way_asks():
    async with using("and") as user:
        await new_blank_table(user)
        await user.paste("1,250\t3\n2,500\t4\n")
        assert "Which number is 1,250?" in user.text
        await user.pick("1.25: the decimal mark is a comma")
        assert table_of(user)["x1"] == [1.25, 2.5]


async def test_rows_and_a_class_stay_left_out_as_the_rows_move(write):
    async with using(write(f"A title\n\n{TABLE}")) as user:
        await user.do("Edit the table")
        await user.go_to_cell(5, "size")
        await change_table(user, "Leave this row out")
        assert (user.state.settings.without_lines, user.state.edits) == ("5", None)
        await user.go_to_cell(4, "size")
        await change_table(user, "Delete this row")
        await user.go_to_cell(5, "size")  # the last, now that the title is gone
        await change_table(user, "Leave its class out")
        await user.do("Start")
        assert user.state.settings.without_class == ("c",)
        assert user.state.settings.without_lines == "2"
        assert user.sees("one_class_kept")


async def test_going_back_to_the_file_leaves_the_same_row_out(write):
    async with using(write(TABLE)) as user:
        await user.do("Edit the table")
        await user.go_to_cell(4, "size")
        await change_table(user, "Leave this row out")
        await user.go_to_cell(2, "size")
        await change_table(user, "Delete this row")
        assert user.state.settings.without_lines == "3"
        await user.do("Reload")
        await user.pick("Drop them")
        assert user.state.settings.without_lines == "4"


async def test_after_training_save_still_offers_the_table(write):
    async with using(write("a;b\n1,5;2\n2,5;x\n3,5;7\n4,5;9\n")) as user:
        await user.do("Edit the table")
        await user.type("4.250")
        await user.do("Start", "Save")
        await user.pick("The table")
        await user.accept()
        await user.pick("Overwrite it")
    assert Path("table.csv").read_text() == "a;b\n1,5;2\n2,5;4,250\n3,5;7\n4,5;9\n"


async def test_edits_come_back_and_reach_the_file_only_when_saved(write):
    async with using(write(TABLE)) as user:
        await user.do("Edit the table")
        await user.set_cell(3, "size", "2.5")
    assert Path("table.csv").read_text() == TABLE
    async with using("table.csv", fresh=True) as user:
        assert "unsaved edits are back" in user.status
        await user.do("Save")
        await user.accept()
        await user.pick("Overwrite it")
        assert Path("table.csv").read_text() == TABLE.replace("2,a", "2.5,a")
    async with using("table.csv") as user:
        assert user.state.editor is None


async def test_a_file_that_changed_meanwhile_is_not_offered_and_can_be_gone_back_to(write):
    async with using(write(TABLE)) as user:
        await user.do("Edit the table")
        await user.type("9")
    write(TABLE + "6,c\n")
    async with using("table.csv") as user:
        assert "The file has changed since" in user.status
        await user.do("Save")
        assert "table-edited.csv" in user.text
        await user.cancel()
        await user.do("Reload")
        await user.pick("Drop them")
        assert table_of(user)["size"] == [1.5, 2, 3, 4, 5, 6]
    async with using("table.csv") as user:
        assert user.state.edits is None


async def test_a_title_is_never_written_over(write):
    async with using(write(f"A title\n\n{TABLE}")) as user:
        await user.do("Edit the table")
        await user.type("9")
        await user.do("Save")
        await user.answer("table.csv")
        assert user.sees("more_than_a_table")
    assert Path("table.csv").read_text() == f"A title\n\n{TABLE}"


async def test_a_new_table_waits_while_another_is_open():
    async with using("and") as user:
        await new_blank_table(user)
        await user.type("42")
    async with using("iris") as user:
        assert "not saved yet" in user.status
        await user.do("New table")
        await user.pick("Go on with it")
        assert (table_of(user)["x1"], user.state.roles.targets) == ([42], [2])


async def test_the_top_line_keeps_its_parts_apart_with_the_longest_flag():
    async with using("and") as user:
        await user.do("New table")
        await user.pick("Truth table")
        await user.accept()
        await user.type("0\n0\n0\n1")
        await user.do("Start", "Edit the table")
        await user.type("0")
        top = user.text.splitlines()[0]
        assert "(untitled) · 4 rows · 2 inputs → y " in top
        assert top.rstrip().endswith(" outdated, table unsaved")
