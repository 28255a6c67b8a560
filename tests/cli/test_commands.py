import csv
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from tests.support.data import as_csv, least_error, linear
from tests.support.findings import is_said

LINE = "x,y\n-2,-3\n0,1\n1,3\n3,7\n"
HOSTILE = "=cmd(),<b>[x](y)|z\x1b[31m,@kind\n" + "".join(
    f"{row},{row * row % 7},{'=a' if row < 10 else '-b'}\n" for row in range(20)
)


def test_inspect(cli, write):
    write("Title\nid;mass;kind;y\n1;1,5;a;2\n2;?;b;4\n3;2,5;a;9\n")
    found = cli("inspect table.csv --json").json
    assert found["rows"] == 3
    assert [tuple(column.values())[:5] for column in found["columns"]] == [
        ("id", "number", "ignored", 0, 2),
        ("mass", "number", "input", 1, 2),
        ("kind", "text", "input", 0, None),
        ("y", "number", "target", 0, 5),
    ]
    shown = cli("inspect table.csv")
    assert "separator semicolon · decimal comma · header · 1 line skipped" in shown.out
    assert not shown.says("lacking_rows")
    assert cli("inspect table.csv --missing drop").says("lacking_rows", lines=[4])


def test_train_reports_the_floor_the_equation_and_the_test(cli, write):
    x, y = linear(50, 2)
    found = cli("train --rows 40 --json", write(as_csv("a,b,y", x, y))).json
    assert (found["outcome"], found["rows"], found["test"]["rows"]) == ("settled", 40, 10)
    assert found["floor"] == pytest.approx(least_error(x[:40], y[:40]))
    line = found["equation"]["y"]
    answers = line["intercept"] + x[40:] @ list(line["coefficients"].values())
    assert found["test"]["rmse"]["y"] == pytest.approx(np.sqrt(np.mean((answers - y[40:, 0]) ** 2)))


def test_results_and_notes_have_separate_streams(cli, write):
    ran = cli("train", write(LINE))
    assert "y = 1 + 2*x" in ran.out
    assert "Note:" not in ran.out
    assert ran.err.startswith("Note: ")
    assert ran.says("at_floor", exact=True)


@pytest.mark.parametrize(
    "flags, status",
    [
        ("train linnerud", 0),
        ("train linnerud --epsilon 0 --epochs 3", 0),
        ("train linnerud --epsilon 0.001", 3),
        ("train linnerud --speed 1e200", 3),
        ("sweep linnerud", 0),
        ("sweep linnerud --epsilon 0.001 --epochs 5", 3),
    ],
)
def test_exit_status_with_and_without_strict_json(cli, flags, status):
    ran = cli(flags, "--json")
    assert cli(flags).status == ran.status == status
    assert isinstance(ran.json["notes"], list)


def test_a_saved_model_tests_and_predicts_with_its_table_gone(cli, write):
    cli("train --save m.json", write(LINE))
    Path("table.csv").unlink()
    saved = Path("m.json").read_bytes()
    assert cli("predict m.json --values -0,5").out.startswith("y = ")
    far = cli("predict m.json --json --values -10").json
    assert far["predictions"] == [{"y": pytest.approx(-19)}]
    assert is_said(far["notes"][0], "outside_range", column="x")
    tested = cli("test m.json --json", write("y;note;x\n6;p;2\n10;q;5\n")).json
    assert (tested["rows"], tested["rmse"]) == (2, {"y": pytest.approx(1)})
    assert Path("m.json").read_bytes() == saved


def test_a_typed_mark_is_never_taken_for_decimals_where_it_may_be_thousands(cli, write):
    cli("train --save m.json", write("small,large,y\n1,900,1\n2,2500,4\n3,1000,2\n0,1200,1\n"))
    assert cli("predict m.json --values 1 1,500").refuses(
        "typed_either_way", values=["1.5", "1500"]
    )
    plain, marked = (
        cli("predict m.json --values " + row) for row in ("1.5 1500.5", "1,500 1.500,5")
    )
    assert plain.out == marked.out != ""


def test_predict_writes_a_line_for_each_row_in_order(cli, write):
    cli("train and --missing drop --save m.json")
    assert cli("predict m.json", write("b,a\n1,1\n?,1\n0,1\n")).out == 'y\n1\n""\n0\n'
    assert cli("predict m.json", write("0 0\n1 1\n")).out == "y\n0\n1\n"


def test_test_says_when_it_is_no_test(cli, write):
    cli("train iris --save m.json")
    assert cli("test m.json iris").out.splitlines()[2].startswith("Not a test: 150 rows")
    ran = cli("test m.json", write("5.1,3.5,1.4,0.2\n"))
    assert ran.out == "species\nsetosa\n"
    assert "predictions, not a test" in ran.err


def test_exported_weights_carry_a_run_on(cli):
    common = "train article --speed 0.1 --order file --epsilon 0 --json"
    cli(common, "--epochs", 3, "--export-weights", "w.txt")
    assert np.loadtxt("w.txt").shape == (2, 4)
    resumed, straight = cli(f"{common} --epochs 2 --init w.txt"), cli(f"{common} --epochs 5")
    assert resumed.json["weights"] == straight.json["weights"]


def test_exported_outputs_and_sweep(cli):
    rmse = cli("train article --json --export-outputs o.csv").json["test"]["rmse"]
    tested = pd.read_csv("o.csv").query("Set == 'test'")
    np.testing.assert_allclose(tested["y1"] - tested["y1 out"], tested["y1 diff"])
    assert np.sqrt(np.mean(tested["y1 diff"] ** 2)) == pytest.approx(rmse["y1"])
    runs = cli("sweep article --speeds 0.1:0.3:0.1 --json --export s.csv").json["runs"]
    assert pd.read_csv("s.csv").values.tolist() == [list(run.values()) for run in runs]


def test_exported_steps_add_up(cli):
    trained = cli("train and --speed 0.3 --epochs 2 --json --export-steps s.csv --step-epochs 2")
    steps = pd.read_csv("s.csv")
    x, before, after = (steps.filter(regex=name).to_numpy() for name in ("^x", "before", "after"))
    np.testing.assert_allclose(steps["S"], (x * before).sum(axis=1))
    np.testing.assert_allclose(after, before + 0.3 * steps[["T - Y"]].to_numpy() * x)
    assert after[7].tolist() == trained.json["weights"][0]


def test_a_row_is_right_only_if_all_its_classes_are(cli, write):
    rows = np.array([(x, x % 2, x % 3 == 0, x > 5) for x in range(12)], dtype=int)
    trained = cli("train --neurons 3 --save m.json --json", write(as_csv("x,p,q,r", rows))).json
    answers = pd.DataFrame(cli("predict m.json table.csv --json").json["predictions"])
    expected = accuracy_score(rows[:, 1:], answers)
    assert expected < (rows[:, 1:] == answers).to_numpy().mean()
    assert trained["accuracy"] == cli("test m.json table.csv --json").json["accuracy"] == expected


def test_exact_weights_do_not_hide_that_the_epochs_ran_out(cli):
    ran = cli("train linnerud --epochs 3 --exact")
    assert "Solved exactly after the limit of 3 epochs" in ran.out
    assert not ran.says("still_improving")
    assert cli("train linnerud --epochs 3 --exact --json").json["outcome"] == "epoch-limit"


def test_every_plot_is_printed_and_can_be_ascii(cli):
    out = cli("train iris --holdout 0.2 --plot all --axes 3 petal_width --ascii").out
    assert out.isascii()
    for title in (
        "> epoch",
        "> target species",
        "petal_width  > petal_length",
        "w4 petal_width",
        "S setosa",
    ):
        assert title in out


def test_users_text_stays_text(cli, write):
    ran = cli("train --plot all --save m.json --export-outputs o.csv", write(HOSTILE))
    assert "<b>[x](y)|z" in ran.out
    assert "\x1b" not in ran.out + ran.err
    for text in (Path("o.csv").read_text(), cli("predict m.json table.csv").out):
        cells = {cell for row in csv.reader(text.splitlines()) for cell in row}
        assert {"'@kind", "'=a", "'-b"} <= cells
        assert not any(cell.startswith(("=", "@", "-b")) for cell in cells)
    report = Path(cli("study table.csv --json").json["report"]).read_text()
    prose = re.sub(r"```.*?```", "", report, flags=re.DOTALL)
    assert r"\<b\>\[x\](y)\|z" in prose
    assert "<b>" not in prose
    assert "\x1b" not in report


@pytest.mark.parametrize("source", ["article", "iris", "xor"])
def test_the_study_repeats_itself_and_replaces_no_report(cli, source):
    found = cli("study --json --out lab", source).json
    report = Path(found["report"]).read_text()
    assert len(re.findall("^## Experiment", report, re.MULTILINE)) == 3
    best = ": none" if source == "xor" else f" {found['sweep']['best']:g}:"
    assert found["conclusions"][0].startswith(f"Best speed{best}")
    _, *words = shlex.split(report.splitlines()[-2])
    again = cli("", *words, "--out", "lab", "--json").json
    assert again["report"] != found["report"]
    assert Path(again["report"]).read_text() == report


def test_the_studys_figures_are_those_of_the_single_commands(cli):
    study = cli("study article --speeds 0.02,0.05,0.1 --epsilon 0.1 --json").json
    best = cli("train article --epsilon 0.1 --json --speed", study["sweep"]["best"]).json
    assert (study["constant_error"], study["test"]) == (best["error"], best["test"])
    falling = "train article --epsilon 0 --speed 0.1 --linear-speed --json --epochs"
    assert study["linear_error"] == cli(falling, best["epochs"]).json["error"]


def test_the_study_gives_the_speed_room_to_fall(cli):
    study = cli("study article --speeds 0.2 --epsilon 0.3 --json").json
    assert study["sweep"]["runs"][0]["epochs"] == 1
    same = "train article --epsilon 0 --speed 0.2 --epochs 10 --json"
    assert study["constant_error"] == cli(same).json["error"]
    assert study["test"] == cli(same).json["test"]
    assert study["linear_error"] == cli(f"{same} --linear-speed").json["error"]


def test_no_speed_is_called_best_where_nothing_is_learnt(cli):
    assert "Best speed: none stands out" in cli("sweep xor").out
    assert (cli("sweep xor --json").json["best"], cli("sweep xor").status) == (None, 0)
    assert "none stands out" not in cli("sweep and").out
