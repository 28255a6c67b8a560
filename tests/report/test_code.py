"""Exported code is run, and gives the model's answers."""

import math

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import FIXTURES
from tests.support.exported import run_c, run_python, run_sql

RUNNERS = {"python": run_python, "sql": run_sql, "c": run_c}
ODD = "a\"b' */ ??/ %s {0} \\"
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
    "dropped": ({"y": NUMBERS}, {"derive": "log(int)", "missing": "drop", "scale": "none"}),
    "tame log": ({"y": NUMBERS}, {"derive": "int^2", "log_target": True, "tame": True}),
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


def saved(name):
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


@pytest.mark.parametrize("language", RUNNERS)
@pytest.mark.parametrize("name", MODELS)
def test_it_gives_the_models_answers(cli, name, language):
    model, rows = saved(name), new_rows()
    got = RUNNERS[language](cli("export m.json --as", language).out, rows)
    wanted = answers_of(model, rows)
    assert wanted[-1] == [None] * len(wanted[0]) != wanted[-2] or name == "dropped"
    assert got == [pytest.approx(row, abs=1e-9) for row in wanted]


def test_python_takes_rows_as_a_csv_reader_gives_them(cli):
    model, rows = saved("numbers"), new_rows()
    texts = [{name: "NA" if it is None else str(it) for name, it in row.items()} for row in rows]
    got = run_python(cli("export m.json").out, texts)
    assert got == [pytest.approx(row) for row in answers_of(model, rows)]


def test_a_model_of_the_first_format_exports_too(cli):
    model = tp.load(FIXTURES / "model-v1.json")
    row = {each.name: (each.labels or [each.maximum])[0] for each in model.inputs.variables}
    code = cli("export --as sql --json", FIXTURES / "model-v1.json").json["code"]
    assert run_sql(code, [row]) == [pytest.approx(answers_of(model, [row])[0])]


def test_a_formula_reads_the_tables_own_columns(cli, write):
    cli("train --ignore b --save m.json", write("a,b,y\n0,7,1\n1,5,3\n2,9,5\n4,1,9\n"))
    ran = cli("export m.json --as excel")
    assert ran.out.startswith("=IF(") and "\t" not in ran.out and "$A2" in ran.out
    assert "$B2" not in ran.out and "D2" in ran.err


def test_a_long_formula_is_spread_over_cells(cli):
    saved("softmax")
    cells = cli("export m.json --as excel").out.rstrip("\n").split("\t")
    assert len(cells) > 44 and all(cell[0] == "=" and len(cell) <= 8192 for cell in cells)
    assert '"say ""hi""); --"' in cells[-1]
