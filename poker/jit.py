"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from poker.arrays import Ints
from poker.kernel_cache import KernelCache
from poker.kernel_helpers import Kernel
from poker.kernel_parts import CalledPartCompiler, KernelCompiler, Part, PartCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (`_nrt`) would be pure cost: several times the play itself.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PART_OPTIONS = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True}


def inline(function: Function) -> Function:
    """Compile a part of a kernel. Only other kernels can call it."""
    return _part(function, PartCompiler)


def called(function: Function) -> Function:
    """Compile a long or rarely used part, of which a kernel gets one copy. Each inlined copy would be optimised again."""
    return _part(function, CalledPartCompiler)


def _part(function: Function, compiler: type) -> Function:
    return cast(Function, Part(function, targetoptions={**_PART_OPTIONS, "nopython": True}, pipeline_class=compiler))


def kernel(function: Function) -> Function:
    """Compile an entry point, cached on disk until any file of its game changes."""
    # numba watches only the function's own file, but it names the cache after the function.
    function.__qualname__ += "_" + _fingerprint(function.__module__.split(".")[1])
    compiled = Kernel(function, targetoptions={**OPTIONS, "nopython": True}, pipeline_class=KernelCompiler)
    with suppress(RuntimeError):  # nowhere to write a cache
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def implements(placeholder: Callable[..., Any], *first_types: type) -> Callable[[Function], Function]:
    """Make a function the body of `placeholder` for some types of first argument, chosen at compile time."""

    def register(function: Function) -> Function:
        def choose(*arguments: Any) -> Function | None:
            return function if arguments[0].instance_class in first_types else None

        overload(placeholder, jit_options={**_PART_OPTIONS, "pipeline_class": PartCompiler}, strict=False)(choose)
        return function

    return register


@cache
def _fingerprint(game: str) -> str:
    package = Path(__file__).parent
    sources = [*package.glob("*.py"), *(package / game).rglob("*.py"), *(package / game).rglob("*.npz")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]


def _reserve(_: Any, size: Any, dtype: Any) -> Any:
    if not isinstance(size, types.IntegerLiteral):
        return None
    array = types.Array(dtype.dtype, 1, "C")

    def emit(context: Any, builder: Any, *_: Any) -> Any:
        item = context.get_data_type(array.dtype)
        width = context.get_abi_sizeof(item)
        with builder.goto_entry_block():
            data = builder.alloca(item, size=size.literal_value)
            data.align = 64
        made = context.make_array(array)(context, builder)
        context.populate_array(
            made,
            data=data,
            shape=[cgutils.intp_t(size.literal_value)],
            strides=[cgutils.intp_t(width)],
            itemsize=width,
            meminfo=None,
        )
        return made._getvalue()

    return array(size, dtype), emit


def _trailing_zeros(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), emit


def _highest_bit(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(cgutils.intp_t(63), builder.ctlz(arguments[0], cgutils.true_bit))

    return types.int64(types.int64), emit


def _call_address(_: Any, address: Any, numbers: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(numbers)(context, builder, arguments[1]).data
        function = builder.inttoptr(arguments[0], ir.FunctionType(ir.DoubleType(), [start.type]).as_pointer())
        return builder.call(function, [start])

    return types.float64(types.int64, numbers), emit


def _as_pointer(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], cgutils.voidptr_t)

    return types.voidptr(types.int64), emit


def _as_read_only(_: Any, array: Any) -> Any:
    return array.copy(readonly=True)(array), lambda context, builder, _, given: given[0]


read_only: Callable[[NDArray[Any]], NDArray[Any]] = intrinsic(_as_read_only)
"""The same array, which must own no memory. Code that writes to it does not compile."""

pointer_to: Callable[[int], Any] = intrinsic(_as_pointer)
"""An address as a pointer, for `numba.carray`."""

call_address: Callable[[int, Ints], float] = intrinsic(_call_address)
"""Call the C function `double f(int64 *)` at an address. An address is only data, so the caller can be cached."""

scratch: Callable[[int, type], NDArray[Any]] = intrinsic(prefer_literal=True)(_reserve)
"""`scratch(size, dtype)`: an uninitialised array on the stack. It dies with the function that made it."""

lowest_bit: Callable[[int], int] = intrinsic(_trailing_zeros)
"""The index of the lowest set bit, of which there must be one."""

highest_bit: Callable[[int], int] = intrinsic(_highest_bit)

signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""For table entries. numba's `int` leaves an unsigned value unsigned, and then a difference wraps round."""
