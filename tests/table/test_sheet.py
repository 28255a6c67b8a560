"""A table as typed cells: read like its file, and saved without loss."""

from pathlib import Path

import openpyxl
import pytest

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.findings import holds, refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.options.examples import EXAMPLES
from tui_perceptron.options.reading import Reading
from tui_perceptron.reader.formats import open_table
from tui_perceptron.reader.sheets import read_pasted, sheet_of
from tui_perceptron.report.sheet_file import require_sheet_path, write_sheet
from tui_perceptron.table.sheet import blank_sheet

PLAIN = [
    "id,size,ok\n007,1.50,Yes\n008,NA,yes\n009,2e1,no\n",
    'масса;цена\n1,234;"5 kg"\n2,5;6 kg\n;\n3,0;7 kg\n',
    "1 2 3\n4 5 6\n7 8 9\n",
    'name\tx\n"a\tb"\t$1,000\nc\t$2,500.5\n',
]
MORE_THAN_A_TABLE = [
    "My measurements\n\na,b\n1,2\n3,4\n",
    "a,b\n# checked twice\n1,2\n3,4\n",
    "k,a,b\nx,1,2\ny,3,4\nz,1,1\nTotal,5,7\n",
    "a,b\ncm,kg\n1,2\n3,4\n",
    "a,a\n1,2\n3,4\n",
    '[{"a": 1, "b": 2}, {"a": 3, "b": 4}]',
    "Dear diary,\ntoday it rained, and, well, so on.\n",
]


def sheet_from(source):
    return sheet_of(open_table(source, Reading(), Stop()), Stop())[0]


@pytest.mark.parametrize("text", PLAIN)
def test_a_sheet_is_read_like_its_file_and_keeps_its_spellings(write, text):
    sheet = sheet_from(source := write(text))
    assert cells(sheet.table("t")) == cells(tp.read_table(source))
    require_sheet_path(Path(source))
    write_sheet(sheet, Path(source))
    assert Path(source).read_text("utf-8-sig") == text.replace('"5 kg"', "5 kg")


@pytest.mark.parametrize("text", MORE_THAN_A_TABLE)
def test_no_sheet_replaces_a_file_that_holds_more(write, text):
    with refused("more_than_a_table"):
        require_sheet_path(Path(write(text)))


def test_a_workbook_is_never_replaced_and_its_text_stays_text():
    book = openpyxl.Workbook()
    for row in (["k", "x"], ["@SUM(1)", -1.5], ["b", 2], ["b", 3]):
        book.active.append(row)
    for name, kind in (("t.xlsx", "saved_as_text"), ("t.csv", "more_than_a_table")):
        book.save(name)
        with refused(kind):
            require_sheet_path(Path(name))
    write_sheet(sheet_from("t.xlsx"), Path("new.csv"))
    assert Path("new.csv").read_text() == "k,x\n'@SUM(1),-1.5\nb,2\nb,3\n"


def test_a_stray_word_is_there_to_be_corrected(write):
    sheet = sheet_from(write("a,b\n1.5,2\n3,tree\n5,6\n"))
    assert holds(sheet.table("t").columns[1].fault, "stray_word", line=3)
    assert cells(sheet.with_cells(1, 1, [["4"]]).table("t"))["b"] == [2, 4, 6]


def pasted_cells(text):
    return read_pasted(text, blank_sheet(1)).rows


def test_pasting_grows_the_sheet_up_to_its_limit():
    sheet = blank_sheet(1, rows=1).with_cells(1, 1, pasted_cells("1\t2\r\n3\r\n"))
    assert list(sheet.rows) == [("", "", ""), ("", "1", "2"), ("", "3", "")]
    assert pasted_cells("a\tb\r\r1\t2\r\r") == [["a", "b"], ["1", "2"]]
    assert pasted_cells("1\r\r2\r") == [["1"], [""], ["2"]]
    assert pasted_cells("x\n0,5\n1,5\n") == [["x"], ["0,5"], ["1,5"]]
    assert [pasted_cells(it) for it in ("Smith, J", "1,0,1")] == [[["Smith, J"]], [["1", "0", "1"]]]
    with refused("too_large_to_edit"):
        sheet.with_cells(0, 0, [["1"] * 1000] * 1000)


def test_the_truth_command_writes_a_table_that_trains(cli):
    assert cli("truth t.csv --bipolar --answers 0111").status == 0
    assert Path("t.csv").read_text() == "x1,x2,y\n-1,-1,-1\n-1,1,1\n1,-1,1\n1,1,1\n"
    assert cli("train t.csv --json").json["accuracy"] == 1
    assert cli("truth t.csv --inputs 3").refuses("other_kind")
    assert cli("truth u.csv --answers 01").refuses("wrong_answers", rows=4)


def test_rows_that_are_left_out_are_as_if_deleted(write):
    lines = EXAMPLES["iris"].path.read_text().splitlines(keepends=True)
    kept = write("".join([lines[0], *lines[51:59], *lines[62:]]))
    result = tp.train("iris", without_class="Setosa", without_lines="60-62")
    assert (result.model.weights == tp.train(kept).model.weights).all()
    assert holds(result.findings, "omitted", rows=53)
    assert result.model.test(tp.read_table("iris")).rows == 100


def test_what_is_to_be_left_out_must_be_there():
    assert tp.train("digits", without_class=range(2, 10)).model.labels == {"digit": (0, 1)}
    for options, kind in (
        ({"without_class": "rose"}, "no_such_class"),
        ({"without_lines": 500}, "no_such_line"),
        ({"without_lines": "1-999"}, "no_rows_left"),
        ({"without_lines": "9-3"}, "bad_value"),
    ):
        with refused(kind):
            tp.train("iris", **options)
