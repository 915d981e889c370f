"""Objects and rooms. Metres, y up with the floor at 0; a heading of 0 degrees faces +z, 90 faces +x."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, compress, repeat
from operator import is_not
from typing import Annotated, Any, Literal

Point = tuple[float, float]
Ring = tuple[Point, ...]
#: Facts that only one world has, such as a fire's burning cells, as plain data. Its docs list the keys.
Details = Mapping[str, Any]

RoomKind = Literal["kitchen", "living room", "bedroom", "bathroom"]
#: Single words. A world's `Vocabulary` lists the valid ones, which users can add to.
Ability = str
State = str

ABILITIES = ("pickup", "receptacle", "open", "toggle", "slice", "dirty", "break", "fill", "cook")

#: The built-in states, each with the ability that a thing needs to be brought into it.
ABILITY_FOR: Mapping[State, Ability] = {
    "open": "open", "closed": "open", "on": "toggle", "off": "toggle", "sliced": "slice",
    "clean": "dirty", "dirty": "dirty", "broken": "break", "filled": "fill", "empty": "fill",
    "cooked": "cook", "hot": "pickup", "cold": "pickup",
}  # fmt: skip

#: A state that replaces another.
OPPOSITE: Mapping[State, State] = {
    "open": "closed", "closed": "open", "on": "off", "off": "on", "clean": "dirty", "dirty": "clean",
    "filled": "empty", "empty": "filled", "hot": "cold", "cold": "hot",
}  # fmt: skip

#: The states that a thing cannot be brought back from. What is poured out is gone.
FOR_GOOD = frozenset({"boiled", "broken", "cooked", "dropped", "empty", "sliced", "thrown", "wet"})

#: The kind of the pieces that slicing leaves.
PIECES_OF: Mapping[str, str] = {
    "Apple": "AppleSliced", "Bread": "BreadSliced", "Egg": "EggCracked",
    "Lettuce": "LettuceSliced", "Potato": "PotatoSliced", "Tomato": "TomatoSliced",
}  # fmt: skip
WHOLE_OF: Mapping[str, str] = {piece: whole for whole, piece in PIECES_OF.items()}

#: The type of the person, who takes what is brought.
PERSON = "Person"
#: The state of whatever has had a liquid spilt on it. It needs no ability.
WET = "wet"
#: The states of what was let fall, and of what was thrown, until it is picked up again.
DROPPED, THROWN = "dropped", "thrown"
#: The states that only mark what was done to a thing.
MARKS = (WET, DROPPED, THROWN)

#: Kinds that a tap runs into.
BASINS = ("SinkBasin", "BathtubBasin", "Sink", "Bathtub")

#: Kinds that hide their contents, and take nothing, while closed. A toilet's lid does neither.
CONTAINERS = frozenset({"Box", "Cabinet", "Drawer", "Fridge", "LaundryHamper", "Microwave", "Safe"})

#: Kinds that take one thing, of their own types alone.
HOLDERS: Mapping[str, tuple[str, ...]] = {
    "CoffeeMachine": ("Mug",),
    "HandTowelHolder": ("HandTowel",),
    "StoveBurner": ("Kettle", "Pan", "Pot"),
    "Toaster": ("BreadSliced",),
    "ToiletPaperHanger": ("ToiletPaper",),
    "TowelHolder": ("Towel",),
}

#: Kinds whose contents are inside them, unless a thing is `on_top`. On any other, things are on top.
HOLLOW = CONTAINERS | {
    "Bathtub", "BathtubBasin", "Bowl", "Cup", "GarbageCan", "Mug", "Pan", "Pot", "Sink", "SinkBasin",
    "CoffeeMachine", "Toaster",
}  # fmt: skip

LIQUIDS = ("water", "coffee", "wine")

#: AI2-THOR's salient materials.
MATERIALS = (
    "Ceramic", "Fabric", "Food", "Glass", "Leather", "Metal", "Organic",
    "Paper", "Plastic", "Rubber", "Soap", "Sponge", "Stone", "Wax", "Wood",
)  # fmt: skip


class _StoredSorted:
    """Make pydantic write a set in sorted order, so that a record's bytes do not depend on the process."""

    @staticmethod
    def __get_pydantic_core_schema__(source: Any, handler: Any) -> Any:
        sort = {"type": "function-plain", "function": sorted, "when_used": "json"}
        return {**handler(source), "serialization": sort}


@dataclass(frozen=True, slots=True)
class Box:
    """An upright box, turned about its centre by `yaw` degrees. At yaw 0, `size` is along x, y and z."""

    centre: tuple[float, float, float]
    size: tuple[float, float, float]
    yaw: float = 0.0

    @property
    def ground(self) -> Point:
        return self.centre[0], self.centre[2]

    @property
    def bottom(self) -> float:
        return self.centre[1] - self.size[1] / 2

    @property
    def top(self) -> float:
        return self.centre[1] + self.size[1] / 2


@dataclass(frozen=True, slots=True)
class Thing:
    """The true state of one object. Planners never get this; they get a `Sighting`."""

    id: str
    kind: str
    box: Box
    abilities: Annotated[frozenset[Ability], _StoredSorted] = frozenset()
    #: Both sides of a pair are spelt out: a door is "open" or "closed". A lit burner and a basin under
    #: a running tap are "on". A whole that was cut is "sliced" and has no place; its pieces are "sliced" too.
    states: Annotated[frozenset[State], _StoredSorted] = frozenset()
    #: The id of its one support. Fixtures have none, except that a basin is in its sink or tub.
    place: str | None = None
    held_by: str | None = None
    materials: Annotated[frozenset[str], _StoredSorted] = frozenset()
    #: The id of what it switches: a knob's burner, a tap's basin.
    controls: str | None = None
    cut_from: str | None = None
    #: In kilograms, for what can be picked up.
    mass: float = 0.0
    #: The true shape, where `box` overstates it, as with an L-shaped counter.
    parts: tuple[Box, ...] = ()
    details: Details = field(default_factory=dict, hash=False)
    #: Whether it rests on the outside of a hollow place, as on top of a fridge.
    on_top: bool = False
    #: What a filled vessel holds, where that is known.
    liquid: str | None = None

    @property
    def shape(self) -> tuple[Box, ...]:
        return self.parts or (self.box,)

    @property
    def cut_up(self) -> bool:
        """Whether it has been replaced by its pieces."""
        return "sliced" in self.states and self.cut_from is None


@dataclass(frozen=True)
class Area:
    """One room of a house."""

    kind: RoomKind
    outline: Ring


@dataclass(frozen=True)
class Scene:
    """A room or a house as it is before any set-up."""

    name: str
    room: str
    #: Where the walls are.
    outline: Ring
    #: The floor that a robot's body may cover: its outer edge, then its holes.
    floor: tuple[Ring, ...]
    start: Point
    things: tuple[Thing, ...]
    #: A house's rooms, and the walls inside its outline. A wall's length is its size along z.
    rooms: tuple[Area, ...] = ()
    walls: tuple[Box, ...] = ()


def ability_for(state: State) -> Ability:
    """The ability needed to be in a state. For a state that a user adds, it has the state's own name."""
    return "pickup" if state in (DROPPED, THROWN) else ABILITY_FOR.get(state, state)


def can_be(thing: Thing, state: State) -> bool:
    return state == WET or ability_for(state) in thing.abilities


def supports(thing: Thing, things: Mapping[str, Thing]) -> Iterator[Thing]:
    """What `thing` is in or on, from the innermost outwards."""
    while thing.place is not None:
        thing = things[thing.place]
        yield thing


def with_contents(keys: Iterable[str], things: Mapping[str, Thing]) -> set[str]:
    """Some ids, and those of all that is in or on them, however deep."""
    found = latest = set(keys)
    while latest := {key for key, thing in things.items() if thing.place in latest} - found:
        found = found | latest
    return found


def changed_ids(before: Mapping[str, Thing], after: Mapping[str, Thing]) -> list[str]:
    """The ids of what is new in `after`, or has been replaced. What is unchanged is the same object."""
    # Things keep their order, so few need to be looked up.
    suspects = compress(after, map(is_not, after.values(), chain(before.values(), repeat(None))))
    return [key for key in suspects if after[key] is not before.get(key)]


def hosts(thing: Thing, things: Mapping[str, Thing]) -> Iterator[Thing]:
    """The supports that can hide, heat or chill `thing`: all but the containers that it is on top of."""
    while thing.place is not None:
        outside, thing = thing.on_top, things[thing.place]
        if not outside:
            yield thing
