"""A script that writes the README's pictures from the real app."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.pilot import BY_HAND, using


async def train(user):
    await user.do("Start")
    await user.show("Line")


async def step_to_the_twelfth_row(user):
    await user.do("Step")
    await user.use("finish epoch", until=lambda: user.status.startswith("Step 8:"))
    await user.use("next row", until=lambda: user.status.startswith("Step 12:"))


SCENES = {
    "screenshot": ("iris", (160, 45), {}, train),
    "stepping": ("and", (80, 24), BY_HAND, step_to_the_twelfth_row),
}


async def screenshot(source, size, settings, act):
    async with using(source, size, settings) as user:
        user.app.theme = "textual-dark"
        await act(user)
        # Without its web font the picture asks nothing of any other site.
        return re.sub(r"@font-face \{.*?\}", "", user.app.export_screenshot(), flags=re.DOTALL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        os.environ.pop("NO_COLOR", None)
        for name, scene in SCENES.items():
            picture = asyncio.run(screenshot(*scene))
            Path(__file__).with_name(f"{name}.svg").write_text(picture, encoding="utf-8")
