"""One robot's period. `prepare` says how far to look, and `conclude` picks the command."""

import math
from typing import NamedTuple

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.baseline import COMFORT, baseline
from crewplan.safety.kernel.decide import Bounds, in_sight, is_safe, least_room, objection
from crewplan.safety.kernel.delay import keep_in_reach, newest_slot, predict, recall, remember, send
from crewplan.safety.kernel.detour import wanted_velocity, way_round
from crewplan.safety.kernel.drive import Command, Pose, fallback, limited
from crewplan.safety.kernel.rules import OVERSPEED, ROBOT_SHARE, gap_for
from crewplan.safety.kernel.surroundings import TOLERANCE, Search, heed_edges, heed_robots, segment_of
from crewplan.safety.kernel.tables import (
    AIM,
    BAD_REQUEST,
    CLOCK,
    DETOUR_ENDS,
    FINE,
    FULL,
    HEADINGS,
    NEAR_OBSTACLE,
    NEAR_ROBOT,
    OTHER,
    POSITIONS,
    REASON,
    REQUESTED,
    SIDEWAYS,
    TOO_FAST,
    VELOCITIES,
    WAIT,
    Body,
    Team,
    body_of,
    read,
    write,
)
from crewplan.safety.kernel.vectors import ZERO, Vector, clamp, cross, dot, plus, row
from crewplan.safety.simplex import Floats, switch

inner(switch)

#: For how many braking times the baseline may keep to one detour on wheels.
_DETOUR = 6.0
#: A holonomic robot that keeps this part of its top speed is sliding past already, and needs no detour.
_SLOWED = 0.5


class Situation(NamedTuple):
    robot: int
    body: Body
    now: Pose
    #: The pose in which this period's command will act. Its position is relative to that of `now`.
    ahead: Pose
    request: Vector
    command: Command
    #: Why the robot must brake whatever is round it, or FINE.
    unusable: int
    search: Search


@inner
def prepare(team: Team, state: Floats, robot: int) -> Situation:
    body, velocity, heading = body_of(team.bodies, team.general, robot), row(state[VELOCITIES], robot), ZERO
    if body.max_turn_rate:
        heading = (math.cos(state[HEADINGS, robot, 0]), math.sin(state[HEADINGS, robot, 0]), 0.0)
    now = Pose(row(state[POSITIONS], robot), velocity, heading)
    ahead = predict(team.memory, robot, body, Pose(ZERO, velocity, heading))

    request, unusable = row(state[REQUESTED], robot), FINE
    if not dot(request, request) < math.inf:
        request, unusable = ZERO, BAD_REQUEST
    if dot(velocity, velocity) > (OVERSPEED * body.max_speed) ** 2:
        request, unusable = ZERO, TOO_FAST
    command = limited(body, ahead, request)

    # An allowance as long as a move cannot be used up. The baseline may want any move.
    sight = math.sqrt(dot(command.move, command.move)) + command.drift
    sight = body.longest_move if team.memory.status[robot, WAIT] else clamp(sight, 0.0, body.longest_move)
    gap = body.reach or gap_for(sight, body.robot_error, ROBOT_SHARE)
    search = Search(segment_of(body, now.position, velocity), sight, gap, state.shape[2] == 2)
    return Situation(robot, body, now, ahead, request, command, unusable, search)


@inner
def conclude(team: Team, situation: Situation, found: int, people: Floats) -> tuple[Vector, int, int]:
    """Choose and record the command, given the first `found` robots of `team.near`.

    Also returns what is wrong with the state, and any other robot in that. After FULL nothing has changed.
    """
    robot, body, now, ahead, _, _, _, search = situation
    _, _, edges, segments, _, near, planes, memory = team
    own, sight, _, flat = search
    room, source = math.inf, 0.0
    if body.reach:
        found = keep_in_reach(near, found, own, segments, body.reach)
        if found * (1 if body.robot_error == 0 else 2 if flat else 4) > memory.planes.shape[2]:
            return ZERO, FULL, 0
        newest, everything = (
            memory.planes[robot, newest_slot(memory, robot)],
            Search(own, math.inf, 0.0, flat),
        )
        count, too_near = heed_robots(newest, everything, team, found, body.robot_error)
        remember(memory, robot, own, count)
        count, room, source = recall(planes, memory, robot, body, ahead, sight)
        own = segment_of(body, plus(now.position, 1.0, ahead.position), ahead.velocity)
    else:
        count, too_near = heed_robots(planes, search, team, found, body.robot_error)
    count, at_edge = heed_edges(planes, count, Search(own, sight, 0.0, flat), edges, body.edge_error)
    if body.reach or body.max_turn_rate:
        room, source = least_room(planes, count, room, source)

    output = _choose(team, situation, found, Bounds(planes, count, sight, room, source, people, now.position))
    if body.reach:
        send(memory, robot, body, now, output)
    memory.status[robot, CLOCK] += 1

    if at_edge:
        return output, NEAR_OBSTACLE, 0
    if too_near >= 0:
        return output, NEAR_ROBOT, too_near
    if dot(now.velocity, now.velocity) > (body.max_speed * (1 + TOLERANCE)) ** 2:
        return output, TOO_FAST, 0
    return output, SIDEWAYS if abs(cross(now.heading, now.velocity)[2]) > 1e-6 else FINE, 0


@inner
def _choose(team: Team, situation: Situation, found: int, bounds: Bounds) -> Vector:
    """The Simplex switch: take the request, or else the baseline's command, or else the fallback."""
    robot, body, _, ahead, _, command, unusable, search = situation
    status = team.memory.status[robot]
    safe = not unusable and is_safe(body, ahead, command, bounds, 1.0)
    status[REASON] = FINE
    if not status[WAIT]:
        if safe:
            return command.output
        status[REASON], status[OTHER] = (unusable, 0) if unusable else objection(body, command, bounds)

    comfortable, way, blocked = safe and is_safe(body, ahead, command, bounds, COMFORT), ZERO, False
    slowed = dot(ahead.velocity, ahead.velocity) < (_SLOWED * body.max_speed) ** 2
    if search.flat and (body.max_turn_rate or (slowed and not safe)):
        way, blocked = _detour(team, situation, found, bounds.people, safe)
        comfortable &= not blocked
    status[WAIT] = switch(status[WAIT], safe, comfortable)
    if comfortable:
        return command.output
    command = limited(body, ahead, baseline(body, ahead, command, way, blocked, bounds, search.flat))
    if not unusable and in_sight(command, bounds) and is_safe(body, ahead, command, bounds, 1.0):
        return command.output
    return fallback(body, ahead)


@inner
def _detour(team: Team, situation: Situation, found: int, people: Floats, safe: bool) -> tuple[Vector, bool]:
    """The velocity that the baseline should aim for, and whether that is to get round something.

    A wheeled robot's controller turns back as soon as the baseline turns away. So the baseline keeps the aim
    that it began with, until that is clear, or time is up, or the controller asks the robot to stand still.
    """
    robot, body, now, ahead, request, _, _, _ = situation
    status, vectors = team.memory.status[robot], team.memory.vectors
    keeping = status[CLOCK] < status[DETOUR_ENDS] and request != ZERO
    aim = read(vectors, robot, AIM) if keeping else wanted_velocity(body, ahead, request)
    if not body.detours:
        return aim, False
    position = plus(now.position, 1.0, ahead.position)
    way, blocked = way_round(body, position, aim, team.segments, team.near, found, people)
    if body.max_turn_rate and not (keeping and blocked):
        blocked &= not safe
        write(vectors, robot, AIM, aim)
        status[DETOUR_ENDS] = status[CLOCK] + int(blocked * _DETOUR * body.braking_time / body.period)
    return way, blocked
