"""What a model made of some rows, in a form that several models' rows can be pooled in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.arrays import Floats, Indices
from ..table.series import lag_name
from ..table.split import Split
from ..table.splitters import TimeSeriesSplitter
from ..table.targets import TargetRecipe
from ..table.variable import UNSEEN
from .matched import MatchedTable


class Predictions(NamedTuple):
    """The first two arrays have the shape (rows,), and the others (rows, targets)."""

    rows: Indices
    squares: Floats
    """The mean of (T - Y)^2 over the neurons."""
    y_true: Floats
    answers: Floats
    """The true values and the answers are both in the form of `Perceptron.answers`."""
    nets: Floats
    """The net input of the target's last neuron."""
    positive_probabilities: Floats
    true_probabilities: Floats
    """These two are the probabilities of the last class, and of the row's own class."""
    means: Floats
    previous: Floats
    """In time these are the mean of the earlier rows and the last known value, and else NaN."""

    def worst_first(self, targets: TargetRecipe) -> Indices:
        """Order the rows' indices: wrong classes before right ones, then by the residual."""
        labelled = np.array([target.labels is not None for target in targets.variables])
        wrong = (self.y_true != self.answers)[:, labelled].sum(axis=1)
        uncertainty = (
            -self.true_probabilities.prod(axis=1) if labelled.all() else np.zeros(len(wrong))
        )
        return np.lexsort((-self.squares, -uncertainty, -wrong))


def predict_rows(
    matched: MatchedTable, rows: Indices, labelled_as: TargetRecipe, nets: Floats | None = None
) -> Predictions:
    """Predict some rows, coding classes as `labelled_as` does, which may know more of them."""
    model, targets = matched.model, labelled_as.variables
    nets = model.net_inputs(matched.inputs, rows) if nets is None else nets
    answers, y_true = model.answers(nets), matched.y_true(rows)
    positive_probabilities, true_probabilities = np.zeros((2, *answers.shape))
    with np.errstate(over="ignore", invalid="ignore"):
        residuals = model.targets.encode(matched.targets, rows) - model.activation(nets)
        squares = np.square(residuals).mean(axis=1)
    for at, (own, span) in enumerate(
        zip(model.targets.variables, model.targets.spans, strict=True)
    ):
        if own.labels is None:
            continue
        probabilities, codes = model.probabilities(nets, span), y_true[:, at].astype(np.int64)
        positive_probabilities[:, at] = probabilities[:, -1]
        true_probabilities[:, at] = np.where(
            codes == UNSEEN, 0, probabilities[np.arange(len(rows)), codes]
        )
        if own.labels != (labels := targets[at].labels or ()):
            renumbered = np.array([labels.index(label) for label in own.labels])
            answers[:, at] = renumbered[np.nan_to_num(answers[:, at]).astype(np.int64)]
            y_true[:, at] = targets[at].read(matched.targets[own.name], rows)
    last_nets = nets[:, [span.stop - 1 for span in model.targets.spans]]
    means, previous = np.full((2, *answers.shape), np.nan)
    for at, target in enumerate(targets if model.settings.window else ()):
        previous[:, at] = matched.inputs[lag_name(target.name, 1)].take(rows)
    return Predictions(
        rows,
        squares,
        y_true,
        answers,
        last_nets,
        positive_probabilities,
        true_probabilities,
        means,
        previous,
    )


def predict_held_out(
    matched: MatchedTable, split: Split, labelled_as: TargetRecipe, nets: Floats | None = None
) -> Predictions:
    """Predict a split's test rows, with what its training rows give the baseline to go on."""
    predictions, splitter = predict_rows(matched, split.test, labelled_as, nets), split.splitter
    if not isinstance(splitter, TimeSeriesSplitter) or matched.model.settings.window:
        return predictions
    means = np.broadcast_to(matched.y_true(split.train).mean(axis=0), predictions.means.shape)
    previous = matched.y_true(splitter.last_known(split.train, split.test))
    return predictions._replace(means=means, previous=previous)


def concatenate_predictions(parts: Sequence[Predictions]) -> Predictions:
    return Predictions(*map(np.concatenate, zip(*parts, strict=True)))


def rows_worst_first(matched: MatchedTable, split: Split | None = None) -> Indices:
    """Order all the table's rows by their error, with those that cannot be scored at the end."""
    rows = np.concatenate([split.train, split.test]) if split else matched.scorable_rows()[0]
    others = np.delete(np.arange(len(matched.table)), rows)
    if not len(rows):
        return others
    rows, targets = np.sort(rows), matched.model.targets
    return np.concatenate([rows[predict_rows(matched, rows, targets).worst_first(targets)], others])
