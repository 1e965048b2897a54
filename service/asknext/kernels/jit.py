"""The compiler settings, array types and intrinsics that the kernels share."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import llvmlite.binding
import numba
import numpy as np
import platformdirs
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

Flags = Annotated[NDArray[np.bool_], types.boolean[::1]]
Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Floats = Annotated[NDArray[np.float64], types.float64[::1]]
Singles = Annotated[NDArray[np.float32], types.float32[::1]]
FlagTable = Annotated[NDArray[np.bool_], types.boolean[:, ::1]]
IntTable = Annotated[NDArray[np.int64], types.int64[:, ::1]]
FloatTable = Annotated[NDArray[np.float64], types.float64[:, ::1]]
SingleTable = Annotated[NDArray[np.float32], types.float32[:, ::1]]
Codes = Annotated[NDArray[np.uint16], types.uint16[::1]]
CodeTable = Annotated[NDArray[np.uint16], types.uint16[:, ::1]]

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.void}

# Without reference counts, passing a tuple of arrays to a function costs no atomic operations.
_SETTINGS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Two costs closer than this share of the larger are a tie.
TOLERANCE = 1e-10


def _cache_folder() -> str:
    """Named after all kernel sources: numba alone misses a change in a called kernel's file."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return str(platformdirs.user_cache_path("asknext") / hashlib.sha256(sources).hexdigest()[:16])


# Most loops here run a few times, over classes or words. Preparing them for long runs only adds
# branches, so that is left to `lanes` and to `long_loop_kernel`.
for _option in ("-force-vector-width=1", "-force-vector-interleave=1", "-unroll-runtime=false"):
    llvmlite.binding.set_option("", _option)
numba.config.CACHE_DIR = numba.config.CACHE_DIR or _cache_folder()


def _numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is Annotated:
        return annotation.__metadata__[0]
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([_numba_type(part) for part in get_args(annotation)])
    fields = get_type_hints(annotation, include_extras=True).values()
    return types.BaseTuple.from_types([_numba_type(field) for field in fields], annotation)


def kernel(function: Function, inline: bool = False) -> Function:
    """Compile now for exactly the annotated types, and cache the result on disk."""
    *arguments, result = map(_numba_type, get_type_hints(function, include_extras=True).values())
    compiler = numba.njit(result(*arguments), cache=True, forceinline=inline, **_SETTINGS)
    return cast(Function, compiler(function))


def small_kernel(function: Function) -> Function:
    """A kernel that others inline, since handing it its arrays would take longer than its work."""
    return kernel(function, inline=True)


def long_loop_kernel(function: Function) -> Function:
    """A kernel whose loops the compiler may vectorise."""
    llvmlite.binding.set_option("", "-force-vector-width=0")
    try:
        return kernel(function)
    finally:
        llvmlite.binding.set_option("", "-force-vector-width=1")


def inlined(function: Function) -> Function:
    """Compile into each kernel that calls it. Python cannot call it."""
    compiler = numba.njit(forceinline=True, no_cpython_wrapper=True, **_SETTINGS)
    return cast(Function, compiler(function))


def spliced(function: Function) -> Function:
    """Like `inlined` but before typing, so it may return a slice or call its kernel recursively."""
    return cast(Function, numba.njit(inline="always", **_SETTINGS)(function))


def _load_atomically(_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array = context.make_array(flag)(context, builder, arguments[0])
        return builder.trunc(
            builder.load_atomic(array.data, "monotonic", 1), context.get_value_type(types.boolean)
        )

    return types.boolean(flag), generate


def _swap_atomically(_context: Any, flag: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        cell = context.make_array(flag)(context, builder, arguments[0]).data
        return builder.atomic_rmw("xchg", cell, arguments[1], "acq_rel")

    return types.int64(flag, types.int64), generate


def _count_bits(_context: Any, word: Any) -> Any:
    return types.int64(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


# A plain read of a flag that another thread sets is hoisted out of the loop that polls it.
is_raised: Callable[[Flags], bool] = intrinsic(_load_atomically)
swap_first: Callable[[Ints, int], int] = intrinsic(_swap_atomically)
popcount: Callable[[Any], int] = intrinsic(_count_bits)


@inlined
def beats(cost: float, best: float) -> bool:
    return cost < best * (1 - TOLERANCE)


@inlined
def mix(hashed: int, part: int) -> int:
    """Fold one more part into a 64-bit hash."""
    mixed = (np.uint64(hashed) ^ np.uint64(part)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return int(np.int64(mixed ^ (mixed >> np.uint64(29))) + 1)


@inlined
def x_log_x(x: float | np.float32) -> Any:
    """x ln x to about six digits, for ranking. Unlike the library's logarithm, it vectorises."""
    single = np.float32(x)
    # Split off the power of two that leaves a mantissa between sqrt(1/2) and sqrt(2).
    bits = np.float32(single).view(np.int32)
    exponent = np.int32(bits - np.int32(0x3F3504F3)) >> np.int32(23)
    near_one = np.int32(bits - (exponent << np.int32(23))).view(np.float32)
    ratio = (near_one - np.float32(1)) / (near_one + np.float32(1))
    square = ratio * ratio
    series = np.float32(2) + square * (
        np.float32(2 / 3) + square * (np.float32(2 / 5) + square * np.float32(2 / 7))
    )
    return np.float32(
        single * (np.float32(np.int32(exponent)) * np.float32(0.69314718) + ratio * series)
    )
