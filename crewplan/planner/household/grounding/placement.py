"""Whether a thing that has been seen lies as a goal asks. The rules are those of `geometry.relations`."""

from collections.abc import Collection, Mapping
from itertools import pairwise

from crewplan.core.goals.clauses import Relation
from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import BASINS, Thing
from crewplan.geometry.relations import is_inside, is_next_to, to_box
from crewplan.planner.belief import chain_of

#: Sightings by name: the latest ones, or the first.
View = Mapping[str, Sighting]
#: Types that are on or off through a knob or a tap.
SWITCHED = ("StoveBurner", *BASINS)
#: How near a robot must be to what it visits, in metres.
_NEAR = 1.5


def lies(name: str, relation: Relation, places: Collection[str], view: View) -> bool:
    """Whether a thing is in, inside, on top of or next to one of the places."""
    if relation not in ("inside", "on_top", "next_to"):
        return any(support.name in places for support in chain_of(name, view))
    chain = [view[name], *chain_of(name, view)]
    things = {each.name: _as_thing(each, each is not chain[-1]) for each in chain}
    if relation != "next_to":
        links = (link for link in pairwise(things.values()) if link[1].id in places)
        return any(is_inside(*link) == (relation == "inside") for link in links)
    marks = (view[mark] for mark in places if mark in view and mark not in things)
    return any(is_next_to(things[name], _as_thing(mark), things) for mark in marks)


def is_at(robot: Observation, thing: Sighting) -> bool:
    """Whether a robot is near a thing. A fixture's box may overstate it, so that must be in reach too."""
    close = to_box(robot.position, thing.box) <= _NEAR
    return close and ("pickup" in thing.abilities or thing.name in robot.in_reach)


def has_state(thing: Sighting, state: str) -> bool:
    """A burner or basin that was never on has no state for it, and is off."""
    return "on" not in thing.states if state == "off" else state in thing.states


def _as_thing(seen: Sighting, supported: bool = True) -> Thing:
    place = seen.place if supported else None
    return Thing(
        seen.name, seen.kind, seen.box, seen.abilities, place=place, held_by=seen.held_by, on_top=seen.on_top
    )
