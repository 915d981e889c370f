"""Loads that take two robots: one lifts and steers, and a helper holds the other end."""

from collections.abc import Mapping, Sequence

from crewplan.core.actions import ActionFailedError
from crewplan.core.things import Thing
from crewplan.envs.household.hand import need
from crewplan.envs.household.placement import load_of
from crewplan.envs.household.robot import Robot

#: What a helper can do without letting go.
_HANDS_OFF = ("Idle", "Done", "Wait", "SendMessage")


def take_hold(robot: Robot, load: Thing, things: Mapping[str, Thing]) -> None:
    need("pickup" in load.abilities, "it cannot be picked up")
    need(all(thing.held_by != robot.name for thing in things.values()), "the hand is full")
    robot.helping = load.id


def free_hands(robot: Robot, verb: str) -> None:
    """Let go of a load in order to take an action, which fails if the load is in the air."""
    if verb not in _HANDS_OFF:
        need(robot.leader is None, "it is helping to carry a load")
        robot.helping = None


def helper_needed(
    robot: Robot, load: Thing, things: Mapping[str, Thing], team: Sequence[Robot]
) -> Robot | None:
    """Return the helper without which the robot cannot lift the load. Raise if even that is not enough."""
    excess = load_of(load, things) - robot.build.payload
    if excess <= 0:
        return None
    for other in team:
        if other.helping == load.id and other.build.payload >= excess:
            return other
    raise ActionFailedError(f"it is too heavy for {robot.name}")


def lifted(robot: Robot, helper: Robot | None, load: str, team: Sequence[Robot]) -> None:
    """Join the pair. Any other robot that had hold of the load lets go."""
    for other in team:
        if other.helping == load and other is not helper:
            other.helping = None
    if helper:
        robot.helper, helper.leader, helper.focus = helper, robot, None


def part(robot: Robot) -> None:
    """End the pair that a robot leads."""
    if helper := robot.helper:
        robot.helper = helper.leader = helper.helping = None
