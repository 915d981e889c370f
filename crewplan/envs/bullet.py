"""The one way to PyBullet, for physics and for pictures."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from inspect import isbuiltin
from typing import Any

from crewplan.core.errors import MissingExtraError


def require(feature: str, *modules: str) -> None:
    """Raise unless PyBullet, and any other `modules` of the physics extra, are installed."""
    if any(find_spec(module) is None for module in ("pybullet", *modules)):
        raise MissingExtraError.of(feature, "physics")


class Bullet:
    """A new, empty world: PyBullet's functions and constants, bound to it. `disconnect()` frees it.

    With `window_options` it has a window, and PyBullet ends the process if it cannot open one.
    """

    def __init__(self, window_options: str | None = None) -> None:
        with _silenced(2):  # Importing it prints the time at which it was built.
            import pybullet
        self._module = pybullet
        # pybullet_utils has a class like this one, but it always passes options, and those are printed.
        if window_options is None:
            self._id = pybullet.connect(pybullet.DIRECT)
        else:
            self._id = pybullet.connect(pybullet.GUI, options=window_options)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name)
        return partial(found, physicsClientId=self._id) if isbuiltin(found) else found


@contextmanager
def _silenced(descriptor: int) -> Iterator[None]:
    kept, nowhere = os.dup(descriptor), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, descriptor)
    try:
        yield
    finally:
        os.dup2(kept, descriptor)
        os.close(kept)
        os.close(nowhere)
