"""However the process ends, even in mid-run, the next start finds the work."""

import signal

import pytest

from tests.support.terminal import COMMAND, Terminal
from tui_perceptron.files.work_file import recall_work

ENDLESS = ["--epsilon", "0", "--epochs", "1e9"]


def kill_once_kept(terminal):
    terminal.wait_until(lambda: (work := recall_work("iris")) and work.runs)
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
    (run,) = recall_work("iris").runs
    assert run.model.predict([5.1, 3.5, 1.4, 0.2]).tolist() == [["setosa"]]


def test_ctrl_c_stops_a_command_and_still_saves():
    with Terminal([COMMAND, "train", "iris", *ENDLESS, "--save", "m.json"]) as terminal:
        terminal.wait_for("] Epoch ")
        terminal.send("ctrl+c")
        assert terminal.wait_for_exit() == 130
        assert b"Stopped after" in terminal.received
        assert "Wrote m.json" in terminal.text
