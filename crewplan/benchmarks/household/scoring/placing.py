"""Whether an object lies as a `put` clause asks."""

from collections.abc import Sequence
from itertools import pairwise

from crewplan.benchmarks.household.scoring.history import History, Things
from crewplan.core.goals.clauses import Put
from crewplan.core.things import HOLLOW, Thing, supports
from crewplan.geometry.relations import NEXT_TO, gap, stands_beside
from crewplan.planner.household.lexicon import usual_places


def is_placed(thing: Thing, clause: Put, places: Sequence[Thing], history: History, step: int) -> bool:
    things = history.moments[step].things
    chain = [thing, *supports(thing, things)]
    ids = {place.id for place in places}
    links = [(inner, outer) for inner, outer in pairwise(chain) if outer.id in ids]
    match clause.relation:
        case "in":
            return bool(links)
        case "inside" | "on_top":
            return any(is_inside(*link) == (clause.relation == "inside") for link in links)
        case "next_to":
            return any(is_next_to(thing, mark, things) for mark in places)
        case "room":
            return not chain[-1].held_by and history.room_at(thing.box.ground) == clause.room
        case "away":
            present = {other.kind for other in things.values()}
            usual = next((kind for kind in usual_places(thing.kind) if kind in present), None)
            return any(outer.kind == usual for outer in chain[1:])


def is_inside(thing: Thing, place: Thing) -> bool:
    """Whether a thing is within its place, and not on top of it."""
    return place.kind in HOLLOW and not thing.on_top


def is_next_to(thing: Thing, mark: Thing, things: Things) -> bool:
    """Close by, and on the same support. A fixture has none, so there it means in the open, at its height."""
    chain = [thing, *supports(thing, things)]
    if thing.place is None or mark in chain or mark.cut_up or mark.held_by:
        return False
    if "pickup" in mark.abilities:
        level = (thing.place, thing.on_top) == (mark.place, mark.on_top)
    else:
        in_the_open = not chain[-1].held_by and not any(is_inside(*link) for link in pairwise(chain))
        level = in_the_open and stands_beside(thing.box, mark.box)
    return level and min(gap(thing.box, part) for part in mark.shape) <= NEXT_TO
