"""Runs side by side: what differs between them, and one score that suits them all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..base.findings import Finding
from ..model.evaluation import Evaluation
from ..model.matched import MatchedTable
from ..options.settings import SETTINGS
from .history import COMMON_E, Run

Basis = Literal["file", "test", "validation", "training"]
BASES: dict[Basis, str] = {
    "training": "training rows",
    "validation": "new rows",
    "test": "test rows",
    "file": "test file",
}
MAX_NAMED_DIFFERENCES = 2


def varied_settings(runs: Sequence[Run]) -> list[str]:
    """Name the settings that are not the same in all the runs."""
    return [name for name in SETTINGS if len({getattr(run.settings, name) for run in runs}) > 1]


def setting_text(run: Run, name: str) -> str:
    value = getattr(run.settings, name)
    return SETTINGS[name].write(value) or "none"


@dataclass(frozen=True, eq=False)
class Comparison:
    runs: tuple[Run, ...]
    answers: Mapping[int, MatchedTable] = field(default_factory=dict)
    """The models laid over one further table, by run number. Diverged runs have none."""
    tests: Mapping[int, Evaluation] = field(default_factory=dict)
    """The scores on that further table, if it has the targets."""

    @cached_property
    def varied(self) -> list[str]:
        return varied_settings(self.runs)

    @cached_property
    def labels(self) -> list[str]:
        """What sets each run apart, or its number where that takes too long to say."""
        numbers = [f"run {run.number}" for run in self.runs]
        if not 0 < len(self.varied) <= MAX_NAMED_DIFFERENCES:
            return numbers
        labels = [
            ", ".join(f"{name} {setting_text(run, name)[:20]}" for name in self.varied)
            for run in self.runs
        ]
        pairs = zip(labels, numbers, strict=True)
        return [
            f"{label} ({number})" if labels.count(label) > 1 else label for label, number in pairs
        ]

    @property
    def not_diverged(self) -> list[Run]:
        return [run for run in self.runs if run.model.outcome != "diverged"]

    @property
    def shared_notes(self) -> list[Finding]:
        first, *others = self.runs
        return [note for note in first.notes if all(note in run.notes for run in others)]

    @cached_property
    def basis(self) -> Basis:
        """The most telling rows on which every sound run has a score."""
        bases: tuple[Basis, ...] = ("file", "test", "validation")
        shared = (it for it in bases if all(self._is_tested(run, it) for run in self.not_diverged))
        return next(shared, "training") if self.not_diverged else "training"

    @cached_property
    def measure(self) -> str:
        targets = [run.model.targets for run in self.runs]
        if all(each.only_classes for each in targets):
            return "accuracy"
        names = {each.name for its in targets for each in its.variables}
        one_number = len(names) == 1 and not any(each.has_classes for each in targets)
        return "RMSE" if one_number else COMMON_E

    @property
    def counts_epochs(self) -> bool:
        """Whether the epochs tell how fast each learnt: an exact finish cuts the rule short."""
        epochs = {run.model.epochs for run in self.not_diverged}
        return len(epochs) > 1 and not any(run.model.exact for run in self.runs)

    def test_of(self, run: Run) -> Evaluation | None:
        """Return a run's score on the further table, or else on its own test rows."""
        return self.tests.get(run.number, run.test)

    def scored(self, run: Run, basis: Basis) -> Evaluation | None:
        on_file = self.tests.get(run.number)
        return {"file": on_file, "test": run.test, "validation": run.validation}.get(basis)

    def _is_tested(self, run: Run, basis: Basis) -> bool:
        scored = self.scored(run, basis)
        return bool(scored and scored.independent)

    def score(self, run: Run, basis: Basis) -> float | None:
        """Return a run's score on these rows, in the comparison's `measure`."""
        model, scored = run.model, self.scored(run, basis)
        if model.outcome == "diverged" or (scored is None and basis != "training"):
            return None
        if self.measure == "accuracy":
            return scored.accuracy if scored else run.training_accuracy
        if self.measure == COMMON_E:
            return (scored or model).error * model.to_common_scale
        if scored:
            return next(iter(scored.rmse.values()), None)
        return None if model.targets.logs else model.error * float(model.targets.scaling.gain[0])
