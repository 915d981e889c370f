"""One tick on board each robot: sense, listen, plan, give way, and ask for a command."""

import math
from typing import Any

from crewplan.envs.motion.barriers import Points, as_vector, size
from crewplan.envs.motion.giving_way import give_way, list_seniors, stop_short
from crewplan.envs.motion.routing import plan_escape, plan_route
from crewplan.envs.motion.search import nearest_cell
from crewplan.envs.motion.senses import announce, listen, luck, sense
from crewplan.envs.motion.steering import THERE, choose_velocity, request_for
from crewplan.envs.motion.tables import (
    DRIVING,
    HALTED,
    NOBODY,
    RETURNING,
    STANDING,
    Chart,
    Rig,
    Scratch,
    Sensed,
    news_of,
)
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats, Ints
from crewplan.safety.kernel.drive import Pose, limited
from crewplan.safety.kernel.tables import Body, body_of
from crewplan.safety.kernel.vectors import ZERO

#: Ticks with no progress after which a robot reports that it cannot get through, and gives up going back.
PATIENCE, _PATIENCE_TO_RETURN = 300, 60
#: Ticks with no progress after which it draws a new rank, since this order of passing does not work.
_NEW_RANK = 70
#: So many times, the ground that it makes up after giving way counts as progress.
_SETBACKS = 5
_REPLAN, _STUCK = 5, 12
#: What `navigate` reports, as bits: a robot has begun to make way, or is not yet at rest.
DISPLACED, ACTIVE = 1, 2


@compiled
def take_order(
    drivers: Any, robot: int, wait: int, stands: bool, ahead: bool, face: complex, turn: float
) -> None:
    """Drop the robot's goal. One that makes way goes on with that, unless it `stands`. `face` may be NaN."""
    me = drivers[robot]
    me.mode, me.wait, me.stands, me.done, me.failed = STANDING, wait, stands, False, False
    me.looks_ahead, me.faces, me.face, me.turn = ahead, not math.isnan(face.real), face, turn
    if me.pusher == NOBODY or stands:
        me.length, me.pusher = 0, NOBODY


@compiled
def set_out(drivers: Any, robot: int, mode: int, ends: Ints, to_go: float, tick: int) -> None:
    """Start for a goal whose cells are `ends`, in order."""
    me = drivers[robot]
    me.mode, me.best, me.gained = mode, to_go, tick
    me.first_end, me.last_end = (ends[0], ends[-1]) if len(ends) else (0, 0)
    me.stalled = me.setbacks = me.next_plan = 0


@inner
def navigate(drivers: Any, chart: Chart, sensed: Sensed, scratch: Scratch, rig: Rig, tick: int) -> int:
    """Fill each robot's request. A second call for the same tick does no harm.

    The true places and velocities reach a robot only through its senses.
    """
    bodies, velocities, to_go, seed, status = rig.places, rig.velocities, rig.to_go, rig.seed, 0
    for robot in range(len(drivers)):
        me, body = drivers[robot], body_of(rig.limits, True, robot)
        sense(sensed, robot, bodies, velocities, seed, tick)
        listen(sensed, robot, bodies, rig.loss, seed, tick)
        here, speed, pushed = sensed.places[robot, robot], size(velocities[robot]), me.pusher != NOBODY
        me.cell, me.stop, me.aim = nearest_cell(chart.cells, chart.numbers, chart.origin, here), NOBODY, here
        if me.mode != HALTED and not me.stands:
            _keep_track(me, chart, here, speed, to_go[robot], tick, luck(seed, tick, robot, -1))
            _choose_route(me, robot, chart, sensed, scratch, rig.goals[robot], to_go[robot], tick)
            _end_route(me, chart, here, to_go[robot], speed)
        announce(sensed, robot, me, chart.cells, tick)

        pose, wanted = _pose_ahead(body, here, velocities[robot], rig.headings[robot], rig.sent[robot]), 0j
        pace = math.hypot(pose.velocity[0], pose.velocity[1]) if pose.velocity != ZERO else 0.0
        if me.length and me.stop != NOBODY:
            place = complex(pose.position[0], pose.position[1])
            wanted = choose_velocity(me, robot, chart, sensed, scratch, body, place, pace)
        rig.requests[robot] = request_for(wanted, body, pose)

        at_rest = not rig.steered or max(speed, pace) < 1e-6
        working = me.mode == DRIVING or me.wait or me.faces or me.turn
        if not (me.done or working) and (at_rest or me.length):
            me.done = True
        if me.mode == STANDING and me.pusher != NOBODY and not pushed:
            status |= DISPLACED
        if working or me.length or me.mode == RETURNING or not at_rest:
            status |= ACTIVE
    return status


@inner
def _keep_track(
    me: Any, chart: Chart, here: complex, speed: float, to_go: Floats, tick: int, draw: float
) -> None:
    """Note how far along its route the robot is, and deal with a lack of progress."""
    for k in range(me.at + 1, min(me.at + 5, me.length)):
        if size(chart.cells[me.route[k]] - here) < size(chart.cells[me.route[me.at]] - here):
            me.at = k
    if speed > 0.05 or not me.length:
        me.still = 0
    if me.length and (size(chart.cells[me.route[me.at]] - here) > 0.6 or me.still >= _STUCK):
        me.length, me.still, me.pusher = 0, 0, NOBODY
    if me.mode == STANDING:
        return
    if to_go[me.cell] < me.best - 0.1:
        me.best, me.stalled, me.gained = to_go[me.cell], 0, tick
    if me.stalled >= (PATIENCE if me.mode == DRIVING else _PATIENCE_TO_RETURN) or me.best == math.inf:
        me.failed |= me.mode == DRIVING
        me.mode, me.length, me.pusher = STANDING, 0, NOBODY
    elif me.stalled % _NEW_RANK == _NEW_RANK - 1:
        # Making way has not helped, so those who did tend to go up, and the one they did it for, down.
        lean = -0.25 if me.pusher == NOBODY else 0.25
        me.own_rank, me.stalled = me.own_rank + 64 * (draw - 0.5 + lean), me.stalled + 1


@inner
def _choose_route(
    me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, goal: Floats, to_go: Floats,
    tick: int,
) -> None:  # fmt: skip
    if me.pusher == NOBODY:
        me.rank = me.own_rank if me.mode != STANDING else -math.inf
    seniors = list_seniors(robot, me.rank, sensed, scratch, tick)
    for index in range(seniors):
        if news_of(sensed, robot, scratch.seniors[index]).gaining:
            me.stalled = min(me.stalled, me.stalled // _NEW_RANK * _NEW_RANK)
    if me.pusher == NOBODY and me.mode != STANDING and (not me.length or tick >= me.next_plan):
        plan_route(me, robot, chart, sensed, scratch, seniors, goal, to_go)
        me.next_plan = tick + _REPLAN
        if not me.length and me.mode == RETURNING and not seniors:
            me.mode = STANDING
    me.stop = me.length - 1
    pusher = give_way(me, robot, chart, sensed, scratch, seniors) if seniors else NOBODY
    if pusher != NOBODY:
        plan_escape(me, robot, chart, sensed, scratch, seniors, pusher, to_go, me.mode != STANDING)
        me.stop = me.length - 1 if me.pusher == pusher else NOBODY
    if me.stop != NOBODY:
        stop_short(me, robot, chart, sensed)


@inner
def _end_route(me: Any, chart: Chart, here: complex, to_go: Floats, speed: float) -> None:
    if me.length and me.whole and speed < 0.12 and size(chart.cells[me.route[me.length - 1]] - here) < THERE:
        if me.pusher == NOBODY:
            me.mode = STANDING
        elif me.setbacks < _SETBACKS:
            me.best, me.setbacks, me.stalled = to_go[me.cell], me.setbacks + 1, 0
        me.length, me.pusher, me.stop = 0, NOBODY, NOBODY


@inner
def _pose_ahead(body: Body, here: complex, velocity: complex, heading: float, sent: Points) -> Pose:
    """The robot's pose once the commands on their way have acted. The newest of `sent` is first."""
    facing = (math.cos(heading), math.sin(heading), 0.0) if body.max_turn_rate else ZERO
    pose = Pose(as_vector(here), as_vector(velocity), facing)
    for age in range(int(body.delay) - 1, -1, -1):
        pose = limited(body, pose, as_vector(sent[age])).after
    return pose
