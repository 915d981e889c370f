"""What `pacv` tells a model about the home: typed facts, from what the robots saw and remember."""

from collections import defaultdict
from collections.abc import Iterator

from crewplan.core.briefing import Briefing
from crewplan.core.facts import DeadEnd, ObjectAt
from crewplan.core.observations import Sighting
from crewplan.core.past import Change, PastOrder
from crewplan.geometry.relations import room_at
from crewplan.planner.belief import Belief
from crewplan.planner.prompts import MOST_OBJECTS, Part, trusted

#: States that go without saying.
_PLAIN = frozenset({"closed", "off", "clean", "empty"})
_MOST_DEAD_ENDS = 20
_EARLIER = (
    "Earlier orders, oldest first. They are over, and only tell what the instruction means by words such as "
    '"it", "back", "instead" or "the other". Use these names'
)


def situation_parts(briefing: Briefing, belief: Belief) -> list[Part]:
    # The first glance shows too little to be worth its tokens, and would suggest that the rest is absent.
    has_looked = belief.looked_round or belief.step > 0 or briefing.past.orders
    parts = [team_part(briefing), *([room_part(briefing, belief)] if has_looked else ())]
    if belief.looked_round and (shut := belief.unopened()):
        parts.append(trusted("Never opened", [" ".join(thing.name for thing in shut[:MOST_OBJECTS])]))
    if remembered := list(_remembered(briefing)):
        parts.append(trusted("Remembered from earlier visits, and perhaps out of date", remembered))
    if orders := briefing.past.orders:
        parts.append(trusted(_EARLIER, map(_past_order, orders)))
    return parts


def _past_order(order: PastOrder) -> str:
    return f'"{order.instruction}" ({order.status}): {"; ".join(map(_change, order.changes)) or "no change"}'


def _change(change: Change) -> str:
    moved = ["moved from {} to {}".format(*change.moved)] if change.moved else []
    became = [f"became {' '.join(change.became)}"] if change.became else []
    return f"{change.name} {' and '.join(moved + became)}"


def team_part(briefing: Briefing) -> Part:
    rooms = ", ".join(room.kind for room in briefing.rooms)
    home = f"Rooms: {rooms}" if rooms else "There is one room, so use neither room nor enter."
    return trusted("Team", [" ".join(briefing.robots), home])


def room_part(briefing: Briefing, belief: Belief) -> Part:
    """What has been seen, by where it lies."""
    contents = defaultdict(list)
    for thing in list(belief.things.values())[:MOST_OBJECTS]:
        if not belief.pieces(thing.name):
            marks = [*sorted(thing.states - _PLAIN), *_details(thing, belief)]
            contents[_place(thing, briefing)].append(f"{thing.name}({' '.join(marks)})")
    extent = "after a look round" if belief.looked_round else "so far, with some parts unseen"
    legend = "closed, off, clean and empty unless marked; @x,z,height in metres"
    lines = (f"{place}: {' '.join(things)}" for place, things in contents.items())
    return trusted(f"Seen {extent} ({legend})", lines)


def _place(thing: Sighting, briefing: Briefing) -> str:
    if thing.held_by:
        return f"held by {thing.held_by}"
    if thing.place:
        return f"on top of {thing.place}" if thing.on_top else thing.place
    return f"fixtures in the {room_at(thing.box.ground, briefing.rooms)}" if briefing.rooms else "fixtures"


def _details(thing: Sighting, belief: Belief) -> Iterator[str]:
    yield from (material.lower() for material in sorted(thing.materials))
    if thing.liquid:
        yield f"with {thing.liquid}"
    if thing.controls:
        yield f"works {thing.controls}"
    if (began := belief.first[thing.name].place) and began != thing.place:
        yield f"began at {began}"
    x, z = thing.box.ground
    yield f"@{x:.1f},{z:.1f},{thing.height:.1f}"


def _remembered(briefing: Briefing) -> Iterator[str]:
    """Tell it by type, since names are given afresh on each visit."""
    facts = [fact for fact in briefing.memory if briefing.vocabulary.covers(fact)]
    places: defaultdict[str, set[str]] = defaultdict(set)
    for fact in facts:
        if isinstance(fact, ObjectAt) and fact.place_kind:
            places[f"{fact.fact} in or on {fact.place_kind}"].add(fact.kind)
    yield from (f"{place}: {' '.join(sorted(kinds))}" for place, kinds in sorted(places.items()))
    dead_ends = {f"dead end: {f.verb}({f.kind}), {f.why}" for f in facts if isinstance(f, DeadEnd)}
    yield from sorted(dead_ends)[:_MOST_DEAD_ENDS]
