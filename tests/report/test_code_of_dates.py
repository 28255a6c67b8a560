"""Exported code takes a date as its table wrote it, or as an engine has rewritten it."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import tui_perceptron as tp
from tests.support.dates import FORMS, sales, written
from tests.support.engines import fill_workbook, recalculated


def saved_model(form):
    """Return some rows and their answers. Among them are a gap, an ISO date and two non-dates."""
    dates, texts = written(form, 270 if FORMS[form] != "QS" else 150)
    data = pd.DataFrame({"date": texts, "x": np.sin(range(len(texts))), "y": sales(dates)})
    tp.save(tp.train(data[:-20], folds=0).model, "m.json")
    rows = [{"date": text, "x": 1.0} for text in (*texts[::9], None)]
    answers = tp.load("m.json").predict(rows)[:, 0].tolist()
    others = [{"date": text, "x": 1.0} for text in ("2001-02-29", str(dates[9]), "soon")]
    return [*rows, *others], [*answers, None, answers[1], None]


@pytest.mark.parametrize("engine", ["python", "c", "sqlite", "duckdb", "postgresql"])
@pytest.mark.parametrize("form", FORMS)
def test_exported_code_takes_the_raw_date(run_exported, engine, form):
    rows, answers = saved_model(form)
    assert [row[0] for row in run_exported(engine, rows)] == pytest.approx(answers)


def test_a_workbook_takes_dates_as_text_or_as_dates(cli, tmp_path):
    expected = {}
    for number, form in enumerate(FORMS):
        rows, expected[f"m{number}"] = saved_model(form)
        rows[-2]["date"] = datetime.fromisoformat(rows[-2]["date"])
        cli("export m.json --out", path := tmp_path / f"m{number}.xlsx")
        fill_workbook(path, rows)
    for name, (_, *got) in recalculated([*tmp_path.glob("*.xlsx")], tmp_path).items():
        assert [float(row[-1]) if row[-1] else None for row in got] == pytest.approx(
            expected[name]
        ), name
