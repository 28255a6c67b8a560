"""Improve, beside scikit-learn's gradient boosting: held-out error, and time."""

import multiprocessing
import resource
import statistics
import warnings
from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_score
from statsmodels import datasets as surveys

import tui_perceptron as tp

from .common import header, medians, row, seconds


def survey(name, target, *others):
    table = getattr(surveys, name).load_pandas().data
    return table.drop(columns=[target, *others]).to_numpy(), table[target].to_numpy()


MARRIAGES, AFFAIRS = survey("fair", "affairs")
# name, inputs and target, whether it is classes
TABLES = [
    ("Diabetes", datasets.load_diabetes(return_X_y=True), False),
    ("Doctor's visits", survey("randhie", "mdvis"), False),
    ("Party", survey("anes96", "PID", "vote", "logpopul"), False),
    ("Affairs", (MARRIAGES, 1 * (AFFAIRS > 0)), True),
    ("Breast cancer", datasets.load_breast_cancer(return_X_y=True), True),
    ("Wine", datasets.load_wine(return_X_y=True), True),
    ("Digits", datasets.load_digits(return_X_y=True), True),
    ("Friedman 1", datasets.make_friedman1(500, noise=1, random_state=1), False),
    ("Friedman 2", datasets.make_friedman2(500, noise=100, random_state=1), False),
    ("Friedman 3", datasets.make_friedman3(500, noise=0.1, random_state=1), False),
    ("Moons", datasets.make_moons(500, noise=0.25, random_state=1), True),
    ("Shells", datasets.make_gaussian_quantiles(n_samples=900, n_features=6, random_state=1), True),
    (
        "Clusters",
        datasets.make_classification(1_000, 12, n_informative=6, n_classes=4, random_state=1),
        True,
    ),
]
LARGE = [(1_000_000, 20, False), (1_000_000, 20, True), (10_000, 785, False), (10_000, 785, True)]


def boosting(classes):
    return (HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor)(
        random_state=0
    )


def held_out(x, y, classes):
    """The errors of the plain layer, Improve and boosting, and the median pairs kept."""
    answers, kept = np.empty((3, len(y))), []
    for train, test in KFold(5, shuffle=True, random_state=0).split(x):
        result = tp.train(x[train], y[train], classes=classes, improve=True)
        kept.append(sum(term.kind == "pair" for term in result.terms))
        models = (
            (result.plain or result).model,
            result.model,
            boosting(classes).fit(x[train], y[train]),
        )
        answers[:, test] = [np.ravel(each.predict(x[test])) for each in models]
    errors = (
        (answers != y).mean(axis=1) if classes else np.sqrt(np.square(answers - y).mean(axis=1))
    )
    return [f"{it:.1%}" if classes else f"{it:.3g}" for it in errors], statistics.median(kept)


def compare():
    header(
        "Table",
        "Rows x inputs",
        "Plain",
        "Improve",
        "Boosting",
        "Pairs",
        "Our time",
        "Theirs",
    )
    totals = np.zeros(2)
    for name, (x, y), classes in TABLES:
        errors, kept = held_out(x, y, classes)
        times = medians(
            partial(tp.train, x, y, classes=classes, improve=True),
            partial(cross_val_score, boosting(classes), x, y),
        )
        row(name, f"{len(x):,} x {x.shape[1]}", *errors, kept, *(f"{it:.2f} s" for it in times))
        totals += times
    row("All", *[""] * 5, *(f"{it:.1f} s" for it in totals))


def luck():
    header(
        "Where there is nothing to find",
        "Tables of 60 that it changes",
        "That get a curve or a pair",
    )
    for name, slope in (("Noise", 0), ("A straight line and noise", 1)):
        changed = bent = 0
        for seed in range(60):
            random = np.random.default_rng(seed)
            x = random.normal(size=((40, 120, 400)[seed % 3], 8))
            y = slope * (x[:, 0] + x[:, 1]) + random.normal(size=len(x))
            result = tp.train(x, y > 0 if seed % 2 else y, improve=True)
            changed += result.plain is not None
            bent += bool(result.model.inputs.lookups)
        row(name, changed, bent)


def time_and_memory(rows, inputs, classes, improve):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, inputs))
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + x[:, 3] + random.normal(0, 0.5, rows)
    took = seconds(partial(tp.train, x, y > 0 if classes else y, improve=improve))
    return f"{took:.0f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB"


def large():
    header("Rows x inputs", "Target", "Plain", "With Improve")
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as apart:
        for rows, inputs, classes in LARGE:
            costs = (apart.apply(time_and_memory, (rows, inputs, classes, it)) for it in (0, 1))
            row(f"{rows:,} x {inputs}", "two classes" if classes else "a number", *costs)


if __name__ == "__main__":
    warnings.simplefilter("ignore", tp.InputWarning)
    compare()
    luck()
    large()
