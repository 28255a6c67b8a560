"""Files that are easy to misread, and files that must be refused."""

import gzip

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv, cells
from tests.support.findings import refused
from tui_perceptron.base.findings import Finding
from tui_perceptron.reader import source

THREE_ROWS = {"x1": [0.5, 0.7, 0.9], "x2": [1, 3, 5], "x3": [2, 4, 6]}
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
    "a last row that happens to be a sum": (
        "a,b\n1,1\n-1,-1\n1,-1\n-1,1\n1,1\n1,1\n",
        {"a": [1, -1, 1, -1, 1, 1], "b": [1, -1, -1, 1, 1, 1]},
    ),
    "a total with a remark and footnotes": (
        "k,v\na,1\nb,2\na,3\nTotal (all),6\nSource: a survey,\n* provisional\n",
        {"k": ["a", "b", "a"], "v": [1, 2, 3]},
    ),
    "average as the last class": (
        "v,k\n1,poor\n3,good\n2,average\n",
        {"v": [1, 3, 2], "k": ["poor", "good", "average"]},
    ),
    "average beside a constant": (
        "k,v\npoor,5\ngood,5\naverage,5\n",
        {"k": ["poor", "good", "average"], "v": [5, 5, 5]},
    ),
    "ratios after a number": ("5.2\t16:9\n4.1\t4:3\n", {"x1": [5.2, 4.1], "x2": ["16:9", "4:3"]}),
    "total as a kind": (
        "k,v\npart,4\nring,2\npart,3\ntotal,5\n",
        {"k": ["part", "ring", "part", "total"], "v": [4, 2, 3, 5]},
    ),
    "a total with an average in it": (
        "k,n,price\na,1,10\nb,2,30\na,3,20\nTotal,6,20\n",
        {"k": ["a", "b", "a"], "n": [1, 2, 3], "price": [10, 30, 20]},
    ),
    "counts above the rows": ("3,2\n.5,1,2\n.7,3,4\n.9,5,6\n", THREE_ROWS),
    "counts on lines of their own": ("3\n2\n.5;1;2\n.7;3;4\n.9;5;6\n", THREE_ROWS),
    "counts padded by a spreadsheet": ("3,2,\n.5,1,2\n.7,3,4\n.9,5,6\n", THREE_ROWS),
    "a first row with a gap at its end": (
        "7,8,\n1,3,4\n2,5,6\n",
        {"x1": [7, 1, 2], "x2": [8, 3, 5], "x3": [None, 4, 6]},
    ),
    "labels that begin with a digit": (
        "x,2D,view\n1,5,2D\n2,6,3D\n",
        {"x": [1, 2], "2D": [5, 6], "view": ["2D", "3D"]},
    ),
    "units that touch their numbers": (
        "m,u\n2kg,3.3V\n3kg,5V\n",
        {"m": [2, 3], "u": [3.3, 5]},
    ),
    "case as meaning": (
        "g,letter,unit\nAA,a,mW\nAa,A,MW\naa,b,kW\n",
        {"g": ["AA", "Aa", "aa"], "letter": ["a", "A", "b"], "unit": ["mW", "MW", "kW"]},
    ),
    "initials in any case": ("a,b\n1,Y\n2,y\n3,n\n", {"a": [1, 2, 3], "b": ["Y", "Y", "n"]}),
    "Stata's gaps": (
        "a,b,c\n.,1,.c\n.,2,.h\n.a,3,.c\n4.5,.,.h\n",
        {"a": [None, None, None, 4.5], "b": [1, 2, 3, None], "c": [".c", ".h", ".c", ".h"]},
    ),
    "a quoted line break before a hash": (
        'a,note,y\n1,"p\n# q",2\n# a real comment\n3,"r ""s""\n#t\n```",4\n5,u,6\n',
        {"a": [1, 3, 5], "note": ["p # q", 'r "s" #t ```', "u"], "y": [2, 4, 6]},
    ),
    "a name that is also a label": (
        "fruit,sweet\n" + "fig,sweet\nlime,sour\n" * 2,
        {"fruit": ["fig", "lime"] * 2, "sweet": ["sweet", "sour"] * 2},
    ),
    "only labels, and no header": (
        "fig,sweet\nlime,sour\n" * 2,
        {"x1": ["fig", "lime"] * 2, "x2": ["sweet", "sour"] * 2},
    ),
    "a comment as wide as the rows": ("# my data\n.5 1 2\n.7 3 4\n.9 5 6\n", THREE_ROWS),
    "metadata as wide as the rows": ("# Source: our lab\n.5 1 2\n.7 3 4\n.9 5 6\n", THREE_ROWS),
    "a hash over row numbers": ("# a\n1 5\n2 7\n", {"#": [1, 2], "a": [5, 7]}),
    "brackets in the header": ("[mm],[kg]\n1,2\n3,4\n", {"[mm]": [1, 3], "[kg]": [2, 4]}),
    "times after a number": ("1 12:30\n2 13:45\n", {"x1": [1, 2], "x2": ["12:30", "13:45"]}),
    "whole numbers that count nothing": (
        "1 2 3\n4 5 6\n7 8 9\n",
        {"x1": [1, 4, 7], "x2": [2, 5, 8], "x3": [3, 6, 9]},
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
    "a stray word": (f"a,b\n{MANY}3,abc\n", Finding("stray_word", line=11, column="b", cell="abc")),
    "an infinity": (f"a,b\n{MANY}inf,1\n", Finding("infinity", line=11, column="a")),
    "a long row": (f"a,b\n{MANY}1,2,3\n{MANY}", Finding("too_many_cells", line=11)),
    "a much longer row": (f"a,b\n{MANY}1,2,3,4,5\n", Finding("too_many_cells", line=11)),
    "a short header": (
        "a,b\n1,2,3\n4,5,6\n7,8,9\n",
        Finding("short_header", header=1, names=2, cells=3),
    ),
    "unquoted row names": ("a b\n1 1 5\n2 2 3\n3 4 1\n", Finding("short_header", lacks_one=True)),
    "bounds in the first row": (
        f"a,b\n<1,<1\n{MANY}",
        Finding("stray_word", line=2, column="a", cell="<1"),
    ),
    "two currencies": ("a,b\n$5,1\n€7,2\n", Finding("mixed_currencies", column="a")),
    "a short row of spaces": (
        "1 2 3\n4 5 6\n7 8\n1 2 4\n",
        Finding("short_row", line=3, cells=2, needed=3),
    ),
    "an open quote": (f'a,b\n{MANY}1,"2\n{MANY}', Finding("open_quote", line=11)),
    "a mark that may be either": (
        "a\tb\n1,234\t1\n2,345\t2\n",
        Finding("either_way", line=2, column="a"),
    ),
    "a point that may be thousands": (
        "a;b\n55;3.439\n50;1.963\n",
        Finding("either_way", line=2, column=2, point=3.439, comma=3439),
    ),
    "only a header": ("a,b\n", Finding("only_a_header")),
    "nothing": (" \n", Finding("empty_file")),
    "too many columns": (("1," * 20_000 + "1\n") * 2, Finding("too_many_columns", columns=20_001)),
    "cut gzip": (gzip.compress(MANY.encode())[:-9], Finding("damaged_archive", packing="gzip")),
    "a zip that is none": (b"PK\x03\x04" + bytes(40), Finding("damaged_archive", packing="zip")),
    "a picture": (b"\x89PNG\r\n" + bytes(range(256)), Finding("unknown_format")),
    "mostly dashes among fractions": (
        "a,b\n" + "-,1\n" * 5 + ".5,2\n1,3\n2,4\n",
        Finding("stray_word", cell="-"),
    ),
}


@pytest.mark.parametrize("case", READ_AS)
def test_read_rightly(write, case):
    text, expected = READ_AS[case]
    assert cells(tp.read_table(write(text))) == expected


@pytest.mark.parametrize("case", REFUSED_WITH)
def test_refused_with_the_cause(write, case):
    text, expected = REFUSED_WITH[case]
    with refused(expected.kind, **expected.facts):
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
        ("a,b\nPolish,2\npolish,3\n", {"text": "a"}, {"a": ["Polish", "polish"], "b": [2, 3]}),
        (
            "2 2 1\n0 1 1\n1 1 0\n",
            {"separator": "space"},
            {"x1": [2, 0, 1], "x2": [2, 1, 1], "x3": [1, 1, 0]},
        ),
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
        assert ran.refuses("either_way", column="price", cell="200,000")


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


def test_a_stray_word_in_an_ignored_column_does_no_harm(write):
    rows = "".join(f"{row},{row % 4},{row * 2}\n" for row in range(9))
    table = tp.read_table(write(f"a,b,y\n{rows}9,lost,18\n"))
    assert tp.train(table, ignore="b").model.origin.rows == 10


def test_no_table_of_signs_loses_a_row(write):
    random = np.random.default_rng(0)
    for _ in range(150):
        signs = random.choice([-1, 1], (random.integers(5, 12), random.integers(2, 4)))
        assert len(tp.read_table(write(as_csv(",".join("abc"[: signs.shape[1]]), signs)))) == len(
            signs
        )


def test_a_total_that_is_not_the_sum_is_kept_with_a_note(write):
    notes = tp.read_table(write("k,v\na,1\nb,2\na,3\nTotal,9\n")).notes
    assert notes == (Finding("doubtful_totals", lines=[5]),)


def test_every_merge_of_labels_is_reported(write, cli):
    name = write("x,ok\n1,Yes\n2,YES\n3,no\n4,No.\n")
    for command in ("inspect", "train"):
        ran = cli(command, name)
        assert ran.says("same_label", spellings=("no", "No."))
        assert ran.says("same_label", spellings=("Yes", "YES"))
    assert cli("inspect", write("x,g\n1,AA\n2,Aa\n")).says("alike_labels", spellings=["AA", "Aa"])


def test_compact_dates_are_dates(write):
    rows = "".join(f"201412{day}T000000,{day % 3},{day}\n" for day in range(10, 30))
    names = tp.train(write(f"when,a,y\n{rows}")).model.inputs.names
    assert names == ["days(when - 2014-12-10)", "a"]


def test_many_equal_names_are_all_told_apart(write):
    table = tp.read_table(write("v," * 2_999 + "v (2)\n" + ("1," * 2_999 + "1\n") * 2))
    assert table.names[-2:] == ["v (2999)", "v (2) (2)"]


def test_an_address_is_only_a_file_name():
    with refused("no_file"):
        tp.read_table("file://" + str(source.source_path("iris")))
