"""A scene as the generator stocks it: what is in reach, what has room, and how far apart things are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from crewplan.core.errors import InputError
from crewplan.core.setup import AddThing, Change, RemoveThing, SetState
from crewplan.core.things import CONTAINERS, Point, Scene, Thing, supports
from crewplan.envs.household.driving import near_thing, reaching_cells
from crewplan.envs.household.extension import NO_EXTENSION
from crewplan.envs.household.placement import lack_of_room, spots_on
from crewplan.envs.household.room import room_of
from crewplan.envs.household.sensing.vision import Vision
from crewplan.envs.household.setup import SceneEditor
from crewplan.geometry.routes import Floats, roadmap_of

SURFACES = (
    "ArmChair", "Bed", "CoffeeTable", "CounterTop", "Desk", "DiningTable", "Dresser", "SideTable", "Sofa",
    "TVStand",
)  # fmt: skip
CUPBOARDS = ("Cabinet", "Drawer")
#: In metres, from the floor: how near a thing must be to be used in a task, and a spot to be tried.
_EASY_REACH, _NEAR_FLOOR = 1.2, 0.9
_SPOTS_TRIED = 8
_AT_REST = {"Faucet": "off", "Microwave": "off", "Fridge": "closed"}


class UnfitError(InputError):
    """A draw that the scene cannot hold."""


class Stage:
    def __init__(self, scene: Scene) -> None:
        self.scene, self._room = scene, room_of(scene)
        self.floor = self._room.floor
        self._roadmap = roadmap_of(self.floor)
        self._editor = SceneEditor(scene, NO_EXTENSION, "real")
        self.things = self._editor.things
        self.setup: list[Change] = []
        #: Stand-ins that keep room for what is to be brought.
        self._booked: dict[str, Thing] = {}
        self._reach: dict[str, Floats] = {}
        self._routes: dict[int, Floats] = {}
        self.sources = [thing for thing in scene.things if thing.kind in (*SURFACES, "Floor")]
        self.cupboards = [each for each in scene.things if each.kind in CUPBOARDS and "closed" in each.states]

    def clear(self, kinds: Iterable[str]) -> None:
        """Take out every thing of these types, so that words pick out one thing. Empty the appliances."""
        for kind in sorted({thing.kind for thing in self.things.values()}.intersection(kinds)):
            self.make(RemoveThing(remove=kind))
        for thing in list(self.things.values()):
            if "pickup" in thing.abilities and any(
                host.kind in ("Microwave", "Sink", "SinkBasin") for host in supports(thing, self.things)
            ):
                self.make(RemoveThing(remove=thing.id))
            elif (state := _AT_REST.get(thing.kind)) and state not in thing.states:
                self.make(SetState(set=thing.id, to=state))

    def make(self, change: Change) -> None:
        self._editor.make(change)
        self.setup.append(change)

    def model(self, kind: str) -> Thing:
        return self._editor.model_of(kind).thing(kind, (0, 0, 0))

    def add(
        self, kind: str, places: Sequence[Thing], rng: Random, mass: float | None = None, dirty: bool = False
    ) -> Thing:
        """Add a thing to the first of the places where it fits and is easy to reach."""
        model = self.model(kind)
        for place in (each for each in places if self.has_room_in(model, each)):
            for at in self._spots(place, rng):
                self.make(AddThing(add=kind, to=place.id, at=at, mass=mass))
                thing = next(reversed(self.things.values()))
                if self._is_handy(thing):
                    if dirty:
                        self.make(SetState(set=thing.id, to="dirty"))
                    return self.things[thing.id]
                del self.things[thing.id], self._reach[thing.id], self.setup[-1]
        raise UnfitError(f"there is no place in reach for the {kind} to start in")

    def has_room(self, thing: Thing, kind: str, count: int, on_top: bool) -> bool:
        """Whether one place of the type takes `count` such things."""
        return any(self.has_room_in(thing, place, count, on_top) for place in self._of_kind(kind))

    def has_room_in(self, thing: Thing, place: Thing, count: int = 1, on_top: bool = False) -> bool:
        if place.kind == "Floor":
            return True
        more = {str(n): replace(thing, place=place.id, on_top=on_top) for n in range(count - 1)}
        lack = lack_of_room(thing, place, self.things | self._booked | more, on_top=on_top)
        return lack is None and self._is_handy(place)

    def book(self, thing: Thing, kind: str, coming_from: Thing, on_top: bool = False) -> Thing:
        """Keep room for a thing in the nearest place of the type that has any."""
        places = [place for place in self._of_kind(kind) if self.has_room_in(thing, place, on_top=on_top)]
        if not places:
            raise UnfitError(f"no {kind} in reach has room for the {thing.kind}")
        routes = self.routes(self.stand(coming_from))
        place = min(places, key=lambda each: round(float((routes + self._penalty(each)).min()), 6))
        self._booked[f"{thing.id} in {place.id}"] = replace(thing, place=place.id, on_top=on_top)
        return place

    def appliance(self, kind: str, thing: Thing) -> Thing:
        """Return the appliance that is to treat a thing. A fridge or microwave takes several at once."""
        if kind in ("Fridge", "Microwave"):
            return self.book(thing, kind, thing)
        for place in self._of_kind(kind):
            switch = self.switch_of(place)
            if "toggle" in switch.abilities and self._is_handy(switch) and self.has_room_in(thing, place):
                return place
        raise UnfitError(f"no working {kind} in reach has room for the {thing.kind}")

    def switch_of(self, appliance: Thing) -> Thing:
        return next((thing for thing in self.scene.things if thing.controls == appliance.id), appliance)

    def stand(self, thing: Thing, coming_from: int | None = None) -> int:
        """Return the cell at which a drive to the thing ends."""
        cost = (
            self._reach_of(thing) if coming_from is None else self.routes(coming_from) + self._penalty(thing)
        )
        return int(cost.round(6).argmin())

    def metres(self, origins: Sequence[int], cell: int, thing: Thing) -> Floats:
        """Return the drive from each origin to the cell at a thing, or 0 if the thing is in reach already."""
        return np.where(reaching_cells(self._reach_of(thing)[origins]), 0, self.routes(cell)[origins])

    def routes(self, cell: int) -> Floats:
        if cell not in self._routes:
            self._routes[cell] = self._roadmap.distances(cell)
        return self._routes[cell]

    def _of_kind(self, kind: str) -> list[Thing]:
        return [
            thing for thing in self.scene.things if thing.kind == kind and "receptacle" in thing.abilities
        ]

    def _spots(self, place: Thing, rng: Random) -> Iterable[Point | None]:
        if place.kind in CONTAINERS:
            yield None
            return
        spots = self.floor.cells if place.kind == "Floor" else spots_on(place)
        for _ in range(_SPOTS_TRIED):
            spot = spots[rng.randrange(len(spots))]
            if np.linalg.norm(self.floor.cells - spot, axis=1).min() <= _NEAR_FLOOR:
                yield round(float(spot[0]), 2), round(float(spot[1]), 2)

    def _reach_of(self, thing: Thing) -> Floats:
        if thing.id not in self._reach:
            vision = Vision(self._room, {each.id: each for each in (thing, *supports(thing, self.things))})
            self._reach[thing.id] = vision.distances_to(thing.id, self.floor.cells)
        return self._reach[thing.id]

    def _is_handy(self, thing: Thing) -> bool:
        return bool(self._reach_of(thing).min() <= _EASY_REACH)

    def _penalty(self, thing: Thing) -> Floats:
        return near_thing(self._reach_of(thing))
