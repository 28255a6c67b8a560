"""The formats other than delimited text and workbooks, and archives of them all."""

import bz2
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.findings import holds, kinds_of, refused
from tui_perceptron.base.findings import Finding
from tui_perceptron.base.stop import Stop, StoppedError
from tui_perceptron.options.reading import Reading
from tui_perceptron.reader import archives, source
from tui_perceptron.reader.formats import open_table
from tui_perceptron.table import schema


def zipped(data, **others):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"data/table": data, **others}.items():
            archive.writestr(name, content)
    return packed.getvalue()


def written_by(write):
    write(file := io.BytesIO())
    return file.getvalue()


def as_arff(frame, sparse=False):
    head = "".join(f"@attribute {name} numeric\n" for name in frame)
    rows = (
        "{" + ", ".join(f"{position} {cell!r}" for position, cell in enumerate(row) if cell) + "}"
        if sparse
        else ",".join(map(repr, row))
        for row in frame.to_numpy().tolist()
    )
    return (f"@relation r\n{head}@data\n" + "\n".join(rows)).encode()


def as_fann(frame):
    rows = (" ".join(map(repr, row[:-1])) + f"\n{row[-1]!r}\n" for row in frame.to_numpy().tolist())
    return f"{len(frame)} {frame.shape[1] - 1} 1\n{''.join(rows)}".encode()


def as_libsvm(frame):
    x, y = frame.iloc[:, :-1].to_numpy(), frame.iloc[:, -1].to_numpy()
    return written_by(lambda file: dump_svmlight_file(x, y, file, zero_based=False))


PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress, zipped]
FORMATS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "json lines": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "json records": lambda frame: frame.to_json(orient="records", indent=2).encode(),
    "json by column": lambda frame: frame.to_json().encode(),
    "json by row": lambda frame: frame.to_json(orient="index").encode(),
    "json split": lambda frame: frame.to_json(orient="split").encode(),
    "json table": lambda frame: frame.to_json(orient="table", index=False).encode(),
    "json values": lambda frame: frame.to_json(orient="values").encode(),
    "json lists": lambda frame: json.dumps(frame.to_dict("list")).encode(),
    "arff": as_arff,
    "sparse arff": lambda frame: as_arff(frame, sparse=True),
    "fann": as_fann,
    "libsvm": as_libsvm,
    "parquet": lambda frame: frame.to_parquet(),
    "xlsx": lambda frame: written_by(lambda file: frame.to_excel(file, index=False)),
}
SMALL = pd.DataFrame({"a": [1.5, 0, 7, 1], "b": [0, 3, 4.25, 1], "y": [1.0, -1, 1, -1]})


@st.composite
def frames(draw):
    numbers = st.just(0.0) | st.integers(-9999, 9999).map(lambda whole: whole / 16)
    width = draw(st.integers(2, 5))
    rows = draw(st.lists(st.lists(numbers, min_size=width, max_size=width), min_size=2, max_size=8))
    return pd.DataFrame([*rows, [0.5] * width], columns=list("abcde"[:width]))


@settings(max_examples=25)
@pytest.mark.parametrize("form", FORMATS)
@given(frames(), st.sampled_from(PACKERS))
def test_any_table_reads_back_equal(write, form, frame, pack):
    table = tp.read_table(write(pack(FORMATS[form](frame)), "table"))
    assert list(cells(table).values()) == frame.T.to_numpy().tolist()


def table_or_refusal(path):
    try:
        table = tp.read_table(path)
    except tp.InputError as refusal:
        assert len(str(refusal).split()) >= 3
    else:
        assert {len(column.values) for column in table.columns} == {len(table.lines)} != {0}


PIECES = [bytes([byte]) for byte in b"0129.,;:|\t \n\r\"'#%-ea?{}[]\\\0\xff"]
PIECES += [b"NA", b"1,5\n", b"a,b\n", b'"a":', b" 1:2"]
JUNK = st.binary(max_size=80) | st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join)
OPENINGS = [b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\xff\xfe", b"\xef\xbb\xbf"]
OPENINGS += [b"a,b\n1,2\n", b"@relation r\n@attribute a real\n@data\n", b"@relation r\n@attribute "]
OPENINGS += [b'{"a":', b"[[", b"1 1:1 2:1\n", b"2 1 1\n", b"PAR1\x15", b"\xfd7zXZ\0"]


@settings(max_examples=800)
@given(st.sampled_from(OPENINGS), JUNK)
def test_any_bytes_give_a_table_or_a_clear_refusal(write, opening, rest):
    table_or_refusal(write(opening + rest))


@settings(max_examples=40)
@pytest.mark.parametrize("form", FORMATS)
@given(st.sampled_from(PACKERS), st.booleans(), st.floats(0, 1), st.integers(0, 9), JUNK)
def test_damage_gives_a_table_or_a_clear_refusal(write, form, pack, inside, fraction, lost, junk):
    def damaged(data):
        position = int(fraction * len(data))
        return data[:position] + junk[:9] + data[position + lost :]

    data = FORMATS[form](SMALL)
    table_or_refusal(write(pack(damaged(data)) if inside else damaged(pack(data))))


@pytest.mark.parametrize("pack", PACKERS)
def test_the_size_limit_holds_in_every_archive(write, monkeypatch, pack):
    monkeypatch.setattr(source, "MAX_BYTES", 5_000)
    monkeypatch.setattr(archives, "MAX_UNMEASURED_BYTES", 100)
    assert len(tp.read_table(write(pack(b"1,2\n" * 1_000)))) == 1_000
    with refused("too_many_bytes"):
        tp.read_table(write(pack(b"1,2\n" * 2_000)))


@pytest.mark.parametrize("form", FORMATS)
def test_the_limit_on_columns_holds_in_every_format(write, monkeypatch, form):
    monkeypatch.setattr(schema, "MAX_COLUMNS", 2)
    with refused("too_many_columns", columns=3):
        tp.read_table(write(FORMATS[form](SMALL)))


@pytest.mark.parametrize("form", ["json lines", "sparse arff", "libsvm", "parquet"])
def test_the_limit_on_cells_holds_where_few_bytes_can_stand_for_many(write, monkeypatch, form):
    monkeypatch.setattr(schema, "MAX_CELLS", 11)
    with refused("unfolds_too_far", limit=11):
        tp.read_table(write(FORMATS[form](SMALL)))


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_obeys_stop(write, form):
    (stop := Stop()).request()
    with pytest.raises(StoppedError):
        open_table(write(FORMATS[form](SMALL)), Reading(), stop)


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_goes_through_the_commands(cli, write, form):
    name = write(FORMATS[form](SMALL), "t.json" if "json" in form else "t.data")
    assert cli("inspect --json", name).json["rows"] == 4
    assert cli("train --save m.json --json", name).json["accuracy"] == 1
    assert cli("predict m.json", name).out.split()[1:] == ["1", "-1", "1", "-1"]


def test_a_zip_of_several_tables_asks_which(write):
    extras = {"README.txt": "Read me", "__MACOSX/._table": "x", "table.names": "a: b"}
    assert tp.read_table(write(zipped("a,b\n1,2\n", **extras))).names == ["a", "b"]
    name = write(zipped("a,b\n1,2\n", **{"test.csv.gz": gzip.compress(b"c,d\n1,2\n")}))
    with refused("several_tables", tables=["data/table", "test.csv.gz"]):
        tp.read_table(name)
    assert tp.read_table(name, sheet="test.csv.gz").names == ["c", "d"]


def test_a_file_and_a_sheet_in_it_can_be_chosen_from_a_zip(write):
    def two_sheets(file):
        with pd.ExcelWriter(file, engine="openpyxl") as book:
            for name in "AB":
                SMALL.rename(columns={"y": name}).to_excel(book, sheet_name=name, index=False)

    others = {"b.xlsx": written_by(two_sheets), "licenses_sold.csv": "n,m\n1,2\n"}
    name = write(zipped("a,b\n1,2\n", **others))
    assert holds(tp.read_table(name, sheet="b.xlsx").notes, "sheet_chosen", member="b.xlsx")
    assert tp.read_table(name, sheet="b.xlsx/B").names[-1] == "B"
    assert tp.read_table(name, sheet="licenses_sold.csv").names == ["n", "m"]


RECORDS, ROWS = SMALL.to_dict("records"), SMALL.to_numpy().tolist()


@pytest.mark.parametrize(
    "document",
    [
        {"data": RECORDS, "errors": [], "n": 4},
        {"result": {"records": RECORDS}},
        {"name": "x", **SMALL.to_dict("list")},
        {"columns": [*SMALL], "rows": ROWS},
        {"data": [row[:2] for row in ROWS], "target": SMALL.y.tolist(), "names": ["a", "b"]},
        SMALL.set_axis(list("pqrs")).to_dict(),
        SMALL.set_axis(list("pqrs")).to_dict("index"),
        pd.DataFrame(ROWS).to_dict("index"),
        [list(map(str, row)) for row in ROWS],
    ],
)
def test_json_in_the_shapes_that_programs_give_it(write, document):
    table = tp.read_table(write(json.dumps(document)))
    assert list(cells(table).values()) == SMALL.T.to_numpy().tolist()


def test_json_with_several_tables_asks_which(write):
    name = write(json.dumps({"train": RECORDS, "test": RECORDS[:1]}))
    with refused("several_tables", tables=["train", "test"]):
        tp.read_table(name)
    assert len(tp.read_table(name, sheet="test")) == 1


def test_a_tar_is_not_taken_for_text(write):
    with tarfile.open("t.tar.gz", "w:gz") as archive:
        archive.add(write("a,b\n1,2\n3,4\n"))
    with refused("unknown_format"):
        tp.read_table("t.tar.gz")


ARFF = r"""% weather
@RELATION w
@attribute 'driver\'s age' numeric % years
@attribute grade {1,2}
@attribute sky {'not, clear',clear,Clear,NA,'?'}
@attribute "note" string
@data % rows
% first
1.5,2,'not, clear','it\'s 50\% "wet"'
?,1,clear,#1 % checked
2 1  Clear   total

3, 2, NA, "a b", {4}
{1 2, 2 '?', 3 x}, {2}
{0 7, 3 ?}
"""


def test_arff_as_weka_reads_it(write):
    table = tp.read_table(write(ARFF))
    assert cells(table) == {
        "driver's age": [1.5, None, 2, 3, 0, 7],
        "grade": ["2", "1", "1", "2", "2", "1"],
        "sky": ["not, clear", "clear", "Clear", "NA", "?", "not, clear"],
        "note": ['it\'s 50% "wet"', "#1", "total", "a b", "x", None],
    }
    assert table.lines.tolist() == [9, 10, 11, 13, 14, 15]
    assert kinds_of(table.notes) == ["arff_weights"]


HEAD = "@relation r\n@attribute a real\n@attribute c {x,New York}\n@data\n1,New York\n"
REFUSED_WITH = {
    HEAD + "2,z\n": Finding("arff_cell", line=6, column="c", cell="z"),
    HEAD + "p,x\nq,x\n": Finding("arff_cell", line=6, column="a", cell="p"),
    HEAD + "2,x,3\n": Finding("arff_row", line=6, needed=2),
    HEAD + "{2 1}\n": Finding("arff_sparse_row", last=1),
    "@relation r\n@attribute bag relational\n": Finding("arff_type", type="relational"),
    '{"a": 1}\n{"a": 2\n': Finding(
        "damaged_json", why="Expecting ',' delimiter: line 3 column 1 (char 17)"
    ),
    '{"a": 1}\n\n{"a": "x"}\n{"a": 3}\n': Finding("stray_word", line=3, column="a", cell="x"),
    '{"a": 1}\nnull\n': Finding("json_record", row=2),
    '{"a": [1, 2], "y": [1]}': Finding(
        "json_lists",
        sizes=[Finding("list_size", key="a", size=2), Finding("list_size", key="y", size=1)],
    ),
    "[[1, 2], [3]]": Finding("json_row", row=2, needed=2),
    "1 1:1 2:1\n1 1:2 2:5\n-1 1:x\n": Finding("libsvm_row", line=3),
    "1 1:1 999999999:1\n": Finding("too_many_columns"),
    "3 2 1\n0 0\n0\n0 1\n1\n": Finding("fann_counts", rows=3, inputs=2, outputs=1, found=6),
}


@pytest.mark.parametrize("text", REFUSED_WITH)
def test_refused_with_the_cause(write, text):
    with refused(REFUSED_WITH[text].kind, **REFUSED_WITH[text].facts):
        cells(tp.read_table(write(text)))


def test_a_declared_label_is_no_gap_for_the_model_either(cli, write):
    rows = "EU,1\nNA,5\n" * 2
    name = write(f"@relation r\n@attribute region {{EU,NA}}\n@attribute y real\n@data\n{rows}")
    cli("train --save m.json", name)
    assert cli("predict m.json", write("region\nNA\n")).out == "y\n5\n"
    assert cli("predict m.json --values NA").out == "y = 5\n"


def test_json_records_may_nest_lack_keys_and_stand_in_a_fence(write):
    text = (
        '```json\n{"x": [1, 2], "ok": true}\n// a remark\n'
        '{"x": [3, null], "size": {"w": "4,5"}, "ok": false}\n```\n'
    )
    assert list(cells(tp.read_table(write(text))).items()) == [
        ("x.1", [1, 3]),
        ("x.2", [2, None]),
        ("size.w", [None, 4.5]),
        ("ok", ["true", "false"]),
    ]


def test_libsvm_for_a_model_need_not_mention_its_last_input(cli, write):
    cli("train --save m.json", write("1 1:1\n10 2:1 # two\n11 qid:3 1:1 2:1\n0\n"))
    ran = cli("predict m.json --json", write("0 1:2\n"))
    assert ran.json["predictions"] == [{"y1": pytest.approx(2)}]
    assert cli("predict m.json", write("0 1:10 3:30\n")).says("unused_inputs", last=2)
    assert cli("predict m.json", write("0 0:1 1:1\n")).refuses("libsvm_from_zero")


def test_fanns_counts_give_the_targets(write):
    model = tp.train(write("4 2 2\n0 0\n0 0\n0 1\n0 1\n1 0\n0 1\n1 1\n1 1\n")).model
    assert model.predict([[0, 1], [1, 1]]).tolist() == [[0, 1], [1, 1]]


def test_parquet_keeps_its_kinds_of_column():
    frame = pd.DataFrame(
        {
            "when": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
            "n": pd.array([1, None, 3], dtype="Int64"),
            "kind": pd.Categorical(["01", None, "02"]),
            "text": ["1.5", "?", None],
            "ok": [True, False, True],
            "v": [[1, 2], None, [3, 4]],
        },
        index=[7, 3, 9],
    )
    frame.to_parquet("t.parquet")
    table = tp.read_table("t.parquet")
    found = cells(table)
    assert [found[name] for name in ("n", "kind", "text", "ok")] == [
        [1, None, 3],
        ["01", None, "02"],
        [1.5, None, None],
        ["true", "false", "true"],
    ]
    assert (found["v.1"], found["v.2"]) == ([1, None, 3], [2, None, 4])
    assert [each.name for each in table.columns if each.unusable] == ["__index_level_0__", "when"]
    assert np.isnan(table.columns[1].values[1])


def test_parquet_without_its_extra_names_it(write, monkeypatch):
    name = write(SMALL.to_parquet())
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with refused("needs_pyarrow"):
        tp.read_table(name)
