"""The simplex monitor and the hazard rules."""

from crewplan.safety.limits import Limits
from crewplan.safety.monitor import Monitor

__all__ = ["Limits", "Monitor"]
