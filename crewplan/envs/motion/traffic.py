"""The advanced controller: every robot follows its course at once, as far as it has claimed."""

import math

import numpy as np

from crewplan.envs.motion.barriers import Points, as_points, as_vector, dot, gap, may_be_within, size
from crewplan.envs.motion.claims import extend_claim
from crewplan.envs.motion.courses import Courses
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats, Ints
from crewplan.safety import Limits
from crewplan.safety.kernel.rules import within_limits

#: The share of the greatest acceleration with which a robot plans to slow down. The rest is for steering.
_SLOWING = 0.85
#: The speed, per metre of error, at which a robot returns to its course.
_GAIN = 3.0
# A request uses this share of the room that the monitor would allow a robot that is this much wider.
_CAUTION = 0.9
_PADDING = 0.003
_ROUNDS = 6
#: How far a waiting robot's stop point may reach past its claim, in metres.
_OVERHANG = 0.03
# Near its course a robot's progress always gains a little. Otherwise, inside a sharp corner, the pull back
# to the course and the drive along it can cancel for good.
_CREEP = 0.001
_NEAR = 0.09
# A robot is at a point when it is this near, in metres, and at rest when this slow, in metres a second.
_THERE = 0.004
_AT_REST = 1e-4

_Courses = tuple[Ints, Points, Floats, Floats, Ints]
#: Radius, top speed, greatest acceleration, period and braking time.
_Limits = tuple[float, float, float, float, float]


class Traffic:
    """One drive. Robot i does not move for the first `waits[i]` ticks, and keeps to `paces[i]`."""

    def __init__(self, courses: Courses, waits: Ints, paces: Floats, limits: Limits, walls: Points) -> None:
        bounds = limits.radius, limits.max_speed, limits.max_accel, limits.period, limits.braking_time
        passed, claimed, progress = courses.first[:-1].copy(), courses.first[:-1].copy(), np.zeros(len(waits))
        self._drive = courses[:], bounds, walls, waits, paces, passed, claimed, progress

    def request(self, tick: int, positions: Floats, velocities: Floats) -> Floats | None:
        """The acceleration that each robot wants, or None once all are at rest at their courses' ends."""
        wanted = np.empty_like(positions)
        over = _tick(*self._drive, tick, as_points(positions), as_points(velocities), as_points(wanted))
        return None if over else wanted


@compiled
def _tick(
    courses: _Courses,
    limits: _Limits,
    walls: Points,
    waits: Ints,
    paces: Floats,
    passed: Ints,
    claimed: Ints,
    progress: Floats,
    tick: int,
    positions: Points,
    velocities: Points,
    wanted: Points,
) -> bool:
    first, points, along, speeds, legs = courses
    _, _, accel, period, _ = limits
    over = True
    for robot in range(len(waits)):
        if tick >= waits[robot]:
            extend_claim(robot, first, points, along, legs, passed, claimed)
        position, now = positions[robot], size(velocities[robot])
        start, at, end, last = first[robot], passed[robot], claimed[robot], first[robot + 1] - 1

        # Progress is read from where the robot really is, so it may be held back for any time.
        done = min(progress[robot] + max(now, accel * period) * period, along[end])
        point, way = _on_course(done, start, end, points, along)
        creep = _CREEP if size(position - point) < _NEAR else 0.0
        done = min(max(done + dot(position - point, way), progress[robot] + creep), along[end])
        while at < end and along[at + 1] <= done + _THERE:
            at += 1
        passed[robot], progress[robot] = at, done

        error = _on_course(done, start, end, points, along)[0] - position
        settled = at == end and size(error) < 2 * _THERE
        target = 0j if settled else _GAIN * error
        if at < end:
            speed = min(_speed(done, now, at, end, end < last, along, speeds, limits), paces[robot])
            target += speed * _on_course(done + (now + speed) * period / 2, start, end, points, along)[1]
        wanted[robot] = _tempered(target, robot, positions, velocities, walls, limits)
        over = over and settled and at == last and tick >= waits[robot] and now < _AT_REST
    return over


@inner
def _on_course(done: float, start: int, end: int, points: Points, along: Floats) -> tuple[complex, complex]:
    """The point that is `done` metres along a course, and the direction there."""
    k = end
    while k > start + 1 and along[k - 1] > done:
        k -= 1
    if k == start:
        return points[k], 0j
    way = (points[k] - points[k - 1]) * (1 / (along[k] - along[k - 1]))
    return points[k] - way * (along[k] - done), way


@inner
def _speed(
    done: float, now: float, at: int, end: int, waits: bool, along: Floats, speeds: Floats, limits: _Limits
) -> float:
    """The greatest speed for the next tick that still allows each turn ahead, and a stop at `end`."""
    _, top_speed, accel, period, braking_time = limits
    speed, braking = min(top_speed, now + accel * period), _SLOWING * accel
    for k in range(at + 1, end + 1):
        left, limit, half = along[k] - done - now * period / 2, speeds[k] * (k < end), braking * period / 2
        reachable = math.sqrt(max(half * half + limit * limit + 2 * braking * left, 0.0)) - half
        speed = min(speed, max(limit, reachable))
    if waits:
        # The monitor guards a robot's stop point too, so that must stay out of the way of those who pass.
        speed = min(speed, (max(along[end] - done - now * period, 0.0) + _OVERHANG) / braking_time)
    return speed


@inner
def _tempered(
    target: complex, robot: int, positions: Points, velocities: Points, walls: Points, limits: _Limits
) -> complex:
    """The acceleration towards a `target` velocity, less what the monitor is foreseen to refuse."""
    radius, top_speed, accel, period, braking_time = limits
    ahead, velocity = braking_time - period / 2, velocities[robot]
    position, stop = positions[robot], positions[robot] + ahead * velocity
    push = (target - velocity) * (1 / period)
    for _round in range(_ROUNDS):
        x, z, _ = within_limits(as_vector(push), as_vector(velocity), top_speed, accel, period)
        push, refused = complex(x, z), False
        for k in range(len(positions) + len(walls)):
            if k < len(positions):
                a, b, bodies = positions[k], positions[k] + ahead * velocities[k], 2
            else:
                a, b, bodies = walls[k - len(positions), 0], walls[k - len(positions), 1], 1
            # The stop point may use up the room before a wall, and half of that before a robot.
            move, reach = period * (velocity + braking_time * push), bodies * (radius + _PADDING)
            if k != robot and may_be_within(reach + bodies * size(move) / _CAUTION, position, stop, a, b):
                between = gap(position, stop, a, b)
                normal = between * (1 / max(size(between), radius))
                excess = dot(move, normal) - _CAUTION * (size(between) - reach) / bodies
                if excess > 1e-4:
                    push, refused = push - normal * (excess / (period * braking_time)), True
        if not refused:
            break
    x, z, _ = within_limits(as_vector(push), as_vector(velocity), top_speed, accel, period)
    return complex(x, z)
