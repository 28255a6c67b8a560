"""The form's fields: the settings, and two that count the columns."""

from functools import partial

from ..options.conversions import whole_number
from ..options.option import Option
from ..options.settings import SETTINGS

COUNTS = {
    name: Option(label, help, "a whole number from 1", partial(whole_number, 1, 10**9), name=name)
    for name, label, help in (
        ("inputs", "In count", "How many columns are inputs, from the first. Alt+D sets each."),
        (
            "neurons",
            "Neuron count",
            "One for each target, or for each of 3 or more classes. Alt+D sets the targets.",
        ),
    )
}


FIELDS = SETTINGS | COUNTS
FOR_CLASSES = frozenset({"balance", "threshold", "without_class", "grid"})
NOT_FOR_A_SERIES = frozenset({"inputs", "grid", "missing", "improve", "found"})
