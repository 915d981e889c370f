"""Apply the motors' limits alone, for runs without the proved monitor."""

import math

from crewplan.geometry.jit import compiled
from crewplan.safety.kernel.rules import within_limits
from crewplan.safety.kernel.vectors import dot, row
from crewplan.safety.simplex import Floats


@compiled
def saturate(accels: Floats, velocities: Floats, max_speed: float, max_accel: float, period: float) -> None:
    """Cut planar `accels` down to the limits, in place. A robot coasts on one that is not finite."""
    for robot in range(len(accels)):
        accel = row(accels, robot)
        if not dot(accel, accel) < math.inf:
            accel = (0.0, 0.0, 0.0)
        accel = within_limits(accel, row(velocities, robot), max_speed, max_accel, period)
        accels[robot, 0], accels[robot, 1] = accel[0], accel[1]
