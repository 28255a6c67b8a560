"""Turns a fitted additive model into fixed units, and a layer that has the same optimum.

A curve or a pair has many weights in the posterior, but a neuron uses just one combination of
them. So each keeps only the shapes that the neurons' combinations span, with the prior's penalty.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...base.arrays import Floats
from ...base.stop import Stop
from ...table.lookup import Lookup, lookup_term
from ...table.targets import TargetRecipe
from ..dataset import Dataset
from ..preprocessing import with_recipes
from .bases import Bases
from .blocks import PlainBlock, TableBlock
from .evidence import Posterior

ANSWER_MARGIN = 1.0  # how far an answer may go beyond its training range, in such ranges
MAX_DECAY = 10.0  # on any weight; more would change nothing but the rule's safe speed


def additive_layer(
    bases: Bases, posterior: Posterior, targets: TargetRecipe, stop: Stop
) -> Dataset:
    """Encode the dataset by the posterior's terms, with the penalties that their priors imply."""
    plain, trends, settings = bases.dataset, bases.trends, bases.settings
    recipe, variances = plain.input_recipe, np.zeros(plain.input_recipe.width)
    for block, variance in zip(posterior.blocks, posterior.variances, strict=True):
        if isinstance(block, PlainBlock):
            variances[block.features] = variance / block.scale**2
    lookups, names = _lookups(posterior, trends), {block.name for block in posterior.blocks}
    names |= {name for term, _ in lookups.values() for name in term.columns}
    terms, priors = [], []
    for term, span in zip(recipe.terms, recipe.spans, strict=True):
        own = variances[span]
        if term.name in lookups and term.is_own and lookups[term.name][0].is_own:
            term, of_shapes = lookups.pop(term.name)
            own = np.insert(own, 1, of_shapes)
        if term.name in names or not term.is_own:
            terms.append(term)
            priors.append(own)
    terms += [term for term, _ in lookups.values()]
    priors += [of_shapes for _, of_shapes in lookups.values()]
    inputs = replace(recipe, terms=(*terms,)).fit_moments(plain.input_columns, plain.split.train)
    decay_scale = plain.loss.decay_scale if plain.loss else 1.0
    strengths = np.concatenate(priors) * np.square(inputs.scaling.gain) * len(plain.split.train)
    decays = 1 / np.maximum(strengths * decay_scale, 1 / MAX_DECAY)
    usual = float(f"{np.exp(np.log(decays).mean()):.2g}")
    targets = replace(targets, margin=None if names & trends else ANSWER_MARGIN)
    dataset = with_recipes(plain, inputs, targets, decays / usual, stop)
    is_open = settings.decay is None and settings.automatic
    return replace(dataset, decay=usual) if is_open else dataset


def _lookups(posterior: Posterior, trends: Collection[str]) -> dict[str, tuple[Lookup, Floats]]:
    """Return each curve and pair by its name, with the prior variance of each shape's weight."""
    parts: dict[str, list[tuple[TableBlock, Floats, Floats]]] = {}
    for block, own, variance in zip(
        posterior.blocks, posterior.indices, posterior.variances, strict=True
    ):
        if isinstance(block, TableBlock):
            whitened = block.table * variance**0.5, posterior.weights[:, own] / variance**0.5
            parts.setdefault(block.name, []).append((block, *whitened))
    lookups = {}
    for name, of_term in parts.items():
        blocks, tables, weights = zip(*of_term, strict=True)
        directions = np.linalg.svd(np.hstack(weights), full_matrices=False)[2]
        directions = directions[: posterior.targets.free_neurons]
        shapes = np.tensordot(directions, np.concatenate(tables), 1)
        # The largest value of each is made 1, whichever sign the decomposition gave it.
        flat = shapes.reshape(len(shapes), -1)
        peaks = flat[np.arange(len(flat)), np.abs(flat).argmax(axis=1)]
        shapes, axes = (flat / peaks[:, None]).reshape(shapes.shape), blocks[0].axes
        if is_own := len(axes) == 1 and name not in trends:
            shapes = np.vstack([axes[0].points, shapes])
        lookups[name] = lookup_term(axes, shapes, is_own), np.square(peaks)
    return lookups
