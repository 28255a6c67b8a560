"""One fold of the search as matrices, with a row for each input and a column for each row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ...learning.dataset import Dataset
from ...learning.logistic import ROUGH, LogisticObjective
from ...learning.preprocessing import prepare
from ...learning.whitening import along_axes
from ...options.settings import Settings
from ...table.split import Split
from ...table.targets import TargetRecipe, margin_for
from .factors import Factors, factors_of

MOST_INPUTS, MOST_COLUMNS = 200, 80


@dataclass(frozen=True, eq=False)
class Fit:
    weights: Floats
    misses: Floats
    """T - Y, by neuron and training row, times how much the row counts."""
    curvature: Floats
    """Of each training row's loss."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Its columns are the training rows, and then the held-out ones."""

    dataset: Dataset
    targets: TargetRecipe
    inputs: Floats
    """A row of ones, and the table's own inputs."""
    decay_factors: Floats
    owners: Indices
    """For each of those, its variable's place among those of `factors`; -1 for none."""
    factors: Factors

    @property
    def training(self) -> int:
        return len(self.dataset.train)

    @property
    def on_classes(self) -> bool:
        return self.targets.only_classes

    @cached_property
    def wanted(self) -> Floats:
        """By neuron and row: 1 or 0 on classes, and else the scaled target."""
        scaled = self.targets.encode(self.dataset.target_columns, self._rows)
        return np.ascontiguousarray(
            (scaled > self.targets.cuts if self.on_classes else scaled).T, float
        )

    def with_logs(self, logs: bool) -> "Problem":
        return replace(self, targets=replace(self.targets, logs=logs))

    def fitted(self, inputs: Floats, penalties: Floats, start: Floats, stop: Stop) -> Fit:
        """The least summed loss + penalty * weight^2 / 2. There is no penalty for the bias."""
        rows, pulls = self.training, self._sample_weight[: self.training]
        inputs, wanted = inputs[:, :rows], self.wanted[:, :rows]
        if not self.on_classes:
            weighted = inputs * pulls
            gram = weighted @ inputs.T + np.diag(np.append(0.0, penalties))
            weights = np.asarray(np.linalg.solve(gram, weighted @ wanted.T).T, float)
            return Fit(weights, (wanted - weights @ inputs) * pulls, pulls)
        axes = along_axes(inputs[1:].T, penalties)
        on_axes, with_ones = axes.weights_on_axes(start), np.vstack([inputs[:1], axes.rows])
        chances = np.empty_like(wanted)
        for span in self.targets.spans:
            regression = LogisticObjective(with_ones, wanted[span], pulls[None] / pulls.sum())
            solved = regression.solved(on_axes[None, span], 1 / axes.variances / rows, ROUGH, stop)
            on_axes[span], chances[span] = solved[0], regression.losses(solved)[1][0]
        free = sum(max(1, span.stop - span.start - 1) for span in self.targets.spans)
        curvature = (chances * (1 - chances)).sum(axis=0) / free * pulls
        weights = axes.weights_for_inputs(on_axes[:, 0], on_axes[:, 1:])
        return Fit(weights, (wanted - chances) * pulls, curvature)

    def held_losses(self, nets: Floats, grown: bool) -> Floats:
        """The log-loss of each held-out row, or its squared misses as shares of the variances."""
        wanted, pulls = self.wanted[:, self.training :], self._sample_weight[self.training :]
        if not self.on_classes:
            misses = self._held_misses(nets, grown)
            return np.asarray(np.square(misses / self._spreads).sum(axis=1) * pulls)
        losses = np.zeros(nets.shape[1])
        for span in self.targets.spans:
            itself = np.eye(span.stop - span.start)[None]
            own = LogisticObjective(nets[span], wanted[span], pulls[None]).losses(itself)[0][0]
            # No weights could answer a class that the training rows lack.
            losses += own * (wanted[span].any(axis=0) | (len(itself[0]) == 1))
        return losses * pulls

    def held_faults(self, nets: Floats, grown: bool) -> Floats:
        """1 for each held-out row with a wrong class, or the first number's squared miss."""
        if self.on_classes:
            return self.mistakes(nets, slice(self.training, None))
        at = [each.labels is None for each in self.targets.neuron_targets].index(True)
        return np.square(self._held_misses(nets, grown)[:, at])

    def mistakes(self, nets: Floats, rows: slice) -> Floats:
        wanted = self.wanted[:, rows]
        wrong = [
            (nets[span.start] >= 0) != wanted[span.start]
            if span.stop - span.start == 1
            else nets[span].argmax(axis=0) != wanted[span].argmax(axis=0)
            for span in self.targets.spans
        ]
        return np.asarray(np.any(wrong, axis=0), dtype=np.float64)

    def _held_misses(self, nets: Floats, grown: bool) -> Floats:
        margin = margin_for(self.targets.logs, grown or bool(self.dataset.inputs.derived))
        return replace(self.targets, margin=margin).numbers(nets.T) - self._held_numbers

    @cached_property
    def _rows(self) -> Indices:
        return np.concatenate([self.dataset.split.train, self.dataset.split.test])

    @cached_property
    def _sample_weight(self) -> Floats:
        if not len(self.dataset.sample_weight):
            return np.ones(len(self._rows))
        classes = self.targets.classes_of(
            self.targets.y_true(self.dataset.target_columns, self._rows)
        )
        sizes = np.bincount(classes)
        return np.asarray(len(classes) / len(sizes) / sizes[classes])

    @cached_property
    def _held_numbers(self) -> Floats:
        plain = replace(self.targets, logs=False)
        return plain.unscaled(self.dataset.target_columns, self.dataset.split.test)

    @cached_property
    def _spreads(self) -> Floats:
        plain = replace(self.targets, logs=False)
        spreads = plain.unscaled(self.dataset.target_columns, self._rows).std(axis=0)
        return np.where(spreads > 0, spreads, 1.0)


def problem_of(
    whole: Dataset, settings: Settings, train: Indices, held: Indices, stop: Stop
) -> Problem:
    """Whatever the run's own settings, it is scaled as an automatic run on the defaults is."""
    usual = Settings(
        missing=settings.missing, balance=settings.balance, derive=settings.derive, tame=True
    )
    dataset = prepare(whole.table, whole.roles, Split(train, held, held[:0]), usual, stop)
    recipe, rows = dataset.inputs, np.concatenate([train, held])
    telling = np.argsort(-_correlations(dataset), kind="stable")
    kept = np.sort(telling[:MOST_INPUTS])
    names = list(dict.fromkeys(recipe.features[at].column for at in telling))[:MOST_COLUMNS]
    variables = [each for each in recipe.plain_variables if each.name in names]
    places: dict[str | None, int] = {each.name: at for at, each in enumerate(variables)}
    return Problem(
        dataset,
        dataset.targets,
        np.hstack([each[:, np.append(0, kept + 1)].T for each in (dataset.train, dataset.test)]),
        recipe.decay_factors[kept],
        np.array([places.get(recipe.features[at].column, -1) for at in kept]),
        factors_of(
            variables, recipe.cells(dataset.input_columns, rows), len(train), len(whole.train)
        ),
    )


def _correlations(dataset: Dataset) -> Floats:
    """How far each input, or its square, goes with the targets or with their squares."""
    inputs, targets = (
        it - it.mean(axis=0) for it in np.hsplit(dataset.train[:, 1:], [dataset.width - 1])
    )
    total = np.zeros(inputs.shape[1])
    for left in (inputs, np.square(inputs)):
        for right in (targets, np.square(targets)):
            first, second = (
                (it - it.mean(axis=0)) / (it.std(axis=0) + 1e-9) for it in (left, right)
            )
            total += np.square(first.T @ second).sum(axis=1)
    return total
