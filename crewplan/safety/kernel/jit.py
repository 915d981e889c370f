"""How the kernel's functions are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernel allocates nothing, so it does without numba's reference counts.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def inner(function: Function) -> Function:
    """Let compiled code call `function`, which stays plain Python for other callers."""
    return register_jitable(**_OPTIONS, forceinline=True)(function)


def entry(function: Function) -> Function:
    """Compile `function` at its first call, and keep the result on disk."""
    # numba's cache watches the function's own file only. This name makes it miss when a callee changes.
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), here.parent / "simplex.py", here.parent / "limits.py"]
    function.__qualname__ += f"_{zlib.crc32(b''.join(path.read_bytes() for path in sources)):x}"
    return cast(Function, numba.njit(**_OPTIONS, cache=True)(function))
