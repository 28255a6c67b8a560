"""The two ways that work ends early: bad input, and the user's Stop."""

import traceback


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the cure."""


class InputWarning(UserWarning):
    """In Python, a note that the commands would print beside their answers."""


class StoppedError(Exception):
    """Work that has no partial result was stopped."""


def explain(error: Exception) -> str:
    """One message for any error, expected or not."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Use fewer rows or columns."
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    frames = traceback.extract_tb(error.__traceback__)
    place = f" in {frames[-1].name}, line {frames[-1].lineno}" if frames else ""
    return f"Unexpected {type(error).__name__}{place}: {error}. This is a bug; please report it."


class Stop:
    """A request to stop that any thread can make and the compiled kernel can see."""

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
