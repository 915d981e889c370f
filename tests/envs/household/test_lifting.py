"""Loads that take two robots."""

import math

import pytest

from crewplan.core.actions import Action
from crewplan.core.builds import Build
from crewplan.core.faults import Faults
from tests.support.puppet import Puppet

LOAD, PLACE = "Dumbbell_1", "Fridge_1"


def team(mass=30, robots=2, **options):
    setup = [{"add": "Dumbbell", "to": "Floor", "at": [1.5, -1.5], "mass": mass}]
    puppet = Puppet(setup=setup, robots=robots, rules="real", builds=[Build(payload=20)], **options)
    together(puppet, f"NavigateTo({LOAD})", f"NavigateTo({LOAD})")
    return puppet


def together(puppet, *actions):
    """Take the actions, and return how each went once all are over."""
    puppet.step(*actions)
    outcomes = dict(puppet.report.outcomes)
    while any(seen.busy for seen in puppet.observations.values()):
        puppet.step()
        outcomes |= puppet.report.outcomes
    return outcomes


@pytest.mark.parametrize("clock", ["steps", "free"])
def test_two_robots_carry_what_one_cannot(clock):
    puppet = team(clock=clock)
    assert together(puppet, f"PickupObject({LOAD})")["Alice"].reason == "it is too heavy for Alice"
    assert together(puppet, f"PickupObject({LOAD})", f"HelpCarry({LOAD})")["Alice"].success
    assert puppet.observations["Bob"].helping == LOAD
    assert together(puppet, "Idle", "Explore")["Bob"].reason == "it is helping to carry a load"

    began = puppet.observations["Bob"].position
    together(puppet, f"NavigateTo({PLACE})")
    assert all(PLACE in seen.in_reach for seen in puppet.observations.values())
    assert math.dist(began, puppet.observations["Bob"].position) > 2

    assert together(puppet, f"PutOnTop({PLACE})")["Alice"].success
    assert puppet.observations["Bob"].helping is None
    assert together(puppet, "Idle", "Explore")["Bob"].success


def test_a_helper_that_does_something_else_has_let_go():
    puppet = team()
    together(puppet, "Idle", f"HelpCarry({LOAD})")
    together(puppet, "Idle", "Rotate(Left)")
    assert not together(puppet, f"PickupObject({LOAD})")["Alice"].success


def test_a_pair_lifts_no_more_than_both_payloads():
    outcomes = together(team(mass=41), f"PickupObject({LOAD})", f"HelpCarry({LOAD})")
    assert outcomes["Alice"].reason == "it is too heavy for Alice"


def test_the_load_comes_down_if_either_robot_breaks():
    survivors = set()
    for seed in range(8):
        env = team(seed=seed, faults=Faults(robot_loss=1)).env
        lift = {"Alice": Action("PickupObject", (LOAD,)), "Bob": Action("HelpCarry", (LOAD,))}
        observations, _ = env.step(lift)
        if len(observations) == 2:  # Nobody broke down before the lift.
            assert observations["Alice"].holding == LOAD
            [survivor] = [env.step({}) for _ in range(3)][-1][0].values()
            assert (survivor.holding, survivor.helping) == (None, None)
            survivors.add(survivor.robot)
    assert survivors == {"Alice", "Bob"}
