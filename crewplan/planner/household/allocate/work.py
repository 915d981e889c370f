"""What an allocator is given, and the check of its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from crewplan.core.actions import Action
from crewplan.core.things import Area, Ring
from crewplan.geometry.relations import to_box
from crewplan.planner.belief import Belief
from crewplan.planner.household.allocate.travel import SETTING_OFF, Travel, travel_on
from crewplan.planner.household.jobs import Job

#: A metre counts for this share of a step, which only breaks ties.
METRE = 0.02
#: The steps to the next viewpoint.
TO_EXPLORE = 1.5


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
    #: Its load, if that takes two robots. Whoever is given the work is sent a helper.
    joint: str | None = None

    @cached_property
    def needs_hand(self) -> bool:
        return any(action.verb == "PickupObject" for action in self.script)


@dataclass(frozen=True)
class Fleet:
    """The working robots, as an allocator sees them."""

    belief: Belief
    #: The steps to add for a robot that keeps failing at an action.
    handicap: Callable[[str, Action], int]
    #: A robot's speed, where the usual one is 1.
    pace: Callable[[str], float]
    #: The floor plan, as in the briefing.
    floor: tuple[Ring, ...] = ()
    rooms: tuple[Area, ...] = ()

    @cached_property
    def travel(self) -> Travel:
        return travel_on(self.floor, self.rooms)

    @property
    def robots(self) -> list[str]:
        return list(self.belief.robots)

    def can(self, robot: str, work: Work) -> bool:
        """Whether the robot has the skills, the trust and the free hand that the work needs."""
        return robot in work.able and not (work.needs_hand and self.belief.robots[robot].holding)

    def seconds_to(self, robot: str, name: str) -> float:
        """Estimate the seconds that the robot must drive, round walls and furniture, to reach a thing."""
        seen = self.belief.robots[robot]
        if name in seen.in_reach or self.belief.carrier(name):
            return 0.0
        metres = self.travel.site(self.belief.things[name].box).metres[self.travel.cell(seen.position)]
        return SETTING_OFF + float(metres) / self.pace(robot)

    def steps_to(self, robot: str, work: Work) -> float:
        """Estimate the steps before the robot can take the work's first action."""
        first, seen = work.script[0], self.belief.robots[robot]
        if not first.args:
            return TO_EXPLORE
        thing = self.belief.things[first.args[0]]
        far = not (thing.held_by or thing.name in seen.in_reach)
        return far * (1 + METRE * to_box(seen.position, thing.box) / self.pace(robot)) + self.handicap(
            robot, first
        )


def fault_in_assignment(answer: object, works: Sequence[Work], fleet: Fleet) -> str | None:
    """Say how a user's allocator has broken the contract, if it has."""
    if not isinstance(answer, Mapping):
        return f"must return a dict of robots' names to their work, not {answer!r:.80}"
    taken: dict[Work, str] = {}
    for robot, work in answer.items():
        if robot not in fleet.robots:
            return f"named the robot {robot!r:.80}; the working robots are {', '.join(fleet.robots)}"
        if work is None:
            continue
        if not (isinstance(work, Work) and work in works):
            return f"gave {robot} {work!r:.80}, which is not one of this step's works"
        if not fleet.can(robot, work):
            return f"gave {robot} work that it cannot do ({work.job}). Ask fleet.can(robot, work) first"
        if taken.setdefault(work, robot) != robot and work.job:
            return f"gave the same work to {taken[work]} and {robot} ({work.job})"
    due = (work for work in works if work.job and not work.optional)
    if not taken and all(work.job for work in works):
        # Were all to idle, the team would take it that nothing is left to do.
        for work, robot in product(due, fleet.robots):
            if fleet.can(robot, work):
                return f"left every robot idle, though {robot} could {work.job}"
    return None
