"""The test of one command against everything round a robot. With `rules`, this is what must be trusted."""

import math
from typing import NamedTuple

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.drive import Command, Pose, stays_put
from crewplan.safety.kernel.rules import clear_of_person, passes, stopping_distance
from crewplan.safety.kernel.tables import (
    ALLOWANCE,
    NEAR_OBSTACLE,
    NEAR_PERSON,
    NEAR_ROBOT,
    SOURCE,
    Body,
)
from crewplan.safety.kernel.vectors import NOTHING, Vector, dot, plus, row
from crewplan.safety.simplex import Floats

#: A robot at rest may seem this far over a plane, by rounding. Its stop point gets no such grace.
_GRACE = 1e-12


class Bounds(NamedTuple):
    """What limits a robot's next command."""

    #: The first `rows` hold every allowance that is shorter than `sight`.
    planes: Floats
    rows: int
    sight: float
    #: How far the whole segment is inside every plane, and the source of the nearest.
    room: float
    room_source: float
    #: People's positions, and the robot's own in the same frame.
    people: Floats
    origin: Vector


@inner
def least_room(planes: Floats, count: int, room: float, source: float) -> tuple[float, float]:
    for index in range(count):
        if planes[index, ALLOWANCE] < room:
            room, source = planes[index, ALLOWANCE], planes[index, SOURCE]
    return room, source


@inner
def is_safe(body: Body, pose: Pose, command: Command, bounds: Bounds, fraction: float) -> bool:
    """Whether `command` takes at most `fraction` of every allowance, and can stop short of every person."""
    return stays_put(pose, command) or (
        command.drift <= bounds.room + _GRACE
        and passes(command.move, command.drift, bounds.planes, bounds.rows, fraction)
        and _person_in_reach(body, command, bounds) < 0
    )


@inner
def in_sight(command: Command, bounds: Bounds) -> bool:
    """Whether `bounds` holds all the planes that could refuse `command`."""
    return math.sqrt(dot(command.move, command.move)) + command.drift <= bounds.sight


@inner
def objection(body: Body, command: Command, bounds: Bounds) -> tuple[int, int]:
    """Say why a command is not safe: the kind of thing in its way, and that thing's number."""
    person = _person_in_reach(body, command, bounds)
    if person >= 0:
        return NEAR_PERSON, person
    source = bounds.room_source
    for index in range(bounds.rows):
        if not passes(command.move, command.drift, bounds.planes[index:], 1, 1.0):
            source = bounds.planes[index, SOURCE]
    return (NEAR_ROBOT, int(source)) if source >= 0 else (NEAR_OBSTACLE, int(-1 - source))


@inner
def _person_in_reach(body: Body, command: Command, bounds: Bounds) -> int:
    """A person who could touch the robot before the queue, `command` and the fallback stop it; or -1."""
    if not (body.person_speed and len(bounds.people)):
        return -1
    position, velocity, _ = command.after
    speed = math.sqrt(dot(velocity, velocity))
    periods = math.ceil(speed / (body.max_accel * body.period) - 1e-9)
    distance = stopping_distance(speed, periods, body.max_accel, body.period)
    rest = plus(plus(bounds.origin, 1.0, position), distance / (speed + NOTHING), velocity)
    needed = clear_of_person(body.person_contact, body.person_speed, body.delay, periods, body.period)
    for person in range(len(bounds.people)):
        offset = plus(row(bounds.people, person), -1.0, rest)
        if not dot(offset, offset) >= needed * needed:
            return person
    return -1
