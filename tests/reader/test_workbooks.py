import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.findings import refused
from tui_perceptron.base.findings import Finding

SHEET = [["Report"], [], ["mass", "kind", "y"], [1.234, "a", 2], [950, "b", None], [-0.5, "a", 7]]
SHEET_CELLS = {"mass": [1.234, 950, -0.5], "kind": ["a", "b", "a"], "y": [2, None, 7]}
PLAIN = [["a", "b", "y"], *([a, a * a % 5, 2 * a] for a in range(6))]


def xlsx(rows, **more):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for position, value in more.items():
        book.active[position] = value
    book.save("book.xlsx")
    return "book.xlsx"


def ods(*rows):
    """Each row is its cells' attributes, after how often it is repeated."""
    book, table = OpenDocumentSpreadsheet(), Table(name="Data")
    for repeats, *row in rows:
        table.addElement(element := TableRow(numberrowsrepeated=repeats))
        for cell in row:
            given = cell if isinstance(cell, dict) else {"valuetype": "float", "value": cell}
            element.addElement(TableCell(**given))
    book.spreadsheet.addElement(table)
    book.save("book.ods")
    return "book.ods"


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_workbooks(name):
    pd.DataFrame([[*row, None, None, None][:3] for row in SHEET]).to_excel(
        name, header=False, index=False
    )
    assert cells(tp.read_table(name)) == SHEET_CELLS


def test_an_old_excel_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, values in enumerate(SHEET):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save("book.xls")
    assert cells(tp.read_table("book.xls")) == SHEET_CELLS


def test_a_sheet_of_notes_is_passed_over_and_any_sheet_can_be_chosen():
    book = openpyxl.Workbook()
    book.active.append(["Read the next sheet"])
    for name, rows in (("First", SHEET), ("Second", [["p", "q"], [1, 2], [3, 5]])):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("book.xlsx")
    assert cells(tp.read_table("book.xlsx")) == SHEET_CELLS
    for choice in ("second", 3):
        assert tp.read_table("book.xlsx", sheet=choice).names == ["p", "q"]
    with refused("no_sheet", sheets=["Sheet", "First", "Second"]):
        tp.read_table("book.xlsx", sheet="Third")


def test_a_hidden_sheet_is_read_only_when_asked_for():
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Data")):
        for row in ([sheet.title, "y"], [1, 2], [3, 4]):
            sheet.append(row)
    book.active = 1
    book["Sheet"].sheet_state = "hidden"
    book.save("book.xlsx")
    assert tp.read_table("book.xlsx").names == ["Data", "y"]
    assert tp.read_table("book.xlsx", sheet="Sheet").names == ["Sheet", "y"]


@pytest.mark.parametrize("name", ["book.xlsx", "book.ods"])
def test_a_merged_label_belongs_to_each_of_its_rows(name):
    frame = pd.DataFrame({"group": list("pppqq"), "a": [1, 2, 3, 1, 2], "y": [5, 6, 7, 8, 9]})
    frame.set_index(["group", "a"]).to_excel(name, merge_cells=True)
    assert cells(tp.read_table(name)) == frame.to_dict("list")


def with_values(name, value):
    """As a program saves it that gives every formula this value."""
    with zipfile.ZipFile(name) as old, zipfile.ZipFile("valued.xlsx", "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"<v />", b"<v>%d</v>" % value))
    return "valued.xlsx"


def test_formulas_that_were_never_computed_are_refused_where_they_are_used():
    name = xlsx([PLAIN[0], *([a, b, f"=2*A{a + 2}"] for a, b, _ in PLAIN[1:])])
    for each in (name, with_values(name, 0)):
        with refused("uncomputed", line=2, column="y"):
            tp.train(each)
    assert tp.train(name, ignore="y").model.targets.names == ["b"]
    assert cells(tp.read_table(with_values(name, 7)))["y"] == [7] * 6
    with refused("uncomputed", line=1, column="x3"):
        tp.train(ods(*((1, a, a * a, {"formula": "of:=1"}) for a in range(4))))


def test_an_uncomputed_total_is_only_a_total():
    rows = [["k", "y"], ["p", 1], ["q", 2], ["p", 4], ["Total", "=SUM(B2:B4)"]]
    assert cells(tp.read_table(xlsx(rows)))["y"] == [1, 2, 4]


@pytest.mark.parametrize("far", ["CM1048576", "XFD1048576", "B900000", "ZZ9000"])
def test_a_far_cell_is_left_out_with_a_note(far):
    expected = cells(tp.read_table(xlsx(PLAIN)))
    table = tp.read_table(xlsx(PLAIN, **{far: "oops"}))
    assert (cells(table), table.notes) == (expected, (Finding("far_cells", cells=[far]),))


def test_cells_scattered_over_a_sheet_are_refused():
    diagonal = {f"{openpyxl.utils.get_column_letter(n)}{500 * n}": 1 for n in range(1, 400)}
    with refused("scattered_cells", last="OI199500"):
        tp.read_table(xlsx([], **diagonal))
    with refused("scattered_cells", last="CM1000003"):
        tp.read_table(ods((2, 1, 2), (10**6, {}), (1, {"numbercolumnsrepeated": 90}, 5)))


def test_lines_are_the_sheets_own_and_empty_rows_keep_their_answers_apart():
    rows = [[], [None, "x", "y"], [None, 1, 2], [], [None, 2, 4], [None, 3, 6]]
    table = tp.read_table(xlsx(rows))
    assert table.lines.tolist() == [3, 5, 6]
    answers = tp.train(table).model.predict(table)[:, 0]
    assert answers == pytest.approx([2, float("nan"), 4, 6], nan_ok=True)
