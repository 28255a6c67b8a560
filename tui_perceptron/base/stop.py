"""What long work is given: the user's Stop, and somewhere to report progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

REQUESTED, ABORTED = 1, 2


class StoppedError(Exception):
    """Raised when work that has no partial result is stopped."""


class Stop:
    """A request to stop that any thread can make and the compiled rule can see."""

    def __init__(self) -> None:
        self.flag = bytearray(1)

    def request(self) -> None:
        self.flag[0] |= REQUESTED

    def abort(self) -> None:
        """Request a stop that cannot be deferred, because nobody wants the result."""
        self.flag[0] = ABORTED

    @property
    def requested(self) -> bool:
        return bool(self.flag[0])

    def check(self) -> None:
        if self.requested:
            raise StoppedError

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Suspend a request while a result is made of stopped work. A new request still counts."""
        was, self.flag[0] = self.flag[0], self.flag[0] & ABORTED
        try:
            yield
        finally:
            self.flag[0] |= was


def ignore(_progress: object) -> None:
    """Discard progress that nobody watches."""


@dataclass(frozen=True)
class Stage:
    """The progress of a part of a run that has no epochs."""

    name: Literal["tuning", "solving", "validating"]
    share: float


OnStage = Callable[[Stage], object]
