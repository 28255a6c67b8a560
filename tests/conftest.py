import gc
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from tests.support.findings import WORDED, is_said
from tui_perceptron.base.threads import THREADS
from tui_perceptron.cli.main import run
from tui_perceptron.report.wording import Voice

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """One more than the cores, as the tests on terminals spend much of their time waiting."""
    return THREADS + 1


def pytest_collection_finish():
    """As the command does. Looking through all that was imported takes a fifth of the time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Each test has its own working folder and state folder, and the same kind of terminal."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in ("NO_COLOR", "FORCE_COLOR", "LC_ALL", "LC_CTYPE", "COLORTERM", "TMUX", "STY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(autouse=True)
def note_what_is_worded(monkeypatch):
    def noting(voice, finding):
        WORDED.append((finding, words := original(voice, finding)))
        return words

    original = Voice.words
    WORDED.clear()
    monkeypatch.setattr(Voice, "words", noting)


@pytest.fixture(autouse=True, scope="session")
def one_thread_for_algebra():
    """The tests run side by side, and fill the cores already."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def write():
    def write_file(content, name="table.csv"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@dataclass
class Ran:
    status: int
    out: str
    err: str

    def says(self, kind, /, **facts):
        return is_said(self.err, kind, **facts)

    def refuses(self, kind, /, **facts):
        return self.status == 2 and self.says(kind, **facts)

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


@pytest.fixture
def cli(capsys):
    """Runs a command, given as words with spaces between, and any further arguments."""

    def run_command(words, *more):
        capsys.readouterr()
        WORDED.clear()
        status = run([*words.split(), *map(str, more)])
        return Ran(status, *capsys.readouterr())

    return run_command
