"""Sharing work among robots for the earliest finish, by playing the rest of it through in steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from crewplan.core.actions import Action
from crewplan.planner.belief import Belief
from crewplan.planner.household.distances import between, to_box
from crewplan.planner.household.jobs import Job
from crewplan.planner.household.skills import SAME_SPOT

#: How many first moves are tried for each robot.
_CHOICES = 3
#: A metre counts for this share of a step, which only breaks ties.
METRE = 0.02
#: Where a robot is after exploring.
_ANYWHERE = ""


@dataclass(frozen=True, eq=False)
class Work:
    """A job with its remaining actions. Exploring has no job."""

    job: Job | None
    script: Sequence[Action]
    #: The robots that can do it.
    able: frozenset[str]
    #: Whether its robot already carries the thing.
    loaded: bool = False
    #: The steps of new work that it is expected to turn up.
    turns_up: float = 0.0
    #: A favour to another robot, which would otherwise do this itself.
    optional: bool = False
    #: Whether the job has more to it than this.
    partial: bool = False

    @cached_property
    def needs_hand(self) -> bool:
        return any(action.verb == "PickupObject" for action in self.script)


@dataclass
class Sharer:
    """What a way of sharing out one step's work is given."""

    _belief: Belief
    _works: Sequence[Work]
    #: The steps to add for a robot that keeps failing at an action.
    _handicap: Callable[[str, Action], int]
    _pace: Callable[[str], float]

    def __post_init__(self) -> None:
        self._robots = list(self._belief.robots)


class Scheduler(Sharer):
    def __post_init__(self) -> None:
        super().__post_init__()
        self._reach = {robot: set(seen.in_reach) for robot, seen in self._belief.robots.items()}
        self._trips: dict[tuple[str, str | None, str], float] = {}

    def assign(self) -> dict[str, Work | None]:
        """Each robot's next piece of work. Choices are improved two robots at a time."""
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
        full = self._belief.robots[robot].holding is not None
        able = [w for w in self._works if robot in w.able and not (full and w.needs_hand)]
        able.sort(key=lambda work: self._approach(robot, None, work))
        further = able[_CHOICES:]
        special = [work for work in further if work.optional or work.turns_up or work.loaded]
        longest = sorted(further, key=lambda work: len(work.script))[-1:]
        # With little to choose from, leaving it to another robot is a choice too.
        return [*able[:_CHOICES], *special[:_CHOICES], *longest, *[None] * (len(able) < 2)]

    def _play(self, given: Mapping[str, Work]) -> tuple[float, dict[str, Work]]:
        """The cost of starting as given and going on greedily, and every robot's first work."""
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
            now = clock[robot] + self._handicap(robot, work.script[0])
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
                if action.verb == "PutObject":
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
        return self._trip(robot, at, first.args[0]) if first.args else 1.5

    def _trip(self, robot: str, at: str | None, target: str) -> float:
        """The steps to get in reach of the target, from where the robot is now or from beside a thing."""
        key = robot if at is None else "", at, target
        if key not in self._trips:
            things = self._belief.things
            if not target or things[target].held_by:
                trip = 0.0
            elif at is None:
                away = to_box(self._belief.robots[robot].position, things[target].box)
                trip = (target not in self._reach[robot]) * (1 + METRE * away / self._pace(robot))
            else:
                away = between(things[at].box, things[target].box) if at else 3.0
                trip = (away > SAME_SPOT) + METRE * away
            self._trips[key] = trip
        return self._trips[key]
