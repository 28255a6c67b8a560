"""Bad input gets one message that names the cause, status 2, and costs no file."""

from pathlib import Path

import pytest

FAULTS = {
    "train nowhere.csv": "no file nowhere.csv",
    "train empty.csv": "empty.csv is empty",
    "train .": "Is a directory",
    "train m.json": "a table is needed",
    "train one.csv": "needs an input and a target",
    "train iris --speed -1": "--speed",
    "train iris --rows 151": "150 rows",
    "train iris --rows 40": "only one class",
    "train iris --rows 100 --holdout 0.2": "give only one",
    "train iris --neurons 5": "--neurons",
    "train iris --target petal": "no column petal",
    "train iris --target 1 --ignore 1": "two roles",
    "train iris --init 1,2": "needs 3 rows of 5",
    "train iris --activation step --exact": "no exact solution",
    "train iris --encoding klingon": "--encoding",
    "train iris --separator ab": "--separator",
    "train iris --sped 1": "--speed",
    "train iris --save no/m.json": "no folder no",
    "train iris --save .": "it is a folder",
    "train line.csv --save line.csv": "being read",
    "sweep iris --speeds 1:0": "--speeds",
    "study iris --out line.csv": "Cannot make the folder",
    "study line.csv --speeds 1000": "Every speed diverged",
    "test line.csv line.csv": "not a model",
    "test m.json iris": "needs x",
    "predict m.json": "Give one FILE",
    "predict m.json --values 1 2": "needs 1 value",
    "predict m.json --values abc": "x must be a number",
    "predict m.json line.csv --export m.json": "being read",
    "train iris --axes 1 species": "--axes takes two inputs",
    "train iris --epochs 1e9 --epsilon 0 --export-steps s.csv --step-epochs 9999": "too many steps",
    "train line.csv --init m.json": "must hold a row of numbers",
    "iris": "needs a terminal",
    "trian": "no file trian",
}


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def files(cli, write):
    write("", "empty.csv")
    write("x\n1\n2\n3\n", "one.csv")
    cli("train --save m.json", write("x,y\n0,1\n1,3\n3,7\n4,8\n", "line.csv"))


@pytest.mark.parametrize("command", FAULTS)
def test_one_clear_message(cli, command):
    before = contents()
    ran = cli(command)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert FAULTS[command] in ran.err
    assert contents() == before


def test_a_diverged_run_does_not_replace_a_saved_model(cli):
    before = contents()
    assert "was not written" in cli("train line.csv --speed 1000 --save m.json").err
    assert contents() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_the_weights_are_printed_even_if_they_cannot_be_saved(cli):
    ran = cli("train line.csv --save /dev/full")
    assert ran.status == 2
    assert "No space left" in ran.err
    assert "w1 x" in ran.out


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--save kept.csv", "is not a model"),
        ("--save kept.json --export-weights ./kept.json", "Two flags would write"),
        ("--export-outputs kept.csv --export-steps kept.csv", "Two flags would write"),
    ],
)
def test_one_output_never_costs_another_file(cli, write, flags, message):
    kept = [write("a,b\n1,2\n", "kept.csv"), write("a,b\n1,2\n", "kept.json")]
    ran = cli(f"train and {flags}")
    assert (ran.status, message in ran.err) == (2, True)
    assert {Path(name).read_text() for name in kept} == {"a,b\n1,2\n"}
