"""The options that only some commands take, and the index of all options by name or keyword."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from ..base.errors import refusal
from ..base.numbers import format_exact
from .column_choice import COLUMN_CHOICE
from .conversions import (
    REJECTIONS,
    inclusive_range,
    is_collection,
    on_or_off,
    positive,
    read_number,
    require_between,
    split_list,
    whole_number,
)
from .option import Option
from .reading import READING
from .settings import SETTINGS, Settings

MAX_STEPS_AHEAD = 10_000
DEFAULT_STEPS_AHEAD = 10
MAX_NEW_INPUTS = 12

STEPS_AHEAD = Option(
    "Steps",
    f"How many values to forecast. [default: {DEFAULT_STEPS_AHEAD}]",
    f"a whole number from 1 to {MAX_STEPS_AHEAD:,}",
    lambda given: DEFAULT_STEPS_AHEAD if given is None else whole_number(1, MAX_STEPS_AHEAD, given),
    placeholder="N",
    name="steps",
)
NEW_INPUTS = Option(
    "Inputs",
    "How many inputs. [default: 2]",
    f"a whole number from 1 to {MAX_NEW_INPUTS}",
    lambda given: 2 if given is None else whole_number(1, MAX_NEW_INPUTS, given),
    placeholder="N",
    name="inputs",
)


MAX_SPEEDS = 1_000


def _speeds(given: Any) -> list[float]:
    """Read a list of speeds, or a range written as START:STOP:STEP.

    >>> _speeds("0.1:0.3:0.1"), _speeds("0.5,2"), _speeds([1, "2"])
    ([0.1, 0.2, 0.3], [0.5, 2.0], [1.0, 2.0])
    """
    if is_collection(given):
        speeds = list(map(positive, given))
    elif ":" not in str(given):
        speeds = list(map(positive, split_list(str(given))))
    else:
        start, stop, step = map(positive, str(given).split(":"))
        speeds = inclusive_range(start, stop, step, MAX_SPEEDS)
    require_between(len(speeds), 0, MAX_SPEEDS + 1)
    return speeds


SPEEDS = Option(
    "Speeds",
    "0.1,0.5,0.9 or START:STOP:STEP. [default: from the data]",
    f"at most {MAX_SPEEDS:,} numbers above 0, as 0.1,0.5,0.9 or START:STOP:STEP",
    lambda given: None if given is None else _speeds(given),
    placeholder="LIST",
    name="speeds",
)


MAX_VALUES = 50


@dataclass(frozen=True)
class Variation:
    name: str
    values: tuple[Any, ...]

    def of(self, settings: Settings) -> list[Settings]:
        return [settings.with_changes({self.name: value}) for value in self.values]

    @property
    def text(self) -> str:
        texts = [SETTINGS[self.name].write(value) for value in self.values]
        separator = "|" if any("," in text or not text for text in texts) else ","
        return f"{self.name.replace('_', '-')}={separator.join(texts)}"


def variation_of(name: str, given: Any) -> Variation:
    """Read a setting's name and its values. Without values, it takes each of its choices.

    >>> variation_of("seed", "1:3,7").values, variation_of("init", "0,1|zeros").values
    ((1, 2, 3, 7), (((0.0, 1.0),), 'zeros'))
    """
    key = name.strip().lstrip("-").lower().replace("-", "_")
    if key not in SETTINGS:
        near = get_close_matches(key, SETTINGS, 1)
        raise refusal("no_such_setting", name=name[:40], near=near, names=list(SETTINGS))
    setting = SETTINGS[key]
    setting = replace(setting, allowed=setting.allowed.replace(" or a file of weights", ""))
    if isinstance(given, str):
        parts = given.split("|" if "|" in given else ",") if given.strip() else []
        # Softmax and groups suit few tables, and for those they are what auto takes.
        parts = parts or [each for each in setting.choices if each not in ("softmax", "group")]
        given = [value for part in parts for value in _expand_range(part.strip())]
    values = tuple(dict.fromkeys(map(setting.read, given)))
    if not 2 <= len(values) <= MAX_VALUES:
        raise refusal("value_range", option=key, most=MAX_VALUES)
    return Variation(key, values)


def _expand_range(part: str) -> list[str]:
    try:
        ends = [read_number(each) for each in part.split(":")]
        start, stop, step = [*ends, 1.0] if len(ends) == 2 else ends
        positive(step)
    except REJECTIONS:
        return [part]
    return list(map(format_exact, inclusive_range(start, stop, step, MAX_VALUES)))


def _variation(given: Any) -> Variation:
    if isinstance(given, Mapping):
        ((name, values),) = given.items()
        return variation_of(str(name), values)
    name, _, values = str(given).partition("=")
    return variation_of(name, values)


VARY = Option(
    "Vary",
    "A setting and its values: seed=1:5, speed=0.1:0.5:0.1 or activation=tanh,step.",
    "one setting and its values, such as seed=1:5",
    _variation,
    placeholder="NAME=VALUES",
    name="vary",
)


FORCE = Option("Force", "Replace a file of another kind.", "on or off", on_or_off, name="force")

OPTIONS = (
    READING
    | COLUMN_CHOICE
    | SETTINGS
    | {each.name: each for each in (SPEEDS, VARY, STEPS_AHEAD, NEW_INPUTS, FORCE)}
)
