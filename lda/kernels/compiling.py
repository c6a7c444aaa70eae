"""How every kernel is compiled.

numba's cache notices a change to a kernel's own file only. After editing `vectors.py`,
`draw.py` or `sweep.py`, delete `lda/kernels/__pycache__`.
"""

from collections.abc import Callable
from typing import Any

from numba import extending, njit

# No fastmath: the order of operations is fixed, so results do not depend on the vector width.
# No reference counting: callers allocate, and passing an array costs no atomic operation.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls, cached beside the source or in the user's folder."""
    try:
        return njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither place is writable.
        return njit(nogil=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return njit(**options)(function)


def intrinsic(function: Callable[..., Any]) -> Callable[..., Any]:
    """Declare an operation written in LLVM. Kernels call it without its first argument."""
    return extending.intrinsic(function)
