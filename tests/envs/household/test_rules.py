"""What work needs under each set of rules, played by hand and judged by the scorer."""

import pytest

import crewplan
from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.benchmarks.household.scoring.feasibility import find_flaw
from crewplan.envs.household.rules import RULES
from tests.support.puppet import Puppet

KITCHEN = "FloorPlan1"


def wait(puppet, seconds):
    assert puppet.step(f"Wait({seconds})").success


def knob_of(puppet, burner):
    return puppet.name_of(next(t.id for t in puppet.things.values() if t.controls == puppet[burner].id))


def slice_up(puppet, *names):
    puppet.do("PickupObject", "ButterKnife_1")
    for name in names:
        puppet.do("SliceObject", name)
    puppet.do("PutObject", "CounterTop_1")


def toast(puppet, name):
    puppet.carry(name, "Toaster_1")
    puppet.do("ToggleObjectOn", "Toaster_1")
    wait(puppet, 20)
    puppet.do("ToggleObjectOff", "Toaster_1")
    puppet.carry(name, "Plate_1")


def make_toast(puppet):
    slice_up(puppet, "Bread_1")
    toast(puppet, "BreadSliced_1")


def make_coffee(puppet):
    puppet.do("PickupObject", "Mug_1")
    puppet.do("ToggleObjectOn", "Faucet_1")
    assert puppet.step("CleanObject(Mug_1)").success
    puppet.do("ToggleObjectOff", "Faucet_1")
    puppet.do("PutObject", "CoffeeMachine_1")
    puppet.do("ToggleObjectOn", "CoffeeMachine_1")
    wait(puppet, 20)


def make_salad(puppet):
    slice_up(puppet, "Lettuce_1", "Tomato_1")
    puppet.carry("LettuceSliced_1", "Plate_1")
    puppet.carry("TomatoSliced_1", "Plate_1")


def make_sandwich(puppet):
    make_toast(puppet)
    make_salad(puppet)
    toast(puppet, "BreadSliced_2")


def make_breakfast(puppet):
    make_toast(puppet)
    make_coffee(puppet)


@pytest.mark.parametrize("rules", ["thor", "real"])
@pytest.mark.parametrize("make", [make_toast, make_coffee, make_salad, make_sandwich, make_breakfast])
def test_each_recipe_can_be_made(make, rules):
    setup = [
        {"set": "Mug", "to": "dirty"},
        *({"move": kind, "to": "CounterTop"} for kind in ("Plate", "Lettuce")),
    ]
    puppet = Puppet(KITCHEN, setup, rules=rules)
    goal = {"prepare": make.__name__.removeprefix("make_")}
    assert not puppet.meets(goal)
    make(puppet)
    assert puppet.meets(goal)


@pytest.mark.parametrize("rules", ["real", "alfred"])
def test_slicing_needs_a_knife_in_hand(rules):
    puppet = Puppet(rules=rules)
    assert puppet.attempt("SliceObject", "Apple_1").reason == "it needs a ButterKnife or Knife in hand"
    puppet.do("PickupObject", "ButterKnife_1")
    puppet.do("SliceObject", "Apple_1")


def test_washing_and_filling_need_a_running_tap():
    puppet = Puppet(setup=[{"set": "Mug", "to": "dirty"}], rules="real")
    puppet.do("PickupObject", "Mug_1")
    puppet.step("NavigateTo(Faucet_1)")
    for verb in ("CleanObject", "FillObjectWithLiquid"):
        assert puppet.step(f"{verb}(Mug_1)").reason == "it needs a running tap in reach"
    puppet.do("ToggleObjectOn", "Faucet_1")
    assert not puppet.step("FillObjectWithLiquid(Mug_1, coffee)").success
    puppet.do("FillObjectWithLiquid", "Mug_1")
    assert puppet["Mug_1"].liquid == "water"
    assert puppet.attempt("FillObjectWithLiquid", "HousePlant_1").reason == "it cannot be filled"
    puppet.do("Pour", "HousePlant_1")
    assert "filled" in puppet["HousePlant_1"].states
    assert ("empty" in puppet["Mug_1"].states, puppet["Mug_1"].liquid) == (True, None)
    assert puppet.step("Pour(HousePlant_1)").reason == "what is held has no liquid in it"


def test_a_bottle_of_wine_fills_several_cups():
    puppet = Puppet(
        setup=[{"move": kind, "to": "CounterTop"} for kind in ("Cup", "WineBottle")], rules="real"
    )
    puppet.do("PickupObject", "WineBottle_1")
    for name in ("Mug_1", "Cup_1"):
        puppet.do("Pour", name)
        assert puppet.sighting(name).liquid == "wine"
    puppet.do("Pour", "SinkBasin_1")
    assert "empty" in puppet["WineBottle_1"].states
    assert not any("wet" in thing.states for thing in puppet.things.values())


def test_cooking_takes_unbroken_time_and_its_progress_does_not_show():
    puppet = Puppet(setup=[{"move": "Potato", "to": "Microwave"}], rules="real")
    raw = puppet["Potato_1"]
    for _ in range(2):
        puppet.do("ToggleObjectOn", "Microwave_1")
        wait(puppet, 15)
        puppet.step("ToggleObjectOff(Microwave_1)")
    assert puppet["Potato_1"] is raw
    puppet.step("ToggleObjectOn(Microwave_1)")
    wait(puppet, 19)
    assert puppet["Potato_1"].states == {"hot"}
    wait(puppet, 10)
    assert puppet["Potato_1"].states == {"hot", "cooked"}
    assert "Potato_1" not in {each.name for each in puppet.seen.seen}


@pytest.mark.parametrize("water", [True, False])
def test_an_egg_boils_only_in_water(water):
    setup = [{"move": "Pot", "to": "StoveBurner"}, {"move": "Egg", "to": "Pot"}]
    puppet = Puppet(setup=setup + [{"set": "Pot", "to": "filled"}] * water, rules="real")
    puppet.do("ToggleObjectOn", knob_of(puppet, puppet.name_of(puppet["Pot_1"].place)))
    wait(puppet, 50)
    assert "boiled" not in puppet["Egg_1"].states
    wait(puppet, 10)
    assert puppet.meets({"make": "Egg", "state": "boiled"}) == water


def test_chilling_takes_time_but_what_began_in_the_fridge_is_cold():
    puppet = Puppet(setup=[{"move": "Tomato", "to": "Fridge"}], rules="real")
    assert "cold" in puppet["Tomato_1"].states
    puppet.do("OpenObject", "Fridge_1")
    puppet.carry("Apple_1", "Fridge_1")
    assert "cold" not in puppet["Apple_1"].states
    wait(puppet, 29)
    assert "cold" in puppet["Apple_1"].states


@pytest.mark.parametrize("seconds", ["-1", "301", "nan", "soon"])
def test_a_wait_has_bounds(seconds):
    assert Puppet().step(f"Wait({seconds})").reason == "the seconds must be a number from 0 to 300"


def was(kind, state):
    return {"put": {"type": kind, "was": state}, "room": "kitchen"}


def test_alfred_cools_as_the_fridge_is_closed():
    puppet = Puppet(setup=[{"move": "Apple", "to": "Fridge"}], rules="alfred")
    puppet.do("CloseObject", "Fridge_1")
    puppet.do("OpenObject", "Fridge_1")
    assert not puppet.meets(was("Apple", "cold"))
    puppet.do("CloseObject", "Fridge_1")
    assert puppet.meets(was("Apple", "cold"))


def test_alfred_cleans_as_the_tap_is_switched_on():
    puppet = Puppet(rules="alfred")
    assert not puppet.meets(was("Mug", "clean"))
    assert not puppet.attempt("CleanObject", "Mug_1").success
    puppet.do("ToggleObjectOn", "Faucet_1")
    puppet.carry("Apple_1", "SinkBasin_1")
    puppet.do("ToggleObjectOff", "Faucet_1")
    assert not puppet.meets(was("Apple", "clean"))
    puppet.do("ToggleObjectOn", "Faucet_1")
    assert puppet.meets(was("Apple", "clean"))


def test_alfred_heats_in_the_microwave_alone_and_slices_start_afresh():
    setup = [{"move": "Apple", "to": "Microwave"}, {"move": "Pan", "to": "StoveBurner"}]
    puppet = Puppet(setup=setup, rules="alfred")
    puppet.do("ToggleObjectOn", knob_of(puppet, puppet.name_of(puppet["Pan_1"].place)))
    assert not puppet.meets(was("Pan", "hot"))
    for verb in ("ToggleObjectOn", "ToggleObjectOff", "OpenObject"):
        puppet.do(verb, "Microwave_1")
    assert puppet.meets(was("Apple", "hot"))
    slice_up(puppet, "Apple_1")
    assert not puppet.meets(was("AppleSliced", "hot"))


def flaw(scene, goal, rules, *setup):
    given = {"scene": scene, "instruction": "x", "goal": [goal], "setup": setup, "rules": rules}
    case = HouseholdCase.model_validate(given)
    found = find_flaw(case.whole_goal(), case.build_scene(), case.vocabulary())
    return found and found[1]


NO_KNIFE = ({"remove": "Knife"}, {"remove": "ButterKnife"})
DIRTY_MUG = ({"add": "Mug", "to": "Floor"}, {"set": "Mug", "to": "dirty"})


@pytest.mark.parametrize(
    ("scene", "goal", "setup", "lack"),
    [
        (KITCHEN, {"make": "Apple", "state": "sliced"}, NO_KNIFE, "ButterKnife or Knife"),
        (KITCHEN, {"prepare": "salad"}, NO_KNIFE, "ButterKnife or Knife"),
        (KITCHEN, {"make": "Bread", "state": "cooked"}, NO_KNIFE, "ButterKnife or Knife"),
        (KITCHEN, {"make": "Egg", "state": "sliced"}, NO_KNIFE, None),
        (KITCHEN, {"make": "Cup", "state": "filled", "liquid": "wine"}, [{"remove": "WineBottle"}], "wine"),
        (KITCHEN, {"make": "Cup", "state": "filled", "liquid": "wine"}, [], None),
        (KITCHEN, {"make": "Cup", "state": "filled", "liquid": "coffee"}, [], None),
        (KITCHEN, {"prepare": "coffee"}, [], None),
        ("FloorPlan301", {"prepare": "coffee"}, [{"add": "Mug", "to": "Floor"}], "coffee"),
        ("FloorPlan301", {"make": "Mug", "state": "clean"}, DIRTY_MUG, "tap"),
        ("FloorPlan301", {"make": "Mug", "state": "filled"}, DIRTY_MUG, "tap"),
        ("FloorPlan301", {"make": "Bed", "state": "clean"}, [{"set": "Bed", "to": "dirty"}], None),
    ],
)
def test_a_goal_is_not_run_without_what_the_rules_ask_for(scene, goal, setup, lack):
    assert flaw(scene, goal, "thor", *setup) is None
    found = flaw(scene, goal, "real", *setup)
    assert lack in found if lack else found is None


def test_a_goal_next_to_a_fixture_needs_a_surface_at_its_height():
    assert flaw(KITCHEN, {"put": "Apple", "next_to": "Toaster"}, "thor") is None
    assert flaw(KITCHEN, {"put": "Apple", "next_to": "Fridge"}, "thor") is None
    assert "no surface next to" in flaw(KITCHEN, {"put": "Apple", "next_to": "LightSwitch"}, "thor")


def test_a_suite_pins_its_rules_and_results_give_them(tmp_path):
    suite = tmp_path / "pinned.yaml"
    suite.write_text(
        "rules: alfred\n"
        "tasks: [{id: a, instruction: open the fridge,\n"
        "  goal: {make: Fridge, state: open}, scenes: FloorPlan1}]"
    )
    assert [(each.rules, each.success) for each in crewplan.bench(suite, out=tmp_path / "out", robots=1)] == [
        ("alfred", True)
    ]
    with pytest.raises(crewplan.InputError, match="AI2-THOR has its own rules"):
        crewplan.run("open the fridge", env="ai2thor", rules="real")


def test_the_sentences_give_every_time_that_the_table_has():
    told = " ".join(RULES["real"].rules)
    assert all(f" {each.seconds:g} s" in told for each in RULES["real"].treatments if each.seconds)
