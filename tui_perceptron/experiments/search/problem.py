"""One fold of the search as matrices, with a row for each input and a column for each row."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ...learning.dataset import Dataset
from ...learning.design import Design
from ...learning.losses import Loss
from ...learning.preprocessing import balanced_sample_weight, prepare
from ...learning.solver import ROUGH, Solver
from ...options.settings import Settings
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
    penalty_factors: Floats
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
        return np.ascontiguousarray(self.loss.encode_targets(self._scaled.T))

    def with_logs(self, logs: bool) -> "Problem":
        return replace(self, targets=self.targets.with_logs(logs))

    def fitted(self, inputs: Floats, penalties: Floats, start: Floats, stop: Stop) -> Fit:
        """The least summed loss + penalty * weight^2 / 2. There is no penalty for the bias."""
        rows, loss = self.training, self.loss
        matrix = np.vstack([inputs[:, :rows], self._scaled[:, :rows]]).T
        design = Design(
            matrix, penalties, self._sample_weight[:rows] if self._is_weighted else None
        )
        solver = Solver(design, loss, stop, ROUGH)
        (weights,) = solver.solve(1 / rows / loss.decay_scale, start[None])
        outputs, wanted = design.net_inputs(weights), self.wanted[:, :rows]
        for span in loss.spans:
            outputs[span] = loss.evaluate(outputs[span], wanted[span])[1]
        free = sum(max(1, span.stop - span.start - 1) for span in loss.spans)
        curvature = loss.curvature(outputs).sum(axis=0) / free * design.row_weights
        return Fit(weights, -loss.gradient(outputs, wanted) * design.row_weights, curvature)

    def held_losses(self, nets: Floats, grown: bool) -> Floats:
        """The log-loss of each held-out row, or its squared misses as shares of the variances."""
        wanted, pulls = self.wanted[:, self.training :], self._sample_weight[self.training :]
        if not self.on_classes:
            misses = self._held_misses(nets, grown)
            return np.asarray(np.square(misses / self._spreads).sum(axis=1) * pulls)
        losses = np.zeros(nets.shape[1])
        for span in self.targets.spans:
            own = self.loss.evaluate(nets[span].copy(), wanted[span])[0]
            # No weights could answer a class that the training rows lack.
            losses += own * (wanted[span].any(axis=0) | (span.stop - span.start == 1))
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
        margin = margin_for(self.targets.logs, grown or bool(self.dataset.input_recipe.derived))
        return replace(self.targets, margin=margin).inverse_transform(nets.T) - self._held_numbers

    @cached_property
    def _rows(self) -> Indices:
        return np.concatenate([self.dataset.split.train, self.dataset.split.test])

    @cached_property
    def _sample_weight(self) -> Floats:
        if not self._is_weighted:
            return np.ones(len(self._rows))
        y_true = self.targets.y_true(self.dataset.target_columns, self._rows)
        return balanced_sample_weight(self.targets.classes_of(y_true))

    @property
    def _is_weighted(self) -> bool:
        return self.dataset.train.sample_weight is not None

    @property
    def loss(self) -> Loss:
        assert self.dataset.loss is not None
        return self.dataset.loss

    @cached_property
    def _scaled(self) -> Floats:
        return self.targets.encode(self.dataset.target_columns, self._rows).T

    @cached_property
    def _held_numbers(self) -> Floats:
        return self.targets.with_logs(False).unscaled(
            self.dataset.target_columns, self.dataset.split.test
        )

    @cached_property
    def _spreads(self) -> Floats:
        plain = self.targets.with_logs(False)
        spreads = plain.unscaled(self.dataset.target_columns, self._rows).std(axis=0)
        return np.where(spreads > 0, spreads, 1.0)


def problem_of(
    whole: Dataset, settings: Settings, train: Indices, held: Indices, stop: Stop
) -> Problem:
    """Whatever the run's own settings, it is scaled as an automatic run on the defaults is."""
    usual = Settings(
        missing=settings.missing, balance=settings.balance, derive=settings.derive, tame=True
    )
    dataset = prepare(whole.table, whole.roles, whole.split.with_rows(train, held), usual, stop)
    recipe, rows = dataset.input_recipe, np.concatenate([train, held])
    telling = np.argsort(-_correlations(dataset), kind="stable")
    kept = np.sort(telling[:MOST_INPUTS])
    names = list(dict.fromkeys(recipe.features[at].column for at in telling))[:MOST_COLUMNS]
    variables = [
        each for each in recipe.plain_variables if each.name in names and not each.calendar
    ]
    places: dict[str | None, int] = {each.name: at for at, each in enumerate(variables)}
    return Problem(
        dataset,
        dataset.target_recipe,
        np.hstack(
            [each.inputs[:, np.append(0, kept + 1)].T for each in (dataset.train, dataset.test)]
        ),
        recipe.penalty_factors[kept],
        np.array([places.get(recipe.features[at].column, -1) for at in kept]),
        factors_of(
            variables, recipe.cells(dataset.input_columns, rows), len(train), len(whole.train)
        ),
    )


def _correlations(dataset: Dataset) -> Floats:
    """How far each input, or its square, goes with the targets or with their squares."""
    inputs, targets = (
        it - it.mean(axis=0) for it in (dataset.train.inputs[:, 1:], dataset.train.targets)
    )
    total = np.zeros(inputs.shape[1])
    for left in (inputs, np.square(inputs)):
        for right in (targets, np.square(targets)):
            first, second = (
                (it - it.mean(axis=0)) / (it.std(axis=0) + 1e-9) for it in (left, right)
            )
            total += np.square(first.T @ second).sum(axis=1)
    return total
