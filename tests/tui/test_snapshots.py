"""The look of the screen, as text."""

import pytest

from tests.support.pilot import using
from tests.support.snapshots import assert_as_before


@pytest.mark.parametrize(
    "name, source, size, actions",
    [
        ("first-screen", "article", (80, 24), []),
        ("swept", "article", (80, 24), ["Start", "Sweep"]),
        ("stepping", "and", (80, 24), ["Step"] * 3),
        ("small", "article", (60, 20), ["Start"]),
    ],
)
async def test_the_screen(name, source, size, actions):
    async with using(source, size) as user:
        await user.do(*actions)
        await user.settle()
        assert_as_before(user.text, __file__, name)


async def test_the_data_panel():
    async with using("iris") as user:
        await user.show("Data")
        await user.settle()
        assert_as_before(user.text, __file__, "data")


async def test_a_large_window():
    async with using("iris", (160, 45)) as user:
        await user.do("Start", "Test")
        await user.pick("Hold out")
        await user.show("Line")
        await user.settle()
        assert_as_before(user.text, __file__, "large")
