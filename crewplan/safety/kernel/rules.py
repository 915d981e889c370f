"""The trusted part: the limits, the half-spaces, the test and the brake.

A row of `planes` is a normal n and an allowance s. It allows a move M of the stop point when n.M <= s.
"""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.vectors import NOTHING, Vector, cross, dot, plus, row, scaled
from crewplan.safety.simplex import Floats

#: Metres kept clear beyond the radii, against rounding.
MARGIN = 1e-6
_JUST_UNDER = 1 - 1e-14


@inner
def shortened(vector: Vector, most: float) -> Vector:
    squared = dot(vector, vector)
    return vector if squared <= most * most else scaled(vector, _JUST_UNDER * most / math.sqrt(squared))


@inner
def within_limits(
    accel: Vector, velocity: Vector, max_speed: float, max_accel: float, period: float
) -> Vector:
    """`accel` cut down to what the motors give and the top speed allows; unchanged if it is within both."""
    accel = shortened(accel, max_accel)
    ahead = plus(velocity, period, accel)
    if dot(ahead, ahead) <= max_speed * max_speed:
        return accel
    return shortened(scaled(plus(shortened(ahead, max_speed), -1.0, velocity), 1 / period), max_accel)


@inner
def brake(velocity: Vector, max_accel: float, period: float) -> Vector:
    """The hardest straight stop. It keeps a robot on its braking segment, so it needs no test."""
    return shortened(scaled(velocity, -1 / period), max_accel)


@inner
def stop_point_move(accel: Vector, velocity: Vector, period: float, braking_time: float) -> Vector:
    return scaled(plus(velocity, braking_time, accel), period)


@inner
def passes(move: Vector, planes: Floats, count: int, fraction: float) -> bool:
    """Whether `move` takes at most `fraction` of every allowance. NaN fails."""
    passed = True
    for index in range(count):
        passed &= dot(row(planes, index), move) <= fraction * planes[index, 3]
    return passed


@inner
def add_planes(
    planes: Floats, count: int, towards: Vector, distance: float, allowance: float, error: float, flat: bool
) -> int:
    """Add the half-spaces for something that seems `distance` away along `towards`; give the new count.

    With sensing error the true direction lies in a cone round the measured one. The normals are then the
    edges of a wedge, or in three dimensions a pyramid, that holds the cone.
    """
    normal = scaled(towards, 1 / distance)
    if error == 0:
        planes[count, 0], planes[count, 1], planes[count, 2] = normal
        planes[count, 3] = allowance
        return count + 1
    cosine = 1 - 2 * error / distance
    tangent = math.sqrt(1 - cosine * cosine) / cosine if cosine > 0 else math.nan
    level = normal[0] * normal[0] + normal[1] * normal[1]
    side = scaled((-normal[1], normal[0], 0.0), 1 / math.sqrt(level)) if level > NOTHING else (1.0, 0.0, 0.0)
    up = cross(normal, side)
    for corner in range(2 if flat else 4):
        edge = plus(normal, tangent if corner & 1 else -tangent, side)
        if not flat:
            edge = plus(edge, tangent if corner & 2 else -tangent, up)
        planes[count, 0], planes[count, 1], planes[count, 2] = edge
        planes[count, 3] = allowance
        count += 1
    return count
