"""What a user is told of a goal that failed."""

import pytest

from crewplan.core.briefing import Note
from tests.support.commands import command as command
from tests.support.puppet import Puppet

IN_SINK = {"put": "Apple", "in": "Sink"}
SLICED = {"make": "Bread", "state": "sliced"}


@pytest.fixture(scope="module")
def puppet():
    puppet = Puppet(setup=[{"set": "Mug", "to": "dirty"}])
    puppet.carry("Apple_1", "SinkBasin_1")
    puppet.do("SliceObject", "Bread_1")
    puppet.do("PickupObject", "Apple_1")
    return puppet


@pytest.mark.parametrize(
    ("goal", "sentence"),
    [
        ({"goal": {"make": "Mug", "state": "clean"}}, "Mug_1 should be clean, but it is dirty (step 8)"),
        (
            {"goal": IN_SINK},
            "Apple_1 should be in or on Sink, but it is held by Alice; it had been right, and that was "
            "undone (step 8)",
        ),
        (
            {"goal": {"hold": {"type": "Apple", "was": "cold"}}},
            "Apple_1 should be held, having been cold, but it is held by Alice and was never cold (step 8)",
        ),
        (
            {"goal": SLICED | {"by": "Bob"}},
            "Bread_1 should be sliced, by Bob, but BreadSliced_1 was last handled by Alice (step 6)",
        ),
        (
            {"order": [SLICED, IN_SINK]},
            '"Apple is in or on Sink" came true too soon: it was to follow "Bread is sliced" (step 4)',
        ),
        (
            {"never": {"do": "put", "to": "Sink"}},
            "Nobody was to put anything in or on Sink, but Alice did, with PutObject(SinkBasin_1) (step 4)",
        ),
        ({"never": IN_SINK}, '"Apple is in or on Sink" was forbidden, but came true (step 4)'),
        (
            {"goal": {"how_many": "Vase"}},
            "The team was to say how many of Vase there are, but it said '3'; the right answer is 2 (step 8)",
        ),
    ],
)
def test_a_failure_is_told_with_the_step_that_decided_it(puppet, goal, sentence):
    scorer = puppet.scorer(goal)
    scorer.hear([Note("answer", "3, on the shelves")])
    assert scorer.figures()["unmet"] == (sentence,)


def test_bench_shows_what_went_unmet(command, tmp_path):
    task = "{id: it, instruction: open the fridge, goal: {make: Bread, state: sliced}, scenes: FloorPlan1}"
    (tmp_path / "suite.yaml").write_text(f"tasks: [{task}]")
    ran = command("bench", str(tmp_path / "suite.yaml"), "--jobs=1", "--out", str(tmp_path / "run"))
    assert "should be sliced, but it is not sliced (step" in " ".join(ran.out.split())
