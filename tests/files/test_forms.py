"""A table reads the same however it was saved."""

import csv
import gzip
import io
import itertools
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.data import cells
from tui_perceptron.files import blocks
from tui_perceptron.files.examples import EXAMPLES

MARKS = [(",", "."), (",", ","), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", ".")]
MARKS += [(" ", "."), (" ", ",")]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp1252"]
ENDS = ["\n", "\r\n", "\r"]
HABITS = {
    "none": lambda lines, separator: lines,
    "title": lambda lines, separator: ["Lab 3, second series", "", *lines],
    "sheet title": lambda lines, separator: ["Results" + separator * 2, *lines],
    "comments": lambda lines, separator: ["# made by a script", "# 2 runs", *lines],
    "blank rows": lambda lines, separator: ["", *lines[:3], "", *lines[3:], "", ""],
    "empty rows": lambda lines, separator: [*lines[:3], separator * 2, *lines[3:], separator * 2],
    "empty columns": lambda lines, separator: [line + separator * 2 for line in lines],
    "padding": lambda lines, separator: [
        " " + (line if '"' in line else line.replace(separator, f" {separator} ")) for line in lines
    ],
}


def spelled(columns, marks, habit="none", end="\n", encoding="utf-8", header=True):
    separator, decimal = marks
    rows = [
        [repr(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row]
        for row in zip(*columns.values(), strict=True)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([list(columns)] * header + rows)
    return (end.join(HABITS[habit](text.getvalue().splitlines(), separator)) + end).encode(encoding)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", EXAMPLES)
def test_respelled_examples_read_as_pandas_reads_the_clean_file(write, name, habit):
    clean = pd.read_csv(EXAMPLES[name].path).to_dict("list")
    for marks, end, encoding in zip(MARKS, itertools.cycle(ENDS), itertools.cycle(ENCODINGS)):
        data = spelled(clean, marks, habit, end, encoding)
        assert cells(tp.read_table(write(data))) == clean, (marks, end, encoding)


@st.composite
def tables(draw):
    rows = draw(st.integers(4, 12))
    decimals = st.integers(-(10**7), 10**7).map(lambda whole: (10 * whole + 3) / 10_000)
    kinds = [decimals, st.integers(-999, 999), st.sampled_from(["red", "green", "blue"])]
    columns = [decimals, *draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=5))]
    return {
        f"col{letter}": draw(st.lists(kind, min_size=rows, max_size=rows))
        for letter, kind in zip("ABCDEF", draw(st.permutations(columns)), strict=False)
    }


@settings(max_examples=250)
@given(
    tables(),
    *map(st.sampled_from, (MARKS, list(HABITS), ENDS, ENCODINGS)),
    st.booleans(),
    st.booleans(),
)
def test_any_table_in_any_form_reads_back_equal(
    write, columns, marks, habit, end, encoding, header, packed
):
    # Without a header, "Plot 1,5" has two fair readings, and a title may pass for the names.
    assume(header or (marks != (" ", ",") and habit not in ("title", "comments")))
    data = spelled(columns, marks, habit, end, encoding, header)
    table = tp.read_table(write(gzip.compress(data) if packed else data))
    assert list(cells(table).values()) == list(columns.values())
    assert table.named == header


PIECES = [*(bytes([byte]) for byte in b'0129.,;|\t \n\r"#%-ea?\0\xff'), b"NA", b"1,5\n", b"a,b\n"]
OPENINGS = [b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\xff\xfe", b"\xef\xbb\xbf"]
OPENINGS += [b"a,b\n1,2\n", b"@relation r\n@attribute a real\n@data\n"]


@settings(max_examples=600)
@given(
    st.sampled_from(OPENINGS),
    st.binary(max_size=80) | st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join),
)
def test_any_bytes_give_a_table_or_a_clear_refusal(write, opening, rest):
    try:
        table = tp.read_table(write(opening + rest))
    except tp.InputError as refusal:
        assert len(str(refusal).split()) >= 3
    else:
        assert {len(column.values) for column in table.columns} == {len(table.lines)} != {0}


SHEET = [["Report"], [], ["mass", "kind", "y"], [1.234, "a", 2], [950, "b", None], [-0.5, "a", 7]]
SHEET_CELLS = {"mass": [1.234, 950, -0.5], "kind": ["a", "b", "a"], "y": [2, None, 7]}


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
    assert tp.read_table("book.xlsx", sheet="second").names == ["p", "q"]
    with pytest.raises(tp.InputError, match="Sheet, First, Second"):
        tp.read_table("book.xlsx", sheet="Third")


def test_arff(write):
    text = (
        "% weather\n@RELATION w\n@attribute 'air temp' numeric\n@attribute grade {1,2}\n"
        "@attribute sky {'not clear',clear}\n@data\n% first\n1.5,2,'not clear'\n?,1,clear\n"
    )
    expected = {"air temp": [1.5, None], "grade": ["2", "1"], "sky": ["not clear", "clear"]}
    assert cells(tp.read_table(write(text, "w.arff"))) == expected


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a;b\n1,5;2\n")))
    assert cells(tp.read_table("-")) == {"a": [1.5], "b": [2]}


@pytest.mark.parametrize(
    "header, encoding",
    [
        ("Масса;Скорость;Удой за год", "cp1251"),
        ("Größe;Länge;Höhe", "cp1252"),
        ("身長;体重;年齢", "utf-8"),
        ("Масса;体重;Größe", "utf-16"),
    ],
)
def test_names_in_other_scripts(write, header, encoding):
    table = tp.read_table(write(f"{header}\n1,5;2;3\n2,5;3;4\n".encode(encoding)))
    assert table.names == header.split(";")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("form", ["€{}", "£{}", "{} €", "{}°", "${}"])
def test_a_symbol_in_every_cell(write, form, encoding):
    rows = "".join(f"{form.format(row % 9)};{form.format(row)}\n" for row in range(30))
    assert cells(tp.read_table(write(f"a;b\n{rows}".encode(encoding))))["b"] == list(range(30))


@pytest.mark.parametrize("at_once", [range(0), range(10**9)])
def test_a_file_of_several_blocks_keeps_every_digit_and_line_number(write, monkeypatch, at_once):
    monkeypatch.setattr(blocks, "AT_ONCE", at_once)
    values = np.random.default_rng(0).normal(size=(120_000, 2))
    lines = ["Title", "a,b", *(f"{a!r},{b!r}" for a, b in values.tolist())]
    lines.insert(70_000, "")
    lines[9] = lines[9].replace(",", " , ")
    table = tp.read_table(write("\n".join(lines)))
    assert (np.column_stack([column.values for column in table.columns]) == values).all()
    assert table.line(119_999) == len(lines)
    lines[110_000] = "1.5,oops"
    with pytest.raises(tp.InputError, match="Line 110001, column b"):
        cells(tp.read_table(write("\n".join(lines))))
