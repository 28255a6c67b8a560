"""A user of the real app, who finds things by their names on screen and works only by keys."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual.events import Key, Paste
from textual.keys import REPLACED_KEYS, _character_to_key, key_to_character
from textual.widgets import Label, OptionList

from tests.support.findings import is_said
from tui_perceptron.operations.request import request_of
from tui_perceptron.tui.actions import PLOT_TABS, TABS, Action
from tui_perceptron.tui.app import PerceptronApp
from tui_perceptron.tui.intents import Launch
from tui_perceptron.tui.screens.dialogs import Menu
from tui_perceptron.tui.widgets.fields import Picker

ENDLESS = {"epsilon": 0.0, "epochs": 10**9}
BY_HAND = {"activation": "step", "limits": (0, 1), "speed": 1, "order": "file", "init": "zeros"}
MAX_PRESSES = 30
_ACTIONS = {action.title: action for action in Action}
_TABS = {tab.title.partition(" (")[0]: tab for tab in TABS.values()}
_CONTROL_KEYS = {"\t": "tab", "\n": "enter"}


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
        """Wait until the keys are handled, their work is done and the screen is drawn."""
        calm = 0
        while calm < 2:
            await self.until(lambda: self.app.key_queue.idle and self.context.jobs.idle)
            await self.pilot.pause(0)
            is_calm = self.context.jobs.idle and not self.app.screen._layout_required
            calm = calm + 1 if is_calm else 0

    async def press(self, keys):
        """Press keys, named with spaces between, and wait for the work that each one starts."""
        for key in keys.split():
            await self.type([key])

    async def type(self, keys, wait=True):
        """Send text or a list of keys all at once. The pilot's own way sleeps after each."""
        for key in keys:
            key = _CONTROL_KEYS.get(key, key)
            name = key if len(key) > 1 or key.isalnum() else _character_to_key(key)
            self.app.post_message(Key(name, key_to_character(REPLACED_KEYS.get(name, name))))
        await self.until(lambda: self.app._message_queue.empty() and self.app.key_queue.idle)
        await (self.settle() if wait else self.pilot.pause())

    async def paste(self, text):
        self.app.post_message(Paste(text))
        await self.pilot.pause()
        await self.settle()

    async def do(self, *titles, wait=True):
        """Carry out actions, such as "Start": each by its key, or else from the Labs menu."""
        for title in titles:
            if keys := _ACTIONS[title].keys:
                await self.type(keys[:1], wait)
            else:
                await self.do("Labs")
                await self.pick(title)

    async def show(self, title):
        """Go to a panel, such as "Weights": by its letter, from Labs, or along the tabs."""
        tab = _TABS[title]
        if tab.letter:
            await self.press(f"alt+{tab.letter}")
            return
        await self.do("Labs")
        if title in self._options():
            await self.pick(title)
            return
        await self.cancel()
        await self.show("Epochs vs speed" if tab in PLOT_TABS else "Data")
        await self.use("previous tab", until=lambda: self.app.main.board.focused == tab.name)

    async def use(self, meaning, until=None):
        """Press the focused panel's key that the help lists with this meaning."""
        bindings = self.app.screen.active_bindings.items()
        keys = [key for key, active in bindings if active.binding.description == meaning]
        assert keys, f"no key here means {meaning!r}; the screen is:\n{self.text}"
        await (self._press_until(keys[0], until) if until else self.press(keys[0]))

    async def fill(self, label, text):
        """Type over a field of the form, or of the dialog that is open."""
        await self.go_to_field(label)
        await self.type(["home", "shift+end", *text])

    async def choose(self, label, value):
        """Set a field that has a few values, or is "on" or "off"."""
        await self.go_to_field(label)
        await self._press_until("space", lambda: self.app.focused.value == value)

    async def pick(self, *names):
        """Pick an entry by its name, or the start of it, in each list that opens in turn."""
        for name in names:
            options, listing = self._options(), self.app.screen.query_one(OptionList)
            found = [name] if name in options else [it for it in options if it.startswith(name)]
            assert len(found) == 1, f"{name!r} is not just one of {options}"
            index = options.index(found[0])
            if isinstance(self.app.screen, Menu):
                await self.press(str(listing.options[index].prompt)[0].lower())
            else:
                await self.type([*_arrows(index - listing.highlighted), "enter"])

    async def answer(self, text):
        """Type over what a dialog offers, and accept it."""
        await self.type(text)
        await self.accept()

    async def accept(self):
        """Accept what a dialog offers."""
        assert self.app.screen is not self.app.main, f"no dialog is open:\n{self.text}"
        await self.press("enter")

    async def cancel(self):
        """Leave a dialog, stop a job, or go back to the form."""
        await self.press("escape")

    async def set_role(self, column, role):
        await self.show("Data")
        await self.go_to_row(column)
        table = self.app.focused
        await self.use(
            "role", until=lambda: role in table.grid.rows(table.row, table.row + 1)[0][1]
        )

    async def go_to_field(self, label):
        """Move to a field by its label, and open More if it is not in view."""
        if self.app.screen is self.app.main:
            await self.cancel()
            if label not in self._labels():
                await self.choose("More", "on")
        await self.type(self.arrows_to(label))

    def arrows_to(self, label):
        """Return the keys that lead from the focus to the field with this label."""
        return _arrows(
            self._labels().index(label) - self.app.screen.focus_chain.index(self.app.focused)
        )

    async def go_to_row(self, name):
        """Move to the row of the focused table whose first cell is this, such as a run's number."""
        table = self.app.focused
        names = [str(row[0]).lstrip(">* ") for row in table.grid.rows(0, table.grid.length)]
        await self.type(_arrows(names.index(str(name)) - table.row))

    async def go_to_cell(self, line, column):
        """Move in the Table panel by a line's number, or "names" or "+", and a column's name."""
        view = self.app.focused
        row = ["names", *view._lines, "+"].index(line) - 1
        across = list(view.sheet.names).index(column) - view.cursor[1]
        await self.type(_arrows(row - view.cursor[0], across))

    async def set_cell(self, line, column, text):
        await self.go_to_cell(line, column)
        await self.type(text)

    async def go_to_pixel(self, row, column):
        """Move on the Predict panel's pad, counting from 1 at the top left."""
        pad = self.app.focused
        y, x = divmod(pad._cursor, pad._width)
        await self.type(_arrows(row - 1 - y, column - 1 - x))

    async def _press_until(self, key, condition):
        for _ in range(MAX_PRESSES):
            if condition():
                return
            await self.press(key)
        raise AssertionError(f"{key} does not get there; the screen is:\n{self.text}")

    def _labels(self):
        """Return the label of each widget that can take the focus, in order."""

        def label_of(widget):
            if isinstance(widget, Picker):
                return widget.label.partition(" (")[0]
            siblings = widget.parent.children
            before = siblings[siblings.index(widget) - 1]
            return str(before.content) if isinstance(before, Label) else None

        return [label_of(widget) for widget in self.app.screen.focus_chain]

    def _options(self):
        """Return the names in the open list, without their letters, stars and help."""
        lines = [str(each.prompt) for each in self.app.screen.query_one(OptionList).options]
        start = len("A  ") if isinstance(self.app.screen, Menu) else 0
        return [line[start:].lstrip("★ ").partition("  ")[0] for line in lines]


def _arrows(down, right=0):
    return ["down"] * down + ["up"] * -down + ["right"] * right + ["left"] * -right


@asynccontextmanager
async def using(source, size=(80, 24), settings=None, fresh=False, paints=False):
    """Start the app and yield its user. Unless it `paints`, the screen is drawn only when read."""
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
