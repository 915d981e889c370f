"""A robot that fails pulls over: it stops for good at the nearest place where it shuts nothing off."""

import numpy as np

from crewplan.envs.household.hand import Hand
from crewplan.envs.household.handling import handle
from crewplan.envs.household.lifting import part
from crewplan.envs.household.robot import Robot
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.household.vocabulary import REACH
from crewplan.envs.motion.fleet import Fleet
from crewplan.geometry.sight import Floats

_PLACES_TRIED = 200
#: Things this near to a stopping place are checked for staying in reach.
_AROUND = 2 * REACH + 1


def lay_by(robot: Robot, world: HouseholdState, fleet: Fleet) -> Floats:
    """A goal with one cell. Where the room has no good place, that is the cell on which the robot stands."""
    cells, route_lengths = world.room.floor.cells, fleet.distances(robot.index)
    goal = np.full(len(cells), np.inf)
    for cell in np.argsort(route_lengths, kind="stable")[:_PLACES_TRIED].tolist():
        left = fleet.floor_left_by(cell)
        near = np.isfinite(route_lengths) & (np.linalg.norm(cells - cells[cell], axis=1) < _AROUND)
        if left is not None and _reached(world, cells[near & left]) == _reached(world, cells[near]):
            break
    else:
        cell = fleet.cell(robot.index)
    goal[cell] = 0
    return goal


def let_go(robot: Robot, world: HouseholdState) -> None:
    """The robot's load comes down on the floor, where it was when its trouble began."""
    robot.helping = None
    robot = robot.leader or robot  # A load that takes two comes down if either fails.
    part(robot)
    hand = Hand(robot.name, robot.position, world.things, world.vocabulary)
    if hand.held:
        world.update(handle(hand, "DropHandObject", None))


def _reached(world: HouseholdState, places: Floats) -> set[str]:
    return {key for near in world.vision.within(REACH - 0.05, places) for key in near}
