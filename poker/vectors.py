"""Short vectors of floats for kernels. numba unrolls a short loop and then leaves it as scalar code."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Vector = Any
"""It takes `+`, `-`, `*` and `/` with another or with a number. `>` gives 1.0 or 0.0 in each lane.

Its lanes are doubles, unless it comes from `load_singles` or `unzipped`.
"""


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int, dtype: Any = types.float64) -> None:
        self.lanes, self.dtype = lanes, dtype
        super().__init__(f"Vector{lanes}{dtype}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager[vector.dtype].get_value_type(), vector.lanes))


def in_every_lane(builder: Any, value: Any, lanes: int) -> Any:
    """Emit LLVM code for a vector that has `value` in every lane."""
    empty = ir.VectorType(value.type, lanes)(None)
    first = builder.insert_element(empty, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(cgutils.int32_t, lanes)(None))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: _VectorType) -> Any:
    if kind == vector:
        return value
    return in_every_lane(builder, context.cast(builder, value, kind, vector.dtype), vector.lanes)


def _define(symbols: tuple[Any, ...], emit: Callable[[Any, Any, Any], Any]) -> None:
    def result(left: Any, right: Any) -> Any:
        return next((operand for operand in (left, right) if isinstance(operand, _VectorType)), None)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair, signature.return_type) for pair in pairs))

    for symbol in symbols:
        type_callable(symbol)(lambda _: result)
        for operands in ((_VectorType, types.Any), (types.Number, _VectorType)):
            lower_builtin(symbol, *operands)(lower)


def larger(left: Vector, right: Vector) -> Vector:
    raise TypeError("only kernels can call larger")


_define((operator.add, operator.iadd), ir.IRBuilder.fadd)
_define((operator.sub,), ir.IRBuilder.fsub)
_define((operator.mul, operator.imul), ir.IRBuilder.fmul)
_define((operator.truediv,), ir.IRBuilder.fdiv)
_define((operator.gt,), lambda builder, a, b: builder.uitofp(builder.fcmp_ordered(">", a, b), a.type))
_define((larger,), lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


def _pointer(context: Any, builder: Any, kind: Any, array: Any, start: Any, lanes: int) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), lanes).as_pointer())


def _load_as(dtype: Any) -> Any:
    def typed(_: Any, array: Any, start: Any, lanes: Any) -> Any:
        if not isinstance(lanes, types.IntegerLiteral | _VectorType):
            return None
        vector = _VectorType(lanes.lanes if isinstance(lanes, _VectorType) else lanes.literal_value, dtype)

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            loaded = builder.load(_pointer(context, builder, array, arguments[0], arguments[1], vector.lanes), align=4)
            return loaded if array.dtype == dtype else builder.fpext(loaded, context.get_value_type(vector))

        return vector(array, types.int64, lanes), emit

    return intrinsic(prefer_literal=True)(typed)


def _store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(
            arguments[2], _pointer(context, builder, array, arguments[0], arguments[1], vector.lanes), align=4
        )

    return types.void(array, types.int64, vector), emit


def _filled(_: Any, value: Any, lanes: Any) -> Any:
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = _VectorType(lanes.literal_value)
    return vector(value, lanes), lambda context, builder, _, given: _as_vector(
        context, builder, given[0], value, vector
    )


def _total(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, half = arguments[0], vector.lanes // 2
        while half:
            mask = ir.VectorType(cgutils.int32_t, half)
            low, high = (builder.shuffle_vector(sums, sums, mask([*range(first, first + half)])) for first in (0, half))
            sums, half = builder.fadd(low, high), half // 2
        return builder.extract_element(sums, cgutils.int32_t(0))

    return vector.dtype(vector), emit


def _of_four(_: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = context.get_value_type(signature.return_type)(None)
        for lane, value in enumerate(arguments):
            vector = builder.insert_element(vector, value, cgutils.int32_t(lane))
        return vector

    return _VectorType(4)(*[types.float64] * 4), emit


def _unzipped(_: Any, pairs: Any) -> Any:
    vector = _VectorType(len(pairs), types.float32)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vectors = [context.get_value_type(vector)(None)] * 2
        for lane, pair in enumerate(pairs):
            for side, kind in enumerate(pair):
                number = context.cast(builder, builder.extract_value(arguments[0], [lane, side]), kind, vector.dtype)
                vectors[side] = builder.insert_element(vectors[side], number, cgutils.int32_t(lane))
        return context.make_tuple(builder, signature.return_type, vectors)

    return types.UniTuple(vector, 2)(pairs), emit


def _lane(_: Any, vector: Any, lane: Any) -> Any:
    return types.float64(vector, types.int64), lambda context, builder, _, given: builder.extract_element(*given)


load: Callable[[Any, int, int | Vector], Vector] = _load_as(types.float64)
"""`load(array, start, lanes)`, from a contiguous array of floats of any shape. `lanes` is a constant, or a vector as long."""
load_singles: Callable[[Any, int, int], Vector] = _load_as(types.float32)
store: Callable[[Any, int, Vector], None] = intrinsic(_store)
filled: Callable[[float, int], Vector] = intrinsic(prefer_literal=True)(_filled)
of_four: Callable[[float, float, float, float], Vector] = intrinsic(_of_four)
unzipped: Callable[[tuple[tuple[float, float], ...]], tuple[Vector, Vector]] = intrinsic(_unzipped)
"""The first number of each pair, and the second, as two vectors of singles."""
lane_of: Callable[[Vector, int], float] = intrinsic(_lane)
sum_of_lanes: Callable[[Vector], float] = intrinsic(_total)
