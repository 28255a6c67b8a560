"""Forward selection: each round adds the products that would lower the loss most."""

import numpy as np

from ...base.arrays import Floats, Indices
from ...base.stop import Stop
from ...table.derived import FOUND_PENALTY
from .factors import FEWEST_ROWS, Product, Rough, Roughly, roughly
from .problem import Problem

PARENTS = 24  # of the plain factors, those that are multiplied by every other
SHORTLIST = 100
MOST_FACTORS = 3
FOR_EACH_FACTOR = 0.7  # there are more long products to choose from, so each gain counts for less
FOR_EACH_BEND = 0.97  # so that one that is all but straight gives way to the column itself


class Growth:
    """A layer on one fold's rows, at one penalty, and the derived inputs that it has so far."""

    def __init__(self, problem: Problem, penalty: float, stop: Stop) -> None:
        self.problem = problem
        self.products: list[Product] = []
        self._penalty = penalty
        self._inputs = problem.inputs
        zeros = np.zeros((len(problem.wanted), len(self._inputs)))
        self._fit = problem.fitted(self._inputs, self._penalties, zeros, stop)

    @property
    def held_nets(self) -> Floats:
        return self._fit.weights @ self._inputs[:, self.problem.training :]

    def held_nets_with(self, size: int, relief: float, stop: Stop) -> Floats:
        """From only so many of its products, and with the penalty multiplied."""
        inputs = self._inputs[: len(self.problem.inputs) + size]
        penalties, start = self._penalties[: len(inputs) - 1], self._fit.weights[:, : len(inputs)]
        fit = self.problem.fitted(inputs, relief * penalties, start, stop)
        return fit.weights @ inputs[:, self.problem.training :]

    def texts(self, most: int) -> tuple[str, ...]:
        return tuple(map(self.problem.factors.text, self.products[:most]))

    def grow(self, size: int, stop: Stop) -> None:
        stop.check()
        problem, more = self.problem, size - len(self.products)
        if more <= 0 or not (candidates := self._shortlist(more)):
            return
        values = problem.factors.of(candidates)
        seen = values[:, : problem.training]
        halves = np.ptp(seen, axis=1, keepdims=True) / 2
        values -= seen.mean(axis=1, keepdims=True)
        values /= np.where(halves, halves, np.inf)
        picked = self._best(candidates, values[:, : problem.training], more)
        self.products += [candidates[at] for at in picked]
        self._inputs = np.vstack([self._inputs, values[picked]])
        start = np.pad(self._fit.weights, ((0, 0), (0, len(picked))))
        self._fit = problem.fitted(self._inputs, self._penalties, start, stop)

    @property
    def _penalties(self) -> Floats:
        found = np.full(len(self.products), FOUND_PENALTY)
        return self._penalty * np.append(self.problem.penalty_factors, found)

    def _best(self, candidates: list[Product], values: Floats, count: int) -> list[int]:
        """One by one, each for what it adds to the inputs and to those picked before it."""
        fit, columns = self._fit, self.problem.factors.columns.tolist()
        roots = np.sqrt(fit.curvature)
        inputs, weighted = self._inputs[:, : values.shape[1]] * roots, values * roots
        gram = inputs @ inputs.T + np.diag(np.append(1e-9, self._penalties))
        shared = inputs @ weighted.T
        explained = np.linalg.solve(gram, shared)
        own = self._penalty * FOUND_PENALTY
        left = np.maximum(np.vecdot(weighted, weighted) - (shared * explained).sum(axis=0), 0) + own
        pulls = values @ fit.misses.T
        worth = FOR_EACH_FACTOR ** np.array([len({columns[at] for at in it}) for it in candidates])
        bends = self.problem.factors.bends.tolist()
        worth *= FOR_EACH_BEND ** np.array([sum(bends[at] for at in it) for it in candidates])
        picked: list[int] = []
        overlaps = np.zeros((count, len(values)))
        for step in range(count):
            gains = np.square(pulls).sum(axis=1) / left * worth
            if gains[best := int(gains.argmax())] <= 0:
                break
            picked.append(best)
            with_best = weighted @ weighted[best] - explained[:, best] @ shared
            overlaps[step] = (with_best - overlaps[:step, best] @ overlaps[:step]) / left[
                best
            ] ** 0.5
            pulls -= np.outer(overlaps[step], pulls[best] / left[best] ** 0.5)
            left, worth[best] = np.maximum(left - np.square(overlaps[step]), own), 0.0
        return picked

    def _shortlist(self, more: int) -> list[Product]:
        """Those worth a closer look, each judged as if it were the only input."""
        factors = self.problem.factors
        if not factors.trees:
            return []
        plain = np.flatnonzero(~factors.bends)
        strongest = plain[np.argsort(-self._importance()[factors.columns[plain]], kind="stable")]
        parents = sorted(
            {(at,) for at in strongest[:PARENTS].tolist()}
            | {(at,) for product in self.products for at in product}
            | {product for product in self.products if len(product) < MOST_FACTORS}
        )
        every = np.arange(len(factors.trees))
        found = self._best_products(parents, every, SHORTLIST + 4 * more)
        if len(weak := strongest[PARENTS:]):  # two may matter only together, as in XOR
            found |= self._best_products([(at,) for at in weak.tolist()], weak, 5)
        alone = factors.alone
        if len(alone) > (count := (SHORTLIST + more) // 2):
            ones = roughly(np.ones((1, self.problem.training)))
            gains = self._gains(ones, factors.alone_values)[0]
            alone = [alone[at] for at in np.argsort(-gains)[:count]]
        return sorted((found | set(alone)) - set(self.products))

    def _best_products(self, parents: list[Product], others: Indices, count: int) -> set[Product]:
        factors, rows = self.problem.factors, self.problem.training
        first, second = roughly(factors.of(parents)[:, :rows]), factors.rough
        if len(others) < len(factors.trees):
            second = Roughly(*(each[others] for each in second))
        gains = self._gains(first, second) * (first.used @ second.used.T >= FEWEST_ROWS)
        columns = factors.columns[others]
        for own, parent in zip(gains, parents, strict=True):
            own *= FOR_EACH_FACTOR ** len(parent)
            for at in parent:
                own[columns == factors.columns[at]] = 0.0
        best = np.argpartition(-gains.ravel(), min(count, gains.size - 1))[:count]
        firsts, seconds = np.unravel_index(best[gains.ravel()[best] > 0], gains.shape)
        pairs = zip(firsts.tolist(), others[seconds].tolist(), strict=True)
        return {tuple(sorted((*parents[parent], other))) for parent, other in pairs}

    def _gains(self, first: Roughly, second: Roughly) -> Rough:
        """Of the product of each two, without making any of them."""
        misses, curvature = (
            it.astype(np.float32) for it in (self._fit.misses, self._fit.curvature)
        )
        pulls = (first.values[:, None] * misses).reshape(-1, len(curvature)) @ second.values.T
        weighted = first.values * curvature
        spreads = (weighted * first.values) @ second.squares.T
        spreads -= np.square(weighted @ second.values.T) / (curvature.sum() + 1e-20)
        least = 0.02 * self._penalty * FOUND_PENALTY + 1e-6  # a product spans a part of -1 to 1
        squares = np.square(pulls).reshape(len(weighted), len(misses), -1).sum(axis=1)
        return np.asarray(squares / (np.maximum(spreads, 0) + least))

    def _importance(self) -> Floats:
        """Of each variable so far."""
        problem = self.problem
        sizes = np.linalg.norm(self._fit.weights[:, 1:], axis=0)
        sizes *= self._inputs[1:, : problem.training].std(axis=1)
        own, found = np.split(sizes, [len(problem.owners)])
        importance = np.bincount(problem.owners + 1, own, problem.factors.columns.max() + 2)[1:]
        for product, size in zip(self.products, found, strict=True):
            importance[problem.factors.columns[list(product)]] += size
        return np.asarray(importance, dtype=np.float64)
