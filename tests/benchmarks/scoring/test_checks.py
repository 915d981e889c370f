"""What is said of a goal before anything runs."""

import pytest
import yaml

from crewplan.benchmarks.household.suite import read_cases
from crewplan.core.errors import InputError
from crewplan.core.files import Document
from crewplan.episodes.conditions import Conditions

MUG = {"put": "Mug", "in": "Fridge"}


def read(folder, goal, scene="FloorPlan1", **task):
    task = {"id": "it", "instruction": "Do it", "scenes": [scene], "goal": goal, **task}
    (folder / "suite.yaml").write_text(yaml.safe_dump({"tasks": [task]}, sort_keys=False))
    return read_cases(Document.read(folder / "suite.yaml"), Conditions())


def nested(depth):
    return {"once": nested(depth - 1)} if depth else MUG


@pytest.mark.parametrize(
    ("goal", "task", "field", "reason"),
    [
        ([MUG, {"hold": "Mug"}], {}, "goal[1]", "both holds Mug and puts it down"),
        (
            [{"make": "Mug", "state": "filled", "liquid": each} for each in ("wine", "water")],
            {},
            "goal[1]",
            "cannot both hold",
        ),
        ([{"put": ["Mug", "Apple"], "in": "Fridge"}], {"never": [{"what": "Apple"}]}, "goal[0]", "forbidden"),
        ([{"when": {"exists": "Pillow"}, "then": MUG}], {}, "goal[0].when", "has no Pillow"),
        ([MUG, {"prepare": "toast"}], {"setup": [{"remove": "Plate"}]}, "goal[1]:", "no clean Plate"),
        ([{"once": {"make": "Fridge", "state": "closed"}}], {}, "goal:", "already true"),
        ([{"how_many": "Mug", "within": 9}], {}, "goal[0].within", "takes no within"),
        ([MUG], {"never": [{"what": {"type": "Pan", "was": "hot"}}]}, "never[0].what", "Use began"),
        ([MUG | {"put": {"type": each, "as": "it"}} for each in ("Mug", "Egg")], {}, "goal[1].put", "twice"),
        ([MUG] * 301, {}, "goal:", "limit of 300 clauses"),
        ([MUG | {"put": ["Mug"] * 1000}], {}, "goal:", "limit of 1,000 names"),
        ([nested(9)], {}, "goal[0]:", "deeper than the limit of 8"),
        ([{"prepare": "sandwich", "count": 8}] * 3, {}, "goal:", "limit of 100 labels"),
        ([{"put": [{"as": each} for each in "abcd"], "in": "Fridge"}], {}, "goal:", "too many objects"),
    ],
)
def test_a_goal_that_cannot_be_scored_is_named_with_its_field(goal, task, field, reason, tmp_path):
    with pytest.raises(InputError, match=r"suite\.yaml\W+(line )?\d+") as caught:
        read(tmp_path, goal, **task)
    assert f"tasks[0].{field}" in str(caught.value)
    assert reason in str(caught.value)


@pytest.mark.parametrize(
    ("goal", "task"),
    [
        ([{"make": "Fridge", "state": "closed"}], {"setup": [{"set": "Fridge", "to": "open", "at_s": 9}]}),
        ([{"put": "Mug", "next_to": "Fork"}], {"never": [{"do": "move", "what": "Mug"}]}),
        ([{"put": "Mug", "next_to": "Toaster"}], {"never": [{"do": "put", "to": "Toaster"}]}),
        ([{"clear": {"type": "Shelf", "as": "bare"}}, {"put": "Mug", "in": "Shelf"}], {}),
        ([{"put": "Vase", "in": "Sink"}], {"never": [{"what": {"type": "Vase", "as": "spared"}}]}),
        ([{"hold": "Apple"}, {"put": "Apple", "in": "Fridge"}], {}),
    ],
)
def test_a_goal_that_some_team_could_meet_is_let_through(goal, task, tmp_path):
    assert [case.flaw for case in read(tmp_path, goal, **task)] == [None]
