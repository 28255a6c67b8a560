"""Keys are normalised, and take effect in the order typed even if they arrive all at once.

Textual hands on each key at once: over a slow link the digits after Down would reach the field
that was left, and F5 would overtake them.
"""

import asyncio
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from textual.app import App
from textual.events import Event, Key, Paste
from textual.message_pump import MessagePump
from textual.widgets import Input

TIMEOUT_SECONDS = 0.5  # a widget that is removed never answers
ROUND_TRIPS = 3  # the key, the change that it causes, and the request that this causes


class KeyQueue:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._pending: asyncio.Queue[Event] = asyncio.Queue()
        self._released: WeakSet[Event] = WeakSet()
        self._is_handling = False

    def intercept(self, event: Event) -> bool:
        """Queue a new key or paste until its turn comes, and return whether it was queued."""
        new = isinstance(event, Key | Paste) and not event.is_forwarded
        if not new or event in self._released:
            return False
        self._pending.put_nowait(event)
        return True

    async def run(self) -> None:
        while True:
            event = await self._pending.get()
            if isinstance(event, Key):
                event = normalise_key(event, self._accepts_text())
            self._is_handling = True
            self._released.add(event)
            self._app.post_message(event)
            with suppress(TimeoutError):
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    await self._wait_until_handled()
            self._is_handling = False

    @property
    def idle(self) -> bool:
        return not self._is_handling and self._pending.empty()

    def _accepts_text(self) -> bool:
        focused = self._app.focused if self._app.screen_stack else None
        return bool(getattr(focused, "accepts_text", isinstance(focused, Input)))

    async def _wait_until_handled(self) -> None:
        """Follow the key's messages from the focused widget up to the app, until all are done."""
        app = self._app
        await _drain(app)
        for _ in range(ROUND_TRIPS):
            if app.screen_stack:
                for node in (app.focused or app.screen).ancestors_with_self:
                    await _drain(node)


async def _drain(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()


_RUSSIAN = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))
_RUSSIAN |= {"х": "left_square_bracket", "ъ": "right_square_bracket"}
# What macOS types for Option and a letter. The second lot are also found in people's words.
_OPTION_SIGNS = dict(zip("∑†∂√¬˚≈∆˙", "wtdvlkxjh", strict=True))
_OPTION_LETTERS = dict(zip("øπßåµΩçœ®¥©", "opsamzcqryg", strict=True))


def normalise_key(event: Key, accepts_text: bool) -> Key:
    """Return the key as on a Latin layout, with Option as Alt.

    A letter alone still types itself. With Ctrl or Alt it never does.
    """
    option_keys = _OPTION_SIGNS if accepts_text else _OPTION_SIGNS | _OPTION_LETTERS
    if letter := option_keys.get(event.character or ""):
        return Key(f"alt+{letter}", None)
    *modifiers, name = event.key.split("+")
    if len(name) == 1 and name.isalpha():
        name = _RUSSIAN.get(name.lower(), name.lower())
        modifiers = [each for each in modifiers if each != "shift" or "ctrl" in modifiers]
    key = "+".join([*modifiers, name])
    if {"alt", "ctrl"} & {*modifiers} and event.is_printable:
        return Key(key, None)
    return event if key == event.key else Key(key, event.character)
