"""The simplex monitor and the hazard rules."""

from crewplan.safety.limits import Limits, People
from crewplan.safety.monitor import Monitor, Takeover

__all__ = ["Limits", "Monitor", "People", "Takeover"]
