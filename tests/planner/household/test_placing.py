import pytest

import crewplan


def test_what_is_put_on_a_cleared_place_stays_there():
    episode = crewplan.run("empty the microwave, then put the cup in it", "FloorPlan16", max_steps=30)
    assert episode.status == "done"


@pytest.mark.parametrize(("thing", "status"), [("spatula", "done"), ("egg", "done"), ("pot", "gave_up")])
def test_a_mug_takes_only_what_goes_into_it(thing, status):
    assert crewplan.run(f"put the {thing} in the mug").status == status


def test_a_shelf_with_no_recorded_depth_still_takes_things():
    episode = crewplan.run("put the pencil on the shelf", "FloorPlan306")
    assert (episode.status, episode.failed_actions) == ("done", 0)


def test_a_second_liquid_replaces_the_first():
    episode = crewplan.run("fill the mug with water, then fill it with coffee")
    actions = [outcome.action for step in episode.record.steps for outcome in step.report.outcomes.values()]
    assert episode.status == "done"
    assert [action for action in actions if action.startswith("Fill")] == [
        "FillObjectWithLiquid(Mug_1, water)",
        "FillObjectWithLiquid(Mug_1, coffee)",
    ]
