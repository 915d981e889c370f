from dataclasses import replace

import pytest

from crewplan.benchmarks.household.scoring.history import History
from crewplan.benchmarks.household.scoring.scorer import GoalScorer
from crewplan.core.goals.goal import Goal
from crewplan.core.steps import StepReport
from crewplan.core.things import Box, Scene, Thing
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.vocabulary import VOCABULARY


def thing(name, place=None, *states, **fields):
    kind = name.rstrip("12")
    return Thing(name, kind, Box((0, 0, 0), (1, 1, 1)), KINDS[kind], frozenset(states), place, **fields)


START = {
    each.id: each
    for each in (
        thing("Fridge", None, "closed"),
        thing("Sink"),
        thing("SinkBasin", "Sink"),
        thing("Desk1"),
        thing("Desk2"),
        thing("Sofa"),
        thing("StoveBurner", None, "off"),
        thing("StoveKnob", None, "off", controls="StoveBurner"),
        thing("Bowl", "Sofa"),
        thing("Mug1", "Sofa", "dirty"),
        thing("Mug2", "Desk1", "dirty"),
        thing("Apple", "Desk1"),
    )
}


def moved(**places):
    return START | {name: replace(START[name], place=place) for name, place in places.items()}


def sliced(*places):
    pieces = [thing(f"AppleSliced{n}", at, "sliced", cut_from="Apple") for n, at in enumerate(places, 1)]
    return START | {each.id: each for each in (thing("Apple", None, "sliced"), *pieces)}


def scorer_after(clause, end, may_change=()):
    history = History(Scene("Room", "kitchen", (), (), (0, 0), tuple(START.values())), VOCABULARY)
    history.add(StepReport({}, {}, tuple(end.values())))
    return GoalScorer(Goal.model_validate({"goal": clause}), history, may_change)


HELD = START | {"Mug1": thing("Mug1", held_by="Alice")}
TOGETHER = {"put": ["Bowl", "Apple"], "in": "Desk", "together": True}


@pytest.mark.parametrize(
    ("clause", "end", "holds"),
    [
        ({"put": "mug", "in": "FRIDGE"}, moved(Mug2="Fridge"), [True]),
        ({"put": "Mug1", "in": "Fridge"}, moved(Mug2="Fridge"), [False]),
        ({"put": "Mug", "in": "Fridge", "count": 2}, moved(Mug2="Fridge"), [True, False]),
        ({"put": ["Mug", "Vase"], "in": "Fridge", "count": "all"}, moved(Mug2="Fridge"), [True, False]),
        ({"put": "Apple", "in": "Fridge"}, moved(Apple="Bowl", Bowl="Fridge"), [True]),
        ({"put": "Apple", "in": "Sink"}, moved(Apple="SinkBasin"), [True]),
        ({"put": "Apple", "in": ["Sofa", "Fridge"]}, moved(Apple="Fridge"), [True]),
        ({"put": "Mug1", "in": "Sofa"}, HELD, [False]),
        (TOGETHER, moved(Bowl="Desk2"), [False, True]),
        (TOGETHER, moved(Bowl="Desk2", Apple="Desk2"), [True, True]),
        ({"put": "Apple", "in": "Fridge"}, sliced("Fridge", "Desk1"), [True]),
        ({"put": "Apple", "in": "Fridge", "count": "all"}, sliced("Fridge", "Desk1"), [False]),
        ({"put": "Apple", "in": "Fridge", "count": "all"}, sliced("Fridge", "Fridge"), [True]),
        ({"put": "AppleSliced", "in": "Fridge", "count": 2}, sliced("Fridge", "Desk1"), [True, False]),
        ({"put": "AppleSliced", "in": "Fridge", "count": "all"}, START, [False]),
        ({"make": "Apple", "state": "sliced"}, sliced("Desk1", "Desk1"), [True]),
        ({"make": "Mug", "state": "clean", "count": "all"}, START, [False, False]),
        ({"clear": "Sofa"}, moved(Bowl="Desk1"), [True, False]),
        ({"clear": "Desk2"}, moved(Apple="Bowl", Bowl="Desk2"), [False, False]),
        ({"clear": "Desk1"}, sliced("Fridge", "Desk1"), [False, False]),
    ],
)
def test_each_part_of_a_clause_is_judged(clause, end, holds):
    assert [part.holds for part in scorer_after(clause, end).parts()] == holds


LIT = START | {name: replace(START[name], states=frozenset({"on"})) for name in ("StoveKnob", "StoveBurner")}
PUT_MUG = {"put": "Mug", "in": "Fridge"}


@pytest.mark.parametrize(
    ("clause", "may_change", "end", "count"),
    [
        (PUT_MUG, [], moved(Mug1="Fridge") | {"Fridge": thing("Fridge", None, "open")}, 0),
        (PUT_MUG, [], moved(Apple="Sofa", Bowl="Sink"), 2),
        (PUT_MUG, ["apple"], moved(Apple="Sofa", Bowl="Sink"), 1),
        (PUT_MUG, [], sliced("Desk1", "Desk1"), 1),
        (PUT_MUG, [], LIT, 1),
        ({"make": "StoveBurner", "state": "on"}, [], LIT, 0),
        ({"clear": "Sofa"}, [], moved(Bowl="Sink", Mug1="Sink", Mug2="Sink"), 1),
    ],
)
def test_only_what_the_goal_does_not_cover_is_disturbed(clause, may_change, end, count):
    assert scorer_after(clause, end, may_change).figures()["disturbed"] == count
