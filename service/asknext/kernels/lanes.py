"""Sixteen numbers handled as one, in whatever vector registers the processor has.

The compiler vectorises a plain loop only when it is long, and passes every step through memory.
Lanes keep a short chain of steps in registers. They support + - * & ^ << and >> (unsigned), also
with a scalar on the right. All are portable LLVM operations.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
Lanes = Any


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Lanes({element})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _broadcast(context: Any, builder: Any, lanes: _LanesType, value: Any, given: Any) -> Any:
    if given == lanes:
        return value
    vector = ir.Constant(context.get_value_type(lanes), None)
    scalar = context.cast(builder, value, given, lanes.element)
    first = builder.insert_element(vector, scalar, ir.IntType(32)(0))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    return builder.shuffle_vector(first, vector, everywhere)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    cell = cgutils.get_item_pointer(context, builder, signature.args[0], table, arguments[1:3])
    vector = context.get_value_type(_LanesType(signature.args[0].dtype))
    return builder.bitcast(cell, vector.as_pointer())


def _call(builder: Any, name: str, result: Any, argument: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [argument])


def _load(_context: Any, table: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return _LanesType(table.dtype)(table, types.int64, types.int64), generate


def _store(_context: Any, table: Any, row: Any, column: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=8)

    return types.void(table, types.int64, types.int64, _LanesType(table.dtype)), generate


def _spread(_context: Any, scalar: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(context, builder, signature.return_type, arguments[0], signature.args[0])

    element = types.unliteral(scalar)
    return _LanesType(element)(element), generate


def _popcounts(_context: Any, words: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return _call(builder, f"llvm.ctpop.v{LANES}i64", arguments[0].type, arguments[0])

    return words(words), generate


def _to_floats(_context: Any, integers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        # By way of 32 bits, which more processors convert in one instruction.
        narrow = builder.trunc(arguments[0], ir.VectorType(ir.IntType(32), LANES))
        return builder.sitofp(narrow, context.get_value_type(signature.return_type))

    return _LanesType(types.float64)(integers), generate


def _lowest(_context: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        least = _call(
            builder, f"llvm.vector.reduce.fmin.v{LANES}f64", ir.DoubleType(), arguments[0]
        )
        least.fastmath.add("nnan")
        return least

    return types.float64(lanes), generate


def _where_equal(_context: Any, integers: Any, scalar: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        other = _broadcast(context, builder, integers, arguments[1], types.int64)
        flags = builder.icmp_signed("==", arguments[0], other)
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(integers, types.int64), generate


def _elementwise(emit: Callable[[Any, Any, Any, bool], Any]) -> Callable[[Lanes, Any], Lanes]:
    def declare(_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            other = _broadcast(context, builder, left, arguments[1], signature.args[1])
            return emit(builder, arguments[0], other, left.element == types.float64)

        return left(left, types.unliteral(right)), generate

    operation: Callable[[Lanes, Any], Lanes] = intrinsic(declare)
    return operation


def _define_operator(symbol: Any, instruction: str) -> None:
    operation = _elementwise(
        lambda builder, left, right, floats: getattr(builder, "f" * floats + instruction)(
            left, right
        )
    )

    def resolve(left: Any, right: Any) -> Any:
        return (
            (lambda left, right: operation(left, right)) if isinstance(left, _LanesType) else None
        )

    overload(symbol, strict=False, inline="always")(resolve)


def _selecting(comparison: str) -> Callable[[Lanes, Any], Lanes]:
    return _elementwise(
        lambda builder, left, right, _floats: builder.select(
            builder.fcmp_ordered(comparison, left, right), left, right
        )
    )


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.and_, "and_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")

# table[row, column : column + LANES], unchecked: tables are padded to whole lanes.
load: Callable[[Any, Any, int], Lanes] = intrinsic(_load)
store: Callable[[Any, int, int, Lanes], None] = intrinsic(_store)
spread: Callable[[float], Lanes] = intrinsic(_spread)
popcounts: Callable[[Lanes], Lanes] = intrinsic(_popcounts)
to_floats: Callable[[Lanes], Lanes] = intrinsic(_to_floats)
lowest: Callable[[Lanes], float] = intrinsic(_lowest)
where_equal: Callable[[Lanes, int], int] = intrinsic(_where_equal)  # one bit for each lane
larger, smaller = _selecting(">"), _selecting("<")
