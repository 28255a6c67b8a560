"""Fits an additive model in stages: lines and labels, then curves, then pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ...base.arrays import Floats
from ...base.stop import Stop
from ...table.targets import TargetRecipe
from ..dataset import Dataset
from ..losses import SquaredError
from .bases import Bases
from .blocks import Block
from .evidence import Posterior, Targets, empty_posterior
from .layer import additive_layer
from .pairs import add_pairs
from .pruning import prune

STEPS = 5  # of the variances; they have not converged by then, but the answers have
# A residual is clipped at so many deviations. A few that lie much further out are set aside.
CLIPPED_AT, ODD_FROM, MAX_ODD_ROWS = 2.5, 6.0, 8

Stage = Literal["lines", "curves", "pairs"]
STAGES: tuple[Stage, ...] = get_args(Stage)


@dataclass(frozen=True, eq=False)
class Problem:
    bases: Bases
    form: TargetRecipe
    """The targets as they are, or their logarithms."""
    stop: Stop

    def fit(self, last: Stage) -> Posterior:
        if last == "lines":
            return self._lines
        return self._curves if last == "curves" else self._pairs()

    def layer(self, posterior: Posterior) -> Dataset:
        return additive_layer(self.bases, self._prune(posterior), self.form, self.stop)

    def _prune(self, posterior: Posterior) -> Posterior:
        terms = self.bases.dataset.input_recipe.terms
        # Held-out rows have chosen a date's parts already, and the user the derived inputs.
        kept = [term.name for term in terms if term.variable.calendar or not term.is_own]
        return prune(posterior, [*kept, *self.bases.trends], self.stop)

    @cached_property
    def _targets(self) -> Targets:
        """They have the run's own loss, or squared error for an activation that has none."""
        dataset, neurons = self.bases.dataset, range(self.form.width)
        scaled = self.form.encode(dataset.target_columns, self.bases.rows)
        loss = dataset.loss or SquaredError([slice(at, at + 1) for at in neurons])
        if loss.is_quadratic:
            scaled = (scaled - scaled.mean(axis=0)) / deviations_of(scaled)
        values = np.ascontiguousarray(loss.encode_targets(scaled))
        return Targets(loss, values, dataset.train.row_weights[self.bases.places])

    @property
    def _first_variance(self) -> float:
        """A guess under which the lines together explain more than the noise does."""
        return (2 if self._targets.loss.is_quadratic else 4) / len(self.bases.lines)

    @cached_property
    def _lines(self) -> Posterior:
        return self._fit_afresh(self.bases.lines, self._targets, STEPS)

    @cached_property
    def _curves(self) -> Posterior:
        if self.bases.curves is not None:
            blocks = [*self.bases.lines, *self.bases.curves]
            return self._winsorize(self._fit_afresh(blocks, self._without_odd_rows(), STEPS))
        curves, lines = self.bases.screen_curves(self._lines), self._prune(self._lines)
        lacking = {block.name for block in curves} - {block.name for block in lines.blocks}
        curves += [block for block in self.bases.lines if block.name in lacking]
        start = lines.with_blocks(curves, self._first_variance)
        return self._winsorize(start.refit(3, self.stop))

    def _pairs(self) -> Posterior:
        paired = add_pairs(self._curves, self.bases.smoothers, self.bases.settings, self.stop)
        if paired is self._curves:
            return paired
        # With less noise, what was outlying may be explained, and a line may show that did not.
        # It must be as free as its curve's smooth part, which would otherwise pass for it.
        blocks, variances = paired.blocks, paired.variances
        smooth = {it.name: variances[at] for at, it in enumerate(blocks) if it.kind == "smooth"}
        floors = [smooth.get(block.name, 0.0) * (block.kind == "line") for block in blocks]
        freed = replace(paired, targets=self._targets, variances=np.maximum(variances, floors))
        return self._winsorize(freed.refit(2, self.stop))

    def _fit_afresh(self, blocks: Sequence[Block], targets: Targets, steps: int) -> Posterior:
        start = empty_posterior(targets).with_blocks(blocks, self._first_variance)
        return start.refit(steps, self.stop)

    def _without_odd_rows(self) -> Targets:
        """Give no weight to rows far off the lines, as a curve could bend to a few neighbours."""
        if not (targets := self._targets).loss.is_quadratic:
            return targets
        lines = self._fit_afresh(self.bases.lines, targets, steps=2)
        is_odd = _find_odd(lines.residuals).any(axis=0)
        return targets._replace(sample_weight=targets.sample_weight * ~is_odd)

    def _winsorize(self, posterior: Posterior) -> Posterior:
        """Refit with outlying targets pulled toward the fit, so that they shape no term."""
        if not (targets := self._targets).loss.is_quadratic:
            return posterior
        fitted = posterior.targets.values - posterior.leave_one_out_residuals
        residuals = targets.values - fitted
        deviations = deviations_of(residuals.T)[:, None]
        clipped = np.clip(residuals, -CLIPPED_AT * deviations, CLIPPED_AT * deviations)
        clipped[_find_odd(residuals)] = 0.0
        return replace(posterior, targets=targets._replace(values=fitted + clipped)).refit(
            3, self.stop
        )


def _find_odd(residuals: Floats) -> NDArray[np.bool_]:
    """Mark the residuals that lie far out, unless there are enough of them to be a rule."""
    is_odd = np.abs(residuals) > ODD_FROM * deviations_of(residuals.T)[:, None]
    return is_odd & (np.count_nonzero(is_odd) <= MAX_ODD_ROWS)


def deviations_of(values: Floats) -> Floats:
    """Return the standard deviation of each column, or 1 for one that is constant."""
    deviations = values.std(axis=0)
    return np.where(deviations > 0, deviations, 1.0)
