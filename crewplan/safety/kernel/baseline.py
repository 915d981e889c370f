"""The baseline controller. Nothing here is trusted: its answer goes through the test like any other."""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.decide import Bounds
from crewplan.safety.kernel.drive import Command, Pose, limited
from crewplan.safety.kernel.rules import shortened
from crewplan.safety.kernel.tables import ALLOWANCE, NORMAL, Body, read
from crewplan.safety.kernel.vectors import NOTHING, Vector, clamp, cross, dot, plus, scaled
from crewplan.safety.simplex import Floats

#: The part of an allowance that the baseline uses, and that a comfortable request stays within.
COMFORT = 0.5
#: Metres of each allowance that the baseline leaves unused, so that a squeezed robot can still slide out.
_RESERVE = 1e-4
_ROUNDING = 1e-13


@inner
def baseline(
    body: Body, pose: Pose, requested: Command, way: Vector, blocked: bool, bounds: Bounds, flat: bool
) -> Vector:
    """A comfortable request near to the one made, or, if that is `blocked`, towards the velocity `way`."""
    period, braking_time, velocity = body.period, body.braking_time, pose.velocity
    if body.max_turn_rate:
        return _on_wheels(body, pose, way, bounds)
    move = requested.move
    if blocked:
        move = shortened(plus(scaled(way, braking_time), period - braking_time, velocity), bounds.sight)
    move = _nearest_allowed(move, bounds.planes, bounds.rows, flat)
    move = _into_ball(move, scaled(velocity, period), period * braking_time * body.max_accel)
    move = _into_ball(move, scaled(velocity, period - braking_time), braking_time * body.max_speed)
    return scaled(plus(move, -period, velocity), 1 / (period * braking_time))


@inner
def _on_wheels(body: Body, pose: Pose, way: Vector, bounds: Bounds) -> Vector:
    """Turn towards `way`, or along what blocks it, as fast as is comfortable."""
    planes, period = bounds.planes, body.period
    slide = scaled(_nearest_allowed(scaled(way, period), planes, bounds.rows, True), 1 / period)
    way = slide if dot(slide, slide) > 1e-4 * dot(way, way) else way
    angle = math.atan2(cross(pose.heading, way)[2], dot(pose.heading, way))
    speed = max(dot(pose.heading, way), 0.0)
    command = limited(body, pose, (speed, angle / period, 0.0))
    speed, turn, _ = command.output
    # The move is linear in the speed, so each plane says how much too fast that is.
    excess = 0.0
    for index in range(bounds.rows):
        normal = read(planes, index, NORMAL)
        rate = body.braking_time * dot(normal, command.after.heading)
        if rate > _ROUNDING:
            excess = max(excess, (dot(normal, command.move) + command.drift - _bound(planes, index)) / rate)
    return max(speed - excess, 0.0), turn, 0.0


@inner
def _bound(planes: Floats, index: int) -> float:
    allowance = planes[index, ALLOWANCE]
    return clamp(COMFORT * (allowance - _RESERVE), 0.0, allowance - _ROUNDING)


@inner
def _nearest_on_plane(wanted: Vector, normal: Vector, offset: float, planes: Floats, count: int) -> Vector:
    """The point nearest to `wanted` on the plane normal.M = offset, within the first `count` half-spaces."""
    inverse = 1 / dot(normal, normal)
    best = plus(wanted, (offset - dot(normal, wanted)) * inverse, normal)
    for index in range(count):
        other = read(planes, index, NORMAL)
        excess = dot(other, best) - _bound(planes, index)
        if excess <= 0:
            continue
        # The optimum now lies on the line where the two planes meet.
        across = plus(other, -dot(other, normal) * inverse, normal)
        steepness = dot(across, across)
        if steepness < NOTHING:
            continue
        foot, along = plus(best, -excess / steepness, across), cross(normal, other)
        low, high = -math.inf, math.inf
        for earlier in range(index):
            rate = dot(read(planes, earlier, NORMAL), along)
            room = _bound(planes, earlier) - dot(read(planes, earlier, NORMAL), foot)
            if rate > _ROUNDING:
                high = clamp(room / rate, -math.inf, high)
            elif rate < -_ROUNDING:
                low = clamp(room / rate, low, math.inf)
        step = clamp(dot(plus(wanted, -1.0, foot), along) / dot(along, along), low, high)
        best = plus(foot, step, along)
    return best


@inner
def _nearest_allowed(wanted: Vector, planes: Floats, count: int, flat: bool) -> Vector:
    """The comfortable move nearest to `wanted`, found by adding one half-space at a time."""
    best = wanted
    for index in range(1 if flat else count):
        if flat:
            normal, offset, earlier = (0.0, 0.0, 1.0), 0.0, count
        else:
            normal, offset, earlier = read(planes, index, NORMAL), _bound(planes, index), index
        if flat or dot(normal, best) > offset:
            best = _nearest_on_plane(wanted, normal, offset, planes, earlier)
    return best


@inner
def _into_ball(move: Vector, centre: Vector, radius: float) -> Vector:
    """Shorten `move` until it is in a ball that holds 0. It stays in every half-space that holds both."""
    squared, along = dot(move, move), dot(move, centre)
    spare = clamp(radius * radius - dot(centre, centre), 0.0, math.inf)
    if squared - 2 * along <= spare:
        return move
    return scaled(move, (along + math.sqrt(along * along + squared * spare)) / squared)
