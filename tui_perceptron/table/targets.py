"""The recipe of the targets, which also turns the neurons' outputs back into answers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.arrays import Floats, Indices
from ..base.numbers import TIE
from ..options.settings import Settings
from .one_hot import join_one_hot
from .recipe import Recipe
from .table import Columns
from .terms import Category, Cells, Feature, Number, Term
from .variable import MAX_LABELS, Variable


class Logarithm(Number):
    """The logarithm of a target that was above 0 in every training row."""

    def value_features(self) -> list[Feature]:
        seen = self.variable
        low, high = np.log([seen.minimum, seen.maximum]).tolist()
        return [Feature(f"log({seen.name})", low, high, False, seen.name)]

    def values(self, cells: Cells) -> Floats:
        numbers = super().values(cells)
        return np.log(np.where(numbers <= 0, self.variable.minimum, numbers))


class TwoClasses(Number):
    """One feature, at its minimum for the first label and at its maximum for the second."""

    def values(self, cells: Cells) -> Floats:
        codes, first, second = super().values(cells), self.variable.minimum, self.variable.maximum
        values = np.select([codes == 0, codes == 1], [first, second], (first + second) / 2)
        return np.where(np.isnan(codes), np.nan, values)


@dataclass(frozen=True)
class TargetRecipe(Recipe):
    """Each target is one term, so that the neurons' outputs can be turned back into answers."""

    threshold: float = 0.5
    one_hot: tuple[str, ...] = ()
    """The columns that its only target is joined from, one for each class, if it is."""
    logs: bool = False
    """Whether the neurons learn the logarithms of the numeric targets."""
    margin: float | None = None
    """How far its answers may go beyond their training range, in such ranges, if they are held."""

    def with_logs(self, logs: bool) -> "TargetRecipe":
        return replace(self, terms=_target_terms(self.variables, logs), logs=logs)

    @property
    def sources(self) -> tuple[Variable, ...]:
        """The columns that a table holds its targets in."""
        return tuple(Variable(name, -1.0, 1.0, None) for name in self.one_hot) or self.variables

    def join_sources(self, sources: Columns) -> Columns:
        """Return a column for each target, joining one-hot columns into one."""
        name = self.variables[0].name
        return {name: join_one_hot(name, sources)} if self.one_hot else sources

    @property
    def short_names(self) -> list[str]:
        """The neurons' names, in which those of a lone target are just its labels."""
        prefix = f"{self.variables[0].name}=" * (len(self.variables) == 1 < self.width)
        return [name.removeprefix(prefix) for name in self.names]

    @cached_property
    def has_classes(self) -> bool:
        return any(each.labels for each in self.variables)

    @cached_property
    def only_classes(self) -> bool:
        return all(each.labels for each in self.variables)

    @property
    def has_two_classes(self) -> bool:
        """Whether any target has just two classes, so that the threshold applies."""
        return any(len(each.labels or ()) == 2 for each in self.variables)

    def inverse_transform(self, outputs: Floats) -> Floats:
        """Turn outputs of shape (rows, neurons) back into the user's units."""
        numbers = self.scaling.undo(outputs)
        for target, span in zip(self.variables, self.spans, strict=True):
            if self.logs and not target.labels:
                with np.errstate(over="ignore"):
                    numbers[:, span] = np.exp(numbers[:, span])
            if bounds := self.bounds_of(target):
                numbers[:, span] = np.clip(numbers[:, span], *bounds)
        return numbers

    def bounds_of(self, target: Variable) -> tuple[float, float] | None:
        """Return the range that answers are clipped to, which keeps the sign of the target."""
        if target.labels or self.margin is None:
            return None
        room = self.margin * (target.maximum - target.minimum)
        low = target.minimum - room
        return max(low, 0.0) if target.minimum >= 0 else low, target.maximum + room

    @cached_property
    def cuts(self) -> Floats:
        """The output that divides each neuron's answers: midway, or at the threshold."""
        shares = [self.threshold if len(t.labels or ()) == 2 else 0.5 for t in self.neuron_targets]
        low, high = self._unscaled_ends
        return self.scaling.apply(low * np.subtract(1, shares) + high * shares)

    @cached_property
    def ends(self) -> Floats:
        """The lowest and highest scaled target of each neuron, of shape (2, neurons)."""
        return self.scaling.apply(self._unscaled_ends)

    @property
    def _unscaled_ends(self) -> Floats:
        return np.array([(feature.minimum, feature.maximum) for feature in self.features]).T

    @cached_property
    def neuron_targets(self) -> list[Variable]:
        spans = zip(self.variables, self.spans, strict=True)
        return [target for target, span in spans for _ in range(span.start, span.stop)]

    def y_true(self, columns: Columns, rows: Indices) -> Floats:
        """Return each row's targets as numbers or label codes, of shape (rows, targets)."""
        return np.column_stack([each.read(columns[each.name], rows) for each in self.variables])

    def classes_of(self, y_true: Floats) -> Indices:
        """Number each row's class, or combination of classes, from 0."""
        joint = np.zeros(len(y_true), dtype=np.int64)
        for codes in y_true.T[[each.labels is not None for each in self.variables]]:
            joint = np.unique(joint * (MAX_LABELS + 1) + codes, return_inverse=True)[1]
        return joint

    def predict_class(self, span: slice, nets: Floats, outputs: Floats) -> Indices:
        """Return each row's class: by the cut for one neuron, else by the largest net input.

        A tie goes to the second of two classes and to the first of more, whatever the rounding.
        """
        if (width := span.stop - span.start) == 1:
            return np.asarray(outputs[:, span.start] >= self.cuts[span.start] - TIE, np.int64)
        return np.asarray((nets[:, span] - TIE * np.arange(width)).argmax(axis=1))

    def _is_scaled(self, feature: Feature) -> bool:
        return self.scale != "none" or feature.is_indicator  # f has to be able to reach a code

    def _is_class(self, index: int) -> bool:
        return self.neuron_targets[index].labels is not None

    def _constant(self) -> float:
        return sum(self.limits) / 2


def target_recipe(
    variables: tuple[Variable, ...],
    limits: tuple[float, float],
    settings: Settings,
    one_hot: tuple[str, ...],
) -> TargetRecipe:
    return TargetRecipe(
        variables,
        _target_terms(variables, settings.log_target),
        limits,
        settings.scale,
        threshold=settings.threshold,
        one_hot=one_hot,
        logs=settings.log_target,
    )


def _target_terms(targets: tuple[Variable, ...], logs: bool) -> tuple[Term, ...]:
    def term(target: Variable) -> Term:
        if target.labels is None:
            return Logarithm(target) if logs else Number(target)
        return TwoClasses(target) if len(target.labels) == 2 else Category(target, if_unseen=0.0)

    return tuple(map(term, targets))
