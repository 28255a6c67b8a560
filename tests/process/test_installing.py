import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from tests.support.data import ROOT
from tests.support.terminal import COMMAND


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=os.environ | environment, text=True)


def test_the_wheel_runs_with_its_examples_where_nothing_can_be_cached(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    assert (site / "tui_perceptron/tui/app.tcss").exists()
    # A file in a folder's place blocks writing even for root.
    (blocked := site / "tui_perceptron/learning/__pycache__").touch()
    out = python(
        "from tui_perceptron.cli.main import run; from tui_perceptron.options import examples;"
        "print(examples.FOLDER); run(['train', 'iris', '--json'])",
        PYTHONPATH=str(site),
        XDG_CACHE_HOME=str(blocked),
        NUMBA_OPT="0",
    )
    folder, result = out.splitlines()
    assert folder.startswith(str(site))
    assert json.loads(result)["accuracy"] > 0.95


def test_a_damaged_cache_is_mended(tmp_path):
    def call():
        return python("import small; print(small.twice(21))", PYTHONPATH=str(tmp_path))

    (tmp_path / "small.py").write_text(
        "from tui_perceptron.learning.native.jit import entry\n"
        "@entry\ndef twice(x):\n    return 2 * x\n"
    )
    call()
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert call() == "42\n"
    call()
    assert index.stat().st_size > 0


def test_the_compiled_rule_loads_from_its_cache():
    code = "import tui_perceptron as tp; tp.train('and')"
    python(code)
    log = python(code, NUMBA_DEBUG_CACHE="1")
    assert "data loaded" in log and "data saved" not in log


def test_without_the_compiler_the_weights_are_the_same():
    code = "import tui_perceptron as tp; print(tp.train('iris', epochs=3).model.weights.tolist())"
    compiled, plain = (json.loads(python(code, NUMBA_DISABLE_JIT=flag)) for flag in "01")
    assert np.allclose(compiled, plain, rtol=1e-10)


def test_a_plot_is_saved_under_a_notebooks_backend():
    backend = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    subprocess.run(
        [COMMAND, "train", "and", "--plot-file", "p.png"], env=os.environ | backend, check=True
    )
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")


def test_a_change_to_the_rule_is_not_hidden_by_the_cache(tmp_path):
    def bias():
        code = (
            "import tui_perceptron as tp; given = dict(speed=0.5, epochs=1, init='zeros');"
            "print(tp.train([[0]], [1], scale='none', **given).model.weights[0, 0])"
        )
        return float(python(code, PYTHONPATH=str(tmp_path), NUMBA_OPT="0"))

    shutil.copytree(ROOT / "tui_perceptron", tmp_path / "tui_perceptron")
    assert bias() == 0.5
    rule = tmp_path / "tui_perceptron/learning/rule.py"
    rule.write_text(rule.read_text().replace("speed * residual)", "speed * residual / 2)"))
    assert bias() == 0.25


def test_commands_do_not_import_textual():
    out = python(
        "import sys; from tui_perceptron.cli.main import run;"
        "print(run(['study', 'and']), 'textual' in sys.modules)"
    )
    assert out.endswith("0 False\n")


def test_the_first_paint_waits_for_no_heavy_import():
    out = python(
        "import sys, tui_perceptron.cli.main, tui_perceptron.cli.launch;"
        "import tui_perceptron.tui.process;"
        "print({'numpy', 'numba', 'pandas', 'scipy', 'plotext'} & set(sys.modules))"
    )
    assert out == "set()\n"
