"""The error and the warning for input that cannot be used as it is."""

from typing import Any

from .findings import Finding


class InputError(ValueError):
    """An error that the user can put right. The message names the cause and the cure."""

    finding: Finding | None = None
    """The cause of the error, if it was raised below `report`, where nothing is worded."""


class InputWarning(UserWarning):
    """A note that Python gives as a warning, and the commands print beside their answers."""


def refusal(kind: str, /, **facts: Any) -> InputError:
    return refusal_of(Finding(kind, **facts))


def refusal_of(finding: Finding) -> InputError:
    error = InputError(finding)
    error.finding = finding
    return error
