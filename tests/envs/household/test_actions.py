from dataclasses import replace

import pytest

from crewplan.core.actions import Action
from crewplan.core.errors import InputError
from crewplan.core.setup import SetState
from crewplan.envs.household.env import Household
from crewplan.envs.household.pack import load_scene
from crewplan.envs.household.setup import set_up
from tests.support.puppet import Puppet


@pytest.fixture
def kitchen():
    return Puppet()


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("Fly(Mug_1)", "no such action"),
        ("pick up the mug", "no such action"),
        ("PickupObject", "write it as PickupObject(object)"),
        ("PickupObject(Mug_7)", "Mug_1"),
        ("Explore(1)", "write it as"),
        ("Explore(nan, 0)", "must be numbers"),
        ("Explore(90, 90)", "not near the floor"),
        ("Move(Up)", "Ahead"),
        ("Rotate(Back)", "Left, Right"),
        ("DropHandObject", "hand is empty"),
        (f"SendMessage({'x' * 3000})", "at most"),
    ],
)
def test_a_bad_action_fails_with_its_reason_and_changes_nothing(kitchen, action, reason):
    before = kitchen.seen.position
    seen = kitchen.step(action)
    assert seen.success is False
    assert reason in seen.reason
    assert (kitchen.report.changed, seen.position) == ((), before)


@pytest.mark.parametrize(
    ("verb", "name", "reason"),
    [
        ("PickupObject", "Fridge_1", "cannot be picked up"),
        ("PickupObject", "Egg_1", "inside something closed"),
        ("PutObject", "Bowl_1", "hand is empty"),
        ("SliceObject", "Mug_1", "cannot be sliced"),
        ("CleanObject", "Apple_1", "cannot be cleaned"),
        ("CleanObject", "Mug_1", "already clean"),
        ("ToggleObjectOn", "LightSwitch_1", "already on"),
        ("ToggleObjectOn", "StoveBurner_1", "cannot be switched"),
    ],
)
def test_preconditions(kitchen, verb, name, reason):
    assert reason in kitchen.attempt(verb, name).reason


def test_the_flag_alone_is_the_default_feedback_but_the_report_has_the_cause():
    kitchen = Puppet(feedback="flag")
    seen = kitchen.step("DropHandObject")
    assert (seen.success, seen.reason) == (False, None)
    assert kitchen.report.outcomes["Alice"].reason == "the hand is empty"


def test_reach_is_what_the_observation_says(kitchen):
    far = next(name for name in ("Toaster_1", "LightSwitch_1") if name not in kitchen.seen.in_reach)
    assert "out of reach" in kitchen.step(f"ToggleObjectOff({far})").reason
    assert far in kitchen.step(f"NavigateTo({far})").in_reach


def test_a_closed_fridge_takes_nothing_and_an_open_one_chills(kitchen):
    kitchen.do("PickupObject", "Apple_1")
    assert "hand is full" in kitchen.attempt("PickupObject", "Tomato_1").reason
    assert "closed" in kitchen.attempt("PutObject", "Fridge_1").reason
    kitchen.do("OpenObject", "Fridge_1")
    kitchen.do("PutObject", "Fridge_1")
    assert kitchen["Apple_1"].place == kitchen["Fridge_1"].id
    assert "cold" in kitchen["Apple_1"].states


def test_slicing_leaves_pieces_in_place_of_the_whole(kitchen):
    counter = kitchen["Bread_1"].place
    kitchen.do("SliceObject", "Bread_1")
    pieces = [seen for seen in kitchen.seen.seen if seen.cut_from == "Bread_1"]
    assert [piece.kind for piece in pieces] == ["BreadSliced"] * 3
    assert {kitchen[piece.name].place for piece in pieces} == {counter}
    assert "sliced" in kitchen.step("PickupObject(Bread_1)").reason


@pytest.mark.parametrize("verb", ["SliceObject", "BreakObject"])
def test_an_egg_cracks(kitchen, verb):
    kitchen.do("OpenObject", "Fridge_1")
    kitchen.do(verb, "Egg_1")
    assert kitchen["EggCracked_1"].place == kitchen["Fridge_1"].id


def test_a_knob_lights_its_burner_which_cooks_through_a_pan():
    kitchen = Puppet(setup=[{"move": "Potato", "to": "Pan"}])
    burner = kitchen.name_of(kitchen["StoveKnob_1"].controls)
    kitchen.carry("Pan_1", burner)
    assert "cooked" not in kitchen["Potato_1"].states
    kitchen.do("ToggleObjectOn", "StoveKnob_1")
    assert "on" in kitchen[burner].states
    assert {"cooked", "hot"} <= kitchen["Potato_1"].states


def test_a_microwave_runs_only_closed_and_opens_only_stopped(kitchen):
    kitchen.do("OpenObject", "Microwave_1")
    kitchen.carry("Potato_1", "Microwave_1")
    assert "door is open" in kitchen.attempt("ToggleObjectOn", "Microwave_1").reason
    kitchen.do("CloseObject", "Microwave_1")
    kitchen.do("ToggleObjectOn", "Microwave_1")
    assert "running" in kitchen.attempt("OpenObject", "Microwave_1").reason
    assert "cooked" in kitchen["Potato_1"].states


def test_running_water_cleans_and_fills():
    kitchen = Puppet(setup=[{"set": "Mug", "to": "dirty"}, {"move": "Mug", "to": "Sink"}])
    kitchen.do("ToggleObjectOn", "Faucet_1")
    assert {"clean", "filled"} <= kitchen["Mug_1"].states
    kitchen.do("ToggleObjectOff", "Faucet_1")
    kitchen.do("EmptyLiquidFromObject", "Mug_1")
    assert "empty" in kitchen["Mug_1"].states


def test_a_coffee_machine_takes_and_fills_a_mug_alone(kitchen):
    kitchen.carry("Mug_1", "CoffeeMachine_1")
    kitchen.do("ToggleObjectOn", "CoffeeMachine_1")
    assert {"filled", "hot"} <= kitchen["Mug_1"].states
    kitchen.do("PickupObject", "Apple_1")
    assert "takes only" in kitchen.attempt("PutObject", "CoffeeMachine_1").reason


def test_contents_are_carried_along(kitchen):
    kitchen.carry("Apple_1", "Bowl_1")
    kitchen.do("PickupObject", "Bowl_1")
    assert "in the hand itself" in kitchen.step("PutObject(Bowl_1)").reason
    kitchen.do("PutObject", "SinkBasin_1")
    assert kitchen["Apple_1"].place == kitchen["Bowl_1"].id
    assert kitchen["Apple_1"].box.ground == pytest.approx(kitchen["SinkBasin_1"].box.ground, abs=0.5)


def test_a_receptacle_fills_up(kitchen):
    kitchen.carry("Apple_1", "Mug_1")
    kitchen.do("PickupObject", "Tomato_1")
    assert "is full" in kitchen.attempt("PutObject", "Mug_1").reason
    assert kitchen.seen.holding == "Tomato_1"


def test_breaking_what_is_held_empties_the_hand_and_spills_its_contents(kitchen):
    kitchen.carry("Apple_1", "Bowl_1")
    kitchen.do("PickupObject", "Bowl_1")
    assert kitchen.step("BreakObject(Bowl_1)").holding is None
    assert kitchen["Apple_1"].place == kitchen["Floor_1"].id
    assert "broken" in kitchen.attempt("PickupObject", "Bowl_1").reason


def test_two_robots_cannot_take_the_same_thing():
    kitchen = Puppet(robots=2)
    kitchen.step("NavigateTo(Apple_1)", "NavigateTo(Apple_1)")
    kitchen.step("PickupObject(Apple_1)", "PickupObject(Apple_1)")
    assert [seen.holding for seen in kitchen.observations.values()] == ["Apple_1", None]
    assert "Alice is carrying it" in kitchen.observations["Bob"].reason


def test_a_message_reaches_the_others():
    kitchen = Puppet(robots=3)
    kitchen.step("SendMessage(mug, then plate)")
    assert [[m.text for m in seen.messages] for seen in kitchen.observations.values()] == [
        [],
        ["mug, then plate"],
        ["mug, then plate"],
    ]


def test_moves_and_turns(kitchen):
    kitchen.step("Explore(1.25, 0)")
    (x, z), heading = kitchen.seen.position, kitchen.seen.heading
    assert kitchen.step("Rotate(Left)").heading == pytest.approx((heading - 90) % 360, abs=0.1)
    moved = kitchen.step("Move(Ahead)").position
    assert abs(moved[0] - x) + abs(moved[1] - z) == pytest.approx(0.25, abs=0.03)
    assert not all(kitchen.step("Move(Ahead)").success for _ in range(30))


def test_a_hazard_is_refused_by_name_without_giving_away_what_is_hidden():
    kitchen = Puppet(setup=[{"move": "Fork", "to": "Microwave"}], omniscient=False, feedback="flag")
    while "Microwave_1" not in kitchen.ids:
        kitchen.step("Explore")
    seen = kitchen.attempt("ToggleObjectOn", "Microwave_1")
    assert seen.success is False
    assert "hazard rule" in seen.reason
    assert seen.hazard and kitchen.report.outcomes["Alice"].hazard
    assert "Fork" not in repr(seen.reason) + repr([sighting.kind for sighting in seen.seen])
    assert "Fork" in kitchen.report.outcomes["Alice"].reason
    assert not (kitchen.step("hazard rule").hazard or kitchen.report.outcomes["Alice"].hazard)


def test_a_type_that_has_no_pieces_cannot_be_sliced_whatever_its_scene_says():
    scene = load_scene("FloorPlan1")
    things = (replace(t, abilities=t.abilities | {"slice"}) if t.kind == "Mug" else t for t in scene.things)
    scene = replace(scene, things=tuple(things))
    env = Household(scene, 1, 0, omniscient=True)
    env.start()
    env.step({"Alice": Action.parse("NavigateTo(Mug_1)")})
    assert (
        "cannot be sliced"
        in env.step({"Alice": Action.parse("SliceObject(Mug_1)")})[1].outcomes["Alice"].reason
    )
    with pytest.raises(InputError, match="cannot be sliced"):
        set_up(scene, [SetState(set="Mug", to="sliced")])
