"""How the kernel's functions are compiled."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")

# Without the runtime, passing an array costs no reference count; the kernel allocates nothing.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function into its callers."""
    return cast(Callable[P, R], numba.njit(forceinline=True, **_OPTIONS)(function))


def entry(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install folder nor the home folder can be written
        compiled = numba.njit(**_OPTIONS)(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return cast(R, compiled(*args, **kwargs))
        except OSError:  # compiled, but the disk had no room for the cache
            return cast(R, compiled(*args, **kwargs))

    return call
