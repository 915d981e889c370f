"""The two routes that a robot plans: to its goal, and out of the way of those who outrank it."""

import math
from typing import Any

from crewplan.envs.motion.barriers import dot, size
from crewplan.envs.motion.search import charge, charge_lane, search, take_route
from crewplan.envs.motion.tables import HORIZON, RETURNING, Chart, Scratch, Sensed, news_of
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats

#: A robot's centre is in the way within this many metres of another's, and of another's route.
BODY_WIDTH, LANE = 0.46, 0.49
# Tolls for entering a cell, in metres of route. _BARRED is more than any detour.
_BARRED, _STANDING, _MOVING, _PERSON, _ONCOMING, _BERTH, _CHANGE = 1e3, 1.5, 0.2, 0.6, 0.25, 0.08, 0.03
# Fees for ending on a cell.
_TAKEN, _IN_A_LANE, _CRAMPED = 5.0, 1.0, 2.0
_NEAR_PERSON, _NEAR_ROBOT, _CONTACT = 0.9, 0.7, 0.41


@inner
def berth(here: complex, other: complex) -> float:
    """How near to another robot's centre a robot drives. It may move away from one that is too near."""
    return min(BODY_WIDTH, size(other - here) - 0.02)


@compiled
def plan_route(
    me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, seniors: int, goal: Floats,
    to_go: Floats,
) -> None:  # fmt: skip
    """Route the robot to its goal: round the others where that is cheap, and otherwise through them."""
    tolls, ends, closed = scratch.tolls, scratch.ends, scratch.closed[robot]
    # The fee for ending is infinite off the goal, whatever is left in `ends` there.
    tolls[:], ends[me.first_end : me.last_end + 1] = _CHANGE * (me.length > 0), 0.0
    for cell in range(len(tolls) if me.fenced else 0):
        tolls[cell] += closed[cell]
    for k in range(me.at, me.length):
        tolls[me.route[k]] = closed[me.route[k]] if me.fenced else 0.0
    _charge_bodies(robot, chart, sensed, scratch, _BARRED if me.mode == RETURNING else _STANDING)
    for index in range(seniors):
        news = news_of(sensed, robot, scratch.seniors[index])
        charge_lane(chart, ends, news.route[news.length - 1], _TAKEN)
        for k in range(1, min(news.length, 2 * HORIZON)):
            cell = news.route[k]
            charge_lane(chart, ends, cell, _IN_A_LANE)
            if to_go[cell] > to_go[news.route[k - 1]]:
                charge_lane(chart, tolls, cell, _ONCOMING)
                charge(chart, tolls, chart.cells[cell], _NEAR_ROBOT, _BERTH)
    end = search(chart, scratch, me.cell, goal, to_go, True)
    take_route(me, scratch, end if end >= 0 and scratch.costs[end] < _BARRED else -1)


@compiled
def plan_escape(
    me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, seniors: int, pusher: int,
    to_go: Floats, has_goal: bool,
) -> None:  # fmt: skip
    """Route the robot to the nearest cell that is clear of the pusher's route, and of all that outrank that.

    It goes just below the pusher's rank, so that those behind make way in turn. If the only way out is
    through a senior, it goes just above that one's.
    """
    tolls, ends, rank = scratch.tolls, scratch.ends, news_of(sensed, robot, pusher).rank
    for cell in range(len(ends)):
        tolls[cell], ends[cell] = scratch.closed[robot, cell], 0.0
    _charge_bodies(robot, chart, sensed, scratch, _STANDING)
    for index in range(seniors):
        other = scratch.seniors[index]
        news, place = news_of(sensed, robot, other), sensed.places[robot, other]
        for k in range(news.length):
            fee = math.inf if other == pusher or (news.rank > rank and k < HORIZON) else _IN_A_LANE
            charge_lane(chart, ends, news.route[k], fee)
        if news.rank >= rank and not math.isnan(place.real):
            charge(chart, tolls, place, max(berth(sensed.places[robot, robot], place), _CONTACT), _BARRED)
    for cell in range(len(ends) if has_goal else 0):
        ends[cell] += min(max(to_go[cell] - to_go[me.cell] + 1.0, 0.0) / 2, _CRAMPED)
    end = search(chart, scratch, me.cell, to_go, to_go, False)
    last_resort = end < 0
    if last_resort:
        _charge_last_resort(robot, chart, sensed, scratch, seniors, pusher)
        end = search(chart, scratch, me.cell, to_go, to_go, False)
    rank -= 1e-2
    if end >= 0 and scratch.costs[end] >= _BARRED:
        # Backing the other out by one body's length would only lead to the same again.
        for cell in range(len(ends)):
            ends[cell] += _CRAMPED * (_ways_out(chart, cell) < 6)
        end = search(chart, scratch, me.cell, to_go, to_go, False)
        rank = _rank_to_pass(robot, chart, sensed, scratch, seniors, end, rank) + 0.1
    if end >= 0:
        take_route(me, scratch, end)
        me.rank, me.pusher = rank - 1e-5 * robot, pusher
        if last_resort:  # It is not out of the way there, so getting there is no progress.
            me.whole = False


@inner
def _charge_last_resort(
    robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, seniors: int, pusher: int
) -> None:
    """With no cell clear of every route, prefer one clear of the pusher's, and else one far along it."""
    scratch.ends[:] = 0.0
    for index in range(seniors):
        news = news_of(sensed, robot, scratch.seniors[index])
        for k in range(news.length):
            fee = _TAKEN + news.length - k if scratch.seniors[index] == pusher else _IN_A_LANE
            charge_lane(chart, scratch.ends, news.route[k], fee)


@inner
def _charge_bodies(robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, standing: float) -> None:
    robots = len(sensed.heard)
    for other in range(sensed.places.shape[1]):
        place = sensed.places[robot, other]
        if other == robot or math.isnan(place.real):
            continue
        if other >= robots:
            charge(chart, scratch.tolls, place, _NEAR_PERSON, _PERSON)
            charge(chart, scratch.ends, place, _NEAR_PERSON, _IN_A_LANE)
        elif size(sensed.motions[robot, other]) > 0.15:
            charge(chart, scratch.tolls, place, BODY_WIDTH, _MOVING)
        else:
            charge(chart, scratch.tolls, place, BODY_WIDTH, standing)
            charge(chart, scratch.ends, place, BODY_WIDTH, _TAKEN)


@inner
def _ways_out(chart: Chart, cell: int) -> int:
    ways = 0
    for way in range(8):
        ways += chart.steps[cell, way] < math.inf
    return ways


@inner
def _rank_to_pass(
    robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, seniors: int, end: int, rank: float
) -> float:
    """The highest rank among the seniors that stand on the route to `end`."""
    while end >= 0:
        for index in range(seniors):
            offset = sensed.places[robot, scratch.seniors[index]] - chart.cells[end]
            if dot(offset, offset) < LANE * LANE:
                rank = max(rank, news_of(sensed, robot, scratch.seniors[index]).rank)
        end = scratch.parents[end]
    return rank
