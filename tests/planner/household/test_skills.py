"""`pacv` carries jobs out with the tools, taps and appliances that the rules ask for."""

import pytest

import crewplan
from tests.support.episodes import actions, make, of_kind, places, play, put
from tests.support.planned import following

DIRTY_PLATE = [{"set": "Plate", "to": "dirty"}]
EMPTY = [{"set": kind, "to": "empty"} for kind in ("Cup", "Mug", "HousePlant")]


def told(folder, goal, setup=(), rules="real", robots=1, scene="FloorPlan1", **task):
    return play(
        folder,
        "as told",
        goal,
        scene,
        setup,
        max_steps=120,
        task=task,
        rules=rules,
        robots=robots,
        tell="goal",
    )


def solved(*args, **options):
    record = told(*args, **options)
    assert (record.result.status, record.result.success) == ("done", True), record.result.reason
    kinds = ("CoffeeMachine", "Faucet", "Microwave", "StoveKnob", "Toaster")
    assert not [thing.id for kind in kinds for thing in of_kind(record, kind) if "on" in thing.states]
    return record


def count(record, start):
    return sum(action.startswith(start) for action in actions(record))


def move(what, to):
    return {"move": what, "to": to}


@pytest.mark.parametrize("rules", ["thor", "real", "alfred"])
@pytest.mark.parametrize(
    ("goal", "setup"),
    [
        ([put({"type": "Plate", "state": "clean"}, "Stool")], DIRTY_PLATE),
        ([put({"type": "AppleSliced", "was": "hot"}, "SinkBasin")], []),
        ([put({"type": "Bread", "was": "cold"}, "Stool")], []),
        ([make("Cup", "filled", liquid="coffee")], EMPTY),
        ([make("HousePlant", "filled")], EMPTY),
        ([make("Potato", "cooked", using="Pan")], []),
        ([make("Potato", "hot", using="Bowl")], []),
        ([{"put": "Fork", "next_to": "Toaster"}, {"put": "Bowl", "on_top": "Microwave"}], []),
    ],
)
def test_the_same_goal_is_met_under_each_set_of_rules(tmp_path, rules, goal, setup):
    assert solved(tmp_path, goal, setup, rules).result.failed_actions == 0


@pytest.mark.parametrize("dish", ["toast", "coffee", "salad", "sandwich", "breakfast"])
def test_every_recipe_is_made_from_dirty_dishes(tmp_path, dish):
    dirty = [{"set": kind, "to": "dirty"} for kind in ("Bowl", "Mug", "Plate")]
    solved(tmp_path, [{"prepare": dish}], dirty, robots=2)


def test_a_knife_that_is_shut_away_is_fetched_once_for_all_cuts_and_put_down(tmp_path):
    hidden = [move("Knife", "Drawer"), move("ButterKnife", "Drawer")]
    record = solved(tmp_path, [make(["Apple", "Bread", "Tomato"], "sliced")], hidden)
    assert count(record, "PickupObject") == count(record, "PutObject") == 1


def test_wine_comes_from_its_bottle_and_replaces_water(tmp_path):
    setup = [{"set": "Mug", "to": "filled", "liquid": "water"}]
    record = solved(tmp_path, [make("Mug", "filled", liquid="wine")], setup)
    assert "PickupObject(WineBottle_1)" in actions(record)


def test_a_robot_does_other_work_while_a_pot_boils(tmp_path):
    done = actions(solved(tmp_path, [make("Potato", "boiled"), make("Bread", "cold")]))
    waited = [float(action[5:-1]) for action in done if action.startswith("Wait")]
    assert 0 < sum(waited) < 60 + 30


def test_what_would_be_unsafe_is_taken_out_before_the_microwave_runs(tmp_path):
    record = solved(tmp_path, [make("Apple", "hot")], [move("Fork", "Microwave")])
    assert (record.result.failed_actions, "Microwave" in places(record, "Fork")) == (0, False)


def test_a_refused_load_does_not_keep_others_from_the_microwave(tmp_path):
    record = told(tmp_path, [make("Egg", "hot"), make("Tomato", "hot")], rules="alfred")
    assert (record.result.status, "egg-in-microwave" in record.result.reason) == ("gave_up", True)
    assert "hot" in of_kind(record, "Tomato")[0].states


def test_room_is_made_in_a_full_place(tmp_path):
    solved(
        tmp_path, [put("ButterKnife", "Mug")], [move(kind, "Mug") for kind in ("Fork", "Spoon", "SaltShaker")]
    )


def test_a_place_is_first_taken_out_of_what_is_to_go_in_it(tmp_path):
    solved(tmp_path, [put("Pot", "Bowl")], [move("Bowl", "Pot")])


def test_a_carrier_and_a_robot_with_no_arm_wash_up_in_the_basin(tmp_path):
    team = [{"skills": ["carry"]}, {"skills": ["open", "toggle", "clean"]}]
    assert count(solved(tmp_path, [make("Plate", "clean")], DIRTY_PLATE, robots=2, team=team), "Clean") == 0


def test_a_team_in_which_no_robot_can_both_hold_and_use_a_knife_gives_up(tmp_path):
    team = [{"skills": ["carry"]}, {"skills": ["slice"]}]
    result = told(tmp_path, [make("Apple", "sliced")], robots=2, team=team).result
    assert (result.status, "no one robot has the skills carry and slice" in result.reason) == (
        "gave_up",
        True,
    )


def test_a_banned_knife_is_passed_over_for_another(tmp_path):
    record = solved(tmp_path, [make("Apple", "sliced")], never=[{"do": "touch", "what": "ButterKnife"}])
    assert "PickupObject(Knife_1)" in actions(record)


@pytest.mark.parametrize("scene", ["FloorPlan2", "FloorPlan7", "FloorPlan23"])
@pytest.mark.parametrize(
    "faults",
    [
        {"action_failure": 0.2, "silent_failure": 0.1, "missed_sighting": 0.2, "robot_loss": 1},
        {"false_claims": 0.5},
    ],
)
def test_washing_slicing_and_boiling_survive_faults(tmp_path, scene, faults):
    goal = [make("Plate", "clean"), make("Tomato", "sliced"), make("Potato", "boiled")]
    solved(tmp_path, goal, DIRTY_PLATE, robots=2, scene=scene, faults=faults, team=[{"vouched": False}])


@pytest.mark.parametrize(
    ("scene", "reason"),
    [("FloorPlan201", "no tap was found"), ("FloorPlan202", "nothing to pour water from")],
)
def test_a_plant_that_cannot_be_watered_is_given_up_with_the_reason(scene, reason):
    goal = {"order": [make("HousePlant", "empty"), make("HousePlant", "filled")]}
    episode = crewplan.run("as planned", scene, planner=following(goal), rules="real", max_steps=120)
    assert (episode.status, reason in episode.reason) == ("gave_up", True), episode.reason
