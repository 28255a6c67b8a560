"""The app through a real OpenSSH server, which the test starts on loopback with throwaway keys."""

import os
import shlex
import socket
import subprocess
import time
from pathlib import Path

import pytest

import tui_perceptron as tp
from tests.support.programs import program
from tests.support.terminal import COMMAND, Terminal
from tui_perceptron.storage.work_file import load_work


@pytest.fixture
def ssh(tmp_path):
    """Yield the command that connects to a server of this test's own."""
    sshd, client, keygen = map(program, ("sshd", "ssh", "ssh-keygen"))
    host, user, known, log = (tmp_path / name for name in ("host", "user", "known", "log"))
    for key in (host, user):
        subprocess.run([keygen, "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    known.write_text(f"[127.0.0.1]:{port} {Path(f'{host}.pub').read_text()}")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # as root it will not start without this
    server_options = [
        *(f"ListenAddress=127.0.0.1:{port}", f"HostKey={host}", f"AuthorizedKeysFile={user}.pub"),
        *("AuthenticationMethods=publickey", "StrictModes=no", "PidFile=none"),
    ]
    client_options = [f"UserKnownHostsFile={known}", "IdentitiesOnly=yes", "BatchMode=yes"]
    log.touch()
    server = subprocess.Popen(
        [sshd, "-D", "-f", os.devnull, "-E", log, *(f"-o{each}" for each in server_options)]
    )
    try:
        while "Server listening" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.02)
        options = (f"-o{each}" for each in client_options)
        yield [client, "-t", "-F", os.devnull, "-i", user, "-p", str(port), *options, "127.0.0.1"]
    finally:
        server.terminate()
        server.wait()


def is_running(pid):
    state = Path(f"/proc/{pid}/stat")
    try:
        return state.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_work_survives_a_cut_connection(ssh):
    words = ["env", f"XDG_STATE_HOME={os.environ['XDG_STATE_HOME']}", "LANG=C.UTF-8", COMMAND]
    app = f"cd {shlex.quote(os.getcwd())} && echo $$ >pid && exec {shlex.join(words)}"
    with Terminal([*ssh, app]) as terminal:
        for keys, shown in (
            ("", "Opened article"),
            ("f5", "Reached Epsilon"),
            ("f2", "Save the model as"),
            ("enter", "Saved article.json"),
            ("f7", "Test on 5 rows"),
            ("f6", "Best speed"),
        ):
            terminal.send(keys)
            terminal.wait_for(shown)
        for keys, shown in (
            (terminal.arrows_to("Count generation") + "1e9", "1e9"),
            ("down", "Stop once E"),
            ("0", "Epsilon          0 "),
            ("f5", "Epoch "),
        ):
            terminal.send(keys)
            terminal.wait_for(shown)
        pid = int(Path("pid").read_text())
        terminal.process.kill()
        terminal.wait_until(lambda: not is_running(pid))
    first, cut = load_work("article").runs
    assert (tp.load("article.json").weights == first.model.weights).all()
    with Terminal([*ssh, app]) as terminal:
        terminal.wait_for("Restored your work: the settings and 2 runs")
        terminal.wait_for(f"Stopped after {cut.model.epochs:,} epochs")
        terminal.wait_for("◆ best")
        terminal.wait_for("Count generation 1000000000")
        terminal.send("ctrl+q")
        assert terminal.wait_for_exit() == 0
