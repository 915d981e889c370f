"""The true state of a rescue scene, and what the team has found of it."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import TypeVar

from crewplan.core.actions import ActionFailedError
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import nearest
from crewplan.envs.rescue.fire import Fire, Region
from crewplan.envs.rescue.layout import PersonSite, RescueLayout
from crewplan.envs.rescue.rules import ADJACENT
from crewplan.geometry.grid import UNREACHABLE, Cell, Coverage

#: Within this distance a robot can name another.
_ROBOT_SIGHT = 4


@dataclass(eq=False)
class Rescuer:
    name: str
    cell: Cell
    supplies: Counter[str] = field(default_factory=Counter)
    person: "Person | None" = None
    #: The cells that it has stood on in this step, from the first.
    path: list[Cell] = field(default_factory=list)


@dataclass(eq=False)
class Reservoir:
    name: str
    cell: Cell
    supply: str
    stock: int | None


@dataclass(eq=False)
class Deposit:
    name: str
    cell: Cell
    supplies: Counter[str] = field(default_factory=Counter)


@dataclass(eq=False)
class Person:
    name: str
    cell: Cell
    #: They are spotted from its whole part.
    radius: float
    carriers: list[Rescuer] = field(default_factory=list)
    #: The carriers that have asked to put them down.
    votes: set[str] = field(default_factory=set)
    delivered: bool = False


Object = Reservoir | Deposit | Person | Fire
Named = Object | Region | Rescuer
Kind = TypeVar("Kind", bound=Named)


class RescueState:
    def __init__(self, layout: RescueLayout, robots: int, seed: int) -> None:
        self.rules, self.grid = layout.rules, layout.grid()
        self.team = [Rescuer(*each) for each in zip(ROBOT_NAMES, layout.starts[:robots], strict=False)]
        self.deposit = Deposit(layout.deposit.name, layout.deposit.at)
        self.reservoirs = [
            Reservoir(each.name, each.at, each.supply, each.stock) for each in layout.reservoirs
        ]
        self.fires = [Fire(site, seed, restarts=self.rules.douse == "flames") for site in layout.fires]
        self.people = [Person(site.name, site.at, self._radius(site)) for site in layout.people]
        self.objects: list[Object] = [*self.fires, *self.reservoirs, self.deposit, *self.people]
        everything: list[Named] = [*self.objects, *self.team, *(r for f in self.fires for r in f.regions)]
        self._named = {each.name: each for each in everything}
        self._fixtures = {self.deposit.cell, *(reservoir.cell for reservoir in self.reservoirs)}
        #: From this far, anything is sure to be found.
        self.sight = self.rules.sight or min((int(p.radius) for p in self.people), default=sum(layout.size))
        walkable = (
            self.grid.distances(layout.starts[:1]) < UNREACHABLE if self.rules.speed else self.grid.open
        )
        self.coverage = Coverage(walkable, self.sight)
        self.hidden: list[Fire | Person] = [*self.people, *(self.fires if self.rules.sight else ())]
        #: This step's news: objects changed, objects found (by whom, at which tick), and cells seen.
        self.changed: dict[Object, None] = {}
        self.found: list[tuple[Object, str, int]] = []
        self.revealed: list[tuple[int, int]] = []

    def begin_step(self) -> None:
        self.changed, self.found, self.revealed = {}, [], []
        for robot in self.team:
            robot.path = [robot.cell]

    def obstacles(self) -> set[Cell]:
        return self._fixtures.union([person.cell for person in self.people])

    def taken(self) -> set[Cell]:
        """The cells on which no robot may stop."""
        return self.obstacles().union([robot.cell for robot in self.team])

    def enter(self, robot: Rescuer, cell: Cell) -> None:
        robot.cell = cell
        robot.path.append(cell)
        self.look(robot)

    def look(self, robot: Rescuer) -> None:
        tick = len(robot.path) - 1
        if new := self.coverage.look(robot.cell):
            self.revealed.append((new, tick))
        for thing in [thing for thing in self.hidden if self._spots(robot.cell, thing)]:
            self.hidden.remove(thing)
            self.found.append((thing, robot.name, tick))

    def find(self, name: str, robot: Rescuer) -> Named:
        """Look up an object by name. A hidden one fails in the same way as one that does not exist."""
        thing = self._named.get(name)
        if thing is None or (thing.fire if isinstance(thing, Region) else thing) in self.hidden:
            known = [each.name for each in self.objects if each not in self.hidden]
            raise ActionFailedError(
                f"nothing of that name has been seen; the nearest is {nearest(name, known)[0]}"
            )
        if isinstance(thing, Region) and not thing.level:
            raise ActionFailedError(f"{name} is not burning")
        if isinstance(thing, Person) and thing.delivered:
            raise ActionFailedError(f"{name} is already safe")
        if isinstance(thing, Rescuer) and not 0 < math.dist(thing.cell, robot.cell) <= _ROBOT_SIGHT:
            raise ActionFailedError(f"it can name only another robot within {_ROBOT_SIGHT} cells")
        return thing

    def find_a(self, kind: type[Kind], name: str, robot: Rescuer) -> Kind:
        thing = self.find(name, robot)
        if isinstance(thing, Region) and kind is Fire:
            thing = thing.fire
        if not isinstance(thing, kind):
            raise ActionFailedError(f"{name} is not a {kind.__name__.lower()}")
        return thing

    def reach_of(self, thing: Object) -> float:
        if isinstance(thing, Person):
            return ADJACENT if self.rules.carry == "together" else int(thing.radius)
        return thing.reach if isinstance(thing, Fire) else self.rules.reach

    def in_reach(self, cell: Cell, thing: Object) -> bool:
        if isinstance(thing, Fire) and self.rules.douse == "flames":
            return thing.level_around(cell) > 0
        return math.dist(cell, thing.cell) <= self.reach_of(thing)

    def need_reach(self, robot: Rescuer, thing: Object) -> None:
        if not self.in_reach(robot.cell, thing):
            raise ActionFailedError(f"too far from {thing.name}")

    def _spots(self, cell: Cell, thing: Fire | Person) -> bool:
        if isinstance(thing, Person):
            return math.dist(cell, thing.cell) <= int(thing.radius)
        near = math.dist(cell, thing.cell) <= self.sight + 2 * thing.reach
        return near and any(math.dist(cell, flame) <= self.sight for flame in thing.burning)

    def _radius(self, site: PersonSite) -> float:
        corners = [(x, y) for x in (0, self.grid.width - 1) for y in (0, self.grid.height - 1)]
        return self.rules.sight or site.visibility * max(math.dist(site.at, corner) for corner in corners)
