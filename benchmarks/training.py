"""Training and sweeping, beside scikit-learn's SGDRegressor and padasip's LMS."""

import subprocess
import sys
import tracemalloc
from functools import partial

import numpy as np
import padasip
from sklearn.linear_model import SGDRegressor

import tui_perceptron as tp
from tests.support.terminal import COMMAND
from tui_perceptron.options.examples import EXAMPLES

from .common import header, linear_data, medians, row, seconds

# name, rows, inputs, outputs, epochs, speeds, goal
CASES = [
    ("100,000 x 20, 1 output, 20 epochs", 100_000, 20, 1, 20, [1e-3], 2),
    ("100,000 x 20, 4 outputs, 20 epochs", 100_000, 20, 4, 20, [1e-3], 5),
    ("10,000 x 784, 10 outputs, 20 epochs", 10_000, 784, 10, 20, [1e-4], 5),
    ("12 x 3, 2 outputs, 10,000 epochs", 12, 3, 2, 10_000, [1e-2], 3),
    (
        "Sweep of 64 speeds, 100,000 x 20, 10 epochs",
        100_000,
        20,
        1,
        10,
        np.geomspace(1e-5, 0.05, 64),
        20,
    ),
]
PADASIP_ROWS = 20_000
IRIS_SCRIPT = f"""
import pandas as pd
from sklearn.linear_model import SGDClassifier
from sklearn.preprocessing import minmax_scale
table = pd.read_csv({str(EXAMPLES["iris"].path)!r})
x, y = minmax_scale(table.iloc[:, :-1], (-1, 1)), table.iloc[:, -1]
model = SGDClassifier("log_loss", penalty=None, random_state=0).fit(x, y)
print(model.intercept_, model.coef_, model.score(x, y))
"""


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
    header("Work", "Ours", "scikit-learn", "Ratio", "Goal", "padasip, projected")
    for name, rows, inputs, outputs, epochs, speeds, goal in CASES:
        x, y = linear_data(rows, inputs, outputs)
        works = (partial(each, x, y, epochs, speeds) for each in (ours, scikit_learn))
        mine, theirs = medians(*works, repeats=21 if rows < 100 else 5)
        some = np.arange(PADASIP_ROWS) % rows
        a_row = seconds(partial(lms, x[some], y[some, 0], speeds[0])) / PADASIP_ROWS
        projected = a_row * rows * epochs * outputs * len(speeds)
        times = f"{mine * 1000:,.1f} ms", f"{theirs * 1000:,.1f} ms"
        row(name, *times, f"{theirs / mine:.1f}", goal, f"{projected / mine:.0f} times ours")
    run = partial(subprocess.run, check=True, capture_output=True)
    commands = [COMMAND, "train", "iris"], [sys.executable, "-c", IRIS_SCRIPT]
    mine, theirs = medians(*(partial(run, command) for command in commands), repeats=7)
    times = f"{mine * 1000:,.0f} ms", f"{theirs * 1000:,.0f} ms"
    row("The whole `train iris` command", *times, f"{theirs / mine:.1f}", "above 1", "")


def growth():
    header("Ten times the", "From rows x inputs x epochs", "Time grows")
    for name, base, large in (
        ("rows", (100_000, 20, 20), (1_000_000, 20, 20)),
        ("rows", (500_000, 20, 10), (5_000_000, 20, 10)),
        ("inputs", (20_000, 100, 20), (20_000, 1_000, 20)),
        ("epochs", (100_000, 20, 20), (100_000, 20, 200)),
    ):
        works = [partial(ours, *linear_data(r, i, 1), e, [1e-4]) for r, i, e in (base, large)]
        before, after = medians(*works)
        row(name, " x ".join(f"{size:,}" for size in base), f"{after / before:.1f} times")


def memory():
    header("Epochs on 12 x 3", "Peak allocation")
    for epochs in (500_000, 5_000_000):
        tracemalloc.start()
        ours(*linear_data(12, 3, 2), epochs, [0.01])
        row(f"{epochs:,}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    check_same_weights()
    compare()
    growth()
    memory()
