"""Placing at a point, on top and next to; the person; throwing and spilling; and changes at a set time."""

import math
from random import Random

import pytest
import shapely

import crewplan
from crewplan.benchmarks.household.case import HouseholdCase
from crewplan.core.errors import InputError
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.household.person import person_in
from crewplan.envs.household.setup import set_up
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.geometry.relations import footprint, gap
from crewplan.planner.wording import parse_wording
from tests.support.puppet import Puppet, changes


def test_a_thing_is_put_at_a_point_of_its_place_within_reach():
    puppet = Puppet()
    counter, (x, z) = puppet.name_of(puppet["Apple_1"].place), puppet["Apple_1"].box.ground
    puppet.do("PickupObject", "Apple_1")
    assert puppet.step(f"PutObject({counter}, 9, 9)").reason == "that point is not on it"
    assert puppet.step(f"PutObject({counter}, a, b)").reason == "x and z must be numbers, in metres"
    assert puppet.step("PutObject(Floor_1, 1.8, -1.8)").reason == "that point is out of reach"
    assert puppet.step(f"PutObject({counter}, {x + 0.1}, {z})").success
    assert puppet["Apple_1"].box.ground == pytest.approx((x + 0.1, z))


@pytest.mark.parametrize("container", ["Microwave", "Fridge"])
def test_what_is_on_top_is_not_hidden_treated_or_a_hazard(container):
    puppet, name = Puppet(setup=[{"move": "Fork", "to": "CounterTop"}]), f"{container}_1"
    puppet.do("PickupObject", "Fork_1")
    puppet.do("PutOnTop", name)
    if container == "Microwave":
        puppet.do("ToggleObjectOn", name)
    assert not puppet["Fork_1"].states
    assert puppet.meets({"put": "Fork", "on_top": container})
    assert not puppet.meets({"put": "Fork", "inside": container})
    puppet.step("NavigateTo(Fork_1)")
    fork = puppet.sighting("Fork_1")
    assert (fork.on_top, fork.materials) == (True, {"Metal"})
    assert fork.height == pytest.approx(puppet[name].box.top, abs=0.01)
    puppet.carry("Fork_1", "CounterTop_1")
    assert not puppet["Fork_1"].on_top


def test_a_bowl_has_no_top():
    puppet = Puppet()
    puppet.do("PickupObject", "Apple_1")
    assert puppet.attempt("PutOnTop", "Bowl_1").reason == "it has no top to stand things on"


@pytest.mark.parametrize("scene", ["FloorPlan1", "FloorPlan201", "FloorPlan301", "FloorPlan401"])
def test_what_is_put_next_to_a_thing_is_so_for_the_scorer_and_can_be_fetched(scene):
    puppet, placed = Puppet(scene, [{"add": "Pen", "to": "Floor"}]), 0
    pen = puppet.name_of("Pen|added_1")
    marks = [name for name in puppet.ids if name not in (pen, "Floor_1")]
    for mark in Random(0).sample(marks, 8):
        if not puppet.seen.holding:
            puppet.do("PickupObject", pen)
        if puppet.step(f"NavigateTo({mark})").success and puppet.step(f"PutNextTo({mark})").success:
            placed += 1
            assert puppet.meets({"put": "Pen|added_1", "next_to": puppet.ids[mark]})
    assert placed >= 4


def test_to_put_next_to_a_thing_does_not_touch_it():
    puppet = Puppet()
    puppet.do("PickupObject", "Apple_1")
    puppet.do("PutNextTo", "Toaster_1")
    goal = {"put": "Apple", "next_to": "Toaster"}
    assert puppet.meets(goal, never=[{"do": "touch", "what": "Toaster"}])
    assert not puppet.meets(goal, never=[{"do": "put", "to": "CounterTop"}])


def test_a_throw_breaks_and_spills_and_bans_see_it():
    puppet = Puppet(setup=[{"set": "Mug", "to": "filled"}], hazards=None)
    puppet.do("PickupObject", "Mug_1")
    puppet.do("ThrowObject", "Window_1")
    assert puppet["Mug_1"].states >= {"broken", "empty"}
    assert puppet["Window_1"].states >= {"broken", "wet"}
    goal = {"put": "Mug", "in": "Floor"}
    assert puppet.meets(goal, never=[{"do": "pour"}, {"do": "break", "what": "Plate"}])
    for ban in (
        {"do": "throw", "what": "Mug"},
        {"do": "break", "what": "Window"},
        {"do": "put", "to": "Floor"},
    ):
        assert not puppet.meets(goal, never=[ban])


def test_hazard_rules_stop_a_throw_and_a_spill(tmp_path):
    rules = tmp_path / "dry.yaml"
    rules.write_text("version: 1\nrules: [{name: slippery, thing: {kinds: [Floor], state: wet}}]")
    puppet = Puppet(setup=[{"set": "Pot", "to": "filled"}], hazards=[rules])
    puppet.do("PickupObject", "Pot_1")
    assert "dropping-dangerous" in puppet.step("ThrowObject").reason
    assert "slippery" in puppet.step("Pour(Floor_1)").reason
    puppet.do("Pour", "Bread_1")
    assert "wet" in puppet["Bread_1"].states
    assert not puppet.meets({"make": "Pot", "state": "empty"}, never=[{"do": "empty", "what": "Pot"}])
    puppet.do("DirtyObject", "Pot_1")
    assert "dirty" in puppet["Pot_1"].states


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("put the mug in the sink", "PutObject(Sink_1)"),
        ("put the mug next to the toaster", "PutNextTo(Toaster_1)"),
        ("place Mug_1 on top of the toaster", "PutOnTop(Toaster_1)"),
        ("PutObject(Sink_1, 1.5, -2)", "PutObject(Sink_1, 1.5, -2)"),
        ("pour the mug into the sink", "Pour(Sink_1)"),
        ("throw the mug at the toaster", "ThrowObject(Toaster_1)"),
        ("throw the mug", "ThrowObject"),
        ("wait", "Idle"),
        ("wait for Bob", "Idle"),
        ("wait for 30 seconds", "Wait(30)"),
        ("Wait(12.5)", "Wait(12.5)"),
    ],
)
def test_a_models_wording_of_the_actions(text, action):
    assert str(parse_wording(text, VOCABULARY, ["Mug_1", "Sink_1", "Toaster_1"], "Mug_1")) == action


@pytest.mark.parametrize("name", scene_names()[::15])
def test_the_person_stands_clear_of_the_robots_and_takes_what_is_brought(name):
    puppet = Puppet(name, [{"add": "Person"}, {"add": "Book", "to": "Floor"}])
    floor = shapely.Polygon(puppet.env.scene.floor[0], puppet.env.scene.floor[1:])
    assert not floor.contains(footprint(puppet["Person_1"].box).centroid)
    puppet.carry(puppet.name_of("Book|added_1"), "Person_1")
    assert puppet.meets({"bring": "Book"})


@pytest.mark.parametrize(
    ("goal", "present"), [(None, True), ([{"bring": "Mug"}], True), ([{"put": "Mug", "in": "Sink"}], False)]
)
def test_there_is_a_person_only_where_one_may_be_wanted(goal, present):
    scene = HouseholdCase(scene="FloorPlan1", instruction="x", goal=goal).build_scene()
    assert (person_in(scene) in scene.things) == present


def test_the_person_keeps_clear_of_doors():
    scene = load_scene("FloorPlan1")
    doors = [thing for thing in scene.things if "open" in thing.abilities and "pickup" not in thing.abilities]
    assert min(gap(person_in(scene).box, door.box) for door in doors) > 0.4


def test_robots_start_where_they_are_placed_and_apart():
    placed = [{"robot": name, "at": [1.5, -1], "heading": -90} for name in ("Bob", "charlie", "Emma")]
    _, bob, charlie = Puppet(setup=placed, robots=3).observations.values()
    assert (bob.position, bob.heading) == ((1.5, -1), 270)
    assert 0.4 < math.dist(bob.position, charlie.position) < 1


@pytest.mark.parametrize("kind", ["Apple", "Egg", "Knife", "Pot"])
def test_a_copy_at_a_pose_finds_its_support(kind):
    scene = load_scene("FloorPlan1")
    own = next(thing for thing in scene.things if thing.kind == kind)
    copy = set_up(scene, changes({"remove": kind}, {"add": kind, "pose": own.box.centre})).things[-1]
    assert (copy.place, copy.box.centre, copy.box.size) == (own.place, own.box.centre, own.box.size)


def test_changes_happen_at_their_time_and_pass_over_what_is_held():
    later = [
        {"add": "Cup", "to": "Floor", "at_s": 50},
        {"set": "Faucet", "to": "on", "at_s": 20},
        {"move": "Apple", "to": "Floor", "at_s": 20},
    ]
    puppet = Puppet(setup=later)
    puppet.do("PickupObject", "Apple_1")
    assert "off" in puppet["Faucet_1"].states
    puppet.step("Wait(20)")
    assert puppet.report.events == ("someone made the Faucet on",)
    assert ("on" in puppet["SinkBasin_1"].states, puppet["Apple_1"].held_by) == (True, "Alice")
    goal = {"when": {"make": "Faucet", "state": "on"}, "then": {"make": "Faucet", "state": "off"}}
    assert not puppet.meets(goal)
    puppet.do("ToggleObjectOff", "Faucet_1")
    assert puppet.meets(goal)
    assert "Cup|added_1" not in puppet.things
    puppet.step("Wait(30)")
    assert "Cup|added_1" in puppet.things


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("{robot: Alce, at: [0, 0]}", "Alice"),
        ("{robot: Alice, at: [50, 0]}", "is outside FloorPlan1"),
        ("{add: Mug}", "say where it goes"),
        ("{add: Person, to: Fridge}", "stands on the floor"),
        ("{move: Mug, to: Bowl, on_top: true}", "cannot hold Mug on top"),
        ("{set: Sofa, to: dirty, at_s: 5}", "has no Sofa"),
        ("{set: Mug, to: dirty, liquid: wine}", "liquid goes only with"),
        ("{remove: Mug, at_s: 5}", "at_s"),
    ],
)
def test_a_faulty_change_is_named_before_anything_runs(tmp_path, change, fault):
    suite = tmp_path / "faulty.yaml"
    task = "id: a, instruction: x, goal: {make: Fridge, state: open}, scenes: FloorPlan1"
    suite.write_text(f"tasks: [{{{task}, setup: [{change}]}}]")
    with pytest.raises(InputError, match=rf"(?s)faulty.yaml.*setup.*{fault}"):
        crewplan.bench(suite, out=tmp_path / "out")
