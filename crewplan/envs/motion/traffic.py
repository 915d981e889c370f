"""The advanced controller: every robot follows its course at once, on stretches that it has claimed.

A robot claims a stretch only if no other robot holds any of it, and only up to a point where it would be in
the way of no earlier leg. So claimed stretches can always be driven, and then so can the earliest leg that is
unfinished. No clock is involved, which is why a delay cannot cause a jam.
"""

import math

import numpy as np
from numba import njit

from crewplan.envs.motion.courses import Courses
from crewplan.envs.motion.curves import HORIZON
from crewplan.geometry.routes import Floats, Ints

#: Two points of different courses that are nearer than this cannot be held at once.
_APART = 0.45
_CLAIM_AHEAD = 0.8
# Shares of the greatest acceleration. The rest is for steering.
_SPEEDING_UP = 0.97
_SLOWING = 0.85
#: The speed, per metre of error, at which a robot returns to its course.
_GAIN = 3.0
#: A robot is there when it is this near, in metres, and at rest when it is this slow, in metres a second.
_THERE = 0.004
_AT_REST = 1e-4


class Traffic:
    """One drive. Robot i does not move for the first `waits[i]` ticks."""

    def __init__(self, courses: Courses, waits: Ints, speed: float, accel: float, period: float) -> None:
        self._courses, self._waits, self._limits = tuple(courses), waits, (speed, accel, period)
        self._passed, self._claimed = courses.first[:-1].copy(), courses.first[:-1].copy()
        self._progress = np.zeros(len(waits))

    def request(self, tick: int, positions: Floats, velocities: Floats) -> Floats | None:
        """The acceleration that each robot wants, or None once all are at rest at their courses' ends."""
        wanted = np.empty_like(positions)
        state = self._passed, self._claimed, self._progress
        over = _tick(self._courses, state, self._limits, self._waits, tick, positions, velocities, wanted)
        return None if over else wanted


_Courses = tuple[Ints, Floats, Floats, Floats, Ints]


@njit(cache=True)
def _tick(
    courses: _Courses,
    state: tuple[Ints, Ints, Floats],
    limits: tuple[float, float, float],
    waits: Ints,
    tick: int,
    positions: Floats,
    velocities: Floats,
    wanted: Floats,
) -> bool:
    first, points, along, speeds, legs = courses
    passed, claimed, progress = state
    top_speed, accel, period = limits
    over = True
    for robot in range(len(waits)):
        position = complex(positions[robot, 0], positions[robot, 1])
        velocity = complex(velocities[robot, 0], velocities[robot, 1])
        at, last = passed[robot], first[robot + 1] - 1
        if tick >= waits[robot]:
            _claim(robot, first, points, along, legs, passed, claimed)
        end = claimed[robot]

        # Progress is read from where the robot really is, so the monitor may hold it back for any time.
        done = min(progress[robot] + _size(velocity) * period, along[end])
        point, way = _on_course(done, first[robot], end, points, along)
        done = min(max(done + ((position - point) * way.conjugate()).real, progress[robot]), along[end])
        while at < end and along[at + 1] <= done + _THERE:
            at += 1
        passed[robot], progress[robot] = at, done
        point, way = _on_course(done, first[robot], end, points, along)

        target = 0j
        if at < end:
            now = _size(velocity)
            speed = min(top_speed, now + _SPEEDING_UP * accel * period)
            braking = _SLOWING * accel
            for k in range(at + 1, end + 1):
                left = along[k] - done - now * period / 2
                limit = speeds[k] if k < end else 0.0
                half = braking * period / 2
                reachable = math.sqrt(max(half * half + limit * limit + 2 * braking * left, 0.0)) - half
                speed = min(speed, max(limit, reachable))
            if end < last:
                speed = min(speed, (max(along[end] - done - now * period, 0.0) + 0.03) / (HORIZON + period))
            target = (
                speed * _on_course(done + (now + speed) * period / 2, first[robot], end, points, along)[1]
            )
        settled = at == end and _size(point - position) < 2 * _THERE
        if not settled:
            target += _GAIN * (point - position)
        target *= top_speed / max(_size(target), top_speed)
        push = (target - velocity) * (1 / period)
        push *= accel / max(_size(push), accel)
        wanted[robot, 0], wanted[robot, 1] = push.real, push.imag
        over = over and settled and at == last and tick >= waits[robot] and _size(velocity) < _AT_REST
    return over


@njit(cache=True)
def _claim(
    robot: int, first: Ints, points: Floats, along: Floats, legs: Ints, passed: Ints, claimed: Ints
) -> None:
    for k in range(claimed[robot] + 1, first[robot + 1]):
        if along[claimed[robot]] - along[passed[robot]] > _CLAIM_AHEAD:
            return
        may_wait = True
        for other in range(len(passed)):
            for theirs in range(passed[other], first[other + 1]):
                if other == robot or (theirs > claimed[other] and legs[theirs] > legs[k]):
                    break
                dx, dz = points[k, 0] - points[theirs, 0], points[k, 1] - points[theirs, 1]
                if dx * dx + dz * dz < _APART * _APART:
                    if theirs <= claimed[other]:
                        return
                    may_wait = False
                    break
        if may_wait:
            claimed[robot] = k


@njit(cache=True)
def _on_course(done: float, start: int, end: int, points: Floats, along: Floats) -> tuple[complex, complex]:
    """The point that is `done` metres along a course, and the direction there."""
    k = end
    while k > start + 1 and along[k - 1] > done:
        k -= 1
    point = complex(points[k, 0], points[k, 1])
    if k == start:
        return point, 0j
    way = (point - complex(points[k - 1, 0], points[k - 1, 1])) * (1 / (along[k] - along[k - 1]))
    return point - way * (along[k] - done), way


@njit(cache=True)
def _size(vector: complex) -> float:
    return math.hypot(vector.real, vector.imag)
