"""Writes the README's pictures from the real app."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.pilot import using

BY_HAND = {"activation": "step", "limits": (0, 1), "speed": 1, "order": "file", "init": "zeros"}
SCENES = {
    "screenshot": ("iris", (160, 45), {}, "f5 alt+l"),
    "stepping": ("and", (80, 24), BY_HAND, "f8 f f space space space space"),
}


async def screenshot(source, size, settings, keys):
    async with using(source, size, settings) as user:
        user.app.theme = "textual-dark"
        await user.press(keys)
        # Without its web font the picture asks nothing of any other site.
        return re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        os.environ.pop("NO_COLOR", None)
        for name, scene in SCENES.items():
            picture = asyncio.run(screenshot(*scene))
            Path(__file__).with_name(f"{name}.svg").write_text(picture, encoding="utf-8")
