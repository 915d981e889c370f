"""Jobs that need the same door or appliance in different ways."""

import pytest

from tests.support.episodes import make, play, put


@pytest.mark.parametrize(
    ("instruction", "goal", "opened"),
    [
        ("close the fridge and put the egg in the sink", [put("Egg", "Sink")], "Fridge"),
        ("close the fridge and put the apple in the fridge", [put("Apple", "Fridge")], "Fridge"),
        ("close the fridge and chill the apple", [make("Apple", "cold")], "Fridge"),
        ("close the microwave. heat the lettuce", [make("Lettuce", "hot")], "Microwave"),
        ("close all the drawers and put the fork in the sink", [put("Fork", "Sink")], "Drawer"),
    ],
)
@pytest.mark.parametrize("robots", [1, 2])
def test_a_door_that_other_work_needs_ends_closed(tmp_path, instruction, goal, opened, robots):
    goal, setup = [*goal, make(opened, "closed", count="all")], [{"set": opened, "to": "open"}]
    result = play(tmp_path, instruction, goal, setup=setup, robots=robots).result
    assert (result.status, result.success, result.failed_actions) == ("done", True, 0)


@pytest.mark.parametrize(
    ("instruction", "goal"),
    [
        ("open the microwave. heat the lettuce", [make("Lettuce", "hot"), make("Microwave", "open")]),
        (
            "open the microwave, put the mug in it and turn it on",
            [make("Mug", "hot"), make("Microwave", "on")],
        ),
        # The plate is in a cabinet, which nobody may tidy shut meanwhile.
        ("put a slice of tomato on the plate", [put("TomatoSliced", "Plate")]),
        (
            "heat the kettle and the pot",
            [make(["Kettle", "Pot"], "hot"), make("StoveKnob", "off", count="all")],
        ),
    ],
)
@pytest.mark.parametrize("robots", [1, 2])
def test_no_job_gets_in_the_way_of_another(tmp_path, instruction, goal, robots):
    result = play(tmp_path, instruction, goal, robots=robots).result
    assert (result.status, result.success, result.failed_actions) == ("done", True, 0)
