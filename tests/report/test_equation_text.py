"""An equation, worked out as it is written, gives the model's answers."""

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import FOR_ANY_TARGET, collinear, linear
from tui_perceptron.options.settings import ACTIVATIONS
from tui_perceptron.report.equation_text import equation_lines

X, Y = linear(30, 2)
STAMPED = np.add(X, [1.7e9, 0])
POWERS = np.linspace(1, 2, 40)[:, None] ** np.arange(1, 7)
TABLES = {
    "plain": (X, Y),
    "seconds since 1970": (STAMPED, Y),
    "nanoseconds": (X * [1e6, 1] - [1.7e18, 0], Y),
    "years": (X / 10 + 2000, Y),
    "a far target": (X, Y + 1.7e9),
    "tiny": (X * 1e-9, Y * 1e-12),
}


def evaluate_line(line, x):
    text = line.removeprefix("y1 = ").replace(", else", " else")
    rows = ({f"x{index}": value for index, value in enumerate(row, 1)} for row in x)
    return np.array([eval(text, {"clip": np.clip, "exp": np.exp, **row}) for row in rows])


@pytest.mark.parametrize("digits", [4, 6, 12])
@pytest.mark.parametrize("activation", FOR_ANY_TARGET)
@pytest.mark.parametrize("table", TABLES)
def test_numbers(table, activation, digits):
    x, y = TABLES[table]
    model = tp.train(x, y, activation=activation, b0=0.2, b1=0.6, alpha=1.7, epochs=20).model
    (line,) = equation_lines(model, digits)
    residuals = evaluate_line(line, x) - model.predict(x)[:, 0]
    assert np.abs(residuals).max() <= 20 * 10.0**-digits * np.ptp(y) + 1e-15 * np.abs(y).max()


@pytest.mark.parametrize("scale", ["minmax", "none"])
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_two_classes(activation, scale):
    x = STAMPED if scale == "minmax" else X / 100
    labels = np.where(Y.mean() < Y, 4, 2)
    model = tp.train(x, labels, activation=activation, scale=scale, epochs=20).model
    assert (evaluate_line(equation_lines(model, 4)[0], x) == model.predict(x)[:, 0]).all()


@pytest.mark.parametrize("x, y", [collinear(), (POWERS, np.sin(9 * POWERS[:, 0]))])
def test_terms_that_nearly_cancel(x, y):
    model = tp.train(x, y, exact=True, epochs=1).model
    residuals = evaluate_line(equation_lines(model, 4)[0], x) - model.predict(x)[:, 0]
    assert np.abs(residuals).max() < 1e-3 * np.ptp(y)


def test_a_far_input_is_measured_from_nearby():
    model = tp.train(1_700_000_000 + 60 * np.arange(30), 20 + 3 * np.arange(30)).model
    assert equation_lines(model) == ["y1 = 20 + 0.05*(x1 - 1700000000)"]


def test_an_exact_fit_shows_no_rounding_noise():
    model = tp.train([[1, 7], [2, 3], [3, 4], [5, 9]], [2, 4, 6, 10]).model
    assert equation_lines(model) == ["y1 = 0 + 2*x1 + 0*x2"]
