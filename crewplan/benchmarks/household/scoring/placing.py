"""Whether an object lies as a `put` clause asks, and which robots are near it."""

import math
from collections.abc import Sequence
from itertools import pairwise

from crewplan.benchmarks.household.scoring.deeds import Things
from crewplan.benchmarks.household.scoring.history import History, Moment
from crewplan.core.goals.clauses import Put
from crewplan.core.things import Thing, supports
from crewplan.envs.household.vocabulary import REACH
from crewplan.geometry.relations import is_inside, is_next_to, to_box
from crewplan.planner.household.search.lexicon import usual_places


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
            usual = home_of(thing, things)
            return any(outer.kind == usual for outer in chain[1:])


def home_of(thing: Thing, things: Things) -> str | None:
    """The type of place in which the thing is put away, if the scene has one."""
    present = {other.kind for other in things.values()}
    return next((kind for kind in usual_places(thing.kind) if kind in present), None)


def robots_near(marks: Sequence[Thing], moment: Moment) -> set[str]:
    """The robots that have any of the marks in reach. What is carried is where its carrier is."""

    def distance(robot: str, mark: Thing) -> float:
        carrier = [mark, *supports(mark, moment.things)][-1].held_by
        if carrier and carrier in moment.tracks:
            return math.dist(moment.position(robot), moment.position(carrier))
        return min(to_box(moment.position(robot), box) for box in mark.shape)

    return {robot for robot in moment.tracks if any(distance(robot, mark) <= REACH for mark in marks)}
