"""Sixteen float32 values that a Numba kernel handles as one.

These are LLVM's generic vectors, so each processor gets its own instructions (AVX-512, AVX2, NEON) and
all do the same arithmetic in the same order. Arrays are flat and contiguous, and bounds are not checked.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

LANES = 16
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


class _LanesType(types.Type):
    """What Numba calls such a vector."""


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _define(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda left, right: _lanes if left == right == _lanes else None)
    lower_builtin(operation, _lanes, _lanes)(lambda _, code, __, args: getattr(code, instruction)(*args))


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


def padded(count: int) -> int:
    """The smallest multiple of LANES that holds `count` values."""
    return -(-count // LANES) * LANES


def aligned_zeros(count: int, dtype: type[np.int32 | np.float32]) -> NDArray[Any]:
    """A flat array whose vectors each lie in one cache line."""
    spare = np.zeros(count + LANES, dtype)
    return spare[-spare.ctypes.data // spare.itemsize % LANES :][:count]


def _address(context: Any, code: Any, signature: Any, args: Any) -> Any:
    """Of the vector that starts at args[0][args[1]]."""
    data = context.make_array(signature.args[0])(context, code, args[0]).data
    vector = _INTS if signature.args[0].dtype == types.int32 else _FLOATS
    return code.bitcast(code.gep(data, [args[1]]), vector.as_pointer())


def _repeat(code: Any, value: Any) -> Any:
    vector = code.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, _INT(0))
    return code.shuffle_vector(vector, vector, _INTS([0] * LANES))


def _is_lane(code: Any, lane: Any, first: Any) -> Any:
    numbers = code.add(_INTS(list(range(LANES))), _repeat(code, first))
    return code.icmp_signed("==", numbers, _repeat(code, lane))


@intrinsic
def repeat(_: Any, value: Any) -> Any:
    """`value` in every lane."""
    return _lanes(types.float32), lambda _, code, __, args: _repeat(code, args[0])


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES], from float32."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_address(context, code, signature, args), align=4)

    return _lanes(types.float32[::1], types.intp), emit


@intrinsic
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    """array[start : start + LANES] = values."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        code.store(args[2], _address(context, code, signature, args), align=4)

    return types.void(types.float32[::1], types.intp, _lanes), emit


@intrinsic
def add_at(_: Any, counts: Any, start: Any, first: Any, lane: Any, step: Any) -> Any:
    """Add `step` to one of counts[start : start + LANES], numbered from `first`, and return them all.

    Nothing changes if `lane` is not among them. The counts are int32, which stay exact past 2**24.
    """

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        address = _address(context, code, signature, args)
        before = code.load(address, align=4)
        stepped = code.add(before, _repeat(code, args[4]))
        after = code.select(_is_lane(code, args[3], args[2]), stepped, before)
        code.store(after, address, align=4)
        return code.sitofp(after, _FLOATS)

    return _lanes(types.int32[::1], types.intp, types.int32, types.int32, types.int32), emit


@intrinsic
def running_sum(_: Any, values: Any) -> Any:
    """Each lane plus all the lanes before it."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        sums = args[0]
        for shift in (1, 2, 4, 8):
            moved = _INTS([LANES - shift + lane for lane in range(LANES)])
            sums = code.fadd(sums, code.shuffle_vector(_FLOATS([0.0] * LANES), sums, moved))
        return sums

    return _lanes(_lanes), emit


@intrinsic
def last(_: Any, values: Any) -> Any:
    """The value in the last lane."""
    return types.float32(_lanes), lambda _, code, __, args: code.extract_element(args[0], _INT(LANES - 1))


@intrinsic
def count_below(_: Any, values: Any, limits: Any) -> Any:
    """How many lanes hold less than their limit."""

    def emit(_: Any, code: Any, __: Any, args: Any) -> Any:
        bits = code.bitcast(code.fcmp_ordered("<", *args), ir.IntType(LANES))
        return code.ctpop(code.zext(bits, ir.IntType(64)))

    return types.int64(_lanes, _lanes), emit


@intrinsic
def prefetch(_: Any, array: Any, start: Any) -> Any:
    """Ask for array[start] to be brought into the cache."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> None:
        address = code.bitcast(_address(context, code, signature, args), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = code.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        code.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), emit
