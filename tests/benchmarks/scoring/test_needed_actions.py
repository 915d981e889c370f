"""A solution with one needed action left out fails. The study `removals` tries more."""

import pytest

from crewplan.core.actions import Action
from tests.support.puppet import Puppet
from tests.support.removals import removals

LIGHT_ON, LIGHT_OFF = ({"make": "LightSwitch", "state": state} for state in ("on", "off"))
DARK = [{"set": "LightSwitch", "to": "off"}]
APPLE_IN_SINK = {"put": "Apple", "in": "Sink"}
TO_THE_SINK = "PickupObject(Apple_1) PutObject(SinkBasin_1)"


def is_met(goal, setup, actions):
    puppet = Puppet(setup=setup, hazards=None)
    for action in map(Action.parse, actions):
        if action.verb != "Wait":
            puppet.step(f"NavigateTo({action.args[0]})")
        puppet.step(str(action))
    return puppet.meets(goal)


@pytest.mark.parametrize(
    ("goal", "setup", "script"),
    [
        (
            {"put": "Fork", "next_to": "Toaster"},
            [{"move": "Fork", "to": "Floor"}],
            "PickupObject(Fork_1) PutNextTo(Toaster_1)",
        ),
        (
            {"put": "Apple", "away": True},
            [],
            "OpenObject(Fridge_1) PickupObject(Apple_1) PutObject(Fridge_1)",
        ),
        (
            {"put": ["Apple", "Tomato"], "in": ["Sink", "GarbageCan"], "apart": True},
            [],
            f"{TO_THE_SINK} PickupObject(Tomato_1) PutObject(GarbageCan_1)",
        ),
        (
            {"put": "Vase", "count": "all", "in": "Sink"},
            [],
            "PickupObject(Vase_1) PutObject(SinkBasin_1) PickupObject(Vase_2) PutObject(SinkBasin_1)",
        ),
        (
            {"order": [LIGHT_ON, APPLE_IN_SINK, LIGHT_OFF]},
            DARK,
            f"ToggleObjectOn(LightSwitch_1) {TO_THE_SINK} ToggleObjectOff(LightSwitch_1)",
        ),
        (
            LIGHT_ON | {"for": 60},
            DARK,
            "ToggleObjectOn(LightSwitch_1) Wait(70) ToggleObjectOff(LightSwitch_1)",
        ),
        (
            {"when": LIGHT_ON, "then": {"all": [APPLE_IN_SINK]}},
            [*DARK, {"set": "LightSwitch", "to": "on", "at_s": 90}],
            f"Wait(100) {TO_THE_SINK}",
        ),
        ({"make": "StoveBurner", "state": "on", "by": "Alice"}, [], "ToggleObjectOn(StoveKnob_1)"),
    ],
)
def test_a_shortest_script_fails_without_any_one_of_its_actions(goal, setup, script):
    actions = script.split()
    assert is_met(goal, setup, actions)
    assert not any(is_met(goal, setup, actions[:n] + actions[n + 1 :]) for n in range(len(actions)))


def test_the_oracles_solutions_fail_without_a_needed_action(tmp_path):
    needed = [each for each in removals(tmp_path / "real", (2, 5, 10), "real") if each.needed]
    assert len(needed) > 6
    assert [each for each in needed if each.success] == []
