"""How the rule and its loops are compiled."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import getsource
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

from . import vectors

P = ParamSpec("P")
R = TypeVar("R")

# Without the runtime, passing an array costs no reference count; the loops allocate nothing.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_inlined_modules = {vectors.__name__}


class _LightCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load without importing all that numba can compile, which would take half a second."""
        return self._load_overload(signature, context)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function into its callers."""
    _inlined_modules.add(function.__module__)
    return cast(Callable[P, R], numba.njit(forceinline=True, **_OPTIONS)(function))


def entry(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that Python calls, and cache it on disk where that is possible."""
    if numba.config.DISABLE_JIT:  # compiled arithmetic overflows without a word
        return np.errstate(all="ignore")(function)
    # numba's cache watches only the function's own file, but it is filed under this name.
    sources = "".join(getsource(sys.modules[name]) for name in sorted(_inlined_modules))
    function.__qualname__ += f"_{zlib.crc32(sources.encode()):08x}"
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the install folder nor the home folder can be written
        compiled._cache = _LightCache(function)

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
