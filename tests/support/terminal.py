"""A real pseudo-terminal that runs a command and reads its screen."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

COMMAND = str(Path(sys.executable).with_name("tui-perceptron"))
KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "down": "\x1b[B",
    "f2": "\x1bOQ",
    "f5": "\x1b[15~",
    "f6": "\x1b[17~",
    "f7": "\x1b[18~",
    "f12": "\x1b[24~",
    "alt+h": "\x1bh",
    "alt+n": "\x1bn",
    "ctrl+c": "\x03",
    "ctrl+e": "\x05",
    "ctrl+p": "\x10",
    "ctrl+q": "\x11",
}


class Terminal:
    def __init__(self, command, size=(80, 24), env=None, cwd=None):
        self.screen = pyte.Screen(*size)
        self.received = bytearray()
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = pty.openpty()
        self.resize(*size)
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "LC_ALL")}
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env=inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def send(self, keys):
        os.write(self._master, KEYS.get(keys, keys).encode())

    def arrows_to(self, label):
        """Return the keys that lead from the form's first field to the one with this label."""
        fields = [line[1:] for line in self.screen.display[2:] if line[1].isalpha()]
        return KEYS["down"] * next(i for i, line in enumerate(fields) if line.startswith(label))

    def read(self, seconds):
        """Take in what arrives first, waiting at most so long."""
        if self._master is None or not select.select([self._master], [], [], seconds)[0]:
            return b""
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:  # the program has ended
            time.sleep(min(seconds, 0.002))
            return b""
        self.received += data
        self._stream.feed(data)
        return data

    def listen(self, seconds):
        """Return how many bytes arrive in this time."""
        before, end = len(self.received), time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.read(left)
        assert self.process.poll() is None, "the program has ended, and so is silent"
        return len(self.received) - before

    def wait_for(self, text, seconds=60):
        self.wait_until(lambda: text in self.text, seconds)

    def wait_until(self, condition, seconds=60):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, f"gave up waiting; the screen is:\n{self.text}"
            self.read(0.01)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            self._master = None
