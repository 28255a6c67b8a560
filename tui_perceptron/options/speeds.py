"""The speeds of a sweep."""

from typing import Any

from .conversions import inclusive_range, is_collection, positive, require_between, split_list
from .option import Option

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
