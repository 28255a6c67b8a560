"""What long work is given: the user's Stop, and somewhere to report progress."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


class StoppedError(Exception):
    """Raised when work that has no partial result is stopped."""


class Stop:
    """A request to stop that any thread can make and the compiled rule can see."""

    def __init__(self) -> None:
        self.flag = bytearray(1)

    def request(self) -> None:
        self.flag[0] = 1

    @property
    def requested(self) -> bool:
        return bool(self.flag[0])

    def check(self) -> None:
        if self.requested:
            raise StoppedError


def ignore(_progress: object) -> None:
    """Discard progress that nobody watches."""


@dataclass(frozen=True)
class Stage:
    """The progress of a part of a run that has no epochs."""

    name: Literal["tuning", "solving", "improving", "validating"]
    share: float


OnStage = Callable[[Stage], object]
