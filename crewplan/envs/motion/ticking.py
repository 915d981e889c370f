"""What passes with a tick once its commands are chosen: bodies move, timers run down, and cameras turn."""

import math
from typing import Any

from crewplan.envs.motion.barriers import as_vector, size
from crewplan.envs.motion.tables import DRIVING, Rig
from crewplan.geometry.jit import inner
from crewplan.safety.kernel.motors import accelerated, saturated
from crewplan.safety.kernel.tables import body_of

#: A camera's, in degrees a second. It turns on a mast, whichever way the base points.
TURN_RATE = 180.0
#: A robot that is slower than this, in metres a second, counts as standing.
MOVING = 0.05


@inner
def turn_between(heading: float, wanted: float) -> float:
    """The shorter way round, in degrees."""
    return (wanted - heading + 180) % 360 - 180


@inner
def move(rig: Rig) -> None:
    """Move ideal bodies through a period, each under the command that is due."""
    for robot in range(len(rig.commands)):
        body, place, velocity = body_of(rig.limits, True, robot), rig.places[robot], rig.velocities[robot]
        due = as_vector(rig.sent[robot, int(body.delay) - 1] if body.delay else rig.commands[robot])
        accel = saturated(due, as_vector(velocity), body.max_speed, body.max_accel, body.period)
        x, along_x = accelerated(place.real, velocity.real, accel[0], body.period)
        z, along_z = accelerated(place.imag, velocity.imag, accel[1], body.period)
        rig.places[robot], rig.velocities[robot] = complex(x, z), complex(along_x, along_z)


@inner
def pass_tick(drivers: Any, rig: Rig) -> None:
    """A camera that `looks_ahead` follows the drive. After it, it turns to its `face`, or through `turn`."""
    bodies, velocities, sent = rig.places, rig.velocities, rig.sent
    most = TURN_RATE * body_of(rig.limits, True, 0).period
    for robot in range(len(drivers)):
        me = drivers[robot]
        me.wait, me.stalled, me.still = max(me.wait - 1, 0), me.stalled + (not me.stands), me.still + 1
        me.stands &= me.wait > 0
        for age in range(sent.shape[1] - 1, 0, -1):
            sent[robot, age] = sent[robot, age - 1]
        sent[robot, 0] = rig.commands[robot]
        turn = 0.0
        if me.mode != DRIVING:
            if me.faces:
                me.faces, me.turn = False, _turn_to(me.heading, me.face - bodies[robot])
            turn = min(max(me.turn, -most), most)
            me.turn -= turn
        elif me.faces and me.whole and 0 < me.length <= me.at + 2:
            turn = min(max(_turn_to(me.heading, me.face - bodies[robot]), -most), most)
        elif me.looks_ahead and size(velocities[robot]) > MOVING:
            turn = min(max(_turn_to(me.heading, velocities[robot]), -most), most)
        me.heading += turn


@inner
def _turn_to(heading: float, way: complex) -> float:
    return turn_between(heading, math.degrees(math.atan2(way.real, way.imag)))
