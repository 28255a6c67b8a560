"""What a model knows of the table that it is about to be given."""

from dataclasses import dataclass, field

ALL_COLUMNS = "all"


@dataclass(frozen=True)
class Expectation:
    """What a model expects of a table; for training, nothing. All names are folded."""

    names: frozenset[str] = frozenset()
    inputs: frozenset[str] = frozenset()
    labels: dict[str, frozenset[str]] = field(default_factory=dict)
    """The labels of each column of text."""
    units: frozenset[str] = frozenset()
    kept: tuple[str, ...] = ()
    """The columns, as the user named them, whose cells are to be kept as typed too."""
    keeps_id: bool = False
    """Whether to keep the typed cells of the first named column that is no input or target."""
    keeps_all: bool = False
    """Whether to keep the typed cells of every column, even if one is named `ALL_COLUMNS`."""
    targets: frozenset[str] = frozenset()
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The training range of each column of numbers."""
