"""Order tasks and give them to robots for the earliest finish, by simulated annealing.

A schedule is a list of tasks, each after those that it depends on, with a robot for each and a second for a
joint load. Every robot takes its own tasks in the order of the list, as early as it can.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats, Ints
from crewplan.planner.household.allocate.travel import SETTING_OFF

NONE = -1
#: The columns of `Problem.times` and `Problem.links`. `forecast.Task` explains them.
ARM, METRES, RELEASE, LAG, LAST_PART, TAIL = range(6)
AFTER, GATE, GATE_AT_START, HAND, JOINT, ROAMS = range(6)
#: The seconds that it costs a robot to put its load aside for another, and to fetch it again.
_JUGGLING = 25.0
#: Beside the finish, the weights of the robots' and the tasks' mean ends. They keep slack for surprises.
_ROBOT_ENDS, _TASK_ENDS = 0.4, 0.2
#: The weight of each second of driving with an empty hand, which settles ties.
_DRIVING = 0.05
#: The first temperature, as a share of the cost.
_HEAT = 0.02


class Problem(NamedTuple):
    #: A row for each task.
    times: Floats
    links: Ints
    #: Whether each robot (rows) can do each task (columns), or help to carry its load.
    able: NDArray[np.bool_]
    can_help: NDArray[np.bool_]
    #: The metres to each task's start (columns), from each robot and then from each task's end (rows).
    trips: Floats
    #: The seconds to add if a robot takes a task first.
    first_costs: Floats
    speeds: Floats
    #: For each robot, the task that frees its hand. `NONE` if that is free, and past the last if none does.
    loads: Ints


class Schedule(NamedTuple):
    order: Ints
    #: By task. `NONE` is filled in with the best choice.
    robots: Ints
    helpers: Ints
    starts: Floats
    ends: Floats


def improve(problem: Problem, schedule: Schedule, tries: int) -> None:
    """Complete a schedule and improve it in place. The same input gives the same result."""
    robots, tasks = problem.able.shape
    clocks, places = np.zeros(robots), np.zeros((2, robots), np.intp)
    kept, best = np.zeros((2, 3, tasks), np.intp)
    _anneal(problem, schedule, tries, clocks, places, kept, best)


@inner
def _arrival(p: Problem, task: int, robot: int, clocks: Floats, places: Ints) -> float:
    at, load = places[0, robot], places[1, robot]
    metres = p.trips[at, task]
    time: float = clocks[robot] + (SETTING_OFF + metres / p.speeds[robot] if metres > 0 else 0.0)
    if clocks[robot] == 0:
        time += p.first_costs[robot, task]
    return time + _JUGGLING if p.links[task, HAND] and load != NONE and load != task else time


@compiled
def _soonest(p: Problem, task: int, lifter: int, clocks: Floats, places: Ints) -> int:
    """Return the robot that can be at a task first or, given its `lifter`, the helper that can."""
    best, soonest = 0, math.inf
    for robot in range(len(clocks)):
        fits = p.able[robot, task] if lifter == NONE else p.can_help[robot, task] and robot != lifter
        time = _arrival(p, task, robot, clocks, places) if fits else math.inf
        if time < soonest:
            best, soonest = robot, time
    return best


@compiled
def _play(p: Problem, s: Schedule, clocks: Floats, places: Ints) -> float:
    """Work out when each task starts and ends, and return the schedule's cost."""
    team = len(clocks)
    for robot in range(team):
        clocks[robot], places[0, robot], places[1, robot] = 0.0, robot, p.loads[robot]
    finish = total = driving = 0.0
    for task in s.order:
        if s.robots[task] == NONE:
            s.robots[task] = _soonest(p, task, NONE, clocks, places)
        robot = helper = s.robots[task]
        time = _arrival(p, task, robot, clocks, places)
        driving += time - clocks[robot]
        time = max(time, p.times[task, RELEASE])
        if p.links[task, JOINT]:
            if s.helpers[task] == NONE:
                s.helpers[task] = _soonest(p, task, robot, clocks, places)
            helper = s.helpers[task]
            time = max(time, _arrival(p, task, helper, clocks, places))
        after, gate = p.links[task, AFTER], p.links[task, GATE]
        if after != NONE:
            time = max(time, s.ends[after] + p.times[task, LAG])
        s.starts[task] = time
        time += p.times[task, ARM] + p.times[task, METRES] / min(p.speeds[robot], p.speeds[helper])
        if gate != NONE:
            opens = s.starts[gate] if p.links[task, GATE_AT_START] else s.ends[gate]
            time = max(time, opens + p.times[task, LAST_PART])
        s.ends[task] = clocks[robot] = clocks[helper] = time
        if not p.links[task, ROAMS]:
            places[0, robot] = places[0, helper] = team + task
        for each in (robot, helper):
            if places[1, each] == task:
                places[1, each] = NONE
        finish, total = max(finish, time + p.times[task, TAIL]), total + time
    busy = 0.0
    for robot in range(team):
        busy += clocks[robot]
    return finish + _ROBOT_ENDS * busy / team + _TASK_ENDS * total / len(s.order) + _DRIVING * driving


@inner
def _depends(p: Problem, later: int, earlier: int) -> bool:
    return bool(p.links[later, AFTER] == earlier or p.links[later, GATE] == earlier)


@compiled
def _move(p: Problem, order: Ints, at: int, to: int) -> None:
    """Move a task along the list, as far as its dependencies allow."""
    task, way = order[at], 1 if to > at else -1
    while at != to and not (_depends(p, order[at + way], task) or _depends(p, task, order[at + way])):
        order[at], at = order[at + way], at + way
    order[at] = task


@compiled
def _change(p: Problem, s: Schedule, luck: int) -> None:
    """Make one change, as the digits of a random number say."""
    team, count = p.able.shape
    kind, at, to, robot = luck % 4, luck // 4 % count, luck // 4096 % count, luck // 4194304 % team
    task, other = s.order[at], s.order[to]
    if kind == 0:
        one, two = s.robots[task], s.robots[other]
        if p.able[two, task] and p.able[one, other]:
            s.robots[task], s.robots[other], s.helpers[other] = two, one, NONE
        _move(p, s.order, at, to)
        if to != at and s.order[to] == task:
            _move(p, s.order, to - 1 if to > at else to + 1, at)
    else:
        if kind > 1:
            s.robots[task] = robot if kind == 2 and p.able[robot, task] else NONE
        _move(p, s.order, at, to)
    s.helpers[task] = NONE


@inner
def _copy(s: Schedule, kept: Ints, restore: bool) -> None:
    for task in range(len(s.order)):
        if restore:
            s.order[task], s.robots[task], s.helpers[task] = kept[0, task], kept[1, task], kept[2, task]
        else:
            kept[0, task], kept[1, task], kept[2, task] = s.order[task], s.robots[task], s.helpers[task]


@compiled
def _anneal(
    p: Problem, s: Schedule, tries: int, clocks: Floats, places: Ints, kept: Ints, best: Ints
) -> None:
    cost = least = _play(p, s, clocks, places)
    _copy(s, kept, False)
    _copy(s, best, False)
    luck = 1
    for left in range(tries, 0, -1):
        luck = luck * 48271 % 2147483647
        _change(p, s, luck)
        luck = luck * 48271 % 2147483647
        allowed = -_HEAT * least * (left / tries) ** 2 * math.log(luck / 2147483647)
        trial = _play(p, s, clocks, places)
        _copy(s, kept, trial > cost + allowed)
        if trial <= cost + allowed:
            cost = trial
        if trial < least - 1e-6:
            least = trial
            _copy(s, best, False)
    _copy(s, best, True)
    _play(p, s, clocks, places)
