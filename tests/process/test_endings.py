"""However the process ends, even in mid-run, the next start finds the work."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

import tui_perceptron as tp
from tests.support.terminal import COMMAND, Terminal
from tui_perceptron.operations.predict import match_data
from tui_perceptron.storage.work_file import load_work

ENDLESS = ["--epsilon", "0", "--epochs", "1e9"]


def kill_once_kept(terminal):
    terminal.wait_until(lambda: (work := load_work("iris")) and work.runs)
    terminal.process.kill()


ENDINGS = {
    "quit": (lambda terminal: terminal.send("ctrl+q"), 0),
    "terminate": (lambda terminal: terminal.process.terminate(), 128 + signal.SIGTERM),
    "hang-up": (Terminal.hang_up, 128 + signal.SIGHUP),
    "kill": (kill_once_kept, -signal.SIGKILL),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_run_so_far_is_kept(ending):
    end, status = ENDINGS[ending]
    with Terminal([COMMAND, "iris", *ENDLESS]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("f5")
        terminal.wait_for("Epoch ")
        end(terminal)
        assert terminal.wait_for_exit() == status
        if ending in ("quit", "terminate"):
            assert b"\x1b[?1049l" in terminal.received  # the shell's screen is put back
    (run,) = load_work("iris").runs
    assert match_data(run.model, [5.1, 3.5, 1.4, 0.2]).predictions().tolist() == [["setosa"]]


def test_a_half_typed_table_outlives_a_hang_up():
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened")
        for keys, shown in (
            ("f12", "Labs"),
            ("n", "Blank"),
            ("b", "How many"),
            ("enter", "no file"),
        ):
            terminal.send(keys)
            terminal.wait_for(shown)
        terminal.send("427")
        terminal.wait_for("427_")
        terminal.wait_for("F5 trains. F2")
        terminal.hang_up()
        terminal.wait_for_exit()
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("427")
        assert "(untitled)" in terminal.text


@pytest.mark.parametrize("earlier, written", [(False, "m.json"), (True, "m-stopped.json")])
def test_ctrl_c_stops_a_command_and_saves_beside_a_finished_model(cli, earlier, written):
    if earlier:
        cli("train iris --save m.json")
    with Terminal([COMMAND, "train", "iris", *ENDLESS, "--save", "m.json"]) as terminal:
        terminal.wait_until(lambda: re.search(r"] Epoch [1-9]", terminal.text))
        terminal.send("ctrl+c")
        assert terminal.wait_for_exit() == 130
        assert b"Stopped after" in terminal.received
        assert f"Wrote {written}, from a stopped run" in terminal.text
    assert tp.load(written).outcome == "stopped"
    assert (tp.load("m.json").outcome == "settled") == earlier


def drafts():
    return [name for name in os.listdir() if name.endswith(".draft")]


@pytest.fixture
def long_table(write):
    return write("x,y\n" + "1,2\n2,4.5\n3,6\n" * 300_000)


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_a_command_that_is_ended_in_an_export_leaves_no_draft(long_table, number):
    words = [COMMAND, "train", long_table, "--epochs", "1", "--export-outputs", "o.csv"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        while not drafts():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
    assert os.listdir() == [long_table]


@pytest.mark.parametrize("ending", ["quit", "terminate", "hang-up"])
def test_an_app_that_is_ended_in_an_export_leaves_no_draft(long_table, ending):
    with Terminal([COMMAND, long_table, "--epochs", "1"]) as terminal:
        for shown, key in (("Opened", "f5"), ("Ran 1 epoch", "ctrl+e"), ("Outputs for", "enter")):
            terminal.wait_for(shown)
            terminal.send(key)
        terminal.wait_for("Export as")
        terminal.send("enter")
        terminal.wait_until(drafts)
        ENDINGS[ending][0](terminal)
        terminal.wait_for_exit()
    assert os.listdir() == [long_table]


@pytest.mark.parametrize("stream", ["/dev/stdout", "/dev/fd/1", "log"])
def test_an_export_to_standard_output_adds_to_the_log(cli, write, stream):
    cli("train and --save m.json")
    with open(write("earlier\n", "log"), "a") as log:
        words = [COMMAND, "predict", "m.json", "and", "--export", stream]
        subprocess.run(words, stdout=log, check=True)
    assert Path("log").read_text() == "earlier\ny\n0\n0\n0\n1\n"


def test_an_app_that_is_ended_says_so_if_the_edits_are_lost(write):
    write("", "blocked")
    with Terminal([COMMAND, "and"], env={"XDG_STATE_HOME": os.path.abspath("blocked")}) as terminal:
        for shown, key in (("Opened", "f12"), ("Labs", "e"), ("Editing", "7")):
            terminal.wait_for(shown)
            terminal.send(key)
        terminal.wait_for("table unsaved")
        terminal.process.terminate()
        terminal.wait_for("The edits to and are lost")
