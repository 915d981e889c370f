"""How a robot moves under a command: an acceleration, or on wheels (speed, turn rate, 0)."""

import math
from typing import NamedTuple

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.rules import brake, drift_bound, stop_point_move, within_limits
from crewplan.safety.kernel.tables import Body
from crewplan.safety.kernel.vectors import Vector, clamp, dot, plus, scaled, turned


class Pose(NamedTuple):
    position: Vector
    velocity: Vector
    #: A unit vector. It matters only on wheels.
    heading: Vector


class Command(NamedTuple):
    #: What goes to the motors. It is within their limits.
    output: Vector
    #: Where that takes the robot in a period.
    after: Pose
    #: The move of the stop point, to within `drift`.
    move: Vector
    drift: float


@inner
def advance(body: Body, pose: Pose, output: Vector) -> Pose:
    """The exact pose after one period. On wheels the speed ramps evenly to the one commanded."""
    position, velocity, heading = pose
    period = body.period
    if not body.max_turn_rate:
        mean = plus(velocity, period / 2, output)
        return Pose(plus(position, period, mean), plus(velocity, period, output), heading)
    speed, target, angle = dot(velocity, heading), output[0], output[1] * period / 2
    cosine, sine = math.cos(angle), math.sin(angle)
    if abs(angle) > 1e-4:
        chord, bend = sine / angle, (sine - angle * cosine) / (2 * angle * angle)
    else:
        chord, bend = 1 - angle * angle / 6, angle / 6
    halfway = turned(heading, cosine, sine)
    mean = turned(halfway, chord * (speed + target) / 2, bend * (target - speed))
    heading = turned(halfway, cosine, sine)
    return Pose(plus(position, period, mean), scaled(heading, target), heading)


@inner
def limited(body: Body, pose: Pose, wanted: Vector) -> Command:
    """Cut a request down to the motors' limits, and work out what it does."""
    velocity, period = pose.velocity, body.period
    if not body.max_turn_rate:
        accel = within_limits(wanted, velocity, body.max_speed, body.max_accel, period)
        move = stop_point_move(accel, velocity, period, body.braking_time)
        return Command(accel, advance(body, pose, accel), move, 0.0)
    speed, change = dot(velocity, pose.heading), body.max_accel * period
    target = clamp(clamp(wanted[0], -body.max_speed, body.max_speed), speed - change, speed + change)
    turn = clamp(wanted[1], -body.max_turn_rate, body.max_turn_rate)
    after = advance(body, pose, (target, turn, 0.0))
    accel = scaled(plus(after.velocity, -1.0, velocity), 1 / period)
    drift = drift_bound(max(abs(speed), abs(target)), abs(target - speed) / period, abs(turn), period)
    return Command(
        (target, turn, 0.0), after, stop_point_move(accel, velocity, period, body.braking_time), drift
    )


@inner
def fallback(body: Body, pose: Pose) -> Vector:
    """Stop turning, and brake as hard as possible. This needs no test."""
    if not body.max_turn_rate:
        return brake(pose.velocity, body.max_accel, body.period)
    speed, change = dot(pose.velocity, pose.heading), body.max_accel * body.period
    return clamp(0.0, speed - change, speed + change), 0.0, 0.0


@inner
def stays_put(pose: Pose, command: Command) -> bool:
    """Whether a robot is at rest but for rounding, and stays so. It may turn on the spot."""
    after = command.after.velocity
    return dot(pose.velocity, pose.velocity) <= 1e-24 and dot(after, after) <= 1e-30
