"""Improve's curves and pairs as code, as text and as a table."""

import numpy as np
import pandas as pd
import pytest

import tui_perceptron as tp
from tests.report.test_code import ENGINES, ODD, answers_of, close
from tests.support.engines import fill_workbook, recalculated
from tui_perceptron.report.equation_text import equation_lines
from tui_perceptron.report.term_grid import terms_grid

pytestmark = pytest.mark.filterwarnings("ignore::tui_perceptron.InputWarning")
NAME = f"{ODD}\n*/ д"


def table(rows, seed):
    random = np.random.default_rng(seed)
    a, b = random.uniform(-2, 2, (2, rows)).round(3)
    kind, at = random.choice(["O'Hara", "q", "r"], rows), pd.date_range("2020-01-01", periods=rows)
    y = np.abs(a) + np.sin(2 * a) * np.cos(2 * b) + b * (kind == "q") + a * (at.day_of_week > 4)
    y += np.sin(np.arange(rows) / 200) + (at.day_of_week > 4) + random.normal(0, 0.1, rows)
    a[::50] = np.nan
    return pd.DataFrame({"a": a, NAME: b + 1e6, "kind": kind, "at": at.astype(str)}), y


@pytest.fixture(scope="module", params=["number", "classes"])
def model(request):
    data, y = table(1_500, seed=0)
    y = np.array([*"lmh"])[np.digitize(y, [1, 2])] if request.param == "classes" else y
    model = tp.train(
        data.assign(idle=np.sin(np.arange(1_500) ** 2), y=y), improve=True, split="random"
    ).model
    assert len(model.inputs.lookups) >= 5 and model.inputs.unused == {"idle"}
    return model


def new_rows(model):
    data = table(40, seed=1)[0].set_axis(
        [each.name for each in model.inputs.used_variables], axis=1
    )
    rows = data.astype(object).where(data.notna(), None).to_dict("records")
    odd = [
        {"a": 2.7},
        {"a": -1e9},
        {"kind": "unseen"},
        {"kind": None, "at": None},
        {"at": "2040-01-01"},
    ]
    return [*rows, *(rows[1] | each for each in odd)]


def like(answers):
    return [[close(it, abs=1e-8) if isinstance(it, float) else it for it in row] for row in answers]


@pytest.mark.parametrize("engine", ENGINES)
def test_code_gives_the_models_answers_without_the_dropped_column(run_exported, model, engine):
    tp.save(model, "m.json")
    rows = new_rows(model)
    assert answers_of(tp.load("m.json"), rows) == answers_of(model, rows)
    assert run_exported(engine, rows) == like(answers_of(model, rows))


def test_a_workbook_gives_the_models_answers(cli, model, tmp_path):
    tp.save(model, "m.json")
    cli("export m.json --out", path := tmp_path / "m.xlsx")
    fill_workbook(path, rows := new_rows(model))
    got = [row[-1] for row in recalculated([path], tmp_path)["m"][1:]]
    got = got if model.targets.has_classes else map(float, got)
    assert [[it] for it in got] == like(answers_of(model, rows))


@pytest.fixture(scope="module")
def valley():
    x, z = np.tile(np.arange(5.0), 40), np.repeat(np.arange(4.0), 50)
    y = 3 * np.abs(x - 1) - 2 * z + np.sin(np.arange(200) ** 2) / 1e3
    return tp.train({"x": x, "z": z, "y": y}, improve=True, split="random").model


def test_each_term_is_one_step_under_its_name(cli, valley):
    tp.save(valley, "m.json")
    lines = [line.strip() for line in cli("export m.json --as python").out.splitlines()]
    assert lines[lines.index("# x") + 1].startswith("s1_term1 = _lookup(x1, {0.0: ")
    assert "_lookup" not in lines[lines.index("# z") + 1]


def test_a_row_gives_each_terms_shape_and_its_effect_from_the_median(valley):
    curve, line = terms_grid(valley, {"x": 0.6, "z": 0.4})
    assert (curve[0], curve[1][:4], curve[1][-1], curve[3]) == (
        "x",
        "▃▂▁▂",
        "▇",
        "-3 at 1, +6 at 4",
    )
    assert line == ["z", "▇▆▅▄▃▂▁", " 40%", "-2 for each 1"]


def test_a_row_tells_of_gaps_and_draws_past_a_stray_value():
    x, z = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    y = x * x + 5 * (z > 0.8) + np.sin(np.arange(300) ** 2) / 50
    x[0], z[z > 0.8] = 99_999, np.nan
    model = tp.train({"x": x, "z": z, "y": y}, improve=True, without_term="log(y)").model
    (_, shape, _), (_, _, effect) = terms_grid(model, {})
    assert (
        shape[4] == "▁" and min(shape[0], shape[-1]) > "▅" and effect.startswith("+5 for a gap; ")
    )


def test_the_equation_with_its_table_gives_the_answer(valley):
    equation, points, _ = equation_lines(valley, with_tables=True)
    curve = dict(map(float, it.split(": ")) for it in points.partition(": ")[2].split(", "))
    by_hand = eval(equation.partition("=")[2], {"curve": curve.get, "x": 4, "z": 3})
    assert by_hand == pytest.approx(valley.predict([4, 3]).item(), abs=1e-4)
