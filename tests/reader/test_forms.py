"""A table reads the same however it was saved."""

import csv
import gzip
import io
import itertools
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.findings import refused
from tui_perceptron.options.examples import EXAMPLES
from tui_perceptron.reader.delimited import blocks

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


def as_file(columns, marks, habit="none", end="\n", encoding="utf-8", header=True):
    separator, decimal = marks
    rows = [
        [repr(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row]
        for row in zip(*columns.values(), strict=True)
    ]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([list(columns)] * header + rows)
    return (end.join(HABITS[habit](text.getvalue().splitlines(), separator)) + end).encode(encoding)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - {"sine", "digits"}))
def test_respelled_examples_read_as_pandas_reads_the_clean_file(write, name, habit):
    clean = pd.read_csv(EXAMPLES[name].path).to_dict("list")
    for marks, end, encoding in zip(MARKS, itertools.cycle(ENDS), itertools.cycle(ENCODINGS)):
        data = as_file(clean, marks, habit, end, encoding)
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
    data = as_file(columns, marks, habit, end, encoding, header)
    table = tp.read_table(write(gzip.compress(data) if packed else data))
    assert list(cells(table).values()) == list(columns.values())
    assert table.named == header


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a;b\n1,5;2\n")))
    assert cells(tp.read_table("-")) == {"a": [1.5], "b": [2]}


@pytest.mark.parametrize("rows", [2, 200, 20_000])
@pytest.mark.parametrize(
    "header, encoding",
    [
        ("Масса;Скорость;Удой за год", "cp1251"),
        ("длина;ширина;класс", "koi8-r"),
        ("Größe;Länge;Höhe", "cp1252"),
        ("durée;débit;catégorie", "cp1252"),
        ("size;age;price (£)", "cp1252"),
        ("wysokość;ciężar;płeć", "cp1250"),
        ("μήκος;πλάτος;κατηγορία", "cp1253"),
        ("ağırlık;yaş;sınıf", "cp1254"),
        ("ความสูง;น้ำหนัก;อายุ", "cp874"),
        ("気温;売上;データ", "cp932"),
        ("身長;体重;年齢", "utf-8"),
        ("Масса;体重;Größe", "utf-16"),
    ],
)
def test_names_in_other_scripts(write, header, encoding, rows):
    body = "".join(f"{row},5;{row % 7};3\n" for row in range(rows))
    assert tp.read_table(write(f"{header}\n{body}".encode(encoding))).names == header.split(";")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_first_accent_far_down_the_file(write, encoding):
    text = "a,b\n" + "1,plain\n" * 30_000 + "2,très élevé\n" * 30_000
    assert tp.read_table(write(text.encode(encoding))).columns[1].labels == ("plain", "très élevé")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("form", ["€{}", "£{}", "¥{}", "{} €", "{}°", "${}"])
def test_a_symbol_in_every_cell(write, form, encoding):
    rows = "".join(f"{form.format(row % 9)};{form.format(row)}\n" for row in range(30))
    assert cells(tp.read_table(write(f"a;b\n{rows}".encode(encoding))))["b"] == list(range(30))


@pytest.mark.parametrize("sizes", [range(0), range(10**9)])
def test_a_file_of_several_blocks_keeps_every_digit_and_line_number(write, monkeypatch, sizes):
    monkeypatch.setattr(blocks, "WHOLE_FILE_BYTES", sizes)
    values = np.random.default_rng(0).normal(size=(120_000, 2))
    lines = ["Title", "a,b", *(f"{a!r},{b!r}" for a, b in values.tolist())]
    lines.insert(70_000, "")
    lines[9] = lines[9].replace(",", " , ")
    table = tp.read_table(write("\n".join(lines)))
    assert (np.column_stack([column.values for column in table.columns]) == values).all()
    assert table.line(119_999) == len(lines)
    lines[110_000] = "1.5,oops"
    with refused("stray_word", line=110_001, column="b"):
        cells(tp.read_table(write("\n".join(lines))))
