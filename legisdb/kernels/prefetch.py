"""Asks the processor for memory that a loop will want soon."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from legisdb.kernels import Array, inline

_LINE = 64  # bytes


@intrinsic
def _fetch(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        # For reading, into every level of the data cache.
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]
        kind = cgutils.ir.FunctionType(
            cgutils.ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3]
        )
        prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(prefetch, [builder.inttoptr(arguments[0], cgutils.voidptr_t), *hints])

    return types.void(types.int64), emit


@inline
def prefetch(array: Array, row: int, offset: int) -> None:
    """Rows that are visited in no order would each stall a loop, once they outgrow the cache."""
    _fetch(types.int64(array.ctypes.data) + row * array.strides[0] + offset)  # type: ignore[call-arg]


@inline
def prefetch_row(matrix: Array, row: int) -> None:
    """The whole of a wide row."""
    for offset in range(0, matrix.strides[0] + _LINE - 1, _LINE):
        prefetch(matrix, row, offset)
