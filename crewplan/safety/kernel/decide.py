"""One robot's decision: pass its request, or the baseline's command, or brake."""

import math
from typing import NamedTuple

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.baseline import COMFORT, baseline
from crewplan.safety.kernel.rules import (
    OVERSPEED,
    brake,
    longest_move,
    passes,
    stop_point_move,
    within_limits,
)
from crewplan.safety.kernel.tables import Body
from crewplan.safety.kernel.vectors import Vector, clamp, dot
from crewplan.safety.simplex import Floats, switch

inner(switch)


class Command(NamedTuple):
    """An acceleration within the robot's limits, and the move of the stop point that it causes."""

    accel: Vector
    move: Vector


class Request(NamedTuple):
    command: Command
    #: False if it is not finite or the robot is too fast. Then the robot brakes.
    usable: bool
    #: The longest move that will be tested. An allowance as long as this cannot be used up.
    sight: float


@inner
def limited(body: Body, velocity: Vector, accel: Vector) -> Command:
    accel = within_limits(accel, velocity, body.max_speed, body.max_accel, body.period)
    return Command(accel, stop_point_move(accel, velocity, body.period, body.braking_time))


@inner
def read_request(body: Body, velocity: Vector, accel: Vector, wait: int) -> Request:
    usable = dot(accel, accel) < math.inf and dot(velocity, velocity) <= (OVERSPEED * body.max_speed) ** 2
    command = limited(body, velocity, accel if usable else (0.0, 0.0, 0.0))
    wanted = math.sqrt(dot(command.move, command.move)) / (COMFORT if wait else 1.0)
    longest = longest_move(body.max_speed, body.max_accel, body.period, body.braking_time)
    return Request(command, usable, clamp(wanted, 0.0, longest))


@inner
def decide(
    body: Body, velocity: Vector, request: Request, wait: int, planes: Floats, count: int, flat: bool
) -> tuple[Vector, int]:
    """Return the acceleration to hold, and the new `wait` (see `switch`).

    `planes` must hold every allowance that is shorter than `request.sight`.
    """
    accel, move = request.command
    safe = request.usable and passes(move, planes, count, 1.0)
    wait = switch(wait, safe, safe and passes(move, planes, count, COMFORT))
    if not wait:
        return accel, wait
    accel, move = limited(body, velocity, baseline(body, velocity, move, planes, count, flat))
    in_sight = dot(move, move) <= request.sight * request.sight
    if request.usable and in_sight and passes(move, planes, count, 1.0):
        return accel, wait
    return brake(velocity, body.max_accel, body.period), wait
