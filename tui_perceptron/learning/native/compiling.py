"""How the kernel's functions are compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import getsource
from typing import ParamSpec, TypeVar, cast

import numba

from ...model import activation
from . import vectors

P = ParamSpec("P")
R = TypeVar("R")

# Without the runtime, passing an array costs no reference count; the kernel allocates nothing.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINED_SOURCES = zlib.crc32((getsource(activation) + getsource(vectors)).encode())


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function into its callers."""
    return cast(Callable[P, R], numba.njit(forceinline=True, **_OPTIONS)(function))


def entry(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    # numba's cache watches only the function's own file, but it is filed under this name.
    function.__qualname__ += f"_{_INLINED_SOURCES:08x}"
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install folder nor the home folder can be written
        compiled = numba.njit(**_OPTIONS)(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        nonlocal compiled
        try:
            return cast(R, compiled(*args, **kwargs))
        except Exception:
            # A damaged cache fails in any of pickle's ways, and a full disk after compiling.
            # Both come before the function runs, and any other error will come again.
            with suppress(OSError):
                compiled._cache.flush()
            compiled = numba.njit(**_OPTIONS)(function)
            return cast(R, compiled(*args, **kwargs))

    return call
