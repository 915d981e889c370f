"""Sharing work in a house, where there is too much of it to play through: the cheapest pairing goes first."""

import math
from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from crewplan.planner.household.schedule import METRE, Sharer, Work

# All in steps. Long work starts early, so that the team finishes together.
_FOR_EACH_ACTION = -0.3
_LOADED, _SEARCH, _FAVOUR = -10.0, -0.5, 5.0
#: For each robot that is already bound for the same place.
_QUEUEING = 0.15
#: The most robots that are sent to one thing at once.
_CROWD = 5


class Dispatcher(Sharer):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._exploring = next((work for work in self._works if not work.job), None)
        self._works = [work for work in self._works if work.job]
        self._firsts = [work.script[0].args[0] for work in self._works]

    def assign(self) -> dict[str, Work | None]:
        """Each robot's next piece of work."""
        given: dict[str, Work | None] = dict.fromkeys(self._robots)
        costs = self._costs()
        for row in self._scouts(costs):
            given[self._robots[row]], costs[row] = self._exploring, np.inf
        firsts, lasts = np.array(self._firsts), np.array([work.script[-1].args[0] for work in self._works])
        crowd: Counter[str] = Counter()
        doubted = set()
        while costs.min(initial=np.inf) < np.inf:
            row, column = divmod(int(costs.argmin()), len(self._works))
            robot, work, first = self._robots[row], self._works[column], self._firsts[column]
            if (row, column) not in doubted and (handicap := self._handicap(robot, work.script[0])):
                doubted.add((row, column))
                costs[row, column] += handicap
                continue
            given[robot] = work
            costs[row] = costs[:, column] = np.inf
            costs[:, lasts == lasts[column]] += _QUEUEING
            crowd[first] += 1
            if crowd[first] == _CROWD:
                costs[:, firsts == first] = np.inf
        return given

    def _scouts(self, costs: NDArray[np.float64]) -> list[int]:
        """Those who explore though there is work: the more of them, the more of the house is unseen."""
        if self._exploring is None:
            return []
        unexplored = max(seen.unexplored for seen in self._belief.robots.values())
        best = costs.min(axis=1, initial=np.inf)
        least_needed = np.argsort(-best, kind="stable")[: max(math.ceil(unexplored * len(best)), 1)]
        return [row for row in least_needed.tolist() if best[row] > 0]

    def _costs(self) -> NDArray[np.float64]:
        """For each robot (rows) and work (columns). Infinite where the robot cannot take it."""
        things, robots, works = self._belief.things, self._belief.robots, self._works
        sites = np.array([things[name].box.ground for name in self._firsts]).reshape(-1, 2)
        away = np.linalg.norm(np.array([seen.position for seen in robots.values()])[:, None] - sites, axis=2)
        costs: NDArray[np.float64] = 1 + METRE * away / [[self._pace(robot)] for robot in robots]
        by_first, by_able = defaultdict(list), defaultdict(list)
        for column, work in enumerate(works):
            by_first[self._firsts[column]].append(column)
            by_able[work.able].append(column)
        needs_hand = np.array([work.needs_hand for work in works], dtype=bool)
        for row, seen in enumerate(robots.values()):
            costs[row, [column for name in seen.in_reach for column in by_first.get(name, ())]] = 0
            if seen.holding:
                costs[row, needs_hand] = np.inf
        for able, columns in by_able.items():
            costs[np.ix_(np.array([robot not in able for robot in robots]), np.array(columns))] = np.inf
        costs += [
            _FOR_EACH_ACTION * len(w.script)
            + _LOADED * w.loaded
            + _SEARCH * bool(w.turns_up)
            + _FAVOUR * w.optional
            for w in works
        ]
        return costs
