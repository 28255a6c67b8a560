"""Textual's driver for POSIX terminals, with Alt read at once and a prompt end."""

from collections.abc import Iterable

from textual._xterm_parser import XTermParser
from textual.drivers import linux_driver
from textual.events import Key

ESCAPE = "\x1b"
_NOT_ALT = "[Ofb\x7f\t"  # these begin a longer sequence, or have a meaning of their own


class AltAwareParser(XTermParser):
    """A parser that reads Alt+W at once. Textual's takes it for ^w if another key follows."""

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[Key]:
        if len(sequence) != 2 or sequence[0] != ESCAPE or sequence[1] in _NOT_ALT:
            return super()._sequence_to_key_events(sequence, alt)
        keys = super()._sequence_to_key_events(sequence[1])
        if sequence[1].isprintable():
            return [Key(f"alt+{key.key}", None) for key in keys]
        return [Key("escape", ESCAPE), *keys]


class PosixDriver(linux_driver.LinuxDriver):
    def run_input_thread(self) -> None:
        vars(linux_driver)["XTermParser"] = AltAwareParser  # the driver has no hook for it
        super().run_input_thread()

    def disable_input(self) -> None:
        if self._app._exit:  # joining it takes up to 0.2 s, and the process is about to end
            self._key_thread = None
        super().disable_input()
