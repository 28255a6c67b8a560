"""Drives the real app by its keys."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key
from textual.keys import REPLACED_KEYS, _character_to_key, key_to_character

from tests.support.findings import is_said
from tui_perceptron.operations.request import request_of
from tui_perceptron.tui.app import PerceptronApp
from tui_perceptron.tui.launch import Launch

ENDLESS = {"epsilon": 0.0, "epochs": 10**9}


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def context(self):
        return self.app.presenter.context

    @property
    def state(self):
        return self.context.state

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    @property
    def status(self):
        lines = self.text.splitlines()[self.app.main.status.region.y : -1]
        return " ".join(" ".join(lines).split())

    def sees(self, kind, /, **facts):
        return is_said(self.text, kind, **facts)

    async def until(self, condition):
        end = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < end, f"gave up waiting; the screen is:\n{self.text}"
            await asyncio.sleep(0.005)

    async def settle(self):
        """Until the keys are handled, their work is done and the screen is drawn."""
        calm = 0
        while calm < 2:
            await self.until(lambda: self.app.key_queue.idle and self.context.jobs.idle)
            await self.pilot.pause(0)
            is_calm = self.context.jobs.idle and not self.app.screen._layout_required
            calm = calm + 1 if is_calm else 0

    async def press(self, keys):
        """Keys with spaces between. It waits for the work that each one starts."""
        for key in keys.split():
            await self.type([key])

    async def type(self, keys):
        """All at once. The pilot's own way sleeps after each."""
        for key in keys:
            name = key if len(key) > 1 or key.isalnum() else _character_to_key(key)
            self.app.post_message(Key(name, key_to_character(REPLACED_KEYS.get(name, name))))
        await self.until(lambda: self.app._message_queue.empty())
        await self.settle()

    async def fill(self, name, text):
        """Go to a field of the form with the arrow keys, and type over it."""
        await self.press("escape")
        if name not in [widget.name for widget in self.app.screen.focus_chain]:
            await self.go_to("more")
            await self.press("space")
        await self.go_to(name)
        await self.type(["home", "shift+end", *text])

    async def go_to(self, name):
        names = [widget.name for widget in self.app.screen.focus_chain]
        moves = names.index(name) - names.index(self.app.focused.name)
        await self.type(["down"] * moves + ["up"] * -moves)


@asynccontextmanager
async def using(source, size=(80, 24), settings=None, fresh=False, paints=False):
    """Unless it `paints` every frame, the screen is drawn only when it is read."""
    launch = Launch(source, request_of(settings or {}), fresh)
    app = PerceptronApp(launch)
    if not paints:
        app.main._compositor_refresh = lambda: app.main._dirty_widgets.clear()
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        await user.until(lambda: "presenter" in vars(user.app))
        await user.settle()
        yield user
        assert user.app.is_running and not user.app._exit, "the app quit before the test ended"
