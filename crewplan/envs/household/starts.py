"""Where a team starts: spread out at random, but for the robots that a set-up places."""

from collections.abc import Sequence

import numpy as np

from crewplan.core.errors import InputError
from crewplan.core.setup import PlaceRobot
from crewplan.core.things import Point
from crewplan.envs.motion.placement import place_robots
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import roadmap_of


def start_poses(
    floor: Floor, robots: Sequence[str], start: Point, placed: Sequence[PlaceRobot], seed: int
) -> tuple[list[int], list[float]]:
    """Return each robot's cell and heading."""
    rng = np.random.default_rng(seed)
    cells = place_robots(floor, len(robots), start, rng)
    headings = [90.0 * int(rng.integers(4)) for _ in robots]
    by_name = {each.robot.casefold(): each for each in placed}
    given = {index: by_name[key] for index, name in enumerate(robots) if (key := name.casefold()) in by_name}
    if not given:
        return cells, headings
    roadmap, free = roadmap_of(floor), np.ones(len(floor.cells), dtype=bool)
    for index in sorted(range(len(robots)), key=lambda index: index not in given):
        if not free.any():
            raise InputError(f"the robots that the set-up places leave no room for {robots[index]}")
        wanted = given[index].at if index in given else floor.cells[cells[index]]
        cells[index] = int(np.where(free, np.linalg.norm(floor.cells - wanted, axis=1), np.inf).argmin())
        free[roadmap.covered[cells[index]]] = False
        if index in given and (heading := given[index].heading) is not None:
            headings[index] = heading % 360
    return cells, headings
