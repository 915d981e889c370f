"""Compile functions with numba, and cache the result on disk."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# `_nrt` is private, but numba has no public way to drop the reference counts of arrays that are passed
# between functions, and with them the monitor is up to a third slower.
_NO_ALLOCATION: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_callable_from_compiled: set[Callable[..., Any]] = set()


def cached(function: Function, **options: Any) -> Function:
    """Compile `function` at its first call, and keep the result beside its file or in the user's cache."""
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither folder can be written to, so each process compiles for itself.
        return cast(Function, numba.njit(**options)(function))


def allocating(function: Function, **options: Any) -> Function:
    """Like `cached`, for a function that uses code or constants of other modules.

    numba watches only the function's own file. A checksum in its name makes the cache miss when anything
    that its module imports by name changes.
    """
    _callable_from_compiled.add(function)
    function.__qualname__ += f"_{_checksum(function.__globals__, set()):x}"
    return cached(function, **options)


def compiled(function: Function) -> Function:
    """Like `allocating`, for a function that allocates nothing."""
    return allocating(function, **_NO_ALLOCATION)


def inner(function: Function) -> Function:
    """Let `compiled` code call `function`, which stays plain Python for other callers."""
    _callable_from_compiled.add(function)
    return register_jitable(**_NO_ALLOCATION, forceinline=True)(function)


def _checksum(module: dict[str, Any], seen: set[str]) -> int:
    """Sum up a module's file, its constants, and in turn each module whose compiled code it imports."""
    seen.add(module["__name__"])
    parts: list[object] = [Path(module["__file__"]).read_bytes(), _NO_ALLOCATION]
    for value in module.values():
        callee = value.py_func if numba.extending.is_jitted(value) else value
        if inspect.isfunction(callee):
            if callee in _callable_from_compiled and callee.__globals__["__name__"] not in seen:
                parts.append(_checksum(callee.__globals__, seen))
        elif isinstance(value, int | float | tuple):
            parts.append(value)
        elif inspect.isclass(value) and tuple in value.__mro__:
            parts.append(getattr(value, "_fields", ()))
    return zlib.crc32(repr(parts).encode())
