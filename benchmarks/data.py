"""Made-up tables with the awkward traits of real ones."""

import numpy as np
import pandas as pd


def correlated(rows, inputs, seed=1):
    """Columns that share a few factors, each in units of its own."""
    random = np.random.default_rng(seed)
    factors = max(2, inputs // 5)
    shared = random.normal(size=(rows, factors)) @ random.normal(size=(factors, inputs))
    x = shared / np.sqrt(factors) + 0.7 * random.normal(size=(rows, inputs))
    return x * random.uniform(0.5, 20, inputs) + random.uniform(-50, 50, inputs)


def _signals(x, count, random):
    weights = random.normal(size=(x.shape[1], count)) / x.std(axis=0)[:, None]
    signals = (x - x.mean(axis=0)) @ weights
    return signals / signals.std(axis=0)


def numbers(rows, inputs, seed=1):
    x, random = correlated(rows, inputs, seed), np.random.default_rng(seed + 1)
    return x, _signals(x, 1, random)[:, 0] + 0.5 * random.normal(size=rows)


def classes(rows, inputs, count, seed=1):
    x, random = correlated(rows, inputs, seed), np.random.default_rng(seed + 1)
    return x, (2 * _signals(x, count, random) + random.gumbel(size=(rows, count))).argmax(axis=1)


def powers(rows):
    """x to x^8, which are all but collinear."""
    random = np.random.default_rng(1)
    x = random.uniform(0, 2, rows)
    return x[:, None] ** np.arange(1, 9), np.sin(3 * x) + 0.1 * random.normal(size=rows)


def mixed(rows, labels=12):
    """Ten numbers with gaps, and four columns of text."""
    (x, y), random = numbers(rows, 10), np.random.default_rng(3)
    x[random.random(x.shape) < 0.05] = np.nan
    frame = pd.DataFrame(x, columns=[f"x{number}" for number in range(10)])
    names = np.array([f"kind {number}" for number in range(labels)], dtype=object)
    for column in "abcd":
        codes = random.integers(labels, size=rows)
        frame[column], y = names[codes], y + 0.3 * random.normal(size=labels)[codes]
    return frame, y


def linear_data(rows, inputs, outputs):
    """Within -1 and 1, so that a peer that does not scale can take the same speed."""
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (rows, inputs))
    noise = random.normal(0, 0.1, (rows, outputs))
    return x, x @ random.normal(0, inputs**-0.5, (inputs, outputs)) + noise


def write_csv(path, rows, inputs):
    header = ",".join([*(f"x{number}" for number in range(1, inputs + 1)), "y"])
    table = np.column_stack(numbers(rows, inputs))
    np.savetxt(path, table, fmt="%.5f", delimiter=",", header=header, comments="")
