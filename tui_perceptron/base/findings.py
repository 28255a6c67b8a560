"""What the program has found out, before it is put into words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, init=False)
class Finding:
    """A kind and its facts, which may be findings too. `report/phrases` words each kind."""

    kind: str
    facts: dict[str, Any]

    def __init__(self, kind: str, /, **facts: Any) -> None:
        vars(self).update(kind=kind, facts=facts)


class StoredFinding(Finding):
    """A finding that was stored only as the text that it was shown in, its fact `words`."""


Wording = Callable[[Finding], str]
