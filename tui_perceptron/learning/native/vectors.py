"""Three processor-level helpers for the rule, written as LLVM instructions.

The compiler's own vector loops add in an order that depends on the processor. These add in one
order everywhere: left to right, as by hand, for up to seven weights.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

from ...base.arrays import Floats


class _Pair:
    """It emits loops over two arrays, as far as the first one goes."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self._builder = builder
        self._arrays = [
            context.make_array(signature.args[place])(context, builder, arguments[place])
            for place in (0, 1)
        ]
        self._length = builder.extract_value(self._arrays[0].shape, 0)
        self._done = self._length.type(0)

    @contextmanager
    def loop(self, size: int) -> Iterator[tuple[Any, Any, Any]]:
        """Loop over the vectors of this size that are left: both values and the first's address."""
        builder, length = self._builder, self._length
        start, self._done = self._done, builder.and_(length, length.type(-size))
        kind = ir.VectorType(ir.DoubleType(), size).as_pointer()
        with cgutils.for_range_slice(builder, start, self._done, length.type(size)) as (index, _):
            left, right = (
                builder.bitcast(builder.gep(each.data, [index]), kind) for each in self._arrays
            )
            yield builder.load(left, align=8), builder.load(right, align=8), left


def _pick(builder: Any, vector: Any, places: list[int]) -> Any:
    mask = ir.VectorType(ir.IntType(32), len(places))(places)
    return builder.shuffle_vector(vector, vector, mask)


def _dot(_typing: Any, weights: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pair = _Pair(context, builder, signature, arguments)
        total = ir.VectorType(ir.DoubleType(), 16)([0.0] * 16)
        for size in (16, 4, 1):
            sums = cgutils.alloca_once_value(builder, total)
            with pair.loop(size) as (left, right, _):
                builder.store(builder.fadd(builder.load(sums), builder.fmul(left, right)), sums)
            total = builder.load(sums)
            if size > 1:  # add up its four quarters, to begin the next loop's sums
                places = list(range(size))
                total = reduce(
                    builder.fadd,
                    [
                        _pick(builder, total, places[at : at + size // 4])
                        for at in places[:: size // 4]
                    ],
                )
        return builder.extract_element(total, ir.IntType(32)(0))

    return types.float64(weights, row), generate


def _add_scaled(_typing: Any, weights: Any, row: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pair = _Pair(context, builder, signature, arguments)
        single = builder.bitcast(arguments[2], ir.VectorType(ir.DoubleType(), 1))
        for size in (16, 4, 1):
            factors = _pick(builder, single, [0] * size)
            with pair.loop(size) as (left, right, address):
                builder.store(builder.fadd(left, builder.fmul(factors, right)), address, align=8)

    return types.void(weights, row, factor), generate


def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # read, keep, data

    return types.void(array, index), generate


def _plain_dot(weights: Floats, row: Floats) -> float:
    return float(np.cumsum(weights * row[: len(weights)])[-1])


def _plain_add_scaled(weights: Floats, row: Floats, factor: float) -> None:
    weights += factor * row[: len(weights)]


def _compiled(instructions: Callable[..., Any], plain: Callable[..., Any]) -> Any:
    """Choose the plain function under NUMBA_DISABLE_JIT, as Python cannot call instructions."""
    return plain if config.DISABLE_JIT else intrinsic(instructions)


dot: Callable[[Floats, Floats], float] = _compiled(_dot, _plain_dot)
"""The sum of weights[i] * row[i]. Both are contiguous, and the row may be longer."""
add_scaled: Callable[[Floats, Floats, float], None] = _compiled(_add_scaled, _plain_add_scaled)
"""weights[i] += factor * row[i], for arrays as in `dot`."""
prefetch: Callable[[Floats, int], None] = _compiled(_prefetch, lambda *_: None)
"""Start loading the element at a flat index into the cache."""
