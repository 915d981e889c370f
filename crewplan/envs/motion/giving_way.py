"""The local rule: keep out of the routes of robots that outrank you, and stop short of any body."""

import math
from typing import Any

from crewplan.envs.motion.barriers import dot, may_be_within, size
from crewplan.envs.motion.routing import LANE, berth
from crewplan.envs.motion.tables import HORIZON, MEMORY, NOBODY, Chart, Scratch, Sensed, news_of
from crewplan.geometry.jit import compiled, inner

#: A robot may cross a senior's route if it gets there this many cells sooner.
_HEAD_START = 6
#: It waits this many cells short of a body, so that the other has room to get out of its way.
_STAND_OFF = 2
#: A robot that has stood for this many ticks no longer counts on staying ahead of a senior.
_HELD_UP = 8


@inner
def list_seniors(robot: int, rank: float, sensed: Sensed, scratch: Scratch, tick: int) -> int:
    """Fill `scratch.seniors` with the travellers above `rank`, but for those who make way for this robot."""
    count = 0
    for other in range(len(sensed.heard)):
        if other != robot and tick - sensed.heard[robot, other] < MEMORY:
            news = news_of(sensed, robot, other)
            if news.length and news.rank > rank and (news.pusher != robot or news.rank > rank + 0.05):
                scratch.seniors[count] = other
                count += 1
    return count


@compiled
def give_way(me: Any, robot: int, chart: Chart, sensed: Sensed, scratch: Scratch, seniors: int) -> int:
    """Lower `me.stop` to where the robot must wait. With nowhere clear, return whom to make way for."""
    here, clear = sensed.places[robot, robot], NOBODY
    left = max(me.length - me.at, 1)
    in_lane_of, highest = NOBODY, -math.inf
    for ahead in range(min(left, HORIZON)):
        k = me.at + ahead
        point = chart.cells[me.route[k]] if ahead else here
        way = chart.cells[me.route[k + 1]] - chart.cells[me.route[k]] if ahead + 1 < left else 0j
        in_a_lane = conflict = False
        for index in range(seniors):
            other = scratch.seniors[index]
            news = news_of(sensed, robot, other)
            behind, theirs = _place_in_lane(point, news, chart)
            if behind < 0:
                continue
            in_a_lane = True
            if way == 0j or (ahead == 0 and me.still >= _HELD_UP):
                meets = behind < HORIZON - 4 or me.length > 0
            elif dot(way, theirs) > 0.6 * size(way) * size(theirs):
                meets = abs(behind - ahead) <= 1
            else:
                meets = behind < ahead + _HEAD_START
            conflict |= meets
            if (ahead == 0 or (meets and in_lane_of == NOBODY)) and news.rank > highest:
                in_lane_of, highest = other, news.rank
        if conflict:
            me.stop = clear if clear > me.at else NOBODY
            return in_lane_of if clear == NOBODY else NOBODY
        if not in_a_lane:
            clear = k
    return NOBODY


@compiled
def stop_short(me: Any, robot: int, chart: Chart, sensed: Sensed) -> None:
    """Lower `me.stop` so that the robot does not drive into another."""
    here = sensed.places[robot, robot]
    for other in range(len(sensed.heard)):
        place = sensed.places[robot, other]
        if other == robot or not size(place - here) < 2.5:
            continue
        near = berth(here, place)
        for k in range(min(me.at + 1, me.length - 1), min(me.stop, me.at + 9) + 1):
            if size(chart.cells[me.route[k]] - place) < near:
                me.stop = k - _STAND_OFF if k - _STAND_OFF > me.at else NOBODY
                break


@inner
def _place_in_lane(point: complex, news: Any, chart: Chart) -> tuple[int, complex]:
    """How many cells along a route a point lies, and the route's direction there; -1 if it is clear of it."""
    if not may_be_within(LANE + 1e-6, point, point, news.low, news.high):
        return -1, 0j
    nearest, least = -1, LANE * LANE
    for k in range(min(news.length, HORIZON)):
        offset = chart.cells[news.route[k]] - point
        if dot(offset, offset) < least:
            nearest, least = k, dot(offset, offset)
    if nearest < 0 or news.length == 1:
        return nearest, 0j
    k = min(nearest, news.length - 2)
    return nearest, chart.cells[news.route[k + 1]] - chart.cells[news.route[k]]
