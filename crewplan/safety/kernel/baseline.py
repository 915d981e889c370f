"""The baseline controller. Nothing here is trusted: its answer goes through the test like any other."""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.tables import ALLOWANCE, NORMAL, Body, read
from crewplan.safety.kernel.vectors import NOTHING, Vector, clamp, cross, dot, plus, scaled
from crewplan.safety.simplex import Floats

#: The part of an allowance that the baseline uses, and that a comfortable request stays within.
COMFORT = 0.5
#: Metres of each allowance that the baseline leaves unused, so that a squeezed robot can still slide out.
_RESERVE = 1e-4
_ROUNDING = 1e-13


@inner
def baseline(body: Body, velocity: Vector, wanted: Vector, planes: Floats, count: int, flat: bool) -> Vector:
    """The acceleration whose move is comfortable, within the motors' limits, and near to `wanted`."""
    period, braking_time = body.period, body.braking_time
    move = _nearest_allowed(wanted, planes, count, flat)
    move = _into_ball(move, scaled(velocity, period), period * braking_time * body.max_accel)
    move = _into_ball(move, scaled(velocity, period - braking_time), braking_time * body.max_speed)
    return scaled(plus(move, -period, velocity), 1 / (period * braking_time))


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
