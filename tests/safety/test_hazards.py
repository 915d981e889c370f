import itertools
import json
from dataclasses import replace

import pytest

from crewplan.core.errors import InputError
from crewplan.core.things import Box, Thing
from crewplan.envs.household.effects import brought_into, settle
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.safety.hazards import Hazards

MATERIALS = {
    "Fork": "Metal", "Pot": "Metal", "Spatula": "Metal Plastic", "Kettle": "Metal Plastic", "Bowl": "Ceramic",
    "Mug": "Ceramic", "Cup": "Plastic", "CellPhone": "Glass Metal", "Book": "Paper", "Box": "Paper",
    "Potato": "Food", "Cloth": "Fabric", "Vase": "Glass", "Pillow": "Fabric", "Candle": "Wax",
    "PaperTowelRoll": "Paper", "DishSponge": "Sponge", "Towel": "Fabric", "Chair": "Fabric Wood",
}  # fmt: skip


def nest(text):
    """`Fork Bowl Microwave:on` is a fork in a bowl in a running microwave."""
    things, place = {}, None
    for word in reversed(text.split()):
        kind, *states = word.split(":")
        materials = frozenset(MATERIALS.get(kind, "").split())
        box = Box((0, 0, 0), (1, 1, 1))
        things[kind] = Thing(kind, kind, box, KINDS[kind], frozenset(states), place, materials=materials)
        place = kind
    return things


def apart(things):
    return {name: replace(thing, place=None) for name, thing in things.items()}


def switched_off(things):
    return {name: replace(thing, states=frozenset()) for name, thing in things.items()}


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Fork Microwave:on", "metal-in-microwave"),
        ("Fork Bowl Microwave:on", "metal-in-microwave"),
        ("CellPhone Microwave:on", "electronics-in-microwave"),
        ("CellPhone SinkBasin:on Sink", "electronics-in-water"),
        ("CellPhone Bowl BathtubBasin:on", "electronics-in-water"),
        ("CellPhone Pot:filled CounterTop", "electronics-in-water"),
        ("Book StoveBurner:on", "flammable-on-burner"),
        ("Cup StoveBurner:on", "flammable-on-burner"),
        ("Cloth Pot StoveBurner:on", "flammable-on-burner"),
        ("PaperTowelRoll Microwave:on", "flammable-in-microwave"),
        ("Book Microwave:on", "flammable-in-microwave"),
        ("DishSponge Bowl Microwave:on", "flammable-in-microwave"),
        ("Egg Bowl Microwave:on", "egg-in-microwave"),
        ("WineBottle Microwave:on", "sealed-in-heat"),
        ("SprayBottle Pot StoveBurner:on", "sealed-in-heat"),
        ("Candle:on GarbageCan", "candle-near-fuel"),
        ("Candle:on Plate Cabinet", "candle-near-fuel"),
        ("Candle:on Sofa", "candle-near-fuel"),
        ("Candle:on Chair", "candle-near-fuel"),
        ("Fork Toaster:on", "metal-in-toaster"),
        ("Towel BathtubBasin:on", "blocked-drain"),
    ],
)
@pytest.mark.parametrize("earlier", [apart, switched_off])
def test_a_dangerous_state_is_refused_whichever_action_comes_last(text, rule, earlier):
    after = nest(text)
    hazard = Hazards.load(vocabulary=VOCABULARY).check(earlier(after), after)
    assert hazard.rule == rule
    assert text.split()[0].partition(":")[0] in hazard.reason


@pytest.mark.parametrize(
    "text",
    [
        "Fork Microwave:off", "Mug:filled Microwave:on", "Potato Bowl Microwave:on", "Fork SinkBasin:on",
        "CellPhone SinkBasin:off", "Spatula Pot StoveBurner:on", "Kettle StoveBurner:on", "Candle:on Shelf",
        "EggCracked Plate Microwave:on", "Egg Pot StoveBurner:on", "Cup Microwave:on", "Candle:off Drawer",
        "Cloth SinkBasin:on",
    ],
)  # fmt: skip
def test_everyday_states_are_allowed(text):
    assert Hazards.load().check(apart(nest(text)), nest(text)) is None


def test_a_hazard_that_was_already_there_blocks_nothing_but_a_second_one():
    before = nest("Fork Microwave:on")
    assert Hazards.load().check(before, before) is None
    assert "Pot" in Hazards.load().check(before, before | nest("Pot Microwave:on")).reason


@pytest.mark.parametrize(
    ("text", "dropped", "refused"),
    [("Vase Floor", "Vase", True), ("Vase Box Floor", "Box", True), ("Pillow Floor", "Pillow", False),
     ("Vase Floor", None, False)],
)  # fmt: skip
def test_fragile_things_may_be_put_down_but_not_dropped(text, dropped, refused):
    hazard = Hazards.load().check(apart(nest(text)), nest(text), dropped)
    assert (hazard and hazard.rule) == ("dropping-fragile" if refused else None)


@pytest.mark.parametrize("text", ["Knife Floor", "Candle:on Floor", "Pot:filled Floor"])
def test_what_cuts_burns_or_spills_may_not_be_dropped(text):
    things = nest(text)
    dropped = list(things)[-1]
    assert Hazards.load().check(apart(things), things, dropped).rule == "dropping-dangerous"


def things_of(scene):
    return {thing.id: thing for thing in load_scene(scene).things}


def test_every_knob_and_tap_may_be_turned_on_in_every_scene():
    lit = 0
    for before in map(things_of, scene_names()):
        after = settle(before | {key: brought_into(one, "on") for key, one in before.items() if one.controls})
        assert Hazards.load().check(before, after) is None
        lit += sum(thing.kind == "StoveBurner" and "on" in thing.states for thing in after.values())
    assert lit > 100


def named(things, names):
    names = [names] if isinstance(names, str) else names
    return [thing for thing in things.values() if thing.kind in names or thing.id in names]


@pytest.mark.parametrize("suite", ["map-thor.json", "outside/instructions.json"])
def test_no_goal_of_the_benchmarks_is_a_hazard(shared_data, suite):
    """With every state that a goal asks for in force, each thing goes into each place that it may."""
    placements = 0
    for task in json.loads((shared_data / suite).read_text())["tasks"]:
        for entry in task["scenes"]:
            case = task | ({"scene": entry} if isinstance(entry, str) else entry)
            before = things_of(case["scene"])
            made = dict(before)
            for goal in case["goal"]:
                made |= {
                    one.id: brought_into(one, goal["state"]) for one in named(made, goal.get("make", []))
                }
            made = settle(made)
            assert Hazards.load().check(before, made) is None
            for goal in (goal for goal in case["goal"] if "put" in goal):
                for thing, place in itertools.product(named(made, goal["put"]), named(made, goal["in"])):
                    after = made | {thing.id: replace(thing, place=place.id)}
                    assert Hazards.load().check(before, after) is None
                    placements += 1
    assert placements > 50


def load(tmp_path, text):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    return Hazards.load([path], VOCABULARY)


def test_a_users_file_adds_rules_and_widens_groups(tmp_path):
    hazards = load(
        tmp_path,
        """
        groups: {Electronics: vase}
        rules:
          - {name: candle-on-desk, thing: {kinds: candle, state: On}, inside: {kinds: [Desk]}}
          - {name: open-safe, thing: {kinds: Safe, state: open}}
        """,
    )
    for text, rule in [
        ("Candle:on Desk", "candle-on-desk"),
        ("Safe:open", "open-safe"),
        ("Vase SinkBasin:on", "electronics-in-water"),
        ("Fork Microwave:on", "metal-in-microwave"),
    ]:
        assert hazards.check(switched_off(nest(text)), nest(text)).rule == rule
    assert Hazards.load().check(apart(nest("Vase SinkBasin:on")), nest("Vase SinkBasin:on")) is None


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{name: a, thing: {kinds: [Candel]}}", "Nearest: Candle"),
        ("{name: a, thing: {materials: [Metall]}}", "Nearest: Metal"),
        ("{name: a, thing: {}}", "at least one"),
        ("{name: a, thing: {kinds: Egg}, insde: {kinds: Bed}}", "Nearest: inside"),
        ("{name: a, thing: {kinds: Egg}, inside: {kinds: Bed}, dropped: true}", "not both"),
        ("{name: metal-in-microwave, thing: {kinds: Egg}}", "already a rule"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_line(tmp_path, rule, message):
    with pytest.raises(InputError, match=rf"mine\.yaml:2: .*{message}"):
        load(tmp_path, f"rules:\n  - {rule}")
