import hashlib
import os
from contextlib import nullcontext
from dataclasses import replace

import msgspec
import pytest

import tui_perceptron as tp
from tests.support.data import FIXTURES, leaves
from tui_perceptron.base.findings import StoredFinding
from tui_perceptron.experiments.history import Run, Setup, Work
from tui_perceptron.operations.predict import match_data
from tui_perceptron.options.reading import Reading
from tui_perceptron.options.settings import Settings
from tui_perceptron.report.wording import FOR_COMMANDS
from tui_perceptron.storage import work_file
from tui_perceptron.storage.state_folder import read_state, state_folder, write_state
from tui_perceptron.storage.work_file import UnreadableStateError, load_work, store_work
from tui_perceptron.tui.voice import FOR_APP


@pytest.fixture
def work():
    result = tp.train(tp.read_table("linnerud"), rows=15)
    setup = Setup("data", result.dataset.roles, result.model.settings)
    runs = (
        Run(number, result.model, result.curve, setup, test=result.test) for number in range(50)
    )
    return Work(Reading(), ("a",), setup, tuple(runs), 3, ())


def test_format_version_1_opens():
    """It holds a run on the article example, a sweep, and a run that diverged."""
    write_state(work_file._file_name("article"), (FIXTURES / "article-v1.work").read_bytes())
    work = load_work("article")
    assert [run.model.outcome for run in work.runs] == ["reached", "diverged"]
    assert (work.runs[0].test.rows, work.runs[0].model.settings.speed) == (5, 0.9)
    assert work.runs[0].curve.train[-1] == work.runs[0].model.error
    assert len(work.curves[0].points) > 10
    assert (work.setup.settings.missing, work.runs[0].setup.settings.missing) == ("fill", "drop")


def test_format_version_2_opens():
    """It holds an automatic run on the iris example."""
    write_state(work_file._file_name("iris"), (FIXTURES / "iris-v2.work").read_bytes())
    (run,) = load_work("iris").runs
    assert (run.validation.folds, run.validation.rows, len(run.validation.worst)) == (5, 150, 5)
    assert run.validation.baseline.accuracy == pytest.approx(1 / 3)
    assert next(iter(run.diagnosis.importance)).startswith("petal")


def test_an_unscaled_run_of_version_2_keeps_the_limits_that_it_had():
    write_state(work_file._file_name("xor"), (FIXTURES / "xor-v2.work").read_bytes())
    work = load_work("xor")
    assert work.runs[0].setup.settings.limits == work.runs[0].model.settings.limits == (-1, 1)
    assert work.setup.settings.limits is None


def test_format_version_3_opens():
    """It holds a plain run on xor, and one by Improve."""
    write_state(work_file._file_name("xor"), (FIXTURES / "xor-v3.work").read_bytes())
    assert [run.setup.settings.derive for run in load_work("xor").runs] == [(), ("a*b",)]


def test_runs_of_version_2_with_found_inputs_answer_as_they_did():
    """It holds the run that made found-v2.json, and one on xor. The form is the first one's."""
    write_state(work_file._file_name("found"), (FIXTURES / "found-v2.work").read_bytes())
    store_work("found", load_work("found"), FOR_COMMANDS.words)
    searched, xor = (work := load_work("found")).runs
    assert match_data(searched.model, [9, 9]).predictions().item() == 77.2637
    assert match_data(xor.model, [[1, 1], [0, 1]]).predictions().tolist() == [[0], [1]]
    assert xor.setup.settings == Settings(derive="a*b", split="random")
    # Trained again as the user's own, the found inputs would flatter the score.
    assert searched.setup.settings == Settings(improve=True, split="random")
    assert work.setup.settings == Settings(improve=True)


@pytest.mark.parametrize("fixture", ["article-v1.work", "iris-v2.work", "xor-v2.work"])
def test_nothing_of_an_older_file_is_lost_or_renamed(fixture):
    """Only Limits of -1 1 change: they were how unset ones were written. Tame and Found go."""
    source, released = fixture.partition("-")[0], (FIXTURES / fixture).read_bytes()
    write_state(name := work_file._file_name(source), released)
    store_work(source, load_work(source), FOR_COMMANDS.words)
    old, new = (leaves(msgspec.msgpack.decode(data[32:])) for data in (released, read_state(name)))
    changed = (at for at, _ in old.items() - new.items())
    assert {at[-1] for at in changed if at[-3:-1] != ("settings", "limits")} - {
        "tame",
        "found",
    } == {"version"}


@pytest.mark.parametrize("version, opens", [(1, True), (3, True), (4, False)])
def test_a_later_release_may_add_options_without_a_new_version(version, opens):
    record = msgspec.msgpack.decode((FIXTURES / "article-v1.work").read_bytes()[32:])
    record["reading"]["new"] = record["setup"]["settings"]["new"] = 1
    data = msgspec.msgpack.encode(record | {"version": version})
    write_state(work_file._file_name("article"), hashlib.sha256(data).digest() + data)
    with nullcontext() if opens else pytest.raises(UnreadableStateError):
        assert len(load_work("article").runs) == 2


def test_notes_that_were_kept_with_flags_come_back_without(work):
    old = "The mark in 1,234 was taken for a decimal mark; --decimal changes that."
    notes = (
        StoredFinding("note", words=old),
        StoredFinding("note", words="Use Exact finish (--exact)."),
    )
    run = replace(work.runs[0], notes=notes)
    store_work("linnerud", replace(work, runs=(run,)), FOR_COMMANDS.words)
    shown = [FOR_APP.words(note) for note in load_work("linnerud").runs[0].notes]
    assert [("--" in words, words[:3]) for words in shown] == [(False, "The"), (False, "Use")]


def test_it_is_private(work):
    store_work("linnerud", work, FOR_COMMANDS.words)
    modes = [path.stat().st_mode & 0o777 for path in (state_folder(), *state_folder().iterdir())]
    assert modes == [0o700, 0o600]


def test_past_its_size_it_keeps_the_chosen_run_and_the_newest(work, monkeypatch):
    monkeypatch.setattr(work_file, "MAX_FILE_BYTES", 60_000)
    store_work("linnerud", work, FOR_COMMANDS.words)
    numbers = [run.number for run in load_work("linnerud").runs]
    assert (numbers[0], numbers[-1]) == (3, 49)
    assert next(state_folder().iterdir()).stat().st_size < 61_000


def test_the_folder_holds_a_bounded_number_of_tables(work):
    for number in range(work_file.MAX_FILES + 3):
        store_work(f"{number}.csv", replace(work, runs=()), FOR_COMMANDS.words)
    assert len(os.listdir(state_folder())) == work_file.MAX_FILES


def test_one_changed_byte_is_noticed_and_the_file_is_put_aside(work):
    store_work("linnerud", work, FOR_COMMANDS.words)
    (path,) = state_folder().iterdir()
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(UnreadableStateError):
        load_work("linnerud")
    assert load_work("linnerud") is None
    assert [each.read_bytes() for each in state_folder().iterdir()] == [data]
