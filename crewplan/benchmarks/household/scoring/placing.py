"""Whether an object lies as a `put` clause asks."""

from collections.abc import Sequence
from itertools import pairwise

from crewplan.benchmarks.household.scoring.history import History
from crewplan.core.goals.clauses import Put
from crewplan.core.things import Thing, supports
from crewplan.geometry.relations import is_inside, is_next_to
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
