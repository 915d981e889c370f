"""The team's belief, arranged for rescue work: the rules, the robots, and how long it takes to get about."""

import math
from dataclasses import dataclass
from functools import lru_cache

from crewplan.core.briefing import Briefing
from crewplan.core.observations import Observation, Sighting
from crewplan.geometry.grid import UNREACHABLE, Cell, Distances, Grid
from crewplan.planner.belief import Belief


@dataclass(frozen=True)
class Member:
    """A robot, now or as it is expected to be."""

    name: str
    cell: Cell
    supplies: dict[str, int]
    #: Whom it carries.
    person: str | None = None


def cell_of(thing: Sighting) -> Cell:
    x, y = thing.box.ground
    return round(x), round(y)


class Situation:
    def __init__(self, briefing: Briefing, belief: Belief) -> None:
        self.belief, self.max_steps = belief, briefing.max_steps
        self.grid = Grid.from_floor(briefing.floor)
        rules = briefing.vocabulary.details
        self.speed: int | None = rules["speed"]
        self.reach: float = rules["reach"]
        self.capacity: int = rules["capacity"]
        self.scoop: int = rules["scoop"]
        self.search_range: int = rules["search_range"]
        self.fires_are_hidden: bool = rules["sight"] is not None
        self.carry_together: bool = rules["carry"] == "together"
        self.distances_to = lru_cache(maxsize=256)(self._distances_to)
        self.members: dict[str, Member] = {}

    def refresh(self) -> None:
        self.members = {name: self._member(seen) for name, seen in self.belief.robots.items()}

    def all(self, kind: str) -> list[Sighting]:
        return [thing for thing in self.belief.things.values() if thing.kind == kind]

    @property
    def deposit(self) -> Sighting:
        return self.all("Deposit")[0]

    def obstacles(self) -> set[Cell]:
        things = self.belief.things.values()
        return {cell_of(each) for each in things if each.kind not in ("Fire", "Region") and not each.held_by}

    def sources(self, supply: str) -> list[Sighting]:
        """The reservoirs that still hold some."""
        reservoirs = self.all("Reservoir")
        return [
            each for each in reservoirs if each.details["supply"] == supply and each.details["stock"] != 0
        ]

    def in_reach(self, member: Member, thing: Sighting) -> bool:
        return math.dist(member.cell, cell_of(thing)) <= (thing.details.get("reach") or self.reach)

    def steps_between(self, start: Cell, goal: Cell, short_by: int = 0) -> float:
        """Return the steps between two cells, or infinity where walls leave no way."""
        if not self.speed:
            return float(start != goal)
        moves = int(self.distances_to(goal)[start])
        return math.inf if moves == UNREACHABLE else max(moves - short_by, 0) / self.speed

    def steps_to(self, member: Member, thing: Sighting) -> float:
        """Return the steps until the thing is in the robot's reach."""
        return 0 if self.in_reach(member, thing) else self.steps_between(member.cell, cell_of(thing), 1)

    def _distances_to(self, goal: Cell) -> Distances:
        return self.grid.distances([goal])

    def _member(self, seen: Observation) -> Member:
        person = seen.holding if seen.holding in self.belief.things else None
        return Member(
            seen.robot, (round(seen.position[0]), round(seen.position[1])), seen.details["supplies"], person
        )
