"""Numba functions: arrays in, arrays out.

Kernels release the GIL and work on a range of rows, so the caller threads them
(`legisdb.threads.in_ranges`) and the result does not depend on the number of threads.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy.typing as npt

Array = npt.NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets LLVM vectorise them; NaN and infinity keep their meaning.
_VECTORISE = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: F) -> F:
    """Compile on first use and cache the machine code on disk."""
    compile_ = numba.njit(cache=True, nogil=True, fastmath=_VECTORISE, error_model="numpy")
    return cast(F, compile_(function))


def inline(function: F) -> F:
    """Compile into each calling kernel, so that a loop around the call can be vectorised."""
    compile_ = numba.njit(inline="always", fastmath=_VECTORISE, error_model="numpy")
    return cast(F, compile_(function))
