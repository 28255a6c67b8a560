"""What users wait for, with default settings: training, answering, the commands and F5."""

import os
import statistics
import sys
import tempfile
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import tui_perceptron as tp
from tests.support.terminal import COMMAND, Terminal
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.options.examples import EXAMPLES
from tui_perceptron.options.settings import Settings
from tui_perceptron.reader.frames import FrameReader
from tui_perceptron.table.role_choice import choose_roles
from tui_perceptron.table.structure import choose_splitter

from .common import compared, duration, header, medians, peak_allocation, row, run, side_by_side
from .data import classes, mixed, numbers, powers, write_csv
from .terminal import time_until

SIZES = (100_000, 20), (1_000_000, 20), (20_000, 500)
DECAYS = np.logspace(-4, 4, 17)
IRIS_SCRIPT = f"""
import pandas as pd
from sklearn.linear_model import LogisticRegressionCV
from sklearn.preprocessing import scale
table = pd.read_csv({str(EXAMPLES["iris"].path)!r})
x, y = scale(table.iloc[:, :-1]), table.iloc[:, -1]
model = LogisticRegressionCV().fit(x, y)
print(model.intercept_, model.coef_, model.score(x, y))
"""


def against(name, table, peer, goal="", repeats=5, before=None):
    pipeline = make_pipeline(before or StandardScaler(), peer)
    compared(name, partial(tp.train, *table), partial(pipeline.fit, *table), goal, repeats)


def training():
    side_by_side("Numbers", "`RidgeCV`")
    against("1,000 x 10", numbers(1_000, 10), RidgeCV(DECAYS), repeats=11)
    for rows, inputs in SIZES:
        against(f"{rows:,} x {inputs}", numbers(rows, inputs), RidgeCV(DECAYS), 4)
    encoder = make_column_transformer(
        (OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number")),
        remainder=make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
    )
    against("100,000 x 14, with gaps and text", mixed(100_000), RidgeCV(DECAYS), before=encoder)
    against("100,000 x 20, against its default 3 decays", numbers(*SIZES[0]), RidgeCV())
    side_by_side("Classes", "`LogisticRegressionCV`")
    cases = [(*size, count) for count in (2, 10) for size in SIZES]
    for rows, inputs, count in [(1_000, 10, 2), *cases, (20_000, 20, 50)]:
        # Of its solvers, Newton's is the quickest only with few weights.
        peer = LogisticRegressionCV(solver="newton-cholesky" if inputs * count < 50 else "lbfgs")
        name, table = f"{rows:,} x {inputs}, {count} classes", classes(rows, inputs, count)
        against(name, table, peer, 4 if (rows, inputs) in SIZES else "", repeats=3)
    side_by_side("Collinear inputs", "A well-conditioned table")
    works = (partial(tp.train, *table) for table in (powers(200_000), numbers(200_000, 8)))
    compared("200,000 rows of x to x^8", *works, 0.5)


def answering():
    side_by_side("`Model.predict`", "scikit-learn")
    (x, y), kinds = numbers(1_000_000, 20), classes(1_000_000, 20, 3)[1]
    labels = np.array(["ash", "birch", "cedar"], dtype=object)[kinds]
    for name, targets, peer in (("numbers", y, Ridge()), ("labels", labels, LogisticRegression())):
        models = tp.train(x[:5_000], targets[:5_000]).model, peer.fit(x[:5_000], targets[:5_000])
        # BLAS threads go on spinning after the peer's turn, for longer than an answer takes.
        for rows, repeats, pause in ((x, 11, 0.2), (x[:1], 1_001, 0)):
            works = (partial(model.predict, rows) for model in models)
            compared(f"{len(rows):,} x 20, {name}", *works, 1, repeats, pause)


def commands(folder):
    side_by_side("Command")
    script = partial(run, sys.executable, "-c", IRIS_SCRIPT)
    compared("`train iris`, against a script", partial(run, COMMAND, "train", "iris"), script, 2, 7)
    write_csv(table := folder / "long.csv", 1_000_000, 20)
    run(COMMAND, "train", table, "--save", model := folder / "long.json")
    reading = partial(run, COMMAND, "inspect", table)
    for name, words in (
        ("`predict`", ["predict", model, table]),
        ("`test --export`", ["test", model, table, "--export", folder / "out.csv", "--force"]),
    ):
        work = partial(run, COMMAND, *words)
        compared(f"{name} on 1,000,000 x 20, against `inspect`", work, reading, 0.5, 3)


def pressing_f5(folder):
    header("F5 to the verdict, on 1,000 x 10", "80x24", "160x45", "Of which training")
    for name, table in (("numbers", numbers(1_000, 10)), ("2 classes", classes(1_000, 10, 2))):
        np.savetxt(path := folder / "short.csv", np.column_stack(table), "%.5g", ",")
        times = [statistics.median(f5_times(path, size)) for size in ((80, 24), (160, 45))]
        row(name, *map(duration, (*times, *medians(partial(tp.train, *table), repeats=7))))


def f5_times(path, size):
    with Terminal([COMMAND, path, "--fresh"], size) as terminal:
        terminal.wait_for("Opened")
        terminal.listen(2)
        for _ in range(7):
            yield time_until(terminal, "f5", lambda: "(Alt+Y)" in terminal.text)
            terminal.send("\x0c")  # reloading takes the verdict off the screen
            terminal.wait_for("Reloaded")
            terminal.listen(0.3)


def structure(rows=1_000_000):
    header("1,000,000 x 20, with", "Split", "Finding it", "The whole run")
    (x, y), random = numbers(rows, 20), np.random.default_rng(0)
    plain = pd.DataFrame(x).add_prefix("x")
    days = pd.Timestamp("2020") + pd.to_timedelta(np.arange(rows) // 700, "D")
    for name, frame in (
        ("no structure", plain.assign(y=y)),
        ("copies", plain.assign(y=y).iloc[random.integers(0, rows, rows)]),
        ("alike neighbours", plain.rolling(9, min_periods=1).mean().assign(y=y)),
        ("an id", plain.assign(user_id=random.integers(0, rows // 20, rows), y=y)),
        ("a date", plain.assign(date=days, y=y)),
    ):
        table = FrameReader().table(frame)[0]

        def find(table=table):
            fresh = replace(table)  # a table remembers what was found in it
            return choose_splitter(fresh, choose_roles(fresh, ColumnChoice()), Settings())

        row(name, find().kind, *map(duration, medians(find, partial(tp.train, frame))))


def growth():
    header("Ten times the", "From", "Time grows", "Peak allocation grows")
    for name, start, make in (
        ("rows", "100,000 x 20", lambda times: numbers(100_000 * times, 20)),
        ("inputs", "20,000 x 50", lambda times: numbers(20_000, 50 * times)),
        ("categories", "50,000 rows, 48 in all", lambda times: mixed(50_000, 12 * times)),
        ("classes", "20,000 x 20, 5 classes", lambda times: classes(20_000, 20, 5 * times)),
    ):
        works = [partial(tp.train, *make(times)) for times in (1, 10)]
        pairs = medians(*works), map(peak_allocation, works)
        row(name, start, *(f"{after / before:.1f} times" for before, after in pairs))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    tp.train("iris")  # loads the compiled rule
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        training()
        answering()
        commands(Path(scratch))
        pressing_f5(Path(scratch))
        structure()
        growth()
