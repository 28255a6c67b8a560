"""What a model knows of the table that it is about to be given."""

from dataclasses import dataclass, field

ALL_COLUMNS = "all"


@dataclass(frozen=True)
class Expectation:
    """Empty for a table that is read to be trained on. All names are folded."""

    names: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """Of each column of text."""
    units: frozenset[str] = frozenset()
    kept: tuple[str, ...] = ()
    """The columns whose cells are wanted as they were typed too, as the user named them."""
    keeps_id: bool = False
    """Whether the first named column that is no input or target is wanted so."""
    keeps_all: bool = False
    """Whether every column is, even where one is named `ALL_COLUMNS`."""
    targets: frozenset[str] = frozenset()
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Of each column of numbers."""
