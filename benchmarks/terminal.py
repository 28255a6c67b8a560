"""The app on a real 80x24 pseudo-terminal: first paint, key echo, Stop, Quit and bytes."""

import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.terminal import COMMAND, Terminal

from .common import header, row
from .data import write_csv

MINIMAL_APP = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("Count generation")
Minimal().run()
"""
ENDLESS = ["--fresh", "--epsilon", "0", "--epochs", "1000000000"]


def time_until(terminal, keys, condition):
    start = time.perf_counter()
    terminal.send(keys)
    terminal.wait_until(condition)
    return time.perf_counter() - start


def first_paint(command):
    start = time.perf_counter()
    with Terminal(command) as terminal:
        terminal.wait_until(lambda: b"Count generation" in terminal.received)
        return time.perf_counter() - start


def echo_time(terminal, presses=100):
    """Return the 95th percentile of the echo time, typing in Speed at uneven intervals."""
    line = next(y for y, text in enumerate(terminal.screen.display) if text[1:].startswith("Speed"))

    def field():
        return "".join(terminal.screen.buffer[line][x].data for x in range(18, 29))

    times = []
    for press in range(presses):
        before = field()
        times.append(time_until(terminal, "7\x7f"[press % 2], lambda old=before: field() != old))
        terminal.listen(random.uniform(0.03, 0.12))
    return statistics.quantiles(times, n=20)[-1]


def measure_during(name, source, key, running):
    with Terminal([COMMAND, source, *ENDLESS], env={"COLORTERM": "truecolor"}) as terminal:
        terminal.wait_for("Opened")
        terminal.listen(1)
        terminal.send(terminal.arrows_to("Speed"))
        terminal.listen(3)
        idle = terminal.listen(3)
        terminal.send(key)
        terminal.wait_for(running)
        traffic = terminal.listen(5) / 5
        echo = echo_time(terminal)
        stops = []
        for _ in range(5):
            stops.append(time_until(terminal, "f5", lambda: "Stopped" in terminal.text))
            terminal.listen(0.3)
            terminal.send(key)
            terminal.wait_for(running)
            terminal.listen(random.uniform(0.2, 0.6))
        leaving = time_until(terminal, "ctrl+q", lambda: terminal.process.poll() is not None)
    times = (f"{1000 * each:.0f} ms" for each in (echo, max(stops), leaving))
    row(name, *times, f"{traffic / 1000:.1f} KB/s", f"{idle} bytes")


def main(folder):
    random.seed(0)
    os.environ["XDG_STATE_HOME"] = str(folder)
    commands = [COMMAND], [sys.executable, "-c", MINIMAL_APP]
    rounds = [[first_paint(command) for command in commands] for _ in range(11)]
    mine, minimal = map(statistics.median, zip(*rounds, strict=True))
    print(f"First paint {mine:.2f} s; a minimal app {minimal:.2f} s; ratio {mine / minimal:.2f}.")
    write_csv(long := str(folder / "long.csv"), 1_000_000, 20)
    write_csv(wide := str(folder / "wide.csv"), 10_000, 784)
    header("While", "Echo, 95th percentile", "Stop, worst of 5", "Quit", "Traffic", "Idle, in 3 s")
    measure_during("training 1,000,000 x 20", long, "f5", "Epoch ")
    measure_during("sweeping 1,000,000 x 20", long, "f6", "Sweeping:")
    measure_during("training 10,000 x 784", wide, "f5", "Epoch ")
    measure_during("training iris", "iris", "f5", "Epoch ")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
