"""How this folder's loops are compiled. None allocates, keeps state or holds the GIL, so any thread may call them."""

import contextlib
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from numba.extending import register_jitable

# Without reference counting (_nrt), passing and slicing arrays is free.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls, on first use, and keep the result on disk."""
    # numba watches only a kernel's own file, and would serve old code after a change to a step in another.
    function.__qualname__ += f"_{_SOURCES:08x}"
    compiled = numba.njit(**_OPTIONS)(function)
    # numba tries the package's folder, then the user's cache. With neither writable, each process compiles.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. Leaving out its Python wrapper shortens the first wait."""
    return register_jitable(**_OPTIONS)(function)
