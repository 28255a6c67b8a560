"""Exported code is run, and gives the model's answers."""

import math
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import tui_perceptron as tp
from tests.support.data import FIXTURES
from tests.support.engines import fill_workbook, recalculated, run_sqlite
from tests.support.exported import run_python

ENGINES = ["python", "c", "sqlite", "duckdb", "postgresql"]
ODD = "a\"b' */ ??/ %s {0} \\"
close = partial(pytest.approx, rel=1e-12, abs=1e-9)
KINDS = ["O'Hara", 'say "hi"); --', "Кот\\"]


def columns(rows=120, seed=0):
    random = np.random.default_rng(seed)

    def gappy(cells):
        return [None if random.random() < 0.1 else cell for cell in cells.tolist()]

    return {
        "int": gappy(random.uniform(-2, 5, rows).round(2)),
        ODD: random.integers(0, 4, rows).tolist(),
        "время": (1.7e9 + random.uniform(0, 999, rows).round(1)).tolist(),
        "kind": gappy(random.choice(KINDS, rows)),
        "case": random.choice(["a", "A", "b"], rows).tolist(),
    }


def signal():
    data = columns()
    first, second = (np.nan_to_num(np.array(data[name], float)) for name in ("int", ODD))
    return first * second + np.array([kind == KINDS[0] for kind in data["kind"]]) * 3 + 9.5


QUOTED = '"' + ODD.replace('"', '""') + '"'
EVERY_FUNCTION = [
    f"int/{QUOTED}",
    f"log(int) - -sqrt({QUOTED} - 1)",
    f"int^({QUOTED}/2 - 1)",
    "-int^2*(kind == \"O'Hara\") + (case == 'A')",
    f"min(max(int, {QUOTED}, 1), 3) - (int - abs(int))*({QUOTED} == 2)",
    "exp(sin(int)*500)^0.001/(2*cos(int))",
]
NUMBERS, LABELS = signal(), np.array(KINDS)[np.digitize(signal(), [10, 14])]
MODELS = {
    "numbers": ({"y": NUMBERS}, {}),
    "derived": ({"y": NUMBERS}, {"derive": EVERY_FUNCTION}),
    "underflow": ({"y": NUMBERS}, {"derive": "exp(-400*abs(int))"}),
    "dropped": ({"y": NUMBERS}, {"derive": "log(int)", "missing": "drop", "scale": "none"}),
    "log": ({"y": NUMBERS}, {"derive": "int^2", "log_target": True}),
    "clipped": ({"y": NUMBERS}, {"activation": "linear-threshold", "b0": 0.2, "b1": 2}),
    "curved": ({"y": NUMBERS}, {"activation": "tanh", "alpha": 2}),
    "stepped": ({"y": NUMBERS}, {"activation": "step", "epochs": 5}),
    "threshold": ({"y": 1 * (NUMBERS > 12)}, {"threshold": 0.2}),
    "linear classes": ({"y": 5 * (NUMBERS > 12)}, {"activation": "linear", "threshold": 0.3}),
    "softmax": ({ODD + "?": LABELS}, {"derive": [f"int^2*{at}" for at in range(1, 45)]}),
    "mixed": ({"y": NUMBERS, "label": LABELS}, {}),
}


def rows_of(data):
    return [dict(zip(data, cells, strict=True)) for cells in zip(*data.values(), strict=True)]


def new_rows():
    rows = rows_of(columns(seed=1))
    odd = [{"int": 90.0}, {"kind": "unseen"}, {"kind": " o'hara "}, {"case": None, ODD: None}]
    return [*rows, *(rows[0] | each for each in odd), dict.fromkeys(rows[0])]


def save_model(name):
    targets, options = MODELS[name]
    data = columns()
    model = tp.train(data | targets, target=[*targets], input=[*data], folds=0, **options).model
    tp.save(model, "m.json")
    return model


def answers_of(model, rows):
    return [
        [None if isinstance(it, float) and math.isnan(it) else it for it in row]
        for row in model.predict(rows).tolist()
    ]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", MODELS)
def test_it_gives_the_models_answers(run_exported, name, engine):
    model, rows = save_model(name), new_rows()
    got = run_exported(engine, rows)
    expected = answers_of(model, rows)
    assert expected[-1] == [None] * len(expected[0]) != expected[-2] or name == "dropped"
    assert got == [[close(it) if isinstance(it, float) else it for it in row] for row in expected]


def test_a_workbook_gives_the_models_answers(cli, tmp_path):
    rows, expected = new_rows(), {}
    for name in MODELS:
        expected[name] = answers_of(save_model(name), rows)
        cli("export m.json --out", path := tmp_path / f"{name}.xlsx")
        fill_workbook(path, rows)
    for name, (header, *got) in recalculated([*tmp_path.glob("*.xlsx")], tmp_path).items():
        targets = MODELS[name][0]
        assert header[:5] == [*rows[0]] and header[-1] == f"{[*targets][-1]} out"
        for cells, answers in zip(got, expected[name], strict=True):
            pairs = zip(cells[-len(targets) :], answers, strict=True)
            assert not cells[-1].startswith(("Err", "#")), (name, cells)
            found = [float(it) if isinstance(right, float) else it or None for it, right in pairs]
            assert found == [close(it) if isinstance(it, float) else it for it in answers], name


@pytest.mark.parametrize("activation", ["linear", "step", "tanh"])
@pytest.mark.parametrize("labels", ["abbaabba", "abbabaab", "abccbaab", "abcabcca"])
def test_rounding_does_not_settle_a_tie_between_classes(run_exported, activation, labels):
    rows = [{"a": a, "b": b, "c": c} for a in (0.1, 0.3) for b in (0.2, 0.9) for c in (1.1, 2.3)]
    by_hand = {"speed": 0.1, "epochs": 5, "init": "zeros"} if activation == "step" else {}
    model = tp.train(rows, [*labels], activation=activation, folds=0, **by_hand).model
    tp.save(model, "m.json")
    assert run_exported("sqlite", rows) == answers_of(model, rows)


def test_python_takes_rows_as_a_csv_reader_gives_them(cli):
    model, rows = save_model("numbers"), new_rows()
    texts = [{name: "NA" if it is None else str(it) for name, it in row.items()} for row in rows]
    got = run_python(cli("export m.json").out, texts)
    assert got == [pytest.approx(row) for row in answers_of(model, rows)]


def test_a_model_of_the_first_format_exports_too(cli):
    model = tp.load(FIXTURES / "model-v1.json")
    row = {each.name: (each.labels or [each.maximum])[0] for each in model.inputs.variables}
    code = cli("export --as sql --json", FIXTURES / "model-v1.json").json["code"]
    assert run_sqlite(code, [row]) == [pytest.approx(answers_of(model, [row])[0])]


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
def test_sql_of_many_inputs_stays_within_the_limit_on_columns(run_exported, engine):
    inputs = np.random.default_rng(0).normal(size=(300, 600))
    model = tp.train(inputs, np.array([*"abc"] * 100), folds=0, decay=0.001).model
    tp.save(model, "m.json")
    rows = [{f"x{at}": cell for at, cell in enumerate(row, 1)} for row in inputs[:3].tolist()]
    assert run_exported(engine, rows) == [["a"], ["b"], ["c"]]


def test_a_file_is_written_in_the_language_of_its_ending_and_replaces_nothing(cli):
    save_model("numbers")
    assert cli("export m.json --out m.sql").status == cli("export m.json --out m.sql").status == 0
    assert Path("m.sql").read_text() == cli("export m.json --as sql").out
    Path("m.sql").write_text("-- edited\n")
    assert cli("export m.json --as c --out m.sql").refuses("other_kind")
    assert "--out" in cli("export m.json --as xlsx").err


def test_a_workbook_keeps_names_and_labels_as_text(cli, write):
    cli("train --save m.json", write("=1+1,y\n" + "=A1,1.5\n=B1,2.5\n=C1,4\n" * 9))
    cli("export m.json --out m.xlsx")
    cells = openpyxl.load_workbook("m.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), ("=A1", "s")]


def test_a_formula_reads_the_tables_own_columns(cli, write):
    cli("train --ignore b --save m.json", write("a,b,y\n0,7,1\n1,5,3\n2,9,5\n4,1,9\n"))
    ran = cli("export m.json --as excel")
    assert ran.out.startswith("=IF(") and "\t" not in ran.out and "$A2" in ran.out
    assert "$B2" not in ran.out and "D2" in ran.err


def test_a_long_formula_is_spread_over_cells(cli):
    save_model("softmax")
    cells = cli("export m.json --as excel").out.rstrip("\n").split("\t")
    assert len(cells) > 44 and all(cell[0] == "=" and len(cell) <= 8192 for cell in cells)
    assert '"say ""hi""); --"' in cells[-1]
