"""The form's fields, and their text, which is kept in step with the settings and roles."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from ..options.conversions import whole_number
from ..options.option import Option
from ..options.settings import SETTINGS, Settings

if TYPE_CHECKING:  # it needs NumPy
    from ..table.roles import Roles

_NEURONS_HELP = "One for each target, or for each of 3 or more classes. Alt+D sets the targets."
COUNT_FIELDS = {
    name: Option(label, help, "a whole number from 1", partial(whole_number, 1, 10**9), name=name)
    for name, label, help in (
        ("inputs", "In count", "How many columns are inputs, from the first. Alt+D sets each."),
        ("neurons", "Neuron count", _NEURONS_HELP),
    )
}
FIELDS = SETTINGS | COUNT_FIELDS
CLASS_FIELDS = frozenset({"balance", "threshold", "without_class", "grid"})
NON_SERIES_FIELDS = frozenset({"inputs", "grid", "missing", "improve", "pairs", "without_term"})


class FormState:
    """The form's errors and stale fields. Typed text stays until something else sets the value."""

    def __init__(self) -> None:
        self.errors: dict[str, str] = {}
        self._values: dict[str, object] = {}
        self._sources: Mapping[str, object] = {}
        self._stale: set[str] = set()

    def sync(
        self, settings: Settings, roles: "Roles", neurons: int, typed_in: str = "", error: str = ""
    ) -> None:
        """Compare with the state, after the user has `typed_in` a field or after any change."""
        values = vars(settings) | {"inputs": len(roles.inputs), "neurons": neurons}
        sources = {name: roles if name in COUNT_FIELDS else settings for name in values}
        stale = {name for name, value in values.items() if value != self._values.get(name, ...)}
        for name in self.errors:
            # A bad text gives way to whatever sets it, and a hidden one must not hold up Start.
            is_overruled = not typed_in and sources[name] is not self._sources[name]
            is_rival = {name, typed_in} == {"rows", "holdout"} and not error
            if is_overruled or is_rival or not FIELDS[name].applies_to(settings.activation):
                stale.add(name)
        errors = self.errors | {typed_in: error}
        stale.discard(typed_in)
        self.errors = {name: text for name, text in errors.items() if text and name not in stale}
        self._values, self._sources = values, sources
        self._stale = (self._stale | stale) - {typed_in}

    def pop_stale_texts(self) -> dict[str, str]:
        """Return the new text of each field that must be rewritten, and mark it as fresh."""
        stale, self._stale = self._stale, set()
        return {name: _text(name, value) for name, value in self._values.items() if name in stale}


def _text(name: str, value: object) -> str:
    # Left empty, the default does not count as the user's own limit.
    return "" if name == "epochs" and value is None else FIELDS[name].write(value)
