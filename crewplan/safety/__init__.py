"""The simplex monitor and the hazard rules."""

from importlib import import_module
from typing import TYPE_CHECKING

from crewplan.safety.limits import Limits, People

if TYPE_CHECKING:
    from crewplan.safety.monitor import Monitor, Takeover

__all__ = ["Limits", "Monitor", "People", "Takeover"]


def __getattr__(name: str) -> object:
    """Import the monitor when it is asked for, since it loads numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("crewplan.safety.monitor"), name)
