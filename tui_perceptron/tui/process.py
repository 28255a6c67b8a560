"""The app's life as a process: it keeps the work and ends promptly, however it is ended."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from typing import NoReturn

from ..base.text import printable
from ..plots.glyphs import Glyphs
from ..storage.atomic import remove_temp_files
from .app import PerceptronApp
from .intents import Launch

GRACE_SECONDS = 1.0
SIGHUP = getattr(signal, "SIGHUP", None)


def run_app(launch: Launch, glyphs: Glyphs) -> NoReturn:
    app = PerceptronApp(launch, glyphs)
    loop = asyncio.new_event_loop()

    def on_signal(number: int, _frame: object) -> None:
        """Save the work and exit, even while the event loop is stuck writing to a dead link."""
        app.close_session()
        if number == SIGHUP:
            _exit_now(128 + number)
        loop.call_soon_threadsafe(app.exit, None, 128 + number)  # it restores the terminal
        threading.Timer(GRACE_SECONDS, _exit_now, [128 + number]).start()

    for number in filter(None, (SIGHUP, signal.SIGTERM, signal.SIGINT)):
        signal.signal(number, on_signal)
    if SIGHUP and app.driver_class.__name__ == "LinuxDriver":
        from .posix_driver import PosixDriver

        app.driver_class = PosixDriver
        threading.Thread(target=_watch_terminal, daemon=True).start()
    sys.setswitchinterval(0.001)  # a busy worker must hand the interpreter back for each key
    gc.freeze()
    app.run(loop=loop)
    app.close_session()
    if "presenter" in vars(app) and (notice := app.presenter.context.describe_unsaved_edits()):
        print(printable(notice), file=sys.stderr, flush=True)
    _exit_now(app.return_code or 0)


def _exit_now(status: int) -> NoReturn:
    # A thread inside the compiler or LAPACK cannot be stopped, and is not worth waiting for.
    remove_temp_files()
    os._exit(status)


def _watch_terminal() -> None:
    """Send SIGHUP once the terminal is gone, or the app would spin after a silent hang-up."""
    while os.isatty(sys.stdin.fileno()):
        time.sleep(GRACE_SECONDS)
    os.kill(os.getpid(), signal.SIGHUP)
