"""A task's goal as a planner may be told it."""

from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.core.goals.clauses import Clauses
from crewplan.core.goals.goal import Goal
from crewplan.core.goals.recipes import rewritten
from crewplan.core.goals.selectors import Selector
from crewplan.core.goals.syntax import GoalModel
from crewplan.core.observations import Message
from crewplan.core.things import PERSON, PIECES_OF, Scene
from crewplan.envs.household.handling import cut
from crewplan.envs.household.sensing.names import opaque_id
from crewplan.envs.household.setup import find


def told_goal(case: HouseholdCase, scene: Scene, clauses: Clauses | None = None) -> Goal:
    """Return the case's goal, with `clauses` in place of its `goal` if they are given.

    An id spells out where its object lies, so it becomes the type and the `Sighting.id`: `Mug|3f9c...`.
    """
    case = case if clauses is None else case.model_copy(update={"goal": clauses})
    vocabulary, goal = case.vocabulary(), case.whole_goal()
    plain = {name.casefold() for name in vocabulary.kinds} | goal.labels().keys()
    uncut = (thing for thing in scene.things if thing.kind in PIECES_OF and not thing.cut_up)
    pieces = (piece for whole in uncut for piece in cut(whole, vocabulary)[1:])
    things = {thing.id.casefold(): thing for thing in (*scene.things, *pieces)}

    def told(name: str) -> str:
        if name.casefold() in plain:
            return name
        thing = things.get(name.casefold())
        kind = thing.kind if thing else name.partition("|")[0]
        key = opaque_id(scene.name, thing.id if thing else name)
        return f"{kind if kind in vocabulary.kinds else 'Unknown'}|{key}"

    def spelt_out(name: str) -> list[str]:
        """A type that the vocabulary lacks is seen as Unknown, so its objects are named instead."""
        unlisted = [] if name.casefold() in plain else find(name, scene.things)
        return [told(thing.id) for thing in unlisted] or [told(name)]

    def without_ids(part: GoalModel) -> GoalModel:
        if not isinstance(part, Selector):
            return part
        types = tuple(each for name in part.type for each in spelt_out(name))
        return part.model_copy(update={"type": types, "likely": tuple(map(told, part.likely))})

    return rewritten(goal, without_ids)


def spoken_later(case: HouseholdCase, scene: Scene, with_goal: bool) -> list[tuple[float, Message]]:
    """Return each new order as a message, with its second."""
    return [
        (each.at_s, Message(PERSON, each.says, told_goal(case, scene, each.told) if with_goal else None))
        for each in case.new_orders
    ]
