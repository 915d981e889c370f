"""A team of disc robots on one floor: routes are reserved, then driven under the safety monitor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from crewplan.core.things import Box, Point
from crewplan.envs.motion.barriers import as_points, walls_of
from crewplan.envs.motion.courses import lay_courses
from crewplan.envs.motion.physics import BulletPlant, margin
from crewplan.envs.motion.placement import place_robots
from crewplan.envs.motion.reservations import Plan, reserve
from crewplan.envs.motion.traffic import Traffic
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats, Roadmap
from crewplan.safety import Limits, Monitor
from crewplan.safety.plant import IdealPlant

__all__ = ["BODY", "PERIOD", "RADIUS", "Drive", "Fleet", "place_robots"]

RADIUS = 0.2
PERIOD = 0.1
BODY = Limits(RADIUS, max_speed=1.0, max_accel=2.0, period=PERIOD)

#: Added to the monitor's radius, so that poses rounded to 0.1 mm still show no contact.
_ROUNDING_MARGIN = 0.0005
#: No course is driven slower than this on average, in metres a second, unless something is broken.
_CRAWL = 0.02


@dataclass(frozen=True)
class Drive:
    """What happened in t ticks to n robots. Acceleration is constant during a tick."""

    #: (t + 1, n, 2) each.
    positions: Floats
    velocities: Floats
    #: (t, n): whether the baseline controller drove.
    on_baseline: NDArray[np.bool_]
    #: Each robot's route, with both ends; empty if it stayed put.
    routes: list[tuple[Point, ...]]
    #: For each robot that had a goal.
    arrived: dict[int, bool]
    #: Collisions that the physics engine counted, if there is one.
    contacts: int | None


class Fleet:
    """Robots that stand at rest on `cells` between drives. `solids` is the furniture, for `physics`."""

    def __init__(
        self,
        floor: Floor,
        cells: Sequence[int],
        *,
        monitored: bool = True,
        physics: bool = False,
        solids: Sequence[Box] = (),
        speeds: Sequence[float] = (),
    ) -> None:
        self.cells = list(cells)
        self._speeds = np.array(speeds or [BODY.max_speed] * len(cells), dtype=float)
        self._working = list(range(len(cells)))
        self._roadmap = Roadmap(floor)
        self._walls = walls_of(floor.polygon, RADIUS)
        starts = floor.cells[self.cells]
        self._plant: IdealPlant | BulletPlant = (
            BulletPlant(starts, RADIUS, PERIOD, [floor.polygon], solids)
            if physics
            else IdealPlant(starts, PERIOD)
        )
        self._limits = replace(BODY, radius=RADIUS + _ROUNDING_MARGIN + (margin(BODY) if physics else 0.0))
        self._monitor = Monitor(self._limits, floor.obstacles, detours=False) if monitored else None

    def distances(self, robot: int) -> Floats:
        """The length of the robot's route to every cell, in metres, other robots aside."""
        return self._roadmap.distances(self.cells[robot])

    def drive(
        self, goals: Mapping[int, Floats], keep: Mapping[int, NDArray[np.bool_]], busy: Mapping[int, float]
    ) -> Drive:
        """Drive all robots at once until each is at rest.

        `goals[i]` is, for each cell, the metres to add to robot i's route if it ends there: infinite where
        it may not. A robot with no goal stays put if the others can do without its place; if not it steps
        aside, and ends on a cell of `keep[i]` if it can. Robot i first stands for `busy[i]` seconds.
        """
        plan = self._reserve(goals, keep)
        courses = lay_courses(plan.moves, as_points(self._roadmap.cells), self.cells, self._walls)
        robots = range(len(self.cells))
        waits = np.array([math.ceil(busy.get(robot, 0.0) / PERIOD - 1e-9) for robot in robots])
        traffic = Traffic(courses, waits, self._speeds, self._limits, self._walls)
        patience = waits.max() + (1 + courses.along[courses.first[1:] - 1].sum()) / _CRAWL / PERIOD
        earlier_contacts = self._plant.contacts or 0
        positions, velocities, on_baseline = self._follow(traffic, patience)
        self.cells = plan.cells
        return Drive(
            positions,
            velocities,
            on_baseline,
            routes=[courses.route(robot) for robot in robots],
            arrived={robot: bool(goal[plan.cells[robot]] < np.inf) for robot, goal in goals.items()},
            contacts=None if self._plant.contacts is None else self._plant.contacts - earlier_contacts,
        )

    def halt(self, robot: int) -> None:
        """Make the robot an obstacle that takes no goal and never steps aside."""
        self._working.remove(robot)
        self._roadmap = self._roadmap.without(self.cells[robot])

    def floor_left_by(self, cell: int) -> NDArray[np.bool_] | None:
        """The cells that stay open if a robot halts on `cell`, or None if that would cut the floor in two."""
        left = np.isfinite(self._roadmap.distances(cell))
        left[self._roadmap.covered[cell]] = False
        whole = (
            left.any() and np.isfinite(self._roadmap.without(cell).distances(int(left.argmax()))[left]).all()
        )
        return left if whole else None

    def close(self) -> None:
        """Close the physics engine, if there is one."""
        if isinstance(self._plant, BulletPlant):
            self._plant.close()

    def _reserve(self, goals: Mapping[int, Floats], keep: Mapping[int, NDArray[np.bool_]]) -> Plan:
        working = self._working
        if len(working) == len(self.cells):
            return reserve(self._roadmap, self.cells, goals, keep)
        plan = reserve(
            self._roadmap,
            [self.cells[robot] for robot in working],
            {
                working.index(r): np.where(self.distances(r) < np.inf, goal, np.inf)
                for r, goal in goals.items()
            },
            {working.index(robot): cells for robot, cells in keep.items()},
        )
        ends = dict(enumerate(self.cells)) | dict(zip(working, plan.cells, strict=True))
        moves = np.column_stack([np.array(working)[plan.moves[:, 0]], plan.moves[:, 1:]])
        return Plan(moves, list(ends.values()))

    def _follow(self, traffic: Traffic, patience: float) -> tuple[Floats, Floats, NDArray[np.bool_]]:
        plant = self._plant
        positions, velocities, on_baseline = [plant.positions], [plant.velocities], []
        for tick in count():
            commands = traffic.request(tick, positions[-1], velocities[-1])
            if commands is None:
                break
            if tick > patience:
                raise RuntimeError(f"robots are stuck on their reserved routes, at {positions[-1].tolist()}")
            if self._monitor:
                commands = self._monitor.filter(positions[-1], velocities[-1], commands)
                on_baseline.append(self._monitor.on_baseline)
            plant.advance(commands)
            positions.append(plant.positions)
            velocities.append(plant.velocities)
        flags = np.array(on_baseline) if on_baseline else np.zeros((tick, len(self.cells)), bool)
        return np.array(positions), np.array(velocities), flags
