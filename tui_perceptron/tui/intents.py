"""What the user can ask of the app: an `Action`, or one of these, which say to what."""

from dataclasses import dataclass
from typing import Literal

from .actions import Action
from .launch import Launch


@dataclass(frozen=True)
class TabChosen:
    tab: str


@dataclass(frozen=True)
class FieldEdited:
    name: str
    text: str


@dataclass(frozen=True)
class ColumnChanged:
    column: int
    what: Literal["role", "classes"]


@dataclass(frozen=True)
class DerivedDropped:
    expression: str | None
    """None for the logarithm of the target."""


@dataclass(frozen=True)
class RunPicked:
    number: int
    purpose: Literal["recall", "mark", "copy"]


@dataclass(frozen=True)
class StepTaken:
    direction: int
    by: Literal["row", "epoch", "run"]


@dataclass(frozen=True)
class ThresholdMoved:
    by: float


FlowIntent = (
    Action
    | Launch
    | FieldEdited
    | ColumnChanged
    | DerivedDropped
    | RunPicked
    | StepTaken
    | ThresholdMoved
)
Intent = FlowIntent | TabChosen
