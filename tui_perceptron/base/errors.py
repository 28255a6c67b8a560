"""Bad input, and how any error is put to the user."""

import traceback


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the cure."""


class InputWarning(UserWarning):
    """In Python, a note that the commands would print beside their answers."""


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
