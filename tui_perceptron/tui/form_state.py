"""Keeps the form's text in step with the settings and roles, whichever flow changes them."""

from collections.abc import Mapping

from ..options.settings import Settings
from ..table.roles import Roles
from .form_fields import COUNTS, FIELDS


class FormState:
    """A field keeps what was typed in it until something else changes its value."""

    def __init__(self) -> None:
        self.errors: dict[str, str] = {}
        self._values: dict[str, object] = {}
        self._sources: Mapping[str, object] = {}
        self._due: set[str] = set()

    def follow(
        self, settings: Settings, roles: Roles, neurons: int, typed_in: str = "", error: str = ""
    ) -> None:
        """Take in the state, after the user has `typed_in` a field or else after any change."""
        values = vars(settings) | {"inputs": len(roles.inputs), "neurons": neurons}
        sources = {name: roles if name in COUNTS else settings for name in values}
        due = {name for name, value in values.items() if value != self._values.get(name, ...)}
        for name in self.errors:
            # A bad text gives way to whatever sets it, and a hidden one must not hold up Start.
            overruled = not typed_in and sources[name] is not self._sources[name]
            rival = {name, typed_in} == {"rows", "holdout"} and not error
            if overruled or rival or not FIELDS[name].applies_to(settings.activation):
                due.add(name)
        errors = self.errors | {typed_in: error}
        self.errors = {
            name: text for name, text in errors.items() if text and name not in due - {typed_in}
        }
        self._values, self._sources, self._due = values, sources, (self._due | due) - {typed_in}

    def take_texts(self) -> dict[str, str]:
        """Of the fields that have to be written anew."""
        due, self._due = self._due, set()
        return {name: _text(name, value) for name, value in self._values.items() if name in due}


def _text(name: str, value: object) -> str:
    # Left empty, the default does not count as the user's own limit.
    return "" if name == "epochs" and value is None else FIELDS[name].write(value)
