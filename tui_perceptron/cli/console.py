"""A command's two streams: results go to stdout, and notes and progress to stderr."""

import shutil
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click
import msgspec

from ..base.findings import Finding
from ..base.stop import Stop
from ..base.text import printable
from ..operations.task import Task
from ..plots.figure import Drawing
from ..plots.glyphs import Look, detect_glyphs, to_ascii
from ..reader.formats import OpenedTable, open_table
from ..report.grid import Grid, align_grid
from ..report.sentences import title_line
from ..report.wording import FOR_COMMANDS
from .options import Flags

QUIET_SECONDS = 0.5


class Console:
    """Prints a command's output. With --json, it prints only the one object and the notes."""

    def __init__(self, flags: Flags) -> None:
        self.json: bool = flags["json"]
        self.prints_plots = True
        self.width = min(shutil.get_terminal_size().columns, 120)
        self._glyphs = detect_glyphs(flags["ascii"])
        self._printed = False
        self._next_progress = time.monotonic() + QUIET_SECONDS
        self._bar_shown = False

    def lines(self, lines: Iterable[str]) -> None:
        if not self.json:
            self._begin_block()
            for line in lines:
                click.echo(self._sanitize(line))

    def title(self, task: Task) -> None:
        self.lines([title_line(task.table, task.roles, task.settings)])

    def grid(self, grid: Grid) -> None:
        if not self.json:
            self.lines(align_grid(grid, self.width))

    def figure(self, figure: Drawing) -> None:
        if self.json or not self.prints_plots:
            return
        from rich.console import Console as RichConsole

        from ..plots.terminal_renderer import draw_with_caption

        self._begin_block()
        terminal = RichConsole(width=self.width, soft_wrap=True)
        look = Look(self._glyphs, bool(terminal.color_system) and not terminal.no_color)
        for line in draw_with_caption(figure, self.width - 1, 16, look):
            line.rstrip()
            terminal.print(line)

    def finish(self, result: dict[str, Any], notes: Iterable[Finding | str]) -> None:
        self.clear_progress()
        texts = (each if isinstance(each, str) else FOR_COMMANDS.words(each) for each in notes)
        sentences = list(dict.fromkeys(texts))
        if self.json:
            # msgspec writes NaN and the infinities as null.
            click.echo(msgspec.json.encode({**result, "notes": sentences}))
        elif sentences and self._printed and sys.stdout.isatty():
            click.echo(err=True)
        for note in sentences:
            click.echo(self._sanitize(f"Note: {note}"), err=True)

    def progress(self, fraction: float, text: str) -> None:
        if time.monotonic() >= self._next_progress and sys.stderr.isatty():
            self._next_progress = time.monotonic() + 0.1
            bar = f"[{'#' * round(20 * fraction):-<20}] {text}"[: self.width - 1]
            click.echo(f"\r{bar}\x1b[K", err=True, nl=False)
            self._bar_shown = True

    def read_progress(self, fraction: float) -> None:
        self.progress(fraction, "Reading")

    def write_progress(self, fraction: float) -> None:
        self.progress(fraction, "Writing")

    def clear_progress(self) -> None:
        if self._bar_shown:
            click.echo("\r\x1b[K", err=True, nl=False)
            self._bar_shown = False

    def _begin_block(self) -> None:
        self.clear_progress()
        if self._printed:
            click.echo()
        self._printed = True

    def _sanitize(self, text: str) -> str:
        return to_ascii(printable(text)) if self._glyphs == "ascii" else printable(text)


@contextmanager
def stop_on_interrupt() -> Iterator[Stop]:
    """Make Ctrl+C stop the run and leave its weights, instead of ending the process."""
    stop = Stop()
    previous = signal.signal(signal.SIGINT, lambda *_: stop.request())
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)


def open_input(flags: Flags, console: Console) -> OpenedTable:
    return open_table(flags.source, flags.request.reading, Stop(), console.read_progress)
