"""`Move`, `NavigateTo` and `Explore`. Each returns whether the robot has got there."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice

from crewplan.core.actions import ActionFailedError
from crewplan.envs.rescue.fire import Fire, Region
from crewplan.envs.rescue.rules import ADJACENT
from crewplan.envs.rescue.world import Named, Person, Rescuer, RescueState
from crewplan.geometry.grid import UNREACHABLE, Cell, Mask

DIRECTIONS = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0), "Center": (0, 0)}

#: Picks the direction of a dash from those that have room.
Compass = Callable[[list[Cell]], Cell]


def move(world: RescueState, robot: Rescuer, direction: str) -> bool:
    if direction not in DIRECTIONS:
        raise ActionFailedError(f"the directions are {', '.join(DIRECTIONS)}")
    if direction != "Center" and not _stride(world, robot, DIRECTIONS[direction], world.taken()):
        raise ActionFailedError("that cell is not free")
    return True


def navigate(world: RescueState, robot: Rescuer, name: str) -> bool:
    target = world.find(name, robot)
    if not world.rules.speed:
        return _jump(world, robot, target)
    if isinstance(target, Fire) and target.burning:
        return _walk(world, robot, _free(world, robot, target.burning) or _at(world, robot, target.cell))
    if isinstance(target, Fire | Region | Rescuer):
        return _walk(world, robot, _at(world, robot, target.cell))
    around = world.grid.within(target.cell, world.reach_of(target))
    # Where there is no room yet, it goes as near as it can.
    return _walk(world, robot, _free(world, robot, around) or around)


def explore(world: RescueState, robot: Rescuer, point: tuple[str, ...], compass: Compass) -> bool:
    if not world.rules.speed:
        return _dash(world, robot, compass)
    if point:
        return _walk(world, robot, _at(world, robot, _read_cell(world, point)))
    if not world.coverage.unseen:
        raise ActionFailedError("the whole map has been seen")
    _walk(world, robot, world.coverage.mask(world.coverage.unseen))
    return True


def nearest_free(world: RescueState, cell: Cell, towards: Cell) -> Cell:
    """The free cell that is the shortest walk from `cell`, and of those the nearest to `towards`."""
    taken, distances = world.taken(), world.grid.distances([cell])
    for radius in range(1, world.grid.width + world.grid.height):
        around = world.grid.within(cell, radius)
        if free := [each for each in around if each not in taken and distances[each] <= radius]:
            return min(free, key=lambda each: (distances[each], math.dist(each, towards)))
    return cell


def _stride(world: RescueState, robot: Rescuer, way: Cell, taken: set[Cell]) -> bool:
    cell = robot.cell[0] + way[0], robot.cell[1] + way[1]
    if cell in taken or not world.grid.is_open(cell):
        return False
    world.enter(robot, cell)
    return True


def _dash(world: RescueState, robot: Rescuer, compass: Compass) -> bool:
    """Make a run of single moves, and skip those that are blocked."""
    ways = world.grid.dashes(robot.cell)
    way, taken, start = compass(list(ways)), world.taken(), robot.cell
    for stride in [each for each in ((way[0], 0), (0, way[1])) if any(each)] * ways[way]:
        _stride(world, robot, stride, taken)
    if robot.cell == start:
        raise ActionFailedError("its way was blocked")
    return True


def _jump(world: RescueState, robot: Rescuer, target: Named) -> bool:
    if robot.cell == target.cell:
        return True
    if isinstance(target, Fire | Person):
        radius = target.reach if isinstance(target, Fire) else target.radius
    else:
        radius = math.sqrt(2) * (1.5 if isinstance(target, Region) else 3)
    taken = world.taken()
    for dx, dy in _offsets(radius):
        cell = target.cell[0] + dx, target.cell[1] + dy
        if cell not in taken and world.grid.is_open(cell):
            world.enter(robot, cell)
            return True
    raise ActionFailedError(f"no cell near {target.name} is free")


@cache
def _offsets(radius: float) -> list[Cell]:
    span = range(-math.ceil(radius / 2), math.ceil(radius / 2) + 1)
    offsets = [(dx, dy) for dx in span for dy in span if math.hypot(dx, dy) <= radius]
    return sorted(offsets, key=lambda offset: (math.hypot(*offset), offset))


def _free(world: RescueState, robot: Rescuer, cells: Iterable[Cell]) -> list[Cell]:
    taken = world.taken()
    return [cell for cell in cells if cell == robot.cell or cell not in taken]


def _at(world: RescueState, robot: Rescuer, cell: Cell) -> list[Cell]:
    """The cells to stop on: the cell itself, or else those beside it."""
    return _free(world, robot, world.grid.within(cell, 0)) or _free(
        world, robot, world.grid.within(cell, ADJACENT)
    )


def _walk(world: RescueState, robot: Rescuer, goals: list[Cell] | Mask) -> bool:
    """Walk past other robots to a free cell, or round them if that makes no progress."""
    taken = world.taken() - {robot.cell}
    for solid in (world.obstacles() - {robot.cell}, taken):
        distances = world.grid.distances(goals, solid)
        if distances[robot.cell] == 0:
            return True
        path = list(islice(world.grid.descend(robot.cell, distances), world.rules.speed))
        while path and path[-1] in taken:
            path.pop()
        if path:
            for cell in path:
                world.enter(robot, cell)
            return bool(distances[robot.cell] == 0)
        if distances[robot.cell] == UNREACHABLE:
            break
    raise ActionFailedError("there is no free way there")


def _read_cell(world: RescueState, point: tuple[str, ...]) -> Cell:
    try:
        x, y = (round(float(number)) for number in point)
    except (ValueError, OverflowError):
        raise ActionFailedError("a cell is two numbers") from None
    if not (0 <= x < world.grid.width and 0 <= y < world.grid.height):
        raise ActionFailedError("that cell is off the map")
    return x, y
