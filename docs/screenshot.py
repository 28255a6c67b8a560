"""Writes screenshot.svg from the real app: F5 and then F6 on the first screen."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.pilot import using


async def screenshot():
    async with using("article", size=(100, 30)) as user:
        user.app.theme = "textual-dark"
        await user.press("f5 f6")
        # Without its web font the picture asks nothing of any other site.
        return re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        os.environ.pop("NO_COLOR", None)
        Path(__file__).with_suffix(".svg").write_text(asyncio.run(screenshot()), encoding="utf-8")
