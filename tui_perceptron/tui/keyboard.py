"""Keys take effect in the order typed, even when a slow link delivers them all at once.

Textual hands on each key at once: the digits after Down would reach the field that was left,
and F5 would overtake them.
"""

import asyncio
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from textual.app import App
from textual.events import Event, Key, Paste
from textual.message_pump import MessagePump
from textual.widgets import Input

PATIENCE_SECONDS = 0.5  # a widget that is removed never answers
TRIPS = 3  # the key, the change that it causes, and the request that this causes


class KeyQueue:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: asyncio.Queue[Event] = asyncio.Queue()
        self._passed: WeakSet[Event] = WeakSet()
        self._following = False

    def holds_back(self, event: Event) -> bool:
        """Take a new key, to give it back to the app when its turn comes."""
        new = isinstance(event, Key | Paste) and not event.is_forwarded
        if not new or event in self._passed:
            return False
        self._waiting.put_nowait(event)
        return True

    async def run(self) -> None:
        while True:
            event = await self._waiting.get()
            if isinstance(event, Key):
                event = as_meant(event, self._takes_words())
            self._following = True
            self._passed.add(event)
            self._app.post_message(event)
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._follow()
            self._following = False

    @property
    def idle(self) -> bool:
        return not self._following and self._waiting.empty()

    def _takes_words(self) -> bool:
        focused = self._app.focused if self._app.screen_stack else None
        return bool(getattr(focused, "takes_words", isinstance(focused, Input)))

    async def _follow(self) -> None:
        """Travel behind the key's messages, from the focused widget up to the app."""
        app = self._app
        await _caught_up(app)
        for _ in range(TRIPS):
            if app.screen_stack:
                for node in (app.focused or app.screen).ancestors_with_self:
                    await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.call_later(reached.set):
        await reached.wait()


_RUSSIAN = dict(zip("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms", strict=True))
_RUSSIAN |= {"х": "left_square_bracket", "ъ": "right_square_bracket"}
# What macOS types for Option and a letter. The second lot are also found in people's words.
_OPTION_SIGNS = dict(zip("∑†∂√¬˚≈∆˙", "wtdvlkxjh", strict=True))
_OPTION_LETTERS = dict(zip("øπßåµΩçœ®¥©", "opsamzcqryg", strict=True))


def as_meant(event: Key, takes_words: bool) -> Key:
    """A letter alone still types itself. With Ctrl or Alt it never does."""
    sign = event.character or ""
    if letter := _OPTION_SIGNS.get(sign) or (not takes_words and _OPTION_LETTERS.get(sign)):
        return Key(f"alt+{letter}", None)
    *modifiers, name = event.key.split("+")
    if len(name) == 1 and name.isalpha():
        name = _RUSSIAN.get(name.lower(), name.lower())
        modifiers = [each for each in modifiers if each != "shift" or "ctrl" in modifiers]
    key = "+".join([*modifiers, name])
    if {"alt", "ctrl"} & {*modifiers} and event.is_printable:
        return Key(key, None)
    return event if key == event.key else Key(key, event.character)
