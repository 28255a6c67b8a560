"""The rows and the blocks that an additive model is offered, within limits on its cost."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...base.arrays import Floats
from ...options.settings import Settings
from ...table.roles import column_names
from ...table.splitters import Fold, stratified_subsample
from ...table.term_names import is_listed
from ..dataset import Dataset
from .blocks import SMOOTH_COMPONENTS, Block, PlainBlock, Smoother, plain_blocks, smoothers_of
from .evidence import Posterior

MAX_ROWS, MAX_CELLS = 20_000, 10_000_000  # that shapes are learnt from; the weights use all
MAX_PLAIN_FEATURES = 1_200
MAX_CURVES, SCREENED_CURVES = 60, 30  # from more columns than the first, the second are chosen
BINS = 8
CURVE_FEATURES, MAX_COMPONENTS = (100, 300), 12  # of all the curves, by the rows; and of each


class Bases:
    """Nothing here depends on the form of the target, so its forms can share one."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset, self.settings = dataset, settings
        most = min(MAX_ROWS, MAX_CELLS // (dataset.n_weights + dataset.n_neurons))
        self.places = stratified_subsample(dataset.classes, most)
        """The places of `rows` among the training rows."""
        self.rows = dataset.split.train[self.places]

    def of_fold(self, fold: Fold) -> "Bases":
        split = self.dataset.split.with_rows(self.rows[fold.train], self.rows[fold.test])
        return Bases(
            replace(self.dataset.take(self.places[fold.train]), split=split), self.settings
        )

    @cached_property
    def trends(self) -> set[str]:
        """The names of the inputs that measure time, whose lines go on without limit."""
        dataset = self.dataset
        names = column_names(dataset.table, dataset.roles)
        times = {names[index] for index in dataset.roles.times}
        return {
            each.name
            for each in dataset.input_recipe.plain_variables
            if (
                each.calendar.has_trend if each.calendar else each.name in times and not each.labels
            )
        }

    @cached_property
    def lines(self) -> list[PlainBlock]:
        """The plain layer's inputs. Of too many, those that correlate most with the targets."""
        recipe, without = self.dataset.input_recipe, self.settings.without_term
        every = plain_blocks(recipe, recipe.unscaled(self.dataset.input_columns, self.rows).T)
        blocks = [block for block in every if not is_listed(without, block.name)]
        if recipe.width <= MAX_PLAIN_FEATURES:
            return blocks
        targets, sizes = self.dataset.train.targets[self.places], Counter[str]()
        scores: dict[str, float] = {}
        for block in blocks:
            sizes[block.name] += len(block.values)
            scores.setdefault(block.name, float(np.square(block.values @ targets).sum()))
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        totals = np.cumsum([sizes[name] for name in ranked])
        kept = {*ranked[: totals.searchsorted(MAX_PLAIN_FEATURES, "right")]}
        return [block for block in blocks if block.name in kept]

    @cached_property
    def smoothers(self) -> list[Smoother]:
        recipe, used = self.dataset.input_recipe, {block.name for block in self.lines}
        # The rows to come lie beyond any shape in time.
        straight = self.trends if self.dataset.split.splitter.kind == "time" else ()
        every = smoothers_of(recipe, recipe.cells(self.dataset.input_columns, self.rows))
        return [each for each in every if each.variable.name in used and each.name not in straight]

    @cached_property
    def bendable(self) -> list[Smoother]:
        return [each for each in self.smoothers if each.can_bend]

    @cached_property
    def curves(self) -> list[Block] | None:
        """A curve for each column that can bend, or None if they are too many."""
        return self._curves_of(self.bendable) if len(self.bendable) <= MAX_CURVES else None

    def screen_curves(self, lines: Posterior) -> list[Block]:
        """Choose the columns by the chi-square of the lines' residuals, in a few bins of each."""
        residuals: Floats = lines.residuals / np.sqrt(lines.noise)
        scores = []
        for each in self.bendable:
            bins = np.clip(2 * each.straight_factor.values[0] + BINS / 2, 0, BINS - 1).astype(
                np.int64
            )
            sizes = np.bincount(bins, lines.curvature) + 1
            scores.append(sum((np.square(np.bincount(bins, it)) / sizes).sum() for it in residuals))
        # By the bound of Laurent and Massart, hardly one straight column gets past this by chance.
        degrees, odds = BINS * lines.targets.free_neurons, np.log(len(scores))
        least = degrees + 2 * np.sqrt(degrees * odds) + 2 * odds
        chosen = np.sort(np.argsort(scores)[-SCREENED_CURVES:])
        return self._curves_of([self.bendable[at] for at in chosen if scores[at] > least])

    def _curves_of(self, smoothers: list[Smoother]) -> list[Block]:
        features = int(np.clip(1.5 * len(self.rows), *CURVE_FEATURES))
        count = int(np.clip(features // max(1, len(smoothers)), SMOOTH_COMPONENTS, MAX_COMPONENTS))
        return [
            block
            for each in smoothers
            for block in each.curve_blocks(count, reaches_out=each.name not in self.trends)
        ]
