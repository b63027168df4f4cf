"""Sixteen float32 values that a Numba kernel handles as one.

These are LLVM's generic vectors, so each processor gets its own instructions (AVX-512, AVX2, NEON) and
all do the same arithmetic in the same order. Arrays are flat and contiguous, and bounds are not checked.
Numba's cache does not watch this file: after changing it, delete the __pycache__ beside it.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

intrinsic: Any = extending.intrinsic  # Numba's own types count a first argument that callers never pass.

LANES = 16
COLUMNS = 4  # That `transpose` takes at a time.
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _Vector(types.Type):
    """What Numba calls such a vector, or the result of comparing two."""

    def __init__(self, element: ir.Type) -> None:
        super().__init__(f"lanes({element})")
        self.element = element


_lanes, _mask = _Vector(ir.FloatType()), _Vector(ir.IntType(1))
register_model(_Vector)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.VectorType(kind.element, LANES))
)


def _define(operation: Any, result: _Vector, emit: Any) -> None:
    type_callable(operation)(lambda _: lambda left, right: result if left == right == _lanes else None)
    lower_builtin(operation, _lanes, _lanes)(lambda _, code, __, args: emit(code, *args))


_define(operator.add, _lanes, ir.IRBuilder.fadd)
_define(operator.sub, _lanes, ir.IRBuilder.fsub)
_define(operator.mul, _lanes, ir.IRBuilder.fmul)
_define(operator.eq, _mask, lambda code, *args: code.fcmp_ordered("==", *args))
_define(operator.lt, _mask, lambda code, *args: code.fcmp_ordered("<", *args))


def padded(count: int) -> int:
    """The smallest multiple of LANES that holds `count` values."""
    return -(-count // LANES) * LANES


def aligned_zeros(count: int, dtype: type[np.int32 | np.float32]) -> NDArray[Any]:
    """A flat array whose vectors each lie in one cache line."""
    spare = np.zeros(count + LANES, dtype)
    return spare[-spare.ctypes.data // spare.itemsize % LANES :][:count]


def _address(context: Any, code: Any, kind: Any, array: Any, start: Any, size: int = LANES) -> Any:
    data = context.make_array(kind)(context, code, array).data
    vector = ir.VectorType(context.get_data_type(kind.dtype), size)
    return code.bitcast(code.gep(data, [start]), vector.as_pointer())


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    """`value` in every lane."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        vector = code.insert_element(_FLOATS(ir.Undefined), args[0], _INT(0))
        return code.shuffle_vector(vector, vector, _INTS([0] * LANES))

    return _lanes(types.float32), emit


@intrinsic
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """As `numpy.where`."""
    return _lanes(_mask, _lanes, _lanes), lambda _, code, __, args: code.select(*args)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES], from float32 or unsigned integers."""

    def emit(context: Any, code: Any, _: Any, args: Any) -> Any:
        values = code.load(_address(context, code, array, *args), align=1)
        return values if array.dtype == types.float32 else code.uitofp(values, _FLOATS)

    return _lanes(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    """array[start : start + LANES] = values, into float32."""

    def emit(context: Any, code: Any, _: Any, args: Any) -> None:
        code.store(args[2], _address(context, code, array, *args[:2]), align=1)

    return types.void(types.float32[::1], types.intp, _lanes), emit


@intrinsic
def transpose(_: Any, counts: Any, starts: Any, first: Any, out: Any) -> Any:
    """out[(first + column) * LANES + lane] = counts[starts[lane] + first + column], for COLUMNS columns.

    Values move only within groups of four lanes, which every processor does cheaply.
    """

    def emit(context: Any, code: Any, _: Any, args: Any) -> None:
        index, row_starts = args[2].type, context.make_array(starts)(context, code, args[1]).data

        def row(lane: int) -> Any:
            cell = code.add(code.load(code.gep(row_starts, [index(lane)])), args[2])
            return code.load(_address(context, code, counts, args[0], cell, COLUMNS), align=1)

        def join(left: Any, right: Any) -> Any:
            size = 2 * left.type.count
            return code.shuffle_vector(left, right, ir.VectorType(_INT, size)(list(range(size))))

        def mix(left: Any, right: Any, *places: int) -> Any:
            order = [group + n % 4 + n // 4 * LANES for group in range(0, LANES, 4) for n in places]
            return code.shuffle_vector(left, right, _INTS(order))

        a, b, c, d = (join(join(row(n), row(n + 4)), join(row(n + 8), row(n + 12))) for n in range(4))
        halves = [(mix(a, b, *places), mix(c, d, *places)) for places in ((0, 4, 1, 5), (2, 6, 3, 7))]
        columns = [mix(*half, *places) for half in halves for places in ((0, 1, 4, 5), (2, 3, 6, 7))]
        for column, values in enumerate(columns):
            cell = code.mul(code.add(args[2], index(column)), index(LANES))
            code.store(code.sitofp(values, _FLOATS), _address(context, code, out, args[3], cell), align=1)

    return types.void(types.int32[::1], types.intp[::1], types.intp, types.float32[::1]), emit


@intrinsic
def total(_: Any, values: Any) -> Any:
    """The sum of the lanes."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        sums = args[0]
        for distance in (8, 4, 2, 1):
            partners = _INTS([lane ^ distance for lane in range(LANES)])
            sums = code.fadd(sums, code.shuffle_vector(sums, sums, partners))
        return code.extract_element(sums, _INT(0))

    return types.float32(_lanes), emit


@intrinsic
def as_bits(_: Any, mask: Any) -> Any:
    """A number whose bit n is set if the comparison holds in lane n."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        return code.zext(code.bitcast(args[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(_mask), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest bit that is set. One must be."""
    return types.uint64(types.int64), lambda _, code, __, args: code.cttz(args[0], ir.IntType(1)(1))


@intrinsic
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Start bringing array[start] into the cache."""

    def emit(context: Any, code: Any, _: Any, args: Any) -> None:
        pointer = code.bitcast(_address(context, code, array, *args), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(code.module, kind, "llvm.prefetch.p0")
        code.call(hint, [pointer, _INT(1), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit
