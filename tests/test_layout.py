"""What the import contracts cannot say about the code's shape."""

import ast
from collections import Counter

from tests.support.data import ROOT

PACKAGE = ROOT / "tui_perceptron"


def public_names(path):
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        assigned = getattr(node, "targets", [getattr(node, "target", None)])
        names = [getattr(node, "name", None), *(getattr(each, "id", None) for each in assigned)]
        yield from (name for name in names if name and not name.startswith("_"))


def test_no_name_means_two_things():
    uses = Counter(name for path in PACKAGE.rglob("*.py") for name in {*public_names(path)})
    # Each command's module has a run, and Python's functions are called as the commands are.
    assert {name for name, times in uses.items() if times > 1} == {
        "run",
        "train",
        "sweep",
        "compare",
    }
