"""Bad input gets one message that names the cause, status 2, and costs no file."""

from pathlib import Path

import pytest

from tui_perceptron.base.findings import Finding

FAULTS = {
    "train nowhere.csv": Finding("no_file", path="nowhere.csv"),
    "train empty.csv": Finding("empty_file", file="empty.csv"),
    "train .": Finding("cannot_read"),
    "train m.json": Finding("model_for_table"),
    "train one.csv": Finding("lacks_a_role"),
    "train iris --speed -1": Finding("bad_value", option="speed"),
    "train iris --rows 151": Finding("too_few_rows", rows=150),
    "train iris --rows 40": Finding("one_class"),
    "train iris --rows 100 --holdout 0.2": Finding("rows_and_holdout"),
    "train iris --neurons 5": Finding("neuron_count", most=4),
    "train iris --target petal": Finding("no_column", column="petal"),
    "train iris --target 1 --ignore 1": Finding("two_roles"),
    "train iris --init 1,2": Finding("init_shape", neurons=3, weights=5),
    "train iris --activation step --exact": Finding("no_exact_solution"),
    "train iris --encoding klingon": Finding("wrong_encoding", encoding="klingon"),
    "train iris --separator ab": Finding("bad_value", option="separator"),
    "train iris --save no/m.json": Finding("no_folder", folder=Path("no")),
    "train iris --save .": Finding("is_folder"),
    "train line.csv --save line.csv": Finding("being_read"),
    "sweep iris --speeds 1:0": Finding("bad_value", option="speeds"),
    "study iris --out line.csv": Finding("cannot_make"),
    "study line.csv --speeds 1000": Finding("all_diverged"),
    "test line.csv line.csv": Finding("damaged_model"),
    "test m.json iris": Finding("missing_inputs", inputs=["x"]),
    "predict m.json --values 1 2": Finding("value_count", needed=1, given=2),
    "predict m.json --values abc": Finding("typed_word", column="x"),
    "predict m.json line.csv --export m.json": Finding("being_read"),
    "train line.csv --init m.json": Finding("bad_weights_file"),
    "trian": Finding("no_file", path="trian"),
}


MISUSED = {
    "train iris --sped 1": "--speed",
    "predict m.json": "Give one FILE",
    "train iris --axes 1 species": "--axes takes two inputs",
    "train iris --epochs 1e9 --epsilon 0 --export-steps s.csv --step-epochs 9999": "too many steps",
    "iris": "needs a terminal",
}


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def files(cli, write):
    write("", "empty.csv")
    write("x\n1\n2\n3\n", "one.csv")
    cli("train --save m.json", write("x,y\n0,1\n1,3\n3,7\n4,8\n", "line.csv"))


@pytest.mark.parametrize("command", FAULTS | MISUSED)
def test_one_clear_message(cli, command):
    before = contents()
    ran = cli(command)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    expected = FAULTS.get(command)
    assert ran.says(expected.kind, **expected.facts) if expected else MISUSED[command] in ran.err
    assert contents() == before


def test_a_diverged_run_does_not_replace_a_saved_model(cli):
    before = contents()
    assert "was not written" in cli("train line.csv --speed 1000 --save m.json").err
    assert contents() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_the_weights_are_printed_even_if_they_cannot_be_saved(cli):
    ran = cli("train line.csv --save /dev/full")
    assert ran.refuses("cannot_write", why="No space left on device")
    assert "w1 x" in ran.out


def test_a_model_is_not_saved_over_a_table(cli, write):
    ran = cli("train and --save", write("a,b\n1,2\n", "kept.csv"))
    assert ran.refuses("other_kind", kind=Finding("a_model"))
    assert Path("kept.csv").read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--save kept.json --export-weights ./kept.json", "Two flags would write"),
        ("--export-outputs kept.csv --export-steps kept.csv", "Two flags would write"),
    ],
)
def test_one_output_never_costs_another_file(cli, write, flags, message):
    kept = [write("a,b\n1,2\n", "kept.csv"), write("a,b\n1,2\n", "kept.json")]
    ran = cli(f"train and {flags}")
    assert (ran.status, message in ran.err) == (2, True)
    assert {Path(name).read_text() for name in kept} == {"a,b\n1,2\n"}
