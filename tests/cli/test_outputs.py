"""What an output may replace, and what it holds."""

import codecs
from pathlib import Path

import pytest

import tui_perceptron as tp
from tests.support.findings import refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.cli import sweep, train

LINE = "x,y\n1,2\n2,4\n3,6.5\n"
WRITERS = {
    "model": "train table.csv --save",
    "weights": "train table.csv --export-weights",
    "outputs": "train table.csv --export-outputs",
    "steps": "train table.csv --export-steps",
    "sweep": "sweep table.csv --speeds 0.1 --export",
    "predictions": "predict m.json table.csv --export",
}
USERS_FILES = [LINE, '{"port": 80}', "1 2\n2 4\n3 6\n", "0.123456789012345 1\n" * 9, "y\r\n2\r\n"]


@pytest.fixture(autouse=True)
def model(cli, write):
    cli("train --save m.json", write(LINE))


@pytest.mark.parametrize("second", WRITERS)
@pytest.mark.parametrize("first", WRITERS)
def test_an_output_replaces_only_its_own_kind(cli, write, first, second):
    assert cli(WRITERS[first], write("", "out")).status == 0
    before = Path("out").read_bytes()
    ran = cli(WRITERS[second], "out")
    assert (ran.status, ran.says("other_kind")) == ((0, False) if first == second else (2, True))
    assert Path("out").read_bytes() == before


@pytest.mark.parametrize("content", USERS_FILES)
@pytest.mark.parametrize("command", [*WRITERS.values(), "test m.json table.csv --export"])
def test_a_users_file_needs_force(cli, write, command, content):
    ran = cli(command, write(content, "mine.json"))
    assert (ran.status, ran.out, Path("mine.json").read_bytes()) == (2, "", content.encode())
    assert cli(command, "mine.json", "--force").status == 0
    assert Path("mine.json").read_bytes() != content.encode()


def test_a_script_may_go_on_to_another_table(cli, write):
    flags = "--save m.json --export-weights w.txt --export-outputs o.csv --export-steps s.csv"
    tables = "table.csv", "linnerud", "iris", write('"é,1",b,"=c,"\n1,2,3\n2,5,4\n0,1,1\n', "t.csv")
    for table in (*tables, "t.csv --neurons 2", "and"):
        assert cli(f"train {table} {flags}").status == 0


@pytest.mark.parametrize(
    "command",
    [
        "train table.csv --export-outputs table.csv",
        "train table.csv --init w.txt --export-weights w.txt",
        "sweep table.csv --init w.txt --export ./w.txt",
        "predict m.json table.csv --export m.json",
    ],
)
def test_not_even_force_replaces_a_file_that_is_read(cli, write, command):
    write("0 1\n", "w.txt")
    ran = cli(command, "--force")
    assert ran.refuses("being_read")


def test_force_lets_the_study_replace_its_report(cli):
    reports = [cli(f"study and --json {flag}").json["report"] for flag in ("", "--force")]
    assert reports == ["and-study.md"] * 2


def test_python_saves_by_the_same_rule():
    model = tp.load("m.json")
    tp.save(model, "m.json")
    with refused("other_kind"):
        tp.save(model, "table.csv")
    assert Path("table.csv").read_text() == LINE


@pytest.fixture
def stopped_at_once(monkeypatch):
    class Stopped(Stop):
        def __enter__(self):
            self.request()
            return self

        def __exit__(self, *_):
            pass

        def check(self):
            pass

    for command in (train, sweep):
        monkeypatch.setattr(command, "stop_on_interrupt", Stopped)


def test_untrained_weights_are_not_saved(cli, stopped_at_once):
    before = Path("m.json").read_bytes()
    ran = cli("train table.csv --save m.json --force")
    assert (ran.status, "no epoch was finished" in ran.err) == (130, True)
    assert [path.read_bytes() for path in Path().glob("m*")] == [before]


def test_a_stopped_sweep_is_written_beside_a_finished_one(cli, write, stopped_at_once):
    finished = "Speed,Outcome,Epochs,E\n0.1,reached,3,0.5\n"
    assert cli("sweep table.csv --epsilon 0.1 --export", write(finished, "s.csv")).status == 130
    assert Path("s.csv").read_text() == finished
    assert "stopped" in Path("s-stopped.csv").read_text()


@pytest.mark.parametrize(
    "label, guarded",
    [
        *((label, False) for label in ("+", "-", "+/-", "--", "-1", "+2.5")),
        *((label, True) for label in ("=1+1", "+A1", "-2+3", "@SUM(A1)", "-cmd|x")),
    ],
)
def test_only_what_could_run_gains_an_apostrophe(cli, write, label, guarded):
    cli("train --text y --save m.json", write(f"x,y\n0,{label}\n0,{label}\n1,no\n1,no\n"))
    assert cli("predict m.json table.csv").out.split()[1] == "'" * guarded + label


@pytest.mark.parametrize("label, marked", [("é", True), ("e", False)])
def test_the_byte_order_mark_follows_the_last_row_too(cli, write, label, marked):
    cli("train --save m.json", write("x,y\n" + "0,a\n" * 3_000 + f"1,{label}\n" * 9))
    cli("predict m.json table.csv --export o.csv")
    written = Path("o.csv").read_bytes()
    assert written.startswith(codecs.BOM_UTF8) == marked
    assert written.decode("utf-8-sig").split() == ["y", *"a" * 3_000, *label * 9]


@pytest.mark.parametrize("command", ["train and --save -", "truth - --inputs 2"])
def test_no_file_is_made_that_is_named_as_standard_input_is(cli, command):
    assert (cli(command).status, Path("-").exists()) == (2, False)


def test_predictions_replace_earlier_ones_but_not_true_values(cli, write):
    new = write("x\n4\n5\n", "new.csv")
    for table in ("x,y\n1,2\n2,4\n3,6\n", "x,y\n1,3\n2,6\n3,9\n"):
        cli("train --save line.json", write(table, "line.csv"))
        assert cli("predict line.json --export answers.csv", new).status == 0
    for name in ("truth.csv", "answers.csv"):
        assert cli("predict line.json", new, "--export", write("y\n7\n9\n", name)).refuses(
            "other_kind"
        )
        assert Path(name).read_text() == "y\n7\n9\n"
