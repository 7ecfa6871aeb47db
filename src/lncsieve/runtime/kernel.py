"""The one decorator behind every compiled function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from lncsieve.runtime.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code where possible.

    Division by zero gives inf or NaN, as in NumPy. Indexes are not checked.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = KernelCache(function)
    return cast(Function, dispatcher)
