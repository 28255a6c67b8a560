"""How many threads are worth starting."""

import os
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
FEWEST_SHARED_CELLS = 500_000

_pools = cache(ThreadpoolController)


def threads_for(cells: int) -> AbstractContextManager[object]:
    """One for the algebra on a small table. On a busy machine, more wait for each other."""
    return _pools().limit(limits=1) if cells < FEWEST_SHARED_CELLS else nullcontext()
