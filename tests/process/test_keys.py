"""Keys as terminals really send them, job control, and completion in a shell."""

import os
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.support.programs import program
from tests.support.terminal import COMMAND, KEYS, Terminal

TO_SPEED = KEYS["down"] * 9


def test_shortcuts_work_and_type_nothing_however_they_are_sent():
    def press(keys, shown):
        terminal.send("escape")
        terminal.wait_for("Space changes it")
        terminal.send(TO_SPEED + keys)
        terminal.wait_for(shown)
        assert "Speed            0.9 " in terminal.text

    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened")
        press("\x1b.\x1b1\x1b[1082;5u", "Reached")  # Alt+. and Alt+1; Ctrl+R in Russian, by kitty
        press("\x1bw" + KEYS["down"], "copy the equation")
        press("\x1bв" + KEYS["down"], "derive")  # Alt+D in Russian
        press("√", "use the best speed")  # Option+V on a Mac
        press("\x1b[1094;3u", "copy the equation")
        terminal.send("к")
        terminal.wait_for("bring it back")
        terminal.send("escape")
        terminal.wait_for("Space changes it")
        terminal.send("g")
        terminal.wait_for("How to read article")


def test_letters_that_a_mac_makes_with_option_can_be_typed_in_a_name():
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("\x0fMaß µø ц")
        terminal.wait_for("Maß µø ц")


@pytest.mark.parametrize("wrapper", ["{}", "sh -c '{}; true'"])
def test_ctrl_z_goes_to_the_shell_and_fg_comes_back(wrapper):
    with Terminal([program("bash"), "--norc", "-i"], env={"PS1": "ready> "}) as terminal:
        terminal.send(wrapper.format(COMMAND) + "\r")
        terminal.wait_for("Opened")
        terminal.send("\x1a")
        terminal.wait_for("Stopped")
        terminal.send("bg; sleep 0.3; clear; echo $((6 * 7))x\r")
        terminal.wait_for("42x")
        terminal.send("fg\r")
        terminal.wait_for("Count generation")
        terminal.send("f5")
        terminal.wait_for("Reached")
        terminal.send("ctrl+q")
        terminal.wait_for("ready> ")


def test_ctrl_z_does_not_freeze_an_app_that_has_no_shell():
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("\x1a")
        terminal.wait_for("no shell to go back to")


def test_without_posix_signals_textuals_own_driver_runs_it():
    script = (
        "import signal, sys; import tui_perceptron.tui.app;"
        "del signal.SIGHUP; sys.modules['tui_perceptron.tui.posix_driver'] = None;"
        "from tui_perceptron.cli.main import main; main()"
    )
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("f5")
        terminal.wait_for("Reached")
        terminal.send("ctrl+q")
        assert terminal.wait_for_exit() == 0


def test_the_app_is_imported_without_termios():
    script = "import sys; sys.modules['termios'] = None; import tui_perceptron.tui.process"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_bash_completes_commands_files_examples_and_values(write):
    write("", "lions.csv")
    path = f"{os.path.dirname(COMMAND)}:{os.environ['PATH']}"
    with Terminal([program("bash"), "--norc", "-i"], (120, 24), {"PATH": path}) as terminal:
        terminal.send('eval "$(_TUI_PERCEPTRON_COMPLETE=bash_source tui-perceptron)"\r')
        for typed, completed in (
            ("tra\tir\t--acti\tsof\t", "train iris --activation softmax"),
            ("lin\t--fr\t", "linnerud --fresh"),
            ("test lio\tdig\t", "test lions.csv digits"),
            ("li\t\t\t", "lions.csv"),
        ):
            terminal.send(f"\x15clear\rtui-perceptron {typed}")
            terminal.wait_for(completed)


def test_zsh_completes_with_the_manuals_lines():
    manual = (ROOT / "docs/terminals.md").read_text().splitlines()
    lines = [line.partition("#")[0] for line in manual if "# zsh" in line]
    path = f"{os.path.dirname(COMMAND)}:{os.environ['PATH']}"
    environment = {"PATH": path, "HOME": os.getcwd()}
    with Terminal([program("zsh"), "--no-rcs", "-i"], (120, 24), environment) as terminal:
        terminal.send("; ".join(lines) + "; echo rea''dy\r")
        terminal.wait_for("ready")
        terminal.send("tui-perceptron tra\tir\t--acti\tsof\t")
        terminal.wait_for("train iris --activation softmax")
