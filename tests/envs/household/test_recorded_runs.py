"""Real AI2-THOR 5.0.0 runs, replayed: each action must have the same effects here."""

import json

import pytest

from crewplan.core.things import OPPOSITE
from tests.support.puppet import Puppet

STATES = {
    "isOpen": "open", "isToggled": "on", "isSliced": "sliced", "isCooked": "cooked", "isDirty": "dirty",
    "isFilledWithLiquid": "filled", "isBroken": "broken",
}  # fmt: skip


def flags(thing):
    temperature = "Hot" if "hot" in thing.states else "Cold" if "cold" in thing.states else "RoomTemp"
    states = {field: state in thing.states for field, state in STATES.items()}
    # A basin under a running tap is "on" here; AI2-THOR has no flag for that.
    states["isToggled"] &= "toggle" in thing.abilities
    return states | {"isPickedUp": thing.held_by is not None, "temperature": temperature}


def start_like(run):
    first = run["steps"][0]
    scene = run["sceneName"].removesuffix("_physics")
    known = Puppet(scene).things
    setup = [
        {"set": key, "to": state if recorded[field] else OPPOSITE[state]}
        for key, recorded in first["objects"].items()
        for field, state in STATES.items()
        if key in known and recorded[field] != flags(known[key])[field]
    ]
    puppet = Puppet(scene, setup=setup, hazards=None)
    for key in first["inventory"]:
        puppet.do("PickupObject", puppet.name_of(key))
    return puppet


def shut_doors(puppet, key):
    thing = puppet.things[key]
    hosts = [puppet.things[thing.place]] if thing.place else []
    return [puppet.name_of(host.id) for host in hosts if "closed" in host.states and host.kind != "Toilet"]


@pytest.mark.parametrize("index", range(12))
def test_the_recorded_effects_happen_here(shared_data, index):
    run = json.loads((shared_data / "outside" / "event-sequences.json").read_text())[index]
    puppet = start_like(run)
    compared = 0
    for step in run["steps"][1:]:
        verb, key = step["request"]["action"], step["request"].get("objectId")
        if verb.startswith(("Move", "Rotate")):
            continue
        before = dict(puppet.things)
        if key is None:
            assert puppet.step(verb).success
        else:
            # The recording forced its actions, which reaches through doors.
            doors = shut_doors(puppet, key)
            for door in doors:
                puppet.do("OpenObject", door)
            puppet.do(verb, puppet.name_of(key))
            for door in doors:
                puppet.do("CloseObject", door)
        ours = {
            (key, field): value
            for key, thing in puppet.things.items()
            for field, value in flags(thing).items()
            if value != flags(before[key])[field]
        }
        theirs = {
            (key, field): after
            for key, fields in step["changed"].items()
            for field, (_, after) in fields.items()
            if field in (*STATES, "isPickedUp", "temperature")
        }
        assert ours == theirs
        for key, field in theirs:
            if field == "isPickedUp":
                parents = step["changed"][key]["parentReceptacles"][1]
                assert puppet.things[key].place in (parents or [None])
        compared += len(theirs)
    assert compared
