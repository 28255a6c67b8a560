"""The bytes that each kind of terminal is sent."""

import re
import subprocess

import pytest

import tui_perceptron as tp
from tests.support.programs import program
from tests.support.terminal import COMMAND, KEYS, Terminal

BRAILLE = re.compile("[\u2800-\u28ff]")
MANY_COLOURS = re.compile(rb"\x1b\[[\d;]*\b[34]8;[25];")
ANY_COLOUR = re.compile(rb"\x1b\[(?:\d+;)*(?:[34][0-8]|9[0-7]|10[0-7])[;m]")
KINDS = {
    "xterm": ({}, [], lambda sent: BRAILLE.search(sent.decode()) and MANY_COLOURS.search(sent)),
    "--ascii": ({}, ["--ascii"], bytearray.isascii),
    "vt100": ({"TERM": "vt100"}, [], bytearray.isascii),
    "C locale": ({"LANG": "C"}, [], bytearray.isascii),
    "console": ({"TERM": "linux"}, [], lambda sent: not BRAILLE.search(sent.decode())),
    "16 colours": (
        {"TERM": "xterm"},
        [],
        lambda sent: ANY_COLOUR.search(sent) and not MANY_COLOURS.search(sent),
    ),
    "NO_COLOR": ({"NO_COLOR": "1"}, [], lambda sent: not ANY_COLOUR.search(sent)),
}


def train_and_sweep(terminal):
    terminal.wait_for("Opened")
    terminal.send("f5")
    terminal.wait_for("Reached")
    terminal.send("f6")
    terminal.wait_for("Best speed")
    terminal.wait_for("safe to")


@pytest.mark.parametrize("kind", KINDS)
def test_only_what_it_can_show(kind):
    environment, flags, fits = KINDS[kind]
    with Terminal([COMMAND, *flags], env=environment) as terminal:
        train_and_sweep(terminal)
        terminal.send("alt+h")
        terminal.wait_for("Everywhere")
        terminal.send("ctrl+q")
        assert terminal.wait_for_exit() == 0
        assert fits(terminal.received)


@pytest.mark.parametrize("kind", ["16 colours", "NO_COLOR"])
def test_the_chosen_line_of_a_list_stands_out_without_colour(kind):
    def is_marked(words):
        y = next(y for y, line in enumerate(terminal.screen.display) if words in line)
        return terminal.screen.buffer[y][terminal.screen.display[y].index(words)].underscore

    with Terminal([COMMAND], env=KINDS[kind][0]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("alt+n")
        terminal.wait_for("Forget them")
        terminal.send("down")
        terminal.wait_until(lambda: is_marked("Forget them") and not is_marked("Keep them"))


def test_nothing_is_sent_while_idle():
    with Terminal([COMMAND]) as terminal:
        train_and_sweep(terminal)
        for keys, shown in (("down", "The offset"), ("ctrl+p", "Search for commands")):
            terminal.send(keys)
            terminal.wait_for(shown)
            terminal.wait_until(lambda: terminal.listen(1.6) == 0, seconds=20)


def test_keys_that_arrive_together_act_in_order():
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened")
        terminal.wait_for("b1 ")  # the form has grown to its full height
        terminal.send(terminal.arrows_to("Speed") + "0.35" + KEYS["f5"])
        terminal.wait_for("Reached")
        terminal.send(KEYS["f2"] + "mine" + KEYS["enter"])
        terminal.wait_for("Saved mine.json")
    assert tp.load("mine.json").settings.speed == 0.35


def test_resizing_in_mid_run():
    with Terminal([COMMAND, "iris", "--epsilon", "0", "--epochs", "1e9"]) as terminal:
        terminal.wait_for("Opened")
        terminal.send("f5")
        for size in ((200, 60), (60, 20), (80, 24)):
            terminal.resize(*size)
            terminal.wait_until(lambda: "F5 Stop" in terminal.screen.display[-1])
        terminal.send("f5")
        terminal.wait_for("Stopped")


def test_inside_tmux(tmp_path_factory):
    tmux = [program("tmux"), "-u", "-f", "/dev/null", "-S", tmp_path_factory.mktemp("t") / "s"]
    try:
        with Terminal([*tmux, "new-session", COMMAND], size=(80, 25)) as terminal:
            train_and_sweep(terminal)
            terminal.wait_until(lambda: BRAILLE.search(terminal.text))
    finally:
        subprocess.run([*tmux, "kill-server"], check=False)


def test_inside_screen(tmp_path_factory, write):
    screen = [program("screen"), "-U", "-c", write("autodetach off\n", "screenrc"), COMMAND]
    with Terminal(screen, env={"SCREENDIR": str(tmp_path_factory.mktemp("s"))}) as terminal:
        train_and_sweep(terminal)
        terminal.send("ctrl+c")
        assert terminal.wait_for_exit() == 0


def test_the_originals_file_is_opened_with_plain_settings(write):
    write("1 2 3\n2 1 5\n3 5 4\n", "test.txt")
    with Terminal([COMMAND]) as terminal:
        terminal.wait_for("Opened test.txt: 3 rows")
        terminal.send("f5")
        terminal.wait_for("Solved exactly")
