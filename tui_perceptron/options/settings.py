"""The settings of a run."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..base.errors import refusal
from ..base.numbers import format_exact
from .conversions import (
    fraction,
    non_negative,
    optional,
    positive,
    read_number,
    read_ranges,
    require_between,
    split_items,
    split_list,
    whole_number,
)
from .expression import read_expressions
from .option import OptionGroup, one_of, option, options_of, switch

DEFAULT_EPOCHS = 10_000
ACTIVATIONS = ("linear-threshold", "tanh", "sigmoid", "linear", "step", "softmax")
NAMED_INITS = ("random", "zeros", "ramp")
MAX_LIMIT = 1e9
DEFAULT_PAIRS, MAX_PAIRS = 8, 50
DEFAULT_LIMITS = (-1.0, 1.0)
MAX_FOLDS = 1_000
MAX_WINDOW = 1_000

WeightRows = tuple[tuple[float, ...], ...]


def _limits(given: Any) -> tuple[float, float]:
    low, high = map(read_number, given.split() if isinstance(given, str) else given)
    return require_between(low, -MAX_LIMIT, high), require_between(high, low, MAX_LIMIT)


def _folds(given: Any) -> int:
    if (folds := whole_number(0, MAX_FOLDS, given)) == 1:
        raise ValueError
    return folds


def uniform_range(init: str) -> tuple[float, float]:
    """Return the bounds of uniform initial weights.

    >>> uniform_range("uniform:-0.5:0.5")
    (-0.5, 0.5)
    """
    return _limits(init.split(":")[1:])


def _grid(given: Any) -> str:
    text = ("x".join(map(str, given)) if isinstance(given, tuple | list) else str(given)).lower()
    if text.strip() in ("auto", "off"):
        return text.strip()
    width, height = (whole_number(1, 10_000, side) for side in re.split("[x×*]", text))
    return f"{width}x{height}"


def _init(given: Any) -> str | WeightRows:
    if isinstance(given, str):
        if given.strip().lower().startswith("uniform:"):
            return ":".join(["uniform", *map(format_exact, uniform_range(given))])
        if given.strip().lower() in NAMED_INITS:
            return given.strip().lower()
        given = [split_list(row) for row in given.split(";")]
    if len(given) and not hasattr(given[0], "__len__"):
        given = [given]
    rows = tuple(tuple(map(read_number, row)) for row in given)
    if len({len(row) for row in rows}) != 1:
        raise ValueError
    return rows


@dataclass(frozen=True)
class Settings(OptionGroup):
    """The options for training. `None` leaves the choice to the program."""

    activation: str = one_of(
        ("auto", *ACTIVATIONS),
        "Activation",
        "The f in Y = f(S). Auto: linear for numbers, tanh or softmax for classes.",
    )
    b0: float = option(
        0.0,
        "b0",
        "The offset in Y = b0 + b1*S, which is clipped to the limits.",
        "a number",
        read_number,
        used_by=("linear-threshold",),
    )
    b1: float = option(
        1.0,
        "b1",
        "The slope in Y = b0 + b1*S, which is clipped to the limits.",
        "a number above 0",
        positive,
        used_by=("linear-threshold",),
    )
    alpha: float = option(
        1.0,
        "Alpha",
        "How steep tanh or the sigmoid is.",
        "a number above 0",
        positive,
        used_by=("tanh", "sigmoid"),
    )
    limits: tuple[float, float] | None = option(
        None,
        "Limits",
        "Scale to this interval: low, a space, high. Auto: -1 1, or unscaled targets' own.",
        "auto or two numbers, the low one first",
        optional(_limits),
        used_by=("auto", "linear-threshold", "linear", "step"),
        placeholder="LOW HIGH",
    )
    rows: int | None = option(
        None,
        "Input data",
        "Train on the first so many rows; the others are the test sample.",
        "all or a whole number from 1",
        optional(partial(whole_number, 1, 10**12), "all"),
        default="all",
    )
    epochs: int | None = option(
        None,
        "Count generation",
        "How many epochs to run. An epoch shows every training row once.",
        "a whole number from 1 to 1e9",
        optional(partial(whole_number, 1, 10**9)),
        default=str(DEFAULT_EPOCHS),
    )
    epsilon: float | None = option(
        None,
        "Epsilon",
        "Stop once E is below it. Auto: when E no longer improves. 0: never.",
        "auto or a number from 0",
        optional(partial(non_negative, math.inf)),
    )
    speed: float | None = option(
        None,
        "Speed",
        "The learning rate. Auto starts at a safe one and halves it as E levels off.",
        "auto or a number above 0",
        optional(positive),
    )
    linear_speed: bool = switch(
        ("off", "on"),
        "Linear speed",
        "Lower the speed in a straight line, to reach 0 when the epochs run out.",
    )
    holdout: float = option(
        0.0,
        "Hold out",
        "Keep this share of the rows, such as 0.2, for the test, as Split says.",
        "a share from 0 to below 1",
        fraction,
    )
    split: str = one_of(
        ("auto", "random", "blocks", "group", "time"),
        "Split",
        "Hold out single rows, stretches of the file, whole groups or later rows.",
    )
    scale: str = one_of(
        ("minmax", "zscore", "none"),
        "Scaling",
        "Minmax maps each column to the limits, zscore to mean 0 and deviation 1.",
    )
    order: str = one_of(
        ("shuffle", "file"), "Order", "Reshuffle the rows each epoch, or keep their order."
    )
    init: str | WeightRows = option(
        "random",
        "Initial weights",
        "random, uniform:0:1, zeros, ramp, a list w0,w1,... or a file of weights.",
        "random, uniform:LOW:HIGH, zeros, ramp, a list w0,w1,... or a file of weights",
        _init,
    )
    seed: int = option(
        0,
        "Seed",
        "Fixes the random weights, the row order, the held-out rows and the folds.",
        "a whole number from 0 to 4294967295",
        partial(whole_number, 0, 2**32 - 1),
    )
    update: str = one_of(
        ("row", "batch"), "Update", "Correct after every row, or once an epoch by the sum."
    )
    bias: bool = switch(("on", "off"), "Bias", "Learn w0. Without a bias it is 0, and stays 0.")
    stop_change: float | None = option(
        None,
        "Stop change",
        "Stop once an epoch changes E squared by no more than this.",
        "off or a number from 0",
        optional(partial(non_negative, math.inf), "off"),
        default="off",
    )
    window: int | None = option(
        None,
        "Window",
        "Learn the target's next value from its last so many, and from nothing else.",
        f"off or a whole number from 1 to {MAX_WINDOW}",
        optional(partial(whole_number, 1, MAX_WINDOW), "off"),
        default="off",
    )
    grid: str = option(
        "auto",
        "Grid",
        "The inputs are a picture's pixels, row by row: width x height, as 5x7.",
        "auto, off or a size such as 5x7",
        _grid,
    )
    without_class: tuple[str, ...] = option(
        (),
        "Without class",
        "Leave out the rows of a class.",
        "classes of a target",
        split_items,
        placeholder="LABEL",
        repeatable=True,
    )
    without_lines: str = option(
        "",
        "Without lines",
        "Leave out the rows on these lines of the file, such as 4,7-9.",
        "lines such as 4,7-9",
        read_ranges,
        placeholder="LINES",
    )
    exact: bool | None = switch(
        ("auto", "on", "off"),
        "Exact finish",
        "End on the directly solved weights. Auto: in an automatic run.",
        used_by=("auto", "linear", "tanh", "sigmoid", "softmax"),
    )
    missing: str = one_of(
        ("fill", "drop"), "Missing", "Fill a missing input from the training rows, or drop its row."
    )
    decay: float | None = option(
        None,
        "Decay",
        "Pulls each weight but w0 toward 0. Auto: by validation, in an automatic run.",
        "auto or a number from 0",
        optional(partial(non_negative, 1e30)),
    )
    folds: int | None = option(
        None,
        "Folds",
        "Cross-validate in so many parts. Auto: in an automatic run. 0: never.",
        f"auto, 0 or a whole number from 2 to {MAX_FOLDS}",
        optional(_folds),
    )
    balance: bool = switch(
        ("off", "on"), "Balance", "Let each class count equally, however few rows it has."
    )
    threshold: float = option(
        0.5,
        "Threshold",
        "Answer the second of two classes from this probability up.",
        "a share above 0 and below 1",
        lambda given: require_between(fraction(given), 0, 1),
    )
    derive: tuple[str, ...] = option(
        (),
        "Derive",
        "More inputs, worked out from the columns: a*b; x^2; log(price).",
        "arithmetic on columns",
        read_expressions,
        placeholder="EXPR",
        repeatable=True,
    )
    log_target: bool = switch(
        ("off", "on"), "Log target", "Learn the logarithm of each target that is a number."
    )
    improve: bool = switch(
        ("off", "on"), "Improve", "Fit a curve to each column, and add pairs that act together."
    )
    pairs: int | None = option(
        None,
        "Pairs",
        f"The most pairs of columns that Improve may add. Auto: {DEFAULT_PAIRS}.",
        f"auto or a whole number from 0 to {MAX_PAIRS}",
        optional(partial(whole_number, 0, MAX_PAIRS)),
        placeholder="N",
    )
    without_term: tuple[str, ...] = option(
        (),
        "Without term",
        "What Improve must leave out: a column, a pair as a*b, or log(target).",
        "names of terms",
        split_items,
        placeholder="TERM",
        repeatable=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rows is not None and self.holdout:
            raise refusal("rows_and_holdout")

    def with_changes(self, changes: dict[str, Any]) -> "Settings":
        """Return a copy with these changes. A new way to hold out rows replaces the old one."""
        changes = {name: SETTINGS[name].read(value) for name, value in changes.items()}
        if changes.get("holdout"):
            changes = {"rows": None, **changes}
        if changes.get("rows"):
            changes = {"holdout": 0.0, **changes}
        return replace(self, **changes)

    @property
    def epoch_limit(self) -> int:
        return self.epochs or DEFAULT_EPOCHS

    @property
    def fills(self) -> bool:
        return self.missing == "fill" and not self.window  # a median is no value for a series

    @property
    def stops_itself(self) -> bool:
        """Tell whether the program judges when E has converged."""
        return self.epsilon is None and self.stop_change is None

    @property
    def has_fixed_epochs(self) -> bool:
        """Tell whether the user set a number of epochs, and no goal to reach within them."""
        return bool(self.epochs) and not self.epsilon and self.stop_change is None

    @property
    def max_pairs(self) -> int:
        return DEFAULT_PAIRS if self.pairs is None else self.pairs

    def unimproved(self) -> "Settings":
        """Return the settings of the plain run that Improve starts from."""
        return replace(self, improve=False, pairs=None, without_term=())

    def for_a_sweep(self) -> "Settings":
        """Return a copy with a Speed, since a sweep sets one and so no run is automatic."""
        return replace(self, speed=1.0)

    @property
    def automatic(self) -> bool:
        """Tell whether the user left it to the program to find the best weights."""
        unset = self.speed is None and self.epochs is None and not self.linear_speed
        return unset and self.stops_itself


SETTINGS = options_of(Settings)
