"""The labs, beside the scikit-learn or NumPy code that does the same."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import RidgeCV, SGDRegressor
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

import tui_perceptron as tp

from .common import compared, side_by_side
from .data import linear_data

WINDOW = 12


def series_of(length):
    values = np.sin(np.arange(length) / 7) + np.random.default_rng(0).normal(0, 0.2, length)
    windows = sliding_window_view(values, WINDOW + 1)
    return values, windows[:, :-1], windows[:, -1]


def learning_a_series(length):
    values, x, y = series_of(length)
    return (
        f"A series of {length:,}, tuned and validated",
        lambda: tp.train(values, window=WINDOW),
        lambda: (RidgeCV().fit(x, y), cross_val_score(RidgeCV(), x, y, cv=TimeSeriesSplit())),
    )


def forecasting(steps):
    values, x, y = series_of(500)
    model, peer = tp.train(values, window=WINDOW).model, RidgeCV().fit(x, y)

    def in_a_loop():
        known = list(values)
        for _ in range(steps):
            known.append(peer.predict([known[-WINDOW:]])[0])

    return f"A forecast of {steps:,} steps", lambda: model.forecast(values, steps), in_a_loop


def five_seeds(rows, epochs):
    x, y = linear_data(rows, 20, 1)
    plain = {"learning_rate": "constant", "eta0": 0.001, "tol": None, "penalty": None}
    return (
        f"Five seeds, {rows:,} x 20, {epochs:,} epochs",
        lambda: tp.compare(x, y, vary="seed=1:5", speed=0.001, epochs=epochs, epsilon=0),
        lambda: [
            SGDRegressor(max_iter=epochs, random_state=seed, **plain).fit(x, y[:, 0])
            for seed in range(5)
        ],
    )


def batches(rows, epochs):
    x, y = linear_data(rows, 20, 1)

    def by_numpy():
        weights, errors = np.zeros(20), []
        for _ in range(epochs):
            misses = y[:, 0] - x @ weights
            errors.append(misses @ misses)
            weights += 0.1 / rows * (misses @ x)

    return (
        f"Batches, {rows:,} x 20, {epochs:,} epochs",
        lambda: tp.train(x, y, update="batch", speed=0.1 / rows, epochs=epochs, epsilon=0),
        by_numpy,
    )


def main():
    side_by_side("Lab")
    for name, *works in (
        learning_a_series(300),
        learning_a_series(300_000),
        forecasting(1_000),
        five_seeds(100, 1_000),
        five_seeds(100_000, 20),
        batches(100, 10_000),
        batches(100_000, 200),
    ):
        compared(name, *works)


if __name__ == "__main__":
    main()
