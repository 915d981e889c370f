"""Reserve routes for a whole team: a list of moves (see `weaving`) that takes each robot to its goal.

Robots are woven in one by one, and one that fails goes first in the next try. That settles nearly every case.
What is left are puzzles, such as a dead end that must be emptied first: for those, robots are sent to random
cells and the weaving starts again from there, and if that fails too the team's moves are searched jointly.
Last, each route is woven anew, which drops the needless moves.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crewplan.envs.motion.joint_search import search_jointly
from crewplan.envs.motion.weaving import weave
from crewplan.geometry.routes import Floats, Ints, Roadmap

# Prices in metres of route. Nine idle robots out of their places cost less than one missed goal.
_MISSED_GOAL = 1e6
_OUT_OF_PLACE = 1e5
_OFF_SEAT = 1e3
# Factors on a step beside a wall or furniture, and on one that would make a robot step aside.
_TIGHT = 1.15
_DISTURBING = 2.5

#: Tries, times the square of the team's size: the joint search covers less as a team grows.
_SHUFFLES = 8
_SEATINGS = 60
#: A larger team's puzzle could take minutes. It has a wide floor, so a few plain tries serve.
_MOST_TO_SEARCH, _LARGE_TEAMS_TRIES = 8, 6
_NO_MOVES = np.empty((0, 3), np.intp)


@dataclass(frozen=True)
class Plan:
    moves: Ints
    #: Where each robot is after them.
    cells: list[int]


def reserve(
    roadmap: Roadmap, cells: Sequence[int], goals: Mapping[int, Floats], keep: Mapping[int, NDArray[np.bool_]]
) -> Plan:
    """Moves that bring as many robots as possible to their goals, and then to the cells that they keep."""
    ends = np.zeros((len(cells), len(roadmap.cells)))
    for robot, kept in keep.items():
        ends[robot] = np.where(kept, 0.0, _OUT_OF_PLACE)
    for robot, goal in goals.items():
        ends[robot] = np.minimum(goal - goal.min(initial=0.0), _MISSED_GOAL)
    return _Puzzle(roadmap, list(cells), ends).solve()


class _Puzzle:
    def __init__(self, roadmap: Roadmap, cells: list[int], ends: Floats) -> None:
        self._roadmap, self._ends = roadmap, ends
        #: The price of missed goals and places, with no regard to distance.
        self._losses = (ends // _OUT_OF_PLACE).astype(np.intp)
        self._robots = list(range(len(cells)))
        self._start = Plan(_NO_MOVES, cells)
        beside_edge = np.isinf(roadmap.lengths).any(axis=1)
        self._steps = roadmap.lengths * np.where(beside_edge, _TIGHT, 1.0)[roadmap.around]

    def solve(self) -> Plan:
        least = self._loss(self._ends.argmin(axis=1).tolist())
        order = self._first_order()
        plan = self._in_turn(self._start, order, self._ends)
        if plan and self._loss(plan.cells) == least:
            return plan
        if len(self._robots) > _MOST_TO_SEARCH:
            return self._goals_first(plan or self._start, order)
        return self._tidy(self._search(plan or self._start, order))

    def _goals_first(self, best: Plan, order: list[int]) -> Plan:
        """Retry a few times with idle robots giving way, until no goal is missed."""
        order = sorted(order, key=lambda robot: self._ends[robot].max() < _MISSED_GOAL)
        for _ in range(_LARGE_TEAMS_TRIES):
            if self._ends[self._robots, best.cells].max() < _MISSED_GOAL:
                break
            plan = self._in_turn(self._start, order, self._ends)
            if plan and self._loss(plan.cells) < self._loss(best.cells):
                best = plan
        return best

    def _loss(self, cells: list[int]) -> int:
        return int(self._losses[self._robots, cells].sum())

    def _first_order(self) -> list[int]:
        """Order the robots: first those that can stay put, then the longest trips, which end the drive."""

        def rank(robot: int) -> float:
            cell, ends = self._start.cells[robot], self._ends[robot]
            if ends[cell] == ends.min():
                return -np.inf
            return -float((self._roadmap.distances(cell) + ends).min())

        return sorted(self._robots, key=rank)

    def _in_turn(self, after: Plan, order: list[int], ends: Floats) -> Plan | None:
        """Go on from `after`, weaving the robots in `order`. The first that fails is moved to its front."""
        moves, cells, failed = _NO_MOVES, list(after.cells), []
        starts = np.array(after.cells)[order]
        for turn, robot in enumerate(order):
            steps = self._sparing(starts[turn + 1 :])
            woven = weave(self._roadmap, moves, starts[:turn], robot, starts[turn], ends[robot], steps)
            if not woven or ends[robot, woven[1]] - ends[robot].min() > _OUT_OF_PLACE / 2:
                failed.append(turn)
            if not woven:
                break
            moves, cells[robot] = woven
        if failed:
            order.insert(0, order.pop(failed[0]))
        return Plan(np.concatenate([after.moves, moves]), cells) if woven else None

    def _sparing(self, cells: Ints) -> Floats:
        """The price of each step, raised near robots on `cells` that have yet to be woven in."""
        if not len(cells):
            return self._steps
        factors = np.ones((len(self._steps), 1))
        factors[self._roadmap.covered[cells]] = _DISTURBING
        return self._steps * factors

    def _search(self, best: Plan, order: list[int]) -> Plan:
        rng = np.random.default_rng(0)
        seatings = self._seatings(rng)
        least = self._loss(seatings[0])
        origin, ends = self._start, self._ends
        for shuffle in range(_SHUFFLES * len(order) ** 2):
            for _ in self._robots:
                if self._loss(best.cells) <= least:
                    return best
                tried = list(order)
                plan = self._in_turn(origin, order, ends)
                if plan and self._loss(plan.cells) < self._loss(best.cells):
                    best = plan
                if order == tried:
                    break
            # Walks from the start and from the best plan so far, of growing length, take turns.
            if shuffle % 3 == 0:
                origin = best if shuffle % 6 else self._start
            if shuffle:
                origin = self._shuffled(origin, rng)
                rng.shuffle(order)
            ends = self._ends
            if shuffle % 2 == 0:
                ends = ends + _OFF_SEAT * (ends.max(axis=1, keepdims=True) > 0)
                seats = seatings[rng.integers(len(seatings))]
                ends[self._robots, seats] = self._ends[self._robots, seats]
        moves, cells = search_jointly(self._roadmap, best.cells, self._losses, least)
        return Plan(np.concatenate([best.moves, moves]), cells)

    def _seatings(self, rng: np.random.Generator) -> list[list[int]]:
        """Find good places for all robots at once, ignoring routes. Each try packs towards one side."""
        room = (self._ends < _OUT_OF_PLACE).sum(axis=1)
        losses = self._losses * _OUT_OF_PLACE
        least = self._loss(losses.argmin(axis=1).tolist())
        found: dict[int, list[list[int]]] = {}
        while sum(map(len, found.values())) < _SEATINGS and len(found.get(least, ())) < 4:
            prices = losses + self._roadmap.cells @ rng.normal(size=2)
            seats = list(self._start.cells)
            for robot in np.argsort(room * rng.lognormal(size=len(room)) - losses.max(axis=1)):
                seats[robot] = seat = int(prices[robot].argmin())
                prices[:, self._roadmap.covered[seat]] = np.inf
            found.setdefault(self._loss(seats), []).append(seats)
        return found[min(found)]

    def _shuffled(self, after: Plan, rng: np.random.Generator) -> Plan:
        """Go on from `after` by sending one robot to a random cell, while the others make way."""
        order = rng.permutation(self._robots).tolist()
        ends = np.zeros_like(self._ends)
        ends[order[0]] = _OFF_SEAT * rng.random(ends.shape[1])
        for _ in self._robots:
            if plan := self._in_turn(after, order, ends):
                return plan
        return after

    def _tidy(self, plan: Plan) -> Plan:
        moves, cells, starts = plan.moves, list(plan.cells), np.array(self._start.cells)
        before = np.inf
        while len(moves) < before:
            before = len(moves)
            for robot in self._robots:
                theirs, others = moves[moves[:, 0] != robot], np.delete(starts, robot)
                woven = weave(
                    self._roadmap, theirs, others, robot, starts[robot], self._ends[robot], self._steps
                )
                assert woven, "the route that it had is still open"
                moves, cells[robot] = woven
        return Plan(moves, cells)
