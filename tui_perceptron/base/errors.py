"""Input that cannot be used."""

from typing import Any

from .findings import Finding


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the cure."""

    finding: Finding | None = None
    """The cause, if it was met by code that words nothing."""


class InputWarning(UserWarning):
    """In Python, a note that the commands would print beside their answers."""


def refusal(kind: str, /, **facts: Any) -> InputError:
    return refusal_of(Finding(kind, **facts))


def refusal_of(finding: Finding) -> InputError:
    error = InputError(finding)
    error.finding = finding
    return error
