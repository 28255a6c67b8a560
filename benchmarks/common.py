"""Timing and data for the benchmarks."""

import statistics
import time

import numpy as np


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works, repeats=3):
    """The median time of each, taken in turns so that a busy spell hits all alike."""
    rounds = [[seconds(work) for work in works] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def linear_data(rows, inputs, outputs):
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (rows, inputs))
    noise = random.normal(0, 0.1, (rows, outputs))
    return x, x @ random.normal(0, inputs**-0.5, (inputs, outputs)) + noise


def write_csv(path, rows, inputs):
    x, y = linear_data(rows, inputs, 1)
    header = ",".join([*(f"x{number}" for number in range(1, inputs + 1)), "y"])
    np.savetxt(path, np.hstack([x, y]), fmt="%.5f", delimiter=",", header=header, comments="")


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|" + "---|" * len(cells))
