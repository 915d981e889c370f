"""Share out one step's work among the robots: by lookahead in a room, and greedily in a house."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from crewplan.core.actions import Action
from crewplan.geometry.relations import between, to_box
from crewplan.planner.household.allocate.work import METRE, TO_EXPLORE, Fleet, Work
from crewplan.planner.household.skills.method import PUTTING
from crewplan.planner.household.skills.placing import SAME_SPOT

#: How many first moves are tried for each robot.
_CHOICES = 3
#: Where a robot is after exploring.
_ANYWHERE = ""

# The greedy allocator's weights, in steps. Long work starts early, so that the team finishes together.
_FOR_EACH_ACTION = -0.3
_LOADED, _SEARCH, _FAVOUR = -10.0, -0.5, 5.0
#: For each robot that is already bound for the same place.
_QUEUEING = 0.15
#: The most robots that are sent to one thing at once.
_CROWD = 5


class LookaheadAllocator:
    """Plays the rest of the work through in steps, and picks the first moves that finish it earliest."""

    def assign(self, works: Sequence[Work], fleet: Fleet) -> dict[str, Work | None]:
        """Start from a greedy choice, and improve it two robots at a time."""
        self._works, self._fleet, self._belief, self._robots = works, fleet, fleet.belief, fleet.robots
        self._reach = {robot: set(seen.in_reach) for robot, seen in self._belief.robots.items()}
        self._trips: dict[tuple[str, str | None, str], float] = {}
        firsts = self._play({})[1]
        best = self._play(firsts)[0]
        choices = {robot: self._choices(robot) for robot in self._robots}
        pairs = dict.fromkeys(zip(self._robots, self._robots[1:] + self._robots[:1], strict=True))
        for one, other in list(pairs)[: 1 if len(self._robots) == 2 else None]:
            for first, second in product(choices[one], choices[other]):
                trial = {robot: work for robot, work in firsts.items() if work not in (first, second)}
                if first is second and one != other:
                    continue
                score, played = self._play(trial | {r: w for r, w in ((one, first), (other, second)) if w})
                if score < best - 1e-9:
                    best, firsts = score, played
        return {robot: firsts.get(robot) for robot in self._robots}

    def _choices(self, robot: str) -> list[Work | None]:
        able = [work for work in self._works if self._fleet.can(robot, work)]
        able.sort(key=lambda work: self._approach(robot, None, work))
        further = able[_CHOICES:]
        special = [work for work in further if work.optional or work.turns_up or work.loaded]
        longest = sorted(further, key=lambda work: len(work.script))[-1:]
        # With little to choose from, leaving it to another robot is a choice too.
        return [*able[:_CHOICES], *special[:_CHOICES], *longest, *[None] * (len(able) < 2)]

    def _play(self, given: Mapping[str, Work]) -> tuple[float, dict[str, Work]]:
        """Start as given and go on greedily. Return the cost, and each robot's first work."""
        clock = dict.fromkeys(self._robots, 0.0)
        at: dict[str, str | None] = dict.fromkeys(self._robots)
        full = {robot for robot in self._robots if self._belief.robots[robot].holding}
        opened: dict[Action, float] = {}
        firsts: dict[str, Work] = {}
        left = [work for work in self._works if not work.optional and work not in given.values()]
        queue = sorted(given.items(), key=lambda entry: not entry[1].optional)
        follow_ups, finish, asked_for = [], 0.0, 0.0
        while queue or (queue := self._next(left, clock, at, full)):
            robot, work = queue.pop(0)
            left = [other for other in left if other is not work]
            firsts.setdefault(robot, work)
            now = clock[robot] + self._fleet.handicap(robot, work.script[0])
            for action in work.script:
                target = action.args[0] if action.args else _ANYWHERE
                if action.verb == "OpenObject" and opened.get(action, now + 2) <= now + 1:
                    now = max(now + self._trip(robot, at[robot], target), opened[action])
                else:
                    now += self._trip(robot, at[robot], target) + 1
                    if action.verb == "OpenObject":
                        opened[action] = now
                if self._trip(robot, at[robot], target) >= 1 or not target:
                    at[robot] = target
                if action.verb in PUTTING:
                    full.discard(robot)
                    finish = max(finish, now + (Action("OpenObject", action.args) in opened))
                elif action.verb == "PickupObject":
                    full.add(robot)
            clock[robot] = now
            asked_for += now * (work.job is not None and work.job.purpose is None)
            if work.turns_up:
                follow_ups.append((now, work.turns_up))
        for known_at, steps in sorted(follow_ups):
            robot = min(clock, key=clock.__getitem__)
            clock[robot] = max(clock[robot], known_at) + steps
        # The finish matters most; then the total of work; then doing what was asked before any chore.
        cost = max(finish, *clock.values()) + 0.1 * sum(clock.values()) + 0.001 * asked_for
        return cost + 10 * len(left), firsts

    def _next(
        self, left: list[Work], clock: dict[str, float], at: dict[str, str | None], full: set[str]
    ) -> list[tuple[str, Work]]:
        options = [
            (clock[robot] + self._approach(robot, at[robot], work) - work.loaded, order, robot)
            for robot in self._robots
            for order, work in enumerate(left)
            if robot in work.able and not (work.needs_hand and robot in full)
        ]
        if not options:
            return []
        _, order, robot = min(options)
        return [(robot, left[order])]

    def _approach(self, robot: str, at: str | None, work: Work) -> float:
        first = work.script[0]
        return self._trip(robot, at, first.args[0]) if first.args else TO_EXPLORE

    def _trip(self, robot: str, at: str | None, target: str) -> float:
        """The steps to get in reach of the target, from where the robot is now or from beside a thing."""
        key = robot if at is None else "", at, target
        if key not in self._trips:
            things = self._belief.things
            if not target or things[target].held_by:
                trip = 0.0
            elif at is None:
                away = to_box(self._belief.robots[robot].position, things[target].box)
                trip = (target not in self._reach[robot]) * (1 + METRE * away / self._fleet.pace(robot))
            else:
                away = between(things[at].box, things[target].box) if at else 3.0
                trip = (away > SAME_SPOT) + METRE * away
            self._trips[key] = trip
        return self._trips[key]


class GreedyAllocator:
    """Makes the cheapest pairing of robot and work first. A house has too much work to play through."""

    def assign(self, works: Sequence[Work], fleet: Fleet) -> dict[str, Work | None]:
        self._fleet, self._belief, self._robots = fleet, fleet.belief, fleet.robots
        self._exploring = next((work for work in works if not work.job), None)
        self._works = [work for work in works if work.job]
        self._firsts = [work.script[0].args[0] for work in self._works]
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
            if (row, column) not in doubted and (handicap := self._fleet.handicap(robot, work.script[0])):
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
        """Pick the robots that explore though there is work, in proportion to the unseen part."""
        if self._exploring is None:
            return []
        unexplored, able = self._belief.unexplored, self._exploring.able
        best = costs.min(axis=1, initial=np.inf)
        least_needed = np.argsort(-best, kind="stable")[: max(math.ceil(unexplored * len(best)), 1)]
        return [row for row in least_needed.tolist() if best[row] > 0 and self._robots[row] in able]

    def _costs(self) -> NDArray[np.float64]:
        """Return the cost of each work (columns) to each robot (rows), infinite where it cannot take it."""
        things, robots, works = self._belief.things, self._belief.robots, self._works
        sites = np.array([things[name].box.ground for name in self._firsts]).reshape(-1, 2)
        away = np.linalg.norm(np.array([seen.position for seen in robots.values()])[:, None] - sites, axis=2)
        costs: NDArray[np.float64] = 1 + METRE * away / [[self._fleet.pace(robot)] for robot in robots]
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
