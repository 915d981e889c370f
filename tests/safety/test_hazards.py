from dataclasses import replace

import pytest

from crewplan.core.errors import InputError
from crewplan.core.things import Box, Thing
from crewplan.envs.household.kinds import KINDS
from crewplan.safety.hazards import Hazards

MATERIALS = {
    "Fork": "Metal", "Pot": "Metal", "Spatula": "Metal Plastic", "Kettle": "Metal Plastic", "Bowl": "Ceramic",
    "Mug": "Ceramic", "Cup": "Plastic", "CellPhone": "Glass Metal", "Book": "Paper", "Box": "Paper",
    "Potato": "Food", "Cloth": "Fabric", "Vase": "Glass", "Pillow": "Fabric", "Candle": "Wax",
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
    ],
)
@pytest.mark.parametrize("earlier", [apart, switched_off])
def test_a_dangerous_state_is_refused_whichever_action_comes_last(text, rule, earlier):
    after = nest(text)
    hazard = Hazards.load(kinds=KINDS).check(earlier(after), after)
    assert hazard.rule == rule
    assert text.split()[0] in hazard.reason


@pytest.mark.parametrize(
    "text",
    [
        "Fork Microwave:off", "Mug:filled Microwave:on", "Potato Bowl Microwave:on", "Fork SinkBasin:on",
        "CellPhone SinkBasin:off", "Spatula Pot StoveBurner:on", "Kettle StoveBurner:on", "Candle:on Shelf",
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


def load(tmp_path, text):
    path = tmp_path / "mine.yaml"
    path.write_text(text)
    return Hazards.load([path], KINDS)


def test_a_users_file_adds_rules_and_widens_groups(tmp_path):
    hazards = load(
        tmp_path,
        """
        groups: {Electronics: book}
        rules:
          - {name: candle-on-bed, thing: {kinds: candle, state: On}, inside: {kinds: [Bed]}}
          - {name: open-safe, thing: {kinds: Safe, state: open}}
        """,
    )
    for text, rule in [
        ("Candle:on Bed", "candle-on-bed"),
        ("Safe:open", "open-safe"),
        ("Book SinkBasin:on", "electronics-in-water"),
        ("Fork Microwave:on", "metal-in-microwave"),
    ]:
        assert hazards.check(switched_off(nest(text)), nest(text)).rule == rule
    assert Hazards.load().check(apart(nest("Book SinkBasin:on")), nest("Book SinkBasin:on")) is None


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
