"""The trusted rules: the limits, the allowance, the test and the brake.

Z3 runs the functions that have no branches on symbols, so the proof is about this code.
"""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.tables import ALLOWANCE, NORMAL, SOURCE, read, write
from crewplan.safety.kernel.vectors import NOTHING, Vector, cross, dot, plus, scaled
from crewplan.safety.simplex import Floats

#: Metres kept clear beyond the radii, against rounding.
MARGIN = 1e-6
#: The part of the spare gap that a robot may use. Another robot may use the rest; an edge stays put.
ROBOT_SHARE, EDGE_SHARE = 0.5, 1.0
#: Ranges are sized for robots this much over their top speed. A faster one just brakes.
OVERSPEED = 1.01
_JUST_UNDER = 1 - 1e-14


@inner
def lead_time(period: float, braking_time: float) -> float:
    """The stop point is this many seconds of travel ahead."""
    return braking_time - period / 2


@inner
def stop_point_move(accel: Vector, velocity: Vector, period: float, braking_time: float) -> Vector:
    return scaled(plus(velocity, braking_time, accel), period)


@inner
def longest_move(max_speed: float, max_accel: float, period: float, braking_time: float) -> float:
    return period * (OVERSPEED * max_speed + braking_time * max_accel)


@inner
def drift_bound(speed: float, accel: float, turn_rate: float, period: float) -> float:
    """How far a wheeled robot strays in a period from the path of one that accelerates evenly."""
    return (2 * accel * turn_rate + speed * turn_rate * turn_rate) * period * period * period / 12


@inner
def stopping_distance(speed: float, periods: int, max_accel: float, period: float) -> float:
    """How far the fallback goes, if it takes `periods`. It spreads what is left over the whole last one."""
    left = speed - (periods - 1) * max_accel * period
    return (speed * speed - left * left) / (2 * max_accel) + left * period / 2


@inner
def clear_of_person(contact: float, person_speed: float, delay: float, periods: int, period: float) -> float:
    """How far a person must be from where the queue, a command and `periods` of the fallback end."""
    return contact + MARGIN + person_speed * (delay + 1 + periods) * period


def delayed_reach(max_speed: float, lead: float, delay: int, period: float, error: float) -> float:
    """The gap beyond which two robots cannot meet by the commands that this period's planes govern."""
    return OVERSPEED * max_speed * (2 * lead + (3 * delay + 2) * period) + error + MARGIN


@inner
def allowance_for(distance: float, error: float, contact: float, share: float) -> float:
    """How far the stop point may move towards a segment that seems `distance` away."""
    return share * (distance - error - contact - MARGIN)


@inner
def gap_for(allowance: float, error: float, share: float) -> float:
    """The gap beyond contact that gives at least `allowance`."""
    return allowance / share + error + MARGIN


def ranges(radius: float, segment: float, move: float, error: float) -> tuple[float, float, float]:
    """How far away things can matter, given the largest radius, braking segment, move and error.

    Returns the range from a segment's middle to another's, from there to an edge, and between centres.
    """
    to_robot = 2 * radius + segment + error + gap_for(move, error, ROBOT_SHARE)
    to_edge = radius + (segment + error) / 2 + gap_for(move, error, EDGE_SHARE)
    return to_robot, to_edge, to_robot + segment + error


@inner
def cone_cosine(distance: float, error: float) -> float:
    """The cosine of the widest angle between the measured direction to a segment and the true one."""
    return 1 - 2 * error / distance


@inner
def pyramid_edge(normal: Vector, side: Vector, up: Vector, tangent: float, corner: int) -> Vector:
    """One of four edges round the cone about `normal`. On a floor `up` is 0, and the first two suffice."""
    edge = plus(normal, tangent if corner & 1 else -tangent, side)
    return plus(edge, tangent if corner & 2 else -tangent, up)


@inner
def add_planes(
    planes: Floats, count: int, towards: Vector, distance: float, allowance: float, error: float, flat: bool,
    source: int,
) -> int:  # fmt: skip
    """Add the planes for something that seems `distance` away along `towards`, and return the new count."""
    normal = scaled(towards, 1 / distance)
    if error == 0:
        write(planes, count, NORMAL, normal)
        planes[count, ALLOWANCE], planes[count, SOURCE] = allowance, source
        return count + 1
    cosine = cone_cosine(distance, error)
    tangent = math.sqrt(1 - cosine * cosine) / cosine if cosine > 0 else math.nan
    level = normal[0] * normal[0] + normal[1] * normal[1]
    side = scaled((-normal[1], normal[0], 0.0), 1 / math.sqrt(level)) if level > NOTHING else (1.0, 0.0, 0.0)
    up = (0.0, 0.0, 0.0) if flat else cross(normal, side)
    to_unit = cosine if flat else 1 / math.sqrt(1 + 2 * tangent * tangent)
    for corner in range(2 if flat else 4):
        write(planes, count, NORMAL, scaled(pyramid_edge(normal, side, up, tangent, corner), to_unit))
        planes[count, ALLOWANCE], planes[count, SOURCE] = allowance * to_unit, source
        count += 1
    return count


@inner
def passes(move: Vector, drift: float, planes: Floats, count: int, fraction: float) -> bool:
    """Whether all within `drift` of `move` takes at most `fraction` of every allowance. NaN fails."""
    passed = True
    for index in range(count):
        gain = dot(read(planes, index, NORMAL), move) + drift
        passed = (gain <= fraction * planes[index, ALLOWANCE]) & passed
    return passed


@inner
def shortened(vector: Vector, most: float) -> Vector:
    squared = dot(vector, vector)
    return vector if squared <= most * most else scaled(vector, _JUST_UNDER * most / math.sqrt(squared))


@inner
def within_limits(
    accel: Vector, velocity: Vector, max_speed: float, max_accel: float, period: float
) -> Vector:
    """Cut `accel` down to what the motors give and the top speed allows."""
    accel = shortened(accel, max_accel)
    ahead = plus(velocity, period, accel)
    if dot(ahead, ahead) <= max_speed * max_speed:
        return accel
    return shortened(scaled(plus(shortened(ahead, max_speed), -1.0, velocity), 1 / period), max_accel)


@inner
def brake(velocity: Vector, max_accel: float, period: float) -> Vector:
    """The hardest straight stop. It keeps a robot on its braking segment, so it needs no test."""
    return shortened(scaled(velocity, -1 / period), max_accel)
