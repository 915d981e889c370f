"""How functions are compiled by numba, and kept on disk."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
# What allocates nothing is quicker to compile and to run without numba's reference counts.
_LEAN: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def cached(function: Function, **options: Any) -> Function:
    """Compile `function` at its first call, and keep the result beside its file or in the user's cache."""
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither folder can be written to, so each process compiles for itself.
        return cast(Function, numba.njit(**options)(function))


def lean(*sources: str) -> Callable[[Function], Function]:
    """`cached`, for functions that allocate nothing.

    numba watches a function's own file only. `sources` are the package's other files, or whole folders,
    from which it takes code or constants: a checksum of them in its name makes the cache miss on a change.
    """

    def decorate(function: Function) -> Function:
        paths = [Path(__file__), *(_PACKAGE / source for source in sources)]
        files = [file for path in paths for file in (sorted(path.glob("*.py")) if path.is_dir() else [path])]
        function.__qualname__ += f"_{zlib.crc32(b''.join(file.read_bytes() for file in files)):x}"
        return cached(function, **_LEAN)

    return decorate


def inner(function: Function) -> Function:
    """Let `lean` code call `function`, which stays plain Python for other callers."""
    return register_jitable(**_LEAN, forceinline=True)(function)
