"""The look of the screen, as text."""

import pytest

from tests.support.pilot import using
from tests.support.snapshots import assert_as_before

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
    async with using(source, size) as user:
        await user.press(keys)
        await user.settle()
        assert_as_before(user.text, __file__, name)
