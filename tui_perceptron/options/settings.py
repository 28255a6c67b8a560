"""Every setting, defined once for the form, the command line and the manual."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..base.errors import InputError
from ..base.numbers import in_full

DEFAULT_EPOCHS = 10_000
ACTIVATIONS = ("linear-threshold", "tanh", "sigmoid", "linear", "step")
NAMED_INITS = ("random", "zeros", "ramp")
MOST_SPEEDS = 1_000
LARGEST_LIMIT = 1e9

WeightRows = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Settings:
    """How to train. `None` leaves the choice to the program."""

    activation: str = "auto"
    b0: float = 0.0
    b1: float = 1.0
    alpha: float = 1.0
    limits: tuple[float, float] = (-1.0, 1.0)
    rows: int | None = None
    epochs: int | None = None
    epsilon: float | None = None
    speed: float | None = None
    linear_speed: bool = False
    holdout: float = 0.0
    scale: str = "minmax"
    order: str = "shuffle"
    init: str | WeightRows = "random"
    seed: int = 0
    exact: bool | None = None

    def __post_init__(self) -> None:
        for setting in SETTINGS.values():
            object.__setattr__(self, setting.name, setting.read(getattr(self, setting.name)))
        if self.rows is not None and self.holdout:
            raise InputError("Input data (--rows) and Hold out (--holdout) clash: give only one.")

    def changed(self, changes: dict[str, Any]) -> "Settings":
        """With these changes. A new way to set test rows aside replaces the old one."""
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
    def automatic(self) -> bool:
        """Whether the user left it to the program to find the best weights."""
        chosen = (self.speed, self.epsilon, self.epochs)
        return chosen == (None, None, None) and not self.linear_speed


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: str
    allowed: str
    help: str
    convert: Callable[[Any], Any]
    choices: tuple[str, ...] = ()
    used_by: tuple[str, ...] = ()
    """The activations that use it; empty for all."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def read(self, given: object) -> Any:
        """The value meant by typed text, or by a Python value, if it is allowed."""
        try:
            return self.convert(given)
        except (ValueError, TypeError, OverflowError, LookupError):
            shown = " ".join(map(str, given)) if isinstance(given, tuple) else given
            raise InputError(
                f"{self.label} ({self.flag}) must be {self.allowed}, not {str(shown)[:40]!r}."
            ) from None

    def write(self, value: Any) -> str:
        """The text that `read` turns back into this value."""
        match value:
            case None:
                return self.default
            case bool():
                return "on" if value else "off"
            case float():
                return in_full(value)
            case (tuple(), *_):
                return ";".join(",".join(map(in_full, row)) for row in value)
            case tuple():
                return " ".join(map(in_full, value))
        return str(value)


def read_number(given: Any) -> float:
    """A finite number as people type it.

    >>> read_number("0,5")
    0.5
    """
    if isinstance(given, str):
        given = given.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return _within(float(given), -math.inf, math.inf)


def read_speeds(given: Any) -> list[float]:
    """Speeds from a list or from START:STOP:STEP.

    >>> read_speeds("0.1:0.3:0.1"), read_speeds("0.5,2"), read_speeds([1, "2"])
    ([0.1, 0.2, 0.3], [0.5, 2.0], [1.0, 2.0])
    """
    text = str(given)
    try:
        if hasattr(given, "__iter__") and not isinstance(given, str):
            return [_positive(speed) for speed in given]
        if ":" not in text:
            return [_positive(word) for word in _split_list(text)]
        start, stop, step = map(_positive, text.split(":"))
        steps = _within(math.floor((stop - start) / step + 1e-9), -1, MOST_SPEEDS)
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"Speeds (--speeds) must be at most {MOST_SPEEDS:,} numbers above 0, as 0.1,0.5,0.9"
            f" or START:STOP:STEP, not {text[:40]!r}."
        ) from None
    return [float(f"{start + index * step:.12g}") for index in range(int(steps) + 1)]


def _within(value: float, above: float, below: float) -> float:
    if not above < value < below:
        raise ValueError
    return value


def _positive(given: Any) -> float:
    return _within(read_number(given), 0, math.inf)


def _from_zero(below: float, given: Any) -> float:
    value = read_number(given)
    return value and _within(value, 0, below)


def _share(given: Any) -> float:
    percent = isinstance(given, str) and given.endswith("%")
    return _from_zero(1, read_number(given[:-1]) / 100 if percent else given)


def _whole(least: int, most: int, given: Any) -> int:
    # "10,000" must not pass for 10.
    value = read_number(re.sub(r"[ ,](?=\d{3}\b)", "", given) if isinstance(given, str) else given)
    if not value.is_integer() or not least <= value <= most:
        raise ValueError
    return int(value)


def _optional(word: str, convert: Callable[[Any], Any], given: Any) -> Any:
    unset = given is None or (isinstance(given, str) and given.strip().lower() in ("", word))
    return None if unset else convert(given)


def _switch(given: Any) -> bool:
    return bool((False, True, "off", "on").index(given) % 2)


def _limits(given: Any) -> tuple[float, float]:
    low, high = map(read_number, given.split() if isinstance(given, str) else given)
    return _within(low, -LARGEST_LIMIT, high), _within(high, low, LARGEST_LIMIT)


def _split_list(text: str) -> list[str]:
    """Commas separate the numbers, unless spaces do: then commas are decimal marks."""
    return re.split(r",?\s+" if " " in text.strip() else ",", text.strip())


def _init(given: Any) -> str | WeightRows:
    if isinstance(given, str):
        if given.strip().lower() in NAMED_INITS:
            return given.strip().lower()
        given = [_split_list(row) for row in given.split(";")]
    if len(given) and not hasattr(given[0], "__len__"):
        given = [given]
    rows = tuple(tuple(map(read_number, row)) for row in given)
    if len({len(row) for row in rows}) != 1:
        raise ValueError
    return rows


def _choice(name: str, label: str, choices: tuple[str, ...], help: str) -> Setting:
    allowed = f"{', '.join(choices[:-1])} or {choices[-1]}"

    def convert(given: Any) -> str:
        return choices[choices.index(str(given).lower())]

    return Setting(name, label, choices[0], allowed, help, convert, choices)


_THRESHOLD = ("linear-threshold",)
_ALL = (
    _choice(
        "activation",
        "Activation",
        ("auto", *ACTIVATIONS),
        "The function f in Y = f(S). Auto is linear for numbers, tanh for classes.",
    ),
    Setting(
        "b0",
        "b0",
        "0",
        "a number",
        "The offset in Y = b0 + b1*S, which is clipped to the limits.",
        read_number,
        used_by=_THRESHOLD,
    ),
    Setting(
        "b1",
        "b1",
        "1",
        "a number above 0",
        "The slope in Y = b0 + b1*S, which is clipped to the limits.",
        _positive,
        used_by=_THRESHOLD,
    ),
    Setting(
        "alpha",
        "Alpha",
        "1",
        "a number above 0",
        "How steep tanh or the sigmoid is.",
        _positive,
        used_by=("tanh", "sigmoid"),
    ),
    Setting(
        "limits",
        "Limits",
        "-1 1",
        "two numbers, the low one first",
        "Inputs and targets are scaled to this interval: low, a space, high.",
        _limits,
        used_by=("auto", "linear-threshold", "linear", "step"),
    ),
    Setting(
        "rows",
        "Input data",
        "all",
        "all or a whole number from 1",
        "Train on the first so many rows; the others are the test sample.",
        partial(_optional, "all", partial(_whole, 1, 10**12)),
    ),
    Setting(
        "epochs",
        "Count generation",
        str(DEFAULT_EPOCHS),
        "a whole number from 1 to 1e9",
        "The most epochs to run. An epoch shows every training row once.",
        partial(_optional, "auto", partial(_whole, 1, 10**9)),
    ),
    Setting(
        "epsilon",
        "Epsilon",
        "auto",
        "auto or a number from 0",
        "Stop once E is below it. Auto: when E no longer improves. 0: never.",
        partial(_optional, "auto", partial(_from_zero, math.inf)),
    ),
    Setting(
        "speed",
        "Speed",
        "auto",
        "auto or a number above 0",
        "The learning rate. Auto starts at a safe one and halves it as E levels off.",
        partial(_optional, "auto", _positive),
    ),
    Setting(
        "linear_speed",
        "Linear speed",
        "off",
        "on or off",
        "Lower the speed in a straight line, to reach 0 when the epochs run out.",
        _switch,
        ("off", "on"),
    ),
    Setting(
        "holdout",
        "Hold out",
        "0",
        "a share from 0 to below 1",
        "Keep this share of the rows, such as 0.2, for the test, class by class.",
        _share,
    ),
    _choice(
        "scale",
        "Scaling",
        ("minmax", "none"),
        "Minmax maps each column to the limits. None leaves numbers as they are.",
    ),
    _choice(
        "order", "Order", ("shuffle", "file"), "Reshuffle the rows each epoch, or keep their order."
    ),
    Setting(
        "init",
        "Initial weights",
        "random",
        "random, zeros, ramp, a list w0,w1,... or a file of weights",
        "random, zeros, ramp, a list w0,w1,... or a file with a row a neuron.",
        _init,
    ),
    Setting(
        "seed",
        "Seed",
        "0",
        "a whole number from 0 to 4294967295",
        "Fixes the random weights, the row order and the held-out rows.",
        partial(_whole, 0, 2**32 - 1),
    ),
    Setting(
        "exact",
        "Exact finish",
        "auto",
        "auto, on or off",
        "End on the directly solved weights. Auto: if an automatic run falls short.",
        partial(_optional, "auto", _switch),
        ("auto", "on", "off"),
        used_by=("auto", "linear", "tanh", "sigmoid"),
    ),
)
SETTINGS = {setting.name: setting for setting in _ALL}
