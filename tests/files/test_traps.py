"""Files that are easy to misread, and files that must be refused."""

import gzip

import openpyxl
import pytest

import tui_perceptron as tp
from tests.support.data import cells
from tui_perceptron.files import source

READ_AS = {
    "commas in the names": (
        "S, mm;V, m/s\n1,5;2,5\n3,5;4\n",
        {"S, mm": [1.5, 3.5], "V, m/s": [2.5, 4]},
    ),
    "a lone column of decimal commas": ("x\n1,5\n2,25\n3\n", {"x": [1.5, 2.25, 3]}),
    "numbers for names": (
        "0,1,2\n.5,.25,.7\n.1,.2,.3\n",
        {"0": [0.5, 0.1], "1": [0.25, 0.2], "2": [0.7, 0.3]},
    ),
    "years for names": (
        "id,2019,2020\n1,5,6\n2,7,8\n",
        {"id": [1, 2], "2019": [5, 7], "2020": [6, 8]},
    ),
    "a comma in the title": ("Yield, by plot\na,b\n1,2\n3,4\n", {"a": [1, 3], "b": [2, 4]}),
    "a mostly empty first row": (
        "a,b,c\n,,1\n2,3,4\n",
        {"a": [None, 2], "b": [None, 3], "c": [1, 4]},
    ),
    "an error that looks like a comment": ("a,b\n#DIV/0!,1\n2,3\n", {"a": [None, 2], "b": [1, 3]}),
    "every kind of gap": (
        "a,b\n?,1\nNA,2\nNaN,3\nnull,4\n#REF!,5\n,6\n7,7\n",
        {"a": [*[None] * 6, 7], "b": [1, 2, 3, 4, 5, 6, 7]},
    ),
    "thousands with a point": (
        "a;b\n1.234,5;1\n12.000,25;2\n",
        {"a": [1234.5, 12000.25], "b": [1, 2]},
    ),
    "thousands with a comma": (
        'a,b\n"1,234.5",1\n"12,000",2\n',
        {"a": [1234.5, 12000], "b": [1, 2]},
    ),
    "thousands with a space": (
        "a;b\n1\xa0234,5;1\n12 000;2\n",
        {"a": [1234.5, 12000], "b": [1, 2]},
    ),
    "exponent, minus and percent": (
        "a,b\n1e-3,5%\n\u22122,0.7%\n",
        {"a": [0.001, -2], "b": [0.05, 0.007]},
    ),
    "a byte-order mark and no header": ("\ufeff1,2\n3,4\n", {"x1": [1, 3], "x2": [2, 4]}),
    "a title with numbers, over spaces": ("Task 7 of 12\n1 2\n3 4\n", {"x1": [1, 3], "x2": [2, 4]}),
    "a comma by the header": (
        "a,b\nPlot 1,5\nPlot 2,7\n",
        {"a": ["Plot 1", "Plot 2"], "b": [5, 7]},
    ),
    "a space by the header": (
        "a b\nPlot 1,5\nPlot 2,7\n",
        {"a": ["Plot", "Plot"], "b": [1.5, 2.7]},
    ),
    "repeated names": ("a,a\n1,2\n3,4\n", {"a": [1, 3], "a (2)": [2, 4]}),
    "labels in any case": (
        "a,b\n1,Yes\n2, yes. \n3,NO\n",
        {"a": [1, 2, 3], "b": ["Yes", "Yes", "NO"]},
    ),
    "a total and an average": (
        "k,v\na,1\nb,2\na,3\n\nSum,6\nMean:,2\n",
        {"k": ["a", "b", "a"], "v": [1, 2, 3]},
    ),
    "an average under numbers": (
        "k,v\n1,1\n2,2\n3,3\nAverage,2\n",
        {"k": [1, 2, 3], "v": [1, 2, 3]},
    ),
    "average as a grade": (
        "k,v\ngood,1\ngood,2\naverage,3\n",
        {"k": ["good", "good", "average"], "v": [1, 2, 3]},
    ),
    "max as a case": (
        "k,a,b\nmin,1,1\nmean,3,4\nmax,5,9\n",
        {"k": ["min", "mean", "max"], "a": [1, 3, 5], "b": [1, 4, 9]},
    ),
    "max as a case, in small numbers": (
        "k,a,b\nmin,0.01,0.2\nmean,0.02,0.6\nmax,0.04,1\n",
        {"k": ["min", "mean", "max"], "a": [0.01, 0.02, 0.04], "b": [0.2, 0.6, 1]},
    ),
    "average as a case, in small numbers": (
        "k,a\nlow,0.01\nhigh,0.05\naverage,0.04\n",
        {"k": ["low", "high", "average"], "a": [0.01, 0.05, 0.04]},
    ),
    "a rounded average, and a max": (
        "k,a,b\np,1,0.1\nq,2,0.2\nr,2,0.2\nAverage,2,0.17\nMax,2,0.2\n",
        {"k": ["p", "q", "r"], "a": [1, 2, 2], "b": [0.1, 0.2, 0.2]},
    ),
    "a sum in any language": (
        "k;a;b\np;1;5\nq;2;3\np;3;9\nq;4;1,5\nÖsszesen;10;18,5\n",
        {"k": ["p", "q", "p", "q"], "a": [1, 2, 3, 4], "b": [5, 3, 9, 1.5]},
    ),
    "a sum with no label": (
        "a,b\n1,5\n2,3\n3,9\n4,1\n10,18\n",
        {"a": [1, 2, 3, 4], "b": [5, 3, 9, 1]},
    ),
    "a sum by chance": (
        "x,y\n1,2\n2,4\n3,6\n4,8\n10,20\n",
        {"x": [1, 2, 3, 4, 10], "y": [2, 4, 6, 8, 20]},
    ),
    "Excel's subtotals": (
        "k,v\nN,1\nN,2\nN Total,3\nS,4\nS Total,4\nGrand Total,7\n",
        {"k": ["N", "N", "S"], "v": [1, 2, 4]},
    ),
    "errors in other languages": (
        "a;b\n#¡DIV/0!;1\n#N/D;2\n#Н/Д;3\n#¿NOMBRE?;4\n5;5\n",
        {"a": [*[None] * 4, 5], "b": [1, 2, 3, 4, 5]},
    ),
    "the accounting format": (
        "a,b\n $5.00 ,1\n $-   ,2\n $(2.50),3\n",
        {"a": [5, 0, -2.5], "b": [1, 2, 3]},
    ),
    "a printed data frame": (
        "    a  bb\n7  10   5\n3  20   3\n",
        {"x1": [7, 3], "a": [10, 20], "bb": [5, 3]},
    ),
    "a gap in a lone column": ('x\n1\n""\n3\n', {"x": [1, None, 3]}),
    "a row of units": ("mass,time\nkg,s\n1,2\n3,4\n", {"mass": [1, 3], "time": [2, 4]}),
    "a row of totals": ("k,v\na,1\nb,2\na,3\nTotal,6\n", {"k": ["a", "b", "a"], "v": [1, 2, 3]}),
    "the original's form": (" 1  2.5\t3\n4 5   6 \n", {"x1": [1, 4], "x2": [2.5, 5], "x3": [3, 6]}),
    "quotes among spaces": (
        '1 2\t"ford torino"\n3 4\t"vw 1"\n',
        {"x1": [1, 3], "x2": [2, 4], "x3": ["ford torino", "vw 1"]},
    ),
}
MANY = "".join(f"{row},{row * 2}\n" for row in range(9))
REFUSED_WITH = {
    "a stray word": (f"a,b\n{MANY}3,abc\n", "Line 11, column b: 'abc' is not a number"),
    "an infinity": (f"a,b\n{MANY}inf,1\n", "Line 11, column a: an infinity"),
    "a long row": (f"a,b\n{MANY}1,2,3\n{MANY}", "Line 11 has too many cells"),
    "a much longer row": (f"a,b\n{MANY}1,2,3,4,5\n", "Line 11 has too many cells"),
    "a short header": ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "header on line 1 names 2"),
    "unquoted row names": ("a b\n1 1 5\n2 2 3\n3 4 1\n", "--header if the first column names"),
    "bounds in the first row": (f"a,b\n<1,<1\n{MANY}", "Line 2, column a: '<1'"),
    "two currencies": ("a,b\n$5,1\n€7,2\n", "Column a mixes"),
    "a short row of spaces": ("1 2 3\n4 5 6\n7 8\n1 2 4\n", "Line 3 has 2 of 3 cells"),
    "an open quote": (f'a,b\n{MANY}1,"2\n{MANY}', "Line 11 opens a quote"),
    "a mark that may be either": ("a\tb\n1,234\t1\n2,345\t2\n", "Line 2, column a.*--decimal"),
    "a point that may be thousands": ("a;b\n55;3.439\n50;1.963\n", "Line 2, column 2.*--decimal"),
    "only a header": ("a,b\n", "no rows"),
    "nothing": (" \n", "is empty"),
    "too many columns": (("1," * 20_000 + "1\n") * 2, "20,001 columns"),
    "cut gzip": (gzip.compress(MANY.encode())[:-9], "damaged gzip"),
    "a zip that is no workbook": (b"PK\x03\x04" + bytes(40), "not a workbook"),
}


@pytest.mark.parametrize("case", READ_AS)
def test_read_rightly(write, case):
    text, expected = READ_AS[case]
    assert cells(tp.read_table(write(text))) == expected


@pytest.mark.parametrize("case", REFUSED_WITH)
def test_refused_with_the_cause(write, case):
    text, message = REFUSED_WITH[case]
    with pytest.raises(tp.InputError, match=message):
        cells(tp.read_table(write(text)))


@pytest.mark.parametrize(
    "text, reading, expected",
    [
        ("1,5\n2,5\n", {"decimal": "comma"}, {"x1": [1.5, 2.5]}),
        ("a\tb\n1,234\t1\n", {"decimal": "point"}, {"a": [1234], "b": [1]}),
        ("a:b\n1:2\n", {"separator": ":"}, {"a": [1], "b": [2]}),
        ("5,9\n1,2\n", {"header": True}, {"5": [1], "9": [2]}),
        ("a\tb\nr\t1\t2\n", {"header": True}, {"x1": ["r"], "a": [1], "b": [2]}),
        ("a b\n1 3 2\n", {"header": True, "skip": 0}, {"x1": [1], "a": [3], "b": [2]}),
        ("a,b\nc,d\n", {"header": False}, {"x1": ["a", "c"], "x2": ["b", "d"]}),
        ("9,9\n8,8\n1,2\n", {"skip": 2}, {"x1": [1], "x2": [2]}),
        ("я,b\n1,2\n".encode("koi8-r"), {"encoding": "koi8-r"}, {"я": [1], "b": [2]}),
        ("a,b\n01,2\n1,3\n", {"text": ("a",)}, {"a": ["01", "1"], "b": [2, 3]}),
    ],
)
def test_the_user_can_overrule_each_decision(write, text, reading, expected):
    assert cells(tp.read_table(write(text), **reading)) == expected


@pytest.mark.parametrize(
    "header, row, odd_row",
    [("a,y,Comment", "{},{},", "{},{},ok"), ("a,y,,,", "{},{},,,", "{},{},,mean,40.2")],
)
def test_remarks_beside_a_few_rows_change_nothing(write, header, row, odd_row):
    rows = [(odd_row if a in (2, 5) else row).format(a, 2 * a) for a in range(9)]
    model = tp.train(tp.read_table(write("\n".join([header, *rows])))).model
    assert (model.inputs.names, model.targets.names, model.origin.rows) == (["a"], ["y"], 9)


def test_a_column_of_doubtful_numbers_is_not_taken_for_empty(write, cli):
    name = write("rooms\tarea\tprice\n3\t1250\t200,000\n5\t3750\t530,000\n4\t2125\t350,000\n")
    assert cli(f"train {name} --decimal point --save model.json").status == 0
    for ran in (cli(f"train {name}"), cli(f"test model.json {name}")):
        assert ran.status == 2
        assert "column price: 200,000 may be" in ran.err


@pytest.mark.parametrize(
    "header, first, inputs",
    [
        ("No,a,y", "{}", ["a"]),
        ("NO,a,y", "{}.5", ["NO", "a"]),
        ("...1,a,y", "{}", ["a"]),
        (",Unnamed: 0,a,y", "{0},{0}", ["a"]),
    ],
)
def test_row_numbers_are_told_from_measurements(write, header, first, inputs):
    rows = [f"{first.format(row)},{row % 4},{row % 3}" for row in range(9)]
    assert tp.train(tp.read_table(write("\n".join([header, *rows])))).model.inputs.names == inputs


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


def test_a_stray_word_in_an_ignored_column_does_no_harm(write):
    rows = "".join(f"{row},{row % 4},{row * 2}\n" for row in range(9))
    table = tp.read_table(write(f"a,b,y\n{rows}9,lost,18\n"))
    assert tp.train(table, ignore="b").model.origin.rows == 10


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_size_limit_holds_for_compressed_files_too(write, monkeypatch, pack):
    monkeypatch.setattr(source, "MOST_BYTES", 1_000)
    with pytest.raises(tp.InputError, match="more than the limit"):
        tp.read_table(write(pack(b"1,2\n" * 1_000)))


def test_an_address_is_only_a_file_name():
    with pytest.raises(tp.InputError, match="There is no file"):
        tp.read_table("file://" + str(source.source_path("iris")))
