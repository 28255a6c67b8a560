"""Exported code answers its own training file as the model does, however an engine loads it."""

import csv
import io
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import pytest
from openpyxl.formula.translate import Translator

import tui_perceptron as tp
from tests.support.data import FIXTURES
from tests.support.engines import DATABASE_ERRORS, recalculated
from tests.support.exported import run_python

DATABASES = ["sqlite", "duckdb", "postgresql"]
# A column's cells, which repeat down the file.
COLUMNS = {
    "percent": ["45%", "7.5%", "100%", "0.7%", ""],
    "money": ["$1,200.50", "($7.00)", "$15", "-$3.25"],
    "ledger": [" $ -   ", "$ -5.50", "$ 12.00", "$ (3.00)"],
    "unit": ["74 hp", "hp", *(f"{60 + at} hp" for at in range(15))],
    "comma": ["1,5", "2,25", "1.200,5", "7"],
    "grouped": ["1 200", "35", "12\u00a0500", "\u22124"],
    "gaps": ["1.5", "NaN", "2", "null", "#REF!", "7", "<NA>", "3", "4", "5", "6"],
    "sentinel": ["-999.99", *map(str, range(12))],
    "merged": ["Acme Inc", "Acme Inc.", "acme  inc", "Two  Words", "Other", "NULL"],
    "cyrillic": ["Москва", "МОСКВА", "Тверь", "Омск"],
    "cased": ["a", "A", " b ", "a|b"],
    "truth": ["True", "False", "False"],
    "letters": ["t", "f", "f"],
    "yes": ["yes", "no", ""],
    "flag": ["1", "0", "0"],
    "padded": ["01", "02", "10", "1.50"],
    "lines": ["two\r\nlines", "one", "a\ttab"],
}
AS_STORED = {
    "truth": [[True, False, False], [1, 0, 0], ["t", "f", "f"]],
    "letters": [[True, False, False]],
    "yes": [[True, False, None]],
    "flag": [[True, False, False], ["t", "f", "f"]],
    "padded": [[1.0, 2.0, 10.0, 1.5]],
    "percent": [[0.45, 0.075, 1.0, 0.007, None]],
    "comma": [[1.5, 2.25, 1200.5, 7.0]],
    "gaps": [[1.5, float("nan"), 2.0, None, None, 7.0, None, 3.0, 4.0, 5.0, 6.0]],
}


def rows_with(cells):
    return [{"x": at % 7, "cell": cells[at % len(cells)]} for at in range(60)]


def train_and_save(name):
    """Save the model of a file with this column, and return its answers there."""
    with Path("t.csv").open("w", newline="") as file:
        file.write("x, cell, y\r\n")
        csv.writer(file).writerows(
            [*row.values(), row["x"] + 1.5 * (at % len(COLUMNS[name])) ** 2]
            for at, row in enumerate(rows_with(COLUMNS[name]))
        )
    options = {"text": "cell"} if name == "padded" else {}
    model = tp.train("t.csv", input=["x", "cell"], folds=0, **options).model
    tp.save(model, "m.json")
    return pytest.approx(
        model.predict(tp.read_table("t.csv", **options)).ravel().tolist(), abs=1e-9
    )


def only(rows):
    return [answer for (answer,) in rows]


@pytest.mark.parametrize("name", COLUMNS)
def test_cells_as_they_are_written(cli, run_exported, name):
    expected = train_and_save(name)
    for engine in DATABASES:
        assert only(run_exported(engine, rows_with(COLUMNS[name]))) == expected, engine
    with Path("t.csv").open(newline="") as file:
        assert only(run_python(cli("export m.json").out, [*csv.DictReader(file)])) == expected


@pytest.mark.parametrize("name", ["merged", "cyrillic", "cased", "lines", "letters"])
def test_labels_in_c(run_exported, name):
    expected = train_and_save(name)
    assert only(run_exported("c", rows_with(COLUMNS[name]))) == expected


@pytest.mark.parametrize("name", AS_STORED)
def test_cells_as_a_database_types_them(run_exported, name):
    expected = train_and_save(name)
    for cells in AS_STORED[name]:
        for engine in ["python", *DATABASES]:
            assert only(run_exported(engine, rows_with(cells))) == expected, (engine, cells)


@pytest.mark.parametrize("name", COLUMNS)
def test_cells_as_duckdb_and_pandas_read_the_file(cli, name):
    expected, module = train_and_save(name), {}
    exec(cli("export m.json").out, module)
    assert [
        module["predict"](row)["y"] for row in pd.read_csv("t.csv").to_dict("records")
    ] == expected
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE data AS FROM read_csv('t.csv', quote='\"')")
        query = cli("export m.json --as sql").out.replace(";\n", " ORDER BY data.rowid")
        assert [row[-1] for row in connection.execute(query).fetchall()] == expected


@pytest.mark.parametrize("engine", DATABASES)
@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("gaps", "12 kg"),
        ("gaps", "1,5"),
        ("gaps", "2020-01-05"),
        ("money", "5-"),
        ("comma", "1.250"),
    ],
)
def test_a_cell_that_sql_cannot_read_is_an_error(run_exported, engine, name, cell):
    train_and_save(name)
    with pytest.raises(DATABASE_ERRORS, match=r"unreadable cell|integer overflow"):
        run_exported(engine, rows_with([cell]))


def test_a_label_that_became_a_date_is_an_error(cli, write, run_exported):
    rows = "".join(f"{day}.01.2020,{day}.5\n" for day in (13, 14, 15) * 9)
    cli("train --text day --input day --save m.json", write("day,y\n" + rows))
    assert only(run_exported("sqlite", [{"day": "13.01.2020"}])) == [pytest.approx(13.5, abs=0.1)]
    with pytest.raises(DATABASE_ERRORS):
        run_exported("sqlite", [{"day": "2020-01-13"}])


@pytest.mark.parametrize(
    "labels, cell",
    [(["1.1", "1.10", "2"], 1.1), (["3", "3+", "2"], 3), (["None", "a", "b"], float("nan"))],
)
def test_python_stops_at_a_cell_that_may_be_two_things(cli, write, labels, cell):
    rows = "".join(f"{label},{at}.5\n" for at, label in enumerate(labels)) * 9
    cli("train --text kind --save m.json", write("kind,y\n" + rows))
    exec(cli("export m.json").out, module := {})
    assert module["predict"]({"kind": labels[0]})["y"] == pytest.approx(0.5, abs=0.1)
    with pytest.raises(ValueError, match="as text"):
        module["predict"]({"kind": cell})


def test_the_empty_part_of_a_merged_cell_gets_no_answer(cli, run_exported):
    frame = pd.DataFrame({"line": [*"pppqqq"], "a": [1, 2, 3] * 2, "y": [1.5, 2, 3, 7, 8, 9]})
    frame.set_index(["line", "a"]).to_excel("t.xlsx", merge_cells=True)
    cli("train t.xlsx --save m.json")
    first, second = only(run_exported("sqlite", [{"line": "p", "a": 1}, {"line": None, "a": 2}]))
    assert (first, second) == (pytest.approx(1.5, abs=0.5), None)
    assert "merged cells of line" in cli("export m.json").err


def test_columns_that_an_engine_would_confuse(cli, write):
    cli("train --save m.json", write("a,A,y\n0,1,1\n1,5,3\n2,2,5\n4,1,8\n"))
    assert "differs only by case" in cli("export m.json --as sql").err
    cli("train --force --save m.json", write("a,a\n0,1\n1,3\n2,5\n4,8\n"))
    exec(cli("export m.json").out, module := {})
    with pytest.raises(KeyError):
        module["predict"](next(csv.DictReader(io.StringIO("a,a\n0,1\n"))))


def paste_formula(cli, source, path):
    """Copy a CSV file with the formula in the cell that export names, filled down."""
    ran = cli("export m.json --as excel")
    cell = ran.err.partition("Paste it into ")[2].partition(",")[0]
    first_row, column = openpyxl.utils.coordinate_to_tuple(cell)
    copier = Translator(ran.out.strip(), cell)
    with open(source, newline="") as file, path.open("w", newline="") as copy:
        for number, row in enumerate(csv.reader(file), 1):
            assert len(row) < column
            formula = [copier.translate_formula(row_delta=number - first_row)] * (
                number >= first_row
            )
            csv.writer(copy).writerow([*row, *[""] * (column - 1 - len(row)), *formula])
    return path


def test_a_formula_pasted_beside_the_file_in_libreoffice(cli, write, tmp_path):
    paths, expected = [], {}
    for name in COLUMNS:
        expected[name] = train_and_save(name)
        paths.append(paste_formula(cli, "t.csv", tmp_path / f"{name}.csv"))
    rows = "".join(f",{at},,{at % 3},{2 * at + 30 * (at % 3) + 0.5}\n" for at in range(20, 30))
    cli("train --force --save m.json", write("Flats,,,,\n,,,,\n,area,,rooms,price\n" + rows))
    expected["shifted"] = pytest.approx([2 * at + 30 * (at % 3) + 0.5 for at in range(20, 30)])
    paths.append(paste_formula(cli, "table.csv", tmp_path / "shifted.csv"))
    for name, rows in recalculated(paths, tmp_path).items():
        answers = [float(row[-1]) for row in rows[3 if name == "shifted" else 1 :]]
        assert answers == expected[name], name


def test_a_workbook_opens_where_the_decimal_mark_is_a_comma(cli, tmp_path):
    train_and_save("money")
    cli("export m.json --out", path := tmp_path / "money.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["B2"] = "$1,200.50"
    book.save(path)
    answer = recalculated([path], tmp_path, "de_DE")["money"][1][-1]
    expected = tp.load("m.json").predict([[book.active["A2"].value, 1200.5]]).item()
    assert "," in answer and float(answer.replace(",", ".")) == pytest.approx(expected)


def test_the_formula_of_an_older_model_checks_the_header(cli):
    name = tp.load(FIXTURES / "model-v2.json").inputs.variables[-1].name
    assert f'$1) = "{name}", ' in cli("export --as excel", FIXTURES / "model-v2.json").out
