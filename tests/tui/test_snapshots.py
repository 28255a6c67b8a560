"""The look of the screen, as text. `make snapshots` rewrites the files."""

import os
from pathlib import Path

import pytest

from tests.support.pilot import using

SCENES = {
    "first-screen": ("article", (80, 24), ""),
    "swept": ("article", (80, 24), "f5 f6"),
    "stepping": ("and", (80, 24), "f8 f8 f8"),
    "data": ("iris", (80, 24), "alt+d"),
    "small": ("article", (60, 20), "f5"),
    "large": ("iris", (160, 45), "f5 f7 enter alt+l"),
}


@pytest.mark.parametrize("name", SCENES)
async def test_the_screen(name):
    source, size, keys = SCENES[name]
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    async with using(source, size) as user:
        await user.press(keys)
        await user.settle()
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(user.text, encoding="utf-8")
        assert user.text == path.read_text(encoding="utf-8")
