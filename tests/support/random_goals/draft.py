"""A random task as it is being written: what its clauses have taken, and what is still free."""

from dataclasses import dataclass, field
from random import Random

import shapely

from crewplan.core.things import Scene, supports
from crewplan.envs.household.placement import lack_of_room

SURFACES = (
    "ArmChair", "Bed", "CoffeeTable", "CounterTop", "Desk", "DiningTable", "Dresser", "SideTable", "Sofa",
    "TVStand",
)  # fmt: skip
CUPBOARDS = ("Cabinet", "Drawer", "Fridge")
LAMPS = ("DeskLamp", "FloorLamp", "LightSwitch", "Television")
#: What a team may need along the way. No clause picks these at random, and no ban covers them.
MEANS = ("ButterKnife", "Kettle", "Knife", "Pan", "Pot", "WineBottle")
_FOOD_AND_DISHES = ("Bread", "Egg", "Lettuce", "Tomato", "Mug", "Plate", "Bowl")


class NoFitError(Exception):
    """The scene has nothing left for a clause."""


@dataclass
class Draft:
    """No two clauses take the same type of object, so that none can undo another."""

    rng: Random
    scene: Scene
    rules: str
    setup: list = field(default_factory=list)
    goal: list = field(default_factory=list)
    order: list = field(default_factory=list)
    never: list = field(default_factory=list)
    #: Types that one clause has to itself; types that clauses share; robots and rooms that are named.
    taken: set = field(default_factory=set)
    shared: set = field(default_factory=set)

    def choose(self, options):
        if not (options := sorted(options)):
            raise NoFitError
        return self.rng.choice(options)

    def all_of(self, *kinds):
        return [thing for thing in self.scene.things if thing.kind in kinds]

    def under(self, thing):
        return list(supports(thing, {each.id: each for each in self.scene.things}))

    def holding(self, *kinds):
        """The types of all that things of these types are in or on."""
        return {place.kind for thing in self.all_of(*kinds) for place in self.under(thing)}

    def contents(self, kind):
        return [thing for thing in self.scene.things if kind in (place.kind for place in self.under(thing))]

    def free(self, *kinds):
        return {thing.kind for thing in self.all_of(*kinds)} - self.taken

    def take(self, *kinds):
        """One of the types, for this clause alone."""
        kind = self.choose(self.free(*kinds) - self.shared)
        self.taken.add(kind)
        return kind

    def share(self, *kinds):
        """One of the types, which other clauses may use too."""
        kind = self.choose(self.free(*kinds))
        self.shared.add(kind)
        return kind

    def small(self, fits=lambda kind: True):
        """Take a type of small thing that lies in no vessel."""
        kinds = {thing.kind for thing in self.scene.things} - {*MEANS, *_FOOD_AND_DISHES}
        return self.take(
            *(kind for kind in kinds if all(map(self._is_small, self.all_of(kind))) and fits(kind))
        )

    def several(self, count):
        """Take a type of small thing, and add to the scene until it has at least `count`."""
        kind = self.small(lambda kind: len(self.all_of(kind)) <= 3)
        for _ in range(count - len(self.all_of(kind))):
            self.setup.append({"add": kind, "to": self.share("Floor")})
        return kind

    def place_for(self, *kinds, among=SURFACES):
        """A type of place that holds none of these types yet, and has room to spare."""
        things, loads = {thing.id: thing for thing in self.scene.things}, self.all_of(*kinds)
        roomy = {
            place.kind
            for place in self.all_of(*among)
            if "receptacle" in place.abilities
            and not any(lack_of_room(load, place, things) for load in loads)
            and (place.kind in CUPBOARDS or place.box.size[0] * place.box.size[2] > 0.3)
        }
        return self.share(*roomy - self.holding(*kinds))

    def put(self):
        kind = self.small()
        return {"put": kind, "in": self.place_for(kind)}

    def switched(self, state):
        """Take a type of lamp, and have it start in the state."""
        kind = self.take(*(each.kind for each in self.all_of(*LAMPS) if "toggle" in each.abilities))
        self.setup.append({"set": kind, "to": state})
        return kind

    def dirty(self, *kinds):
        self.tap()
        kind = self.take(*kinds)
        self.setup.append({"set": kind, "to": "dirty"})
        return kind

    def tap(self):
        self.share("SinkBasin")
        self.share("Faucet")

    def needed(self):
        """Every type that the team may have to handle, open or put something on."""
        kinds = self.taken | self.shared | set(MEANS)
        carried = {
            each.kind for kind in kinds - {"Floor", *SURFACES, *CUPBOARDS} for each in self.contents(kind)
        }
        return kinds | carried | self.holding(*kinds)

    def dead_ends(self):
        """The kinds of room that no way between other rooms leads through."""
        floor = shapely.Polygon(self.scene.floor[0], self.scene.floor[1:])
        for kind in {room.kind for room in self.scene.rooms}:
            barred = [shapely.Polygon(room.outline) for room in self.scene.rooms if room.kind == kind]
            rest = shapely.get_parts(floor.difference(shapely.union_all(barred)))
            if sum(part.area > 0.5 for part in rest) == 1:
                yield kind

    def _is_small(self, thing):
        in_vessel = any("pickup" in place.abilities for place in self.under(thing))
        plain = "pickup" in thing.abilities and "receptacle" not in thing.abilities
        return plain and max(thing.box.size) < 0.35 and not in_vessel
