"""What motors make of a command, with or without the proved monitor."""

import math
from typing import Any

from crewplan.geometry.jit import compiled, inner
from crewplan.safety.kernel.rules import within_limits
from crewplan.safety.kernel.vectors import ZERO, Vector, dot, row
from crewplan.safety.simplex import Floats


@compiled
def saturate(accels: Floats, velocities: Floats, max_speed: float, max_accel: float, period: float) -> None:
    """Cut planar `accels` down to the limits, in place."""
    for robot in range(len(accels)):
        accel = saturated(row(accels, robot), row(velocities, robot), max_speed, max_accel, period)
        accels[robot, 0], accels[robot, 1] = accel[0], accel[1]


@inner
def saturated(accel: Vector, velocity: Vector, max_speed: float, max_accel: float, period: float) -> Vector:
    """Cut an acceleration down to the limits. A robot coasts on one that is not finite."""
    finite = accel if dot(accel, accel) < math.inf else ZERO
    return within_limits(finite, velocity, max_speed, max_accel, period)


@inner
def accelerated(position: Any, velocity: Any, accel: Any, period: float) -> tuple[Any, Any]:
    """The position and velocity after a period, as numbers or as arrays."""
    change = accel * period
    return position + (velocity + change / 2) * period, velocity + change
