import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.data import FIXTURES, leaves, linear
from tests.support.exported import run_python
from tests.support.findings import refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.model.evaluation import evaluate_table
from tui_perceptron.operations.predict import match_file
from tui_perceptron.options.reading import Reading
from tui_perceptron.options.settings import ACTIVATIONS

VERSION_1 = FIXTURES / "model-v1.json"


@given(st.sampled_from(ACTIVATIONS), st.sampled_from([0, 2, 3]), st.integers(0, 999))
def test_a_loaded_model_answers_exactly_as_the_trained_one(activation, classes, seed):
    x, y = linear(20, 3, seed=seed)
    assume(classes or activation != "softmax")
    y = np.array(["é", "=b", "c"])[np.arange(20) % classes] if classes else y
    x[: seed % 5, 0] = np.nan
    model = tp.train(x, y, activation=activation, epochs=3, seed=seed).model
    tp.save(model, "model.json")
    loaded = tp.load("model.json")
    assert (loaded.weights == model.weights).all()
    assert (loaded.predict(x * 1.1) == model.predict(x * 1.1)).all()
    assert (loaded.settings, loaded.error) == (model.settings, model.error)


def test_format_version_1_opens():
    """It was trained on price = 2*size + 10 in city b, and on big where size > 3."""
    (price, big), *_ = tp.load(VERSION_1).predict([[10, "b"]])
    assert (price, big) == (pytest.approx(30), "yes")


def test_a_model_of_version_1_fills_no_gap():
    assert tp.load(VERSION_1).predict([[None, "b"]])[0, 1] is None


def test_format_version_2_opens():
    """Its one-hot classes grow with the size, whose gaps were all big ones."""
    model = tp.load(FIXTURES / "model-v2.json")
    assert (model.activation.name, model.decay) == ("softmax", 0.01)
    answers = model.predict([[1, "a"], [15, None], [None, "b"]])[:, 0]
    assert answers.tolist() == ["small", "middle", "big"]
    tp.save(model, "again.json")
    assert (tp.load("again.json").weights == model.weights).all()


@pytest.mark.filterwarnings("ignore::tui_perceptron.InputWarning")
def test_a_model_of_version_2_with_found_inputs_answers_as_it_did(cli):
    """It has eight of them, Log target and Tame. These answers are its own release's."""
    rows = [[1.5, 2.5], [0.2, 2], [9, 9], [None, 2]]
    answers = [6.5574530272020555, 1.1291751515029336, 77.2637, 8.28743012681854]
    tp.save(model := tp.load(FIXTURES / "found-v2.json"), "again.json")
    for each in (model, tp.load("again.json")):
        assert each.predict(rows).ravel() == pytest.approx(answers, rel=1e-14)
    exported = run_python(
        cli("export again.json --as python").out, [dict(zip("ab", it, strict=True)) for it in rows]
    )
    assert np.ravel(exported) == pytest.approx(answers, rel=1e-12)


def test_format_version_3_opens():
    """It was trained on y = 20*off + 10 for Other + 0.5, with -999 for a missing depth."""
    model = tp.load(FIXTURES / "model-v3.json")
    with pytest.warns(tp.InputWarning):
        assert model.predict([[0.1, -999, "Other"]]).item() == pytest.approx(12.5)
    assert model.origin.sheet_columns == (0, 2, 3, 4)
    tp.save(model, "again.json")
    assert Path("again.json").read_text() == (FIXTURES / "model-v3.json").read_text()


@pytest.mark.parametrize("name", ["codes-v1.json", "model-v2.json"])
def test_nothing_of_an_older_file_is_lost_or_renamed(name):
    """Only Limits of -1 1 change: they were how unset ones were written. Tame and Found go."""
    tp.save(tp.load(FIXTURES / name), "again.json")
    old, new = (leaves(json.loads(it.read_text())) for it in (FIXTURES / name, Path("again.json")))
    changed = {at[:2] for at, _ in old.items() - new.items()} - {
        ("settings", "tame"),
        ("settings", "found"),
    }
    assert changed == {("version",), ("settings", "limits")}


def json_paths(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from json_paths(node[key], (*path, key))


@pytest.mark.parametrize("junk", [None, "x", -1, 1e308, [], {}, [[1]]])
@pytest.mark.parametrize("version, targets", [(1, 2), (2, 1)])
def test_damage_anywhere_is_refused_or_harmless(write, junk, version, targets):
    refused, text = 0, (FIXTURES / f"model-v{version}.json").read_text()
    for *path, last in list(json_paths(json.loads(text)))[1:]:
        node = record = json.loads(text)
        for key in path:
            node = node[key]
        node[last] = junk
        try:
            model = tp.load(write(json.dumps(record), "m.json"))
            assert model.predict([[1, "a"]]).shape == (1, targets)
        except tp.InputError:
            refused += 1
    assert refused > 40


@pytest.mark.filterwarnings("ignore::tui_perceptron.InputWarning")
@pytest.mark.parametrize("junk", [None, "kind", -1, 0.5, [], [[1]], True])
def test_damage_to_a_curve_or_a_pair_is_refused_or_harmless(write, junk):
    a, kind = np.tile([0.0, 1, 2, 3], 30), np.repeat(["p", "q"], 60)
    y = np.abs(a - 1) * np.where(kind == "p", 1, 3) + np.sin(np.arange(120)) / 9
    tp.save(tp.train({"a": a, "kind": kind, "y": y}, improve=True, split="random").model, "m.json")
    refused, text = 0, Path("m.json").read_text()
    for *path, last in (it for it in json_paths(json.loads(text)) if it[:1] == ("lookups",)):
        node = record = json.loads(text)
        for key in path:
            node = node[key]
        node[last] = junk
        try:
            assert np.isfinite(tp.load(write(json.dumps(record), "x.json")).predict([1, "p"]))
        except tp.InputError:
            refused += 1
    assert refused > 15


@pytest.mark.parametrize(
    "change, kind",
    [
        (lambda text: text[:200], "damaged_model"),
        (lambda text: "[" * 100_000, "damaged_model"),
        (lambda text: text.encode().replace(b"shop", b"\xff"), "damaged_model"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "newer_model"),
    ],
)
def test_a_cut_or_newer_file_is_refused(write, change, kind):
    with refused(kind):
        tp.load(write(change(VERSION_1.read_text()), "m.json"))


def test_a_model_of_version_1_reads_cells_as_they_were_read_for_it():
    """In its table 2D and a compact date were numbers, "." was a label, and Aa was AA."""
    table = tp.read_table(FIXTURES / "codes.csv")
    model = tp.load(FIXTURES / "codes-v1.json")
    matched = match_file(model, str(FIXTURES / "codes.csv"), Reading(), Stop())
    assert table.columns[0].is_text
    assert evaluate_table(matched).error == pytest.approx(model.error)


def test_a_diverged_model_is_never_saved():
    with refused("no_model"):
        tp.save(tp.train(*linear(), speed=99).model, "m.json")
    assert os.listdir() == []


def test_a_full_disk_leaves_the_old_file_whole(write, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    write("old", "m.json")
    monkeypatch.setattr(os, "fsync", full)
    with refused("cannot_write", why="No space left on device"):
        tp.save(tp.load(VERSION_1), "m.json", force=True)
    assert (os.listdir(), Path("m.json").read_text()) == (["m.json"], "old")


def test_saving_through_a_link_keeps_the_link_and_the_mode(write):
    Path(write("old", "real.json")).chmod(0o600)
    Path("link.json").symlink_to("real.json")
    tp.save(tp.load(VERSION_1), "link.json", force=True)
    assert Path("link.json").is_symlink()
    assert Path("real.json").stat().st_mode & 0o777 == 0o600
    assert tp.load("real.json").targets.names == ["price", "big"]
