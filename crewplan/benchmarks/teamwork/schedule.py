"""A task's first solution: list scheduling, with a local search over its priorities.

All times are whole tenths of a second and the search has a fixed seed, so every machine finds the same one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crewplan.benchmarks.teamwork.work import Work
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Ints

#: The most pairings of a leg and a robot that a search weighs, and the most schedules that it makes.
_MOST_PAIRINGS, _MOST_SCHEDULES = 1_500_000, 1500
#: The most that one try changes a priority by.
_NUDGE = 100
_NEVER = 10**9


@dataclass(frozen=True)
class Schedule:
    #: Each robot's legs, in order.
    routes: tuple[tuple[int, ...], ...]
    #: When work begins at each stop of each leg.
    begins: tuple[tuple[int, ...], ...]
    makespan: int


class _Legs(NamedTuple):
    """`Work` as arrays. Every leg has two stops, of which the second may be empty."""

    #: By robot: the drive to each leg from each start and each leg's end, and that between a leg's stops.
    trips: Ints
    carries: Ints
    #: By leg.
    able: Ints
    hands: Ints
    releases: Ints
    arms: Ints
    #: Rows of (stop, earlier leg, its stop, delay). A leg's run from its `first_gates` to the next leg's.
    gates: Ints
    first_gates: Ints


class _Plan(NamedTuple):
    #: By leg and robot: added to the time that the leg would end, when choosing.
    priorities: Ints
    #: By leg: its turn or -1, its lifter and its helper, and when work begins at each stop.
    turns: Ints
    crews: Ints
    begins: Ints
    #: By robot: when it is free, and its row of `trips`.
    free: Ints
    places: Ints


def first_schedule(work: Work) -> Schedule:
    legs = _as_arrays(work)
    count, team = legs.able.shape
    priorities = np.repeat(-_tails(legs)[:, None], team, axis=1)
    plan = _Plan(priorities, *(np.zeros(n, np.intp) for n in (count, (count, 2), (count, 2), team, team)))
    _search(legs, plan, min(_MOST_PAIRINGS // (count * count * team // 2 + 1), _MOST_SCHEDULES))
    order = plan.turns.argsort().tolist()
    routes = (tuple(leg for leg in order if robot in plan.crews[leg]) for robot in range(team))
    begins = (
        tuple(both[: len(leg.stops)]) for leg, both in zip(work.legs, plan.begins.tolist(), strict=True)
    )
    return Schedule(tuple(routes), tuple(begins), int(plan.free.max()))


def _as_arrays(work: Work) -> _Legs:
    gates = [[(n, *gate) for n, stop in enumerate(leg.stops) for gate in stop.gates] for leg in work.legs]
    return _Legs(
        *work.drives,
        np.array([[robot in leg.able for robot in range(len(work.starts))] for leg in work.legs], np.intp),
        np.array([leg.hands for leg in work.legs]),
        np.array([leg.release for leg in work.legs]),
        np.array([[*(stop.duration for stop in leg.stops), 0][:2] for leg in work.legs]),
        np.array([gate for of_leg in gates for gate in of_leg], np.intp).reshape(-1, 4),
        np.cumsum([0, *map(len, gates)]),
    )


def _tails(legs: _Legs) -> Ints:
    """Return the length of the longest chain of work that starts with each leg."""
    own: Ints = legs.arms.sum(axis=1) + legs.carries.min(axis=0)
    tails = own.copy()
    for leg in reversed(range(len(own))):
        for _, earlier, _, delay in legs.gates[legs.first_gates[leg] : legs.first_gates[leg + 1]]:
            tails[earlier] = max(tails[earlier], own[earlier] + delay + tails[leg])
    return tails


@inner
def _try_out(legs: _Legs, plan: _Plan, leg: int) -> int:
    """Give a leg the best crew and times, as if it came next. Return how late that would be, or `_NEVER`."""
    first = last = 0
    for row in range(legs.first_gates[leg], legs.first_gates[leg + 1]):
        earlier, stop = legs.gates[row, 1], legs.gates[row, 2]
        if plan.turns[earlier] < 0:
            return _NEVER
        opens = plan.begins[earlier, stop] + legs.arms[earlier, stop] + legs.gates[row, 3]
        first, last = (max(first, opens), last) if legs.gates[row, 0] == 0 else (first, max(last, opens))
    lifter, carry, priority = -1, 0, 0
    for hand in range(legs.hands[leg]):
        best, least, begin = 0, _NEVER, 0
        for robot in range(len(plan.free)):
            if legs.able[leg, robot] and robot != lifter:
                trip = legs.trips[robot, plan.places[robot], leg]
                there = max(max(plan.free[robot], legs.releases[leg]) + trip, first)
                cost = there + legs.carries[robot, leg] + plan.priorities[leg, robot]
                if cost < least:
                    best, least, begin = robot, cost, there
        if hand == 0:
            lifter = plan.crews[leg, 0] = best
            priority = plan.priorities[leg, best]
        plan.crews[leg, 1], first, carry = best, begin, max(carry, legs.carries[best, leg])
    plan.begins[leg, 0], plan.begins[leg, 1] = first, max(first + legs.arms[leg, 0] + carry, last)
    return int(plan.begins[leg, 1] + legs.arms[leg, 1] + priority)


@compiled
def _dispatch(legs: _Legs, plan: _Plan) -> int:
    """Schedule the most urgent leg, then the next. Return the makespan, with the robots' ends for ties."""
    count, team = legs.able.shape
    for leg in range(count):
        plan.turns[leg] = -1
    for robot in range(team):
        plan.free[robot], plan.places[robot] = 0, robot
    for turn in range(count):
        chosen, least = 0, _NEVER
        for leg in range(count):
            cost = _try_out(legs, plan, leg) if plan.turns[leg] < 0 else _NEVER
            if cost < least:
                chosen, least = leg, cost
        plan.turns[chosen] = turn
        for hand in range(2):
            robot = plan.crews[chosen, hand]
            plan.free[robot], plan.places[robot] = (
                plan.begins[chosen, 1] + legs.arms[chosen, 1],
                team + chosen,
            )
    makespan = total = 0
    for robot in range(team):
        makespan, total = max(makespan, plan.free[robot]), total + plan.free[robot]
    return int(2 * team * makespan + total)


@inner
def _nudge(plan: _Plan, luck: int, sign: int) -> None:
    """Change a leg's priority, for one robot or for all, as the digits of a random number say."""
    count, team = plan.priorities.shape
    leg, only = luck % count, luck // 256 % (2 * team)
    for robot in range(team):
        if only == robot or only >= team:
            plan.priorities[leg, robot] += sign * (luck // 8192 % (2 * _NUDGE + 1) - _NUDGE)


@compiled
def _search(legs: _Legs, plan: _Plan, tries: int) -> None:
    """Keep each pair of random changes that does no harm."""
    least, other = _dispatch(legs, plan), 1
    for _ in range(tries):
        one = other * 48271 % 2147483647
        other = one * 48271 % 2147483647
        _nudge(plan, one, 1)
        _nudge(plan, other, 1)
        cost = _dispatch(legs, plan)
        if cost > least:
            _nudge(plan, one, -1)
            _nudge(plan, other, -1)
        least = min(least, cost)
    _dispatch(legs, plan)
