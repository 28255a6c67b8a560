"""What an analyst asks of the commands."""

import csv
from pathlib import Path

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv, two_classes

X, Y = two_classes(shift=1)
NEW = 'code,a,b,c,note\n007,2,0,0,"=1+1, ok"\n1e3,-2,0,0,\n'


@pytest.fixture
def trained(cli, write):
    return cli("train --save m.json", write(as_csv("a,b,c,y", X, Y)))


def test_the_score_for_new_rows_leads(cli, trained):
    found = cli("train table.csv --json").json
    scored, baseline = found["validation"], np.mean(Y == "no")
    assert (scored["folds"], found["baseline"]["accuracy"]) == (5, baseline)
    assert trained.out.splitlines()[1].startswith(f"New rows: {100 * scored['accuracy']:.3g}% ± ")
    assert list(found["importance"]) == ["a", "b", "c"]
    assert cli("train table.csv --folds 0 --json").json["validation"] is None


def test_probabilities_and_kept_columns(cli, write, trained):
    write(NEW, "new.csv")
    probabilities = tp.load("m.json").predict_proba([[2, 0, 0], [-2, 0, 0]])
    words = "predict m.json new.csv --probabilities --keep code --keep note"
    header, *rows = csv.reader(cli(words).out.splitlines())
    assert header[:3] == ["code", "note", "y"]
    assert [row[:3] for row in rows] == [["007", "'=1+1, ok", "yes"], ["1e3", "", "no"]]
    assert np.array([row[3:] for row in rows], float) == pytest.approx(probabilities)
    assert cli(words, "--json").json["probabilities"][1]["y"]["no"] == pytest.approx(
        probabilities[1, 0]
    )


def test_kept_columns_do_not_make_a_table_pass_for_an_export(cli, write, trained):
    write(NEW, "new.csv")
    write("code,y\n1,no\n", "truth.csv")
    assert cli("predict m.json new.csv --keep code --export truth.csv").refuses("other_kind")
    assert Path("truth.csv").read_text() == "code,y\n1,no\n"


def test_a_threshold_is_stored_and_can_be_overruled(cli, trained):
    def confusion(words):
        return cli(words, "table.csv", "--json").json["classes"]["y"]["confusion"]

    cli("train table.csv --threshold 0.1 --save low.json")
    assert confusion("test low.json") == confusion("test m.json --threshold 0.1")
    assert confusion("test low.json") != confusion("test m.json")
    assert cli("predict m.json --threshold 0.1 --values 0 0 0").out == "y = yes\n"
    assert cli("predict m.json --values 0 0 0").out == "y = no\n"


def test_the_roc_plot_and_the_worst_rows(cli, trained):
    auc = cli("test m.json table.csv --json").json["auc"]
    shown = cli("test m.json table.csv --plot roc --worst-first --export out.csv").out
    assert shown.count(f"AUC {auc:.3g}") == 2
    probabilities = tp.load("m.json").predict_proba(X)[np.arange(len(Y)), (Y == "yes").astype(int)]
    lines = [int(row["Line"]) for row in csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert lines == (np.argsort(probabilities) + 2).tolist()


def test_improve_reports_its_terms_and_the_plain_score(cli, write):
    rows = [(a, b, a * b + 0.1 * ((7 * a + b) % 3)) for a in range(-4, 5) for b in range(-4, 5)]
    table = write("a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rows))
    found = cli("train --improve --json", table).json
    assert found["derived"] == [] and sorted(found["terms"][0]["columns"]) == ["a", "b"]
    assert found["validation"]["rmse"]["y"] < 0.2 < 6 < found["plain"]["rmse"]["y"]
    ran = cli("train --improve --plot effects", table)
    assert "with 1 pair" in ran.out.splitlines()[1] and "→ a" in ran.out
    assert cli("train --derive a.__class__", table).refuses("no_column_to_derive")
