"""Drawing, storing and using Sand and Water."""

from crewplan.core.actions import ActionFailedError
from crewplan.envs.rescue.fire import Fire
from crewplan.envs.rescue.rules import SUPPLIES
from crewplan.envs.rescue.world import Deposit, Rescuer, RescueState, Reservoir
from crewplan.geometry.grid import block


def get_supply(world: RescueState, robot: Rescuer, name: str, supply: str | None = None) -> None:
    source = world.find_a(Reservoir, name, robot) if supply is None else world.find_a(Deposit, name, robot)
    world.need_reach(robot, source)
    room = world.rules.capacity - robot.supplies.total()
    if not room:
        raise ActionFailedError("it can hold no more")
    if isinstance(source, Deposit):
        supply = _checked(supply)
        units = min(room, source.supplies[supply])
        source.supplies[supply] -= units
    else:
        supply, units = source.supply, min(room, world.rules.scoop)
        if source.stock is not None:
            units = min(units, source.stock)
            source.stock -= units
    if not units:
        raise ActionFailedError(f"{name} has no {supply} left")
    robot.supplies[supply] += units
    world.changed[source] = None


def store_supply(world: RescueState, robot: Rescuer, name: str) -> None:
    deposit = world.find_a(Deposit, name, robot)
    world.need_reach(robot, deposit)
    deposit.supplies += robot.supplies
    robot.supplies.clear()
    world.changed[deposit] = None


def use_supply(world: RescueState, robot: Rescuer, name: str, supply: str) -> None:
    fire = world.find_a(Fire, name, robot)
    world.need_reach(robot, fire)
    if not robot.supplies[_checked(supply)]:
        raise ActionFailedError(f"it holds no {supply}")
    robot.supplies[supply] -= 1
    if supply != fire.supply:
        raise ActionFailedError(f"{fire.name} needs {fire.supply}; the {supply} is wasted")
    if fire.cells.isdisjoint(block(robot.cell)):
        raise ActionFailedError(f"no cell of {fire.name} is beside it; the {supply} is wasted")
    fire.douse(robot.cell)
    world.changed[fire] = None


def _checked(supply: str | None) -> str:
    if supply not in SUPPLIES:
        raise ActionFailedError(f"the supplies are {' and '.join(SUPPLIES)}")
    return supply
