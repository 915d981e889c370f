"""The routing problem in arrays, and how long a set of routes takes.

Of n legs, leg j has the points 2j and 2j + 1. Drone d starts at point 2n + 2d and lands at the next. A row
of `routes` holds how many legs the drone has, and then the point at which it enters each.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.flights import Floats, move_time
from crewplan.geometry.jit import compiled
from crewplan.planner.airspace.roadmap import Flags, Ints

_move_time = compiled(move_time)


class Problem(NamedTuple):
    # By pair of points.
    lengths: Floats
    moves: NDArray[np.int16]
    # By point. A drone's start has the task that it is in the middle of, if any, and otherwise -1.
    height: Floats
    task: Ints
    # By drone. `grounded` ones can wait for their first leg at no cost.
    speed: Floats
    climb: Floats
    free_at: Floats
    grounded: Flags
    endurance: Floats
    payload: Floats
    #: By drone and leg: the seconds of work, infinite if the drone cannot do it.
    work: Floats
    # By leg. Legs come after those that they wait for.
    mass: Floats
    release: Floats
    deadline: Floats
    worth: Floats
    #: By pair of tasks: whether the first waits for the second, directly or not.
    waits: Flags
    transit: float


@compiled
def cruise_height(height: Floats, task: Ints, transit: float, start: int, end: int) -> float:
    higher: float = max(height[start], height[end])
    return higher if task[start] == task[end] and task[start] >= 0 else max(higher, transit)


@compiled
def hop(p: Problem, drone: int, start: int, end: int) -> float:
    """Seconds from one point to another: up, along and down."""
    speed, climb, length, moves = p.speed[drone], p.climb[drone], p.lengths[start, end], p.moves[start, end]
    seconds: float
    if length < 0.01:
        seconds = _move_time(abs(p.height[start] - p.height[end]), climb)
    else:
        level = cruise_height(p.height, p.task, p.transit, start, end)
        seconds = _move_time(level - p.height[start], climb) + _move_time(level - p.height[end], climb)
        seconds += moves * _move_time(length / moves, speed)
    return seconds


@compiled
def before(p: Problem, routes: Ints, drone: int, place: int) -> int:
    """The point from which a drone comes to the leg in this place, counted from 1."""
    point: int = routes[drone, place - 1] ^ 1 if place > 1 else 2 * (len(p.mass) + drone)
    return point


@compiled
def entry(p: Problem, routes: Ints, drone: int, place: int) -> int:
    """Where the leg in this place is entered; past the last one, home."""
    point: int = routes[drone, place] if place <= routes[drone, 0] else 2 * (len(p.mass) + drone) + 1
    return point


class Timing(NamedTuple):
    """What `time_routes` fills in."""

    leg_end: Floats
    task_end: Floats
    #: By task: its legs that are on a route and not yet timed.
    pending: Ints
    # By drone.
    launch: Floats
    finish: Floats
    place: Ints


def new_timing(p: Problem) -> Timing:
    tasks, drones = len(p.waits), len(p.speed)
    by_drone = np.zeros(drones), np.zeros(drones), np.zeros(drones, np.int64)
    return Timing(np.zeros(len(p.mass)), np.zeros(tasks), np.zeros(tasks, np.int64), *by_drone)


@compiled
def ready_at(p: Problem, t: Timing, leg: int) -> float:
    """When the leg may start; infinite while something that it waits for is not timed."""
    ready: float = p.release[leg]
    for task in range(p.task[2 * leg]):
        if p.waits[p.task[2 * leg], task]:
            ready = max(ready, np.inf if t.pending[task] else t.task_end[task])
    return ready


@compiled
def time_routes(p: Problem, routes: Ints, t: Timing) -> bool:
    """Fly the routes in step. False if they miss a deadline, outlast a battery or wait on each other."""
    for task in range(len(t.pending)):
        t.pending[task], t.task_end[task] = 0, 0.0
    left = 0
    for drone in range(len(routes)):
        t.launch[drone], t.finish[drone], t.place[drone] = p.free_at[drone], p.free_at[drone], 1
        left += routes[drone, 0]
        for place in range(1, routes[drone, 0] + 1):
            t.pending[p.task[routes[drone, place]]] += 1
    while left:
        left_before = left
        for drone in range(len(routes)):
            while t.place[drone] <= routes[drone, 0]:
                place = t.place[drone]
                point = routes[drone, place]
                leg, task = point // 2, p.task[point]
                ready = ready_at(p, t, leg)
                if ready == np.inf:
                    break
                arrival = t.finish[drone] + hop(p, drone, before(p, routes, drone, place), point)
                if place == 1 and p.grounded[drone]:
                    t.launch[drone] += max(0.0, ready - arrival)
                t.finish[drone] = t.leg_end[leg] = max(ready, arrival) + p.work[drone, leg]
                if t.leg_end[leg] > p.deadline[leg]:
                    return False
                t.task_end[task] = max(t.task_end[task], t.leg_end[leg])
                t.pending[task] -= 1
                t.place[drone] += 1
                left -= 1
        if left == left_before:
            return False
    for drone in range(len(routes)):
        last = routes[drone, 0] + 1
        t.finish[drone] += hop(p, drone, before(p, routes, drone, last), entry(p, routes, drone, last))
        if last > 1 and t.finish[drone] - t.launch[drone] > p.endurance[drone]:
            return False
    return True
