"""The number of threads that are worth starting, and maps that use them."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import accumulate, product
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from .arrays import blocks

_QUOTA_FILES = {"": ["cpu.max"], "/cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}  # version 2, 1


def usable_cores(groups: str = "/sys/fs/cgroup", own: str = "/proc/self/cgroup") -> int:
    """Count the cores that this process may use, within the CPU quotas of its cgroups."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    paths = {""}
    with suppress(OSError):
        for line in _text_of(own).splitlines():
            controllers, _, path = line.partition(":")[2].partition(":")
            if not controllers or "cpu" in controllers.split(","):
                paths.update(accumulate(path.split("/"), "{}/{}".format))
    for path, (folder, files) in product(paths, _QUOTA_FILES.items()):
        with suppress(OSError, ValueError):
            texts = (_text_of(f"{groups}{folder}{path}/{name}") for name in files)
            quota, period = map(int, " ".join(texts).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def _text_of(path: str) -> str:
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()


THREADS = usable_cores()
MIN_SHARED_CELLS = 500_000
MIN_PARTED_CELLS = 50_000
MIN_PARTED_BLOCKS = 8

_Item = TypeVar("_Item")
_Made = TypeVar("_Made")
# Found now: listing the libraries while another thread loads one would deadlock.
_pools = ThreadpoolController()


def limit_blas_threads(cells: int) -> AbstractContextManager[object]:
    """Limit BLAS to one thread on a small table, as on a busy machine more wait for each other."""
    threads = 1 if cells < MIN_SHARED_CELLS else THREADS
    is_within = all(each.num_threads <= threads for each in _pools.lib_controllers)
    return nullcontext() if is_within else _pools.limit(limits=threads)


def parallel_map(work: Callable[[_Item], _Made], items: Sequence[_Item], cells: int) -> list[_Made]:
    """Map in threads over items of about `cells` cells each, unless they are too tiny to gain."""
    if cells < MIN_PARTED_CELLS:
        return list(map(work, items))
    with limit_blas_threads(0), ThreadPoolExecutor(min(THREADS, len(items))) as pool:
        return list(pool.map(work, items))


def map_blocks(
    work: Callable[[slice], _Made], rows: int, width: int, fewest: int = 512
) -> list[_Made]:
    """Map `work` over blocks of rows, in order, so that no sum depends on the threads."""
    parts = list(blocks(rows, width, fewest))
    if len(parts) < MIN_PARTED_BLOCKS:
        return list(map(work, parts))
    shares = [
        parts[len(parts) * at // THREADS : len(parts) * (at + 1) // THREADS]
        for at in range(THREADS)
    ]
    made = parallel_map(lambda share: list(map(work, share)), shares, rows * width)
    return [each for share in made for each in share]
