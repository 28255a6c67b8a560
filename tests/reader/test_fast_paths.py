"""Each shortcut of the readers gives what the plain way gives."""

import re
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_perceptron as tp
from tui_perceptron.reader import arff
from tui_perceptron.reader.delimited import blocks
from tui_perceptron.reader.frames import FrameReader
from tui_perceptron.table import cells, sheet

NEVER = re.compile("(?!)")
NUMERALS = st.text("-0123456789.,", max_size=8) | st.from_regex(r"-?[0-9]{1,4}[.,][0-9]{1,5}\Z")
ROWS = "".join(f"{row}.12345,-{row * row}.5001,1.0e-{row}\n" for row in range(1, 9))
DECIMAL_FILES = {
    "no header": ROWS,
    "title and quoted names": f'Lab 3\n\n"a","b","c"\n{ROWS}',
    "gaps": f"a,b,c\n{ROWS}1.5,,NA\n2.5\n{ROWS}",
    "blank and empty rows": f"a,b,c\n{ROWS}\n,,\n{ROWS}\n\n",
    "infinity": f"a,b,c\n{ROWS}inf,1.5,2.5\n",
    "decimal commas": f"a,b,c\n{ROWS}".replace(",", ";").replace(".", ","),
    "spaces": f"a,b,c\n{ROWS}".replace(",", "   "),
    "Windows": f"\ufeffa,b,c\n{ROWS}".replace("\n", "\r\n"),
}


def contents(table):
    columns = [(it.name, it.cells(slice(None)), it.fault, it.unusable) for it in table.columns]
    return columns, table.all_lines.tolist(), table.vacant_lines, table.notes


@pytest.mark.parametrize("name", DECIMAL_FILES)
def test_a_file_parsed_whole_is_as_it_is_in_blocks(write, monkeypatch, name):
    path = write(DECIMAL_FILES[name].encode())
    in_blocks = tp.read_table(path)
    monkeypatch.setattr(blocks, "WHOLE_FILE_BYTES", range(10**9))
    monkeypatch.delattr(blocks.BlockParser, "_split_blocks")  # so that it cannot fall back
    assert contents(tp.read_table(path)) == contents(in_blocks)


def test_plain_arff_rows_are_as_they_are_by_their_tokens(write, monkeypatch):
    head = "@relation r\n@attribute x real\n@attribute k {a,'b c',NA}\n@attribute s string\n@data\n"
    rows = ["1.5,a,one", "-2, 'b c', 'two  words'", "?,?,?", "3e2,NA,'NA'", "4,'a',1.0"]
    assert all(map(arff._PLAIN_ROW.fullmatch, rows))
    fast = tp.read_table(path := write(head + "\n".join(rows)))
    monkeypatch.setattr(arff, "_PLAIN_ROW", NEVER)
    assert contents(tp.read_table(path)) == contents(fast)


@given(NUMERALS)
def test_a_plain_number_is_as_the_full_parser_reads_it(cell):
    fast = cells.is_number(cell), cells.decimal_evidence(cell)
    with patch.object(cells, "_PLAIN_NUMBER", NEVER):
        assert (cells.is_number(cell), cells.decimal_evidence(cell)) == fast


@given(st.lists(NUMERALS, min_size=1, max_size=4), st.sampled_from(".,"))
def test_a_sheets_plain_numbers_are_as_the_full_parser_reads_them(texts, mark):
    typed = sheet.Sheet((sheet.SheetColumn("x", tuple(texts), mark),))
    fast = typed.table("t")
    with (
        patch.object(sheet, "_plain_numbers", return_value=None),
        patch.object(sheet, "_read_column", sheet._read_column.__wrapped__),
    ):
        assert contents(typed.table("t")) == contents(fast)


def test_an_array_transposed_in_blocks_is_as_numpy_transposes_it():
    array = np.random.default_rng(0).normal(size=(20_001, 30))
    assert ([column.values for column in FrameReader().table(array)[0].columns] == array.T).all()


def test_flat_records_are_as_they_are_when_flattened():
    records = [{"a": 1, "c": "x"}, {"a": None, "b": 2.5, "c": "y"}]
    flat, nested = (
        FrameReader().table([each | extra for each in records])[0] for extra in ({}, {"none": []})
    )
    assert contents(flat) == contents(nested)
