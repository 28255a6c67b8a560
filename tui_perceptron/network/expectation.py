"""What a model knows of the table that it is about to be given."""

from dataclasses import dataclass, field

from .scaling import Scaling
from .table import fold


@dataclass(frozen=True)
class Expectation:
    """Empty for a table that is read to be trained on. All names are folded."""

    names: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """Of each column of text."""
    units: frozenset[str] = frozenset()


def expectation_of(columns: tuple[str, ...], inputs: Scaling, targets: Scaling) -> Expectation:
    variables = inputs.variables + targets.variables
    return Expectation(
        frozenset(map(fold, columns)),
        frozenset(fold(each.name) for each in inputs.variables),
        {
            fold(each.name): frozenset(map(str, each.labels or ()))
            for each in variables
            if each.is_text
        },
        frozenset(each.unit for each in variables),
    )
