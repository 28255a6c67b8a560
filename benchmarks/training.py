"""Training and sweeping, beside scikit-learn's SGDRegressor and padasip's LMS."""

from functools import partial

import numpy as np
import padasip
from sklearn.linear_model import SGDRegressor

import tui_perceptron as tp

from .common import compared, header, peak_allocation, row, side_by_side
from .data import linear_data

# name, rows, inputs, outputs, epochs, speeds
CASES = [
    ("100,000 x 20, 1 output, 20 epochs", 100_000, 20, 1, 20, [1e-3]),
    ("100,000 x 20, 4 outputs, 20 epochs", 100_000, 20, 4, 20, [1e-3]),
    ("10,000 x 784, 10 outputs, 20 epochs", 10_000, 784, 10, 20, [1e-4]),
    ("12 x 3, 2 outputs, 10,000 epochs", 12, 3, 2, 10_000, [1e-2]),
    ("64 speeds, 100,000 x 20, 10 epochs", 100_000, 20, 1, 10, np.geomspace(1e-5, 0.05, 64)),
]


def ours(x, y, epochs, speeds, **settings):
    settings |= {"epochs": epochs, "epsilon": 0, "init": "zeros"}
    if len(speeds) > 1:
        return tp.sweep(x, y, speeds=speeds, **settings)
    return tp.train(x, y, speed=speeds[0], **settings).model.weights


def scikit_learn(x, y, epochs, speeds, shuffle=True):
    options = {"learning_rate": "constant", "penalty": None, "tol": None, "shuffle": shuffle}
    fits = [
        SGDRegressor(eta0=speed, max_iter=epochs, **options).fit(x, target)
        for speed in speeds
        for target in y.T
    ]
    return np.array([[*fit.intercept_, *fit.coef_] for fit in fits])


def lms(x, target, speed):
    rule = padasip.filters.FilterLMS(x.shape[1] + 1, mu=speed, w="zeros")
    rule.run(target, np.column_stack([np.ones(len(x)), x]))
    return rule.w


def check_same_weights():
    x, y = linear_data(2_000, 20, 2)
    weights = ours(x, y, 3, [0.01], order="file", scale="none")
    thrice = [lms(np.tile(x, (3, 1)), np.tile(target, 3), 0.01) for target in y.T]
    for name, theirs in (
        ("scikit-learn", scikit_learn(x, y, 3, [0.01], False)),
        ("padasip", thrice),
    ):
        difference = np.abs(weights - theirs).max()
        assert difference < 1e-12, f"the weights differ from {name}'s by {difference}"
        print(f"Unshuffled, the weights differ from {name}'s by at most {difference:.1e}.")


def compare():
    side_by_side("Fixed epochs", "`SGDRegressor`")
    for name, rows, inputs, outputs, epochs, speeds in CASES:
        x, y = linear_data(rows, inputs, outputs)
        works = (partial(each, x, y, epochs, speeds) for each in (ours, scikit_learn))
        compared(name, *works, repeats=21 if rows < 100 else 3)


def memory():
    header("Epochs on 12 x 3", "Peak allocation")
    for epochs in (500_000, 5_000_000):
        work = partial(ours, *linear_data(12, 3, 2), epochs, [0.01])
        row(f"{epochs:,}", f"{peak_allocation(work) / 1e6:.2f} MB")


if __name__ == "__main__":
    check_same_weights()
    compare()
    memory()
