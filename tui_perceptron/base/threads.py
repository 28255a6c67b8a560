"""How many threads are worth starting."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
FEWEST_SHARED_CELLS = 500_000
FEWEST_PARTED_CELLS = 50_000

_Item = TypeVar("_Item")
_Made = TypeVar("_Made")
_pools = cache(ThreadpoolController)


def threads_for(cells: int) -> AbstractContextManager[object]:
    """One for the algebra on a small table. On a busy machine, more wait for each other."""
    return _pools().limit(limits=1) if cells < FEWEST_SHARED_CELLS else nullcontext()


def side_by_side(work: Callable[[_Item], _Made], items: Sequence[_Item], cells: int) -> list[_Made]:
    """For items of about so many cells each. Tiny ones would only queue for the GIL."""
    if cells < FEWEST_PARTED_CELLS:
        return list(map(work, items))
    with threads_for(0), ThreadPoolExecutor(min(THREADS, len(items))) as pool:
        return list(pool.map(work, items))
