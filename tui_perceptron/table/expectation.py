"""What a model knows of the table that it is about to be given."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Expectation:
    """Empty for a table that is read to be trained on. All names are folded."""

    names: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """Of each column of text."""
    units: frozenset[str] = frozenset()
