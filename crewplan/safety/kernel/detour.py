"""Which way the baseline steers to get past robots and people: clockwise. Nothing here is trusted."""

import math

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.drive import Pose
from crewplan.safety.kernel.tables import MIDDLE, RADIUS, Body, Ints, read
from crewplan.safety.kernel.vectors import NOTHING, Vector, clamp, cross, dot, plus, row, scaled, turned
from crewplan.safety.simplex import Floats

#: A way is clear if it is so for this many braking times, by this part of the robot's radius.
_PROBE = 2.0
_BERTH = 0.5


@inner
def wanted_velocity(body: Body, pose: Pose, request: Vector) -> Vector:
    """Guess the velocity that the controller is after. No stable one reacts faster than its delay allows."""
    reaction = (1 + 2 * body.delay) * body.period
    if not body.max_turn_rate:
        return plus(pose.velocity, reaction, request)
    angle = clamp(request[1], -body.max_turn_rate, body.max_turn_rate) * body.period
    speed = clamp(request[0], -body.max_speed, body.max_speed)
    return scaled(turned(pose.heading, math.cos(angle), math.sin(angle)), speed)


@inner
def way_round(
    body: Body, position: Vector, aim: Vector, segments: Floats, near: Ints, found: int, people: Floats
) -> tuple[Vector, bool]:
    """Turn the velocity `aim` clockwise past everything in its way. Also says whether there was any."""
    length = math.sqrt(dot(aim, aim))
    way, speed = scaled(aim, 1 / (length + NOTHING)), clamp(length, 0.0, body.max_speed)
    probe = _PROBE * body.braking_time * speed
    berth, straight = _BERTH * body.radius, way
    to_robot = body.radius + body.robot_error + berth
    to_person = body.person_contact + (body.delay + 2) * body.period * body.person_speed + berth
    for index in range(found):
        offset = plus(read(segments, near[index], MIDDLE), -1.0, position)
        way = _past(way, straight, probe, offset, to_robot + segments[near[index], RADIUS])
    for person in range(len(people) if body.person_speed else 0):
        way = _past(way, straight, probe, plus(row(people, person), -1.0, position), to_person)
    return scaled(way, speed), way != straight


@inner
def _past(way: Vector, straight: Vector, probe: float, centre: Vector, radius: float) -> Vector:
    """If `probe` metres along `straight` meet a disc, the rightmost of `way` and the disc's tangents."""
    along, squared = dot(straight, centre), dot(centre, centre)
    nearest = clamp(along, 0.0, probe)
    if (along <= 0) | (squared - nearest * (2 * along - nearest) >= radius * radius):
        return way
    inverse = 1 / math.sqrt(squared)
    sine = clamp(radius * inverse, 0.0, 1.0)
    tangent = scaled(turned(centre, math.sqrt(1 - sine * sine), -sine), inverse)
    return tangent if cross(way, tangent)[2] < 0 else way
