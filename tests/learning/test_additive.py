"""The additive model's algebra, against Gaussian processes, scikit-learn and refitting."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from tui_perceptron.api.functions import task_from
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.additive import evidence, pairs
from tui_perceptron.learning.additive.bases import Bases
from tui_perceptron.learning.additive.blocks import Block
from tui_perceptron.learning.additive.evidence import Targets, empty_posterior
from tui_perceptron.learning.additive.stages import Problem
from tui_perceptron.learning.exact import exact_weights
from tui_perceptron.learning.losses import LogLoss, SquaredError

ROWS = 80
RANDOM = np.random.default_rng(0)
FIRST, SECOND = (
    Block(name, "line", RANDOM.normal(size=(size, ROWS))) for name, size in (("a", 60), ("b", 3))
)
Y = FIRST.values.sum(axis=0) / 5 + SECOND.values[0] + RANDOM.normal(size=ROWS)


def fitted(blocks, variance, steps=1, y=Y, loss=SquaredError([slice(0, 1)])):  # noqa: B008
    targets = Targets(loss, np.atleast_2d(y), np.ones(np.shape(y)[-1]))
    return empty_posterior(targets).with_blocks(blocks, variance).refit(steps, Stop())


def log_evidence(blocks, variances, noise):
    """The density of the targets under the Gaussian process that the blocks' priors make."""
    kernel = sum(v * it.values.T @ it.values for it, v in zip(blocks, variances, strict=True))
    return multivariate_normal(
        cov=noise * (kernel + 1 / evidence.BIAS_PENALTY + np.eye(ROWS))
    ).logpdf(Y)


def test_the_updates_reach_the_variance_with_the_most_evidence():
    posterior = fitted([FIRST], 1.0, steps=200)
    (variance,), noise = posterior.variances, posterior.noise.item()
    near = [log_evidence([FIRST], [variance * it], noise) for it in (0.9, 1, 1.1)]
    assert np.argmax(near) == 1


def test_a_bayes_factor_is_the_ratio_of_the_two_evidences():
    posterior = fitted([FIRST], 0.05)
    weighed, noise = pairs._weigh(posterior, SECOND), posterior.noise.item()
    gain = posterior.log_bayes_factors(weighed.precision, weighed.score, np.array([0.7]), False)
    with_it = log_evidence([FIRST, SECOND], [0.05, 0.7], noise)
    assert gain.item() == pytest.approx(with_it - log_evidence([FIRST], [0.05], noise))


def test_adding_a_pair_by_the_block_inverse_equals_a_refit():
    posterior = fitted([FIRST], 0.01)
    extended = pairs._extend(posterior, weighed := pairs._weigh(posterior, SECOND))
    refit = posterior.with_blocks([SECOND], weighed.variance).refit(1, Stop())
    for name in ("weights", "gram", "covariance", "residuals", "noise"):
        assert getattr(extended, name) == pytest.approx(getattr(refit, name)), name


def test_a_refit_counts_rows_that_had_no_weight_before():
    whole = fitted([SECOND], 0.5)
    without_one = whole.targets._replace(sample_weight=1.0 * (np.arange(ROWS) > 0))
    start = empty_posterior(without_one).with_blocks([SECOND], 0.5).refit(1, Stop())
    again = replace(start, targets=whole.targets).refit(1, Stop())
    assert again.weights == pytest.approx(whole.weights)


def test_a_leave_one_out_residual_is_that_of_a_fit_without_the_row():
    without = fitted([Block("b", "line", SECOND.values[:, 1:])], 0.5, y=Y[1:])
    answer = without.weights @ np.append(1, SECOND.values[:, 0])
    assert fitted([SECOND], 0.5).leave_one_out_residuals[0, 0] == pytest.approx(Y[0] - answer[0])


@pytest.mark.parametrize("classes", [2, 4])
def test_the_mode_for_classes_is_scikit_learns(classes):
    labels = np.digitize(Y, np.quantile(Y, np.arange(1, classes) / classes))
    targets = 1.0 * (labels == np.arange(classes)[:, None])[classes == 2 :]
    posterior = fitted([SECOND], 0.5, y=targets, loss=LogLoss([slice(0, len(targets))], cuts=None))
    for _ in range(5):
        posterior = posterior.refit(1, Stop())
    theirs = LogisticRegression(C=0.5, tol=1e-8).fit(SECOND.values.T, labels).coef_
    assert posterior.weights[:, 1:] == pytest.approx(theirs, abs=0.03)


@pytest.mark.parametrize("options", [{}, {"scale": "zscore"}, {"balance": True}])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_layer_behind_the_fixed_units_has_the_posteriors_optimum(classes, options):
    random = np.random.default_rng(1)
    a, b, c = random.uniform(-2, 2, (3, 500))
    y = np.digitize(a * b + np.sin(2 * c) + random.normal(0, 1, 500), [0.5, -1][: classes - 1])
    data = {"a": a, "b": b, "c": 1e4 * c, "kind": random.choice([*"pqr"], 500), "y": y}
    task = task_from(data, None, {"classes": True, "improve": True, **options}, Stop())
    dataset = task.dataset(Stop())
    problem = Problem(Bases(dataset, task.settings), dataset.target_recipe, Stop())
    layer = problem.layer(posterior := problem.fit("pairs"))
    pruned = problem._prune(posterior)
    assert layer.n_weights < len(pruned.inputs) and len(layer.input_recipe.lookups) >= 2
    nets = layer.train.net_inputs(exact_weights(layer, Stop())) * layer.loss.net_scale
    ours, wanted = (pruned.targets.evaluate(it)[1] for it in (nets, pruned.weights @ pruned.inputs))
    assert ours == pytest.approx(wanted, abs=0.01)
