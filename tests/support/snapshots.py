"""Text that is compared with a file. `make snapshots` rewrites the files."""

import os
from pathlib import Path


def assert_as_before(text, test_file, name):
    path = Path(test_file).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert text == path.read_text(encoding="utf-8")
