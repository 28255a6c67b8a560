"""What the user can ask of the app: an `Action`, or one of these, which say to what."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ..base.stop import Stop
from ..operations.request import Request
from .actions import Action


@dataclass(frozen=True)
class Launch:
    """What to open, and what the flags said about it."""

    source: str
    request: Request = field(default_factory=Request)
    fresh: bool = False
    """Whether to hide the saved work. Its runs stay saved, unless `forget` is set."""
    forget: bool = False


@dataclass(frozen=True)
class TabChosen:
    tab: str
    by: int = 0
    """The number of tabs to move on from that one."""


@dataclass(frozen=True)
class FieldEdited:
    name: str
    text: str


ColumnChange = Literal["role", "classes", "target", "group", "time"]


@dataclass(frozen=True)
class ColumnChanged:
    column: int
    what: ColumnChange


@dataclass(frozen=True)
class DerivedDropped:
    expression: str | None
    """The derived input, or None for the logarithm of the target."""


TermPurpose = Literal["choose", "plot", "drop"]


@dataclass(frozen=True)
class TermPicked:
    name: str
    purpose: TermPurpose
    neuron: int


@dataclass(frozen=True)
class RunPicked:
    number: int
    purpose: Literal["recall", "mark", "unmark", "copy"]


@dataclass(frozen=True)
class StepTaken:
    direction: int
    by: Literal["row", "epoch", "run"]


@dataclass(frozen=True)
class ThresholdMoved:
    by: float


Cursor = tuple[int, int]
"""A row and a column of the sheet. Row -1 holds the names."""


@dataclass(frozen=True)
class CellTyped:
    at: Cursor
    text: str
    continues: bool
    """Whether it continues the typing just before it, so that one undo takes back both."""


@dataclass(frozen=True)
class CellsPasted:
    at: Cursor
    text: str


@dataclass(frozen=True)
class SheetChanged:
    at: Cursor
    how: Literal["menu", "add row", "undo"]


@dataclass(frozen=True)
class WorkRequested:
    """A slow computation that a panel needs. The result arrives in `Workspace.computed`."""

    panel: str
    key: object
    work: Callable[[Stop], object]


FlowIntent = (
    Action
    | Launch
    | FieldEdited
    | ColumnChanged
    | DerivedDropped
    | TermPicked
    | RunPicked
    | StepTaken
    | ThresholdMoved
    | CellTyped
    | CellsPasted
    | SheetChanged
    | WorkRequested
)
Intent = FlowIntent | TabChosen
