"""The losses and the penalised solver, against calculus and scikit-learn."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import log_loss

from tests.support.data import with_ones
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.design import Design
from tui_perceptron.learning.leave_one_out import gcv_losses, leave_one_out_losses
from tui_perceptron.learning.losses import LogLoss, SquaredError
from tui_perceptron.learning.solver import Solver
from tui_perceptron.learning.whitening import fit_whitening
from tui_perceptron.table.splitters import StratifiedSplitter, TimeSeriesSplitter

SQUARED = SquaredError([slice(0, 1)])
BINOMIAL = LogLoss([slice(0, 1)], cuts=np.full(1, 0.5))
MULTINOMIAL = LogLoss([slice(0, 3)], cuts=np.full(3, 0.5))
LOSSES = {"squared": SQUARED, "binomial": BINOMIAL, "multinomial": MULTINOMIAL}


def weighted_design(name, rows=60, inputs=4):
    """Rows with unequal weights, and inputs with unequal penalties."""
    random = np.random.default_rng(0)
    x = random.normal(1, 2, (rows, inputs))
    y = x[:, :1] - x[:, 1:2] + random.normal(0, 2, (rows, 1))
    targets = {"squared": y, "binomial": y > 0, "multinomial": np.digitize(y, [-1, 1]) == [0, 1, 2]}
    matrix = np.hstack([with_ones(x), targets[name]])
    return Design(matrix, random.uniform(1, 16, inputs), random.uniform(0.2, 3, rows))


def peer_weights(name, design, decay):
    """scikit-learn has one penalty for all, so each input is divided by the root of its factor."""
    roots, strength = np.sqrt(design.penalty_factors), decay * design.sample_weight.sum()
    peer, y = Ridge(strength) if decay else LinearRegression(), design.targets
    if name != "squared":
        peer = LogisticRegression(C=1 / strength, solver="newton-cg", tol=1e-10)
        y = y[:, 0] if name == "binomial" else y.argmax(axis=1)
    peer.fit(design.inputs[:, 1:] / roots, y, sample_weight=design.sample_weight)
    return np.column_stack([peer.intercept_, np.atleast_2d(peer.coef_) / roots])


@pytest.mark.parametrize("name", LOSSES)
def test_the_gradient_and_the_hessian_are_derivatives_of_the_value(name):
    design, loss = weighted_design(name), LOSSES[name]
    targets = loss.encode_targets(design.targets)

    def evaluate(flat):
        return loss.evaluate(design.net_inputs(flat.reshape(len(targets), -1)), targets)

    def value(flat):
        return evaluate(flat)[0] @ design.sample_weight

    def gradient(flat):
        residuals = loss.gradient(evaluate(flat)[1], targets)
        return design.weighted_sums(residuals * design.sample_weight).ravel()

    at = np.random.default_rng(1).normal(0, 0.3, len(targets) * design.width)
    (hessian,) = loss.hessian(design.inputs.T, evaluate(at)[1][None], design.sample_weight[None])
    assert gradient(at) == pytest.approx(approx_fprime(at, value), abs=1e-3)
    assert hessian == pytest.approx(approx_fprime(at, gradient), abs=1e-3)


def test_the_log_loss_is_scikit_learns():
    design = weighted_design("binomial")
    nets = design.net_inputs(np.full((1, design.width), 0.2))
    expected = log_loss(design.targets, expit(nets[0]))
    assert BINOMIAL.row_losses(nets, design.targets).mean() == pytest.approx(expected)


@pytest.mark.parametrize(
    "splitter", [None, StratifiedSplitter(0), TimeSeriesSplitter(np.arange(60.0))]
)
@pytest.mark.parametrize("name, decay", [("squared", 0), *((name, 0.02) for name in LOSSES)])
def test_every_fit_honours_its_rows_their_weights_and_each_penalty(name, decay, splitter):
    design = weighted_design(name)
    folds = splitter and splitter.k_fold(np.arange(60), np.zeros(60), 3)
    designs = [design.take(fold.train) for fold in folds] if folds else [design]
    solved = Solver(design, LOSSES[name], Stop(), folds=folds).solve(decay)
    expected = np.array([peer_weights(name, each, decay) for each in designs])
    assert solved == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["squared", "binomial"])
def test_the_inverse_hessian_is_the_textbooks(name):
    design = weighted_design(name)
    solver = Solver(design, LOSSES[name], Stop())
    (weights,) = solver.solve(0.02)
    p = expit(design.inputs @ weights[0])
    curvature = design.sample_weight * (p * (1 - p) if name == "binomial" else 1)
    hessian = design.inputs.T * curvature @ design.inputs / design.sample_weight.sum()
    hessian += np.diag([0, *0.02 * design.penalty_factors])
    assert solver.inverse_hessians(weights, 0.02)[0] == pytest.approx(np.linalg.inv(hessian), 1e-4)


def test_leave_one_out_is_scikit_learns():
    design, decays = weighted_design("squared"), np.array([1, 0.01])
    peer = RidgeCV(decays * design.sample_weight.sum(), store_cv_results=True)
    inputs = design.inputs[:, 1:] / np.sqrt(design.penalty_factors)
    peer.fit(inputs, design.targets[:, 0], sample_weight=design.sample_weight)
    ours = leave_one_out_losses(design, fit_whitening(design, True, Stop()), decays)
    assert 2 * ours == pytest.approx(peer.cv_results_.T)


def test_gcv_is_near_leave_one_out():
    design, decays = weighted_design("squared", 3_000, 100).unweighted(), np.array([1, 0.01, 0])
    whitening = fit_whitening(design, True, Stop())
    exact = leave_one_out_losses(design, whitening, decays).mean(axis=1)
    assert gcv_losses(design, whitening, decays) == pytest.approx(exact, 2e-3)
