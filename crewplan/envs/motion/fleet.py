"""A team of disc robots on one floor. Each drives itself, under its own monitor."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from crewplan.core.builds import Build
from crewplan.core.things import Box, Point
from crewplan.envs.motion.bodies import PERIOD, Bodies
from crewplan.envs.motion.drive import Drive
from crewplan.envs.motion.driver import set_out, take_order
from crewplan.envs.motion.people import Crowd
from crewplan.envs.motion.running import GUARD, MOVE, NAVIGATE, OVER, UNTIL_REST, run_ticks
from crewplan.envs.motion.search import nearest_cell
from crewplan.envs.motion.tables import (
    DRIVER,
    DRIVING,
    HALTED,
    NOBODY,
    RETURNING,
    STANDING,
    Log,
    chart_of,
    new_log,
    new_scratch,
    new_sensed,
)
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats, Ints, roadmap_of, spread

_BELOW_EVERY_TRAVELLER = -1e9
#: The log starts with room for this many ticks, and doubles when it is full.
_LOG_TICKS = 128


@dataclass(frozen=True)
class Gaze:
    """How a robot's camera turns during an order. By default it keeps its heading."""

    #: Whether it faces the way that it drives.
    ahead: bool = False
    #: Once it has stopped, it turns to face this point, or through this angle.
    face: Point | None = None
    turn: float = 0.0

    @property
    def sweeps(self) -> bool:
        return abs(self.turn) >= 360


def _nowhere(robot: int) -> None:
    return None


def _spread(goal: Floats, around: Ints, steps: Floats) -> Floats:
    """The least that is left to pay from each cell."""
    to_go = goal.astype(float)
    spread(to_go, around, steps, np.empty((2, len(goal)), np.intp))
    return to_go


@lru_cache(maxsize=512)
def _to_go(floor: Floor, ends: bytes, fees: bytes) -> Floats:
    """`_spread` for a goal's cells and their fees. Robots go to the same things again and again."""
    chart, goal = chart_of(floor), np.full(len(floor.cells), np.inf)
    goal[np.frombuffer(ends, np.intp)] = np.frombuffer(fees)
    return _spread(goal, chart.around, chart.steps)


class Fleet:
    """Robots that start at rest on `cells`. `solids` is the furniture, for `physics`.

    `controller` names one to take the place of the built-in one. `message_loss` worsens the radio.
    """

    def __init__(
        self,
        floor: Floor,
        cells: Sequence[int],
        *,
        headings: Sequence[float] = (),
        builds: Sequence[Build] = (),
        monitored: bool = True,
        physics: bool = False,
        solids: Sequence[Box] = (),
        people: int = 0,
        controller: str | None = None,
        message_loss: float = 0.0,
        seed: Sequence[int] = (),
    ) -> None:
        robots, builds = len(cells), builds or [Build()] * len(cells)
        walking, driving = map(np.random.default_rng, np.random.SeedSequence([*seed, robots]).spawn(2))
        #: None once a halted robot has changed its routes.
        self._floor: Floor | None = floor
        self._roadmap, shared = roadmap_of(floor), chart_of(floor)
        self._chart = chart = shared._replace(steps=shared.steps.copy())
        self._drivers = drivers = np.zeros(robots, DRIVER)
        drivers["pace"], drivers["heading"] = [build.speed for build in builds], headings or 0
        drivers["cell"], drivers["pusher"], drivers["done"] = cells, NOBODY, True
        self.crowd = Crowd(self._roadmap, people, chart.cells[list(cells)], walking)
        sensed, in_bullet = new_sensed(robots, people), solids if physics else None
        self._bodies = bodies = Bodies(
            floor, drivers, builds, self.crowd.places, sensed, monitored, in_bullet, controller, message_loss,
            driving,
        )  # fmt: skip
        self._rig, self._log = bodies.rig, new_log(_LOG_TICKS, robots, people)
        scratch = new_scratch(chart, robots)
        self._closed = scratch.closed
        self._tables = (
            *map(tuple, (chart, sensed, scratch, bodies.rig)),
            *bodies.on_board,
        )
        self._tickets, self._unranked = count(), set[int]()
        self.tick = 0
        #: Gives the cells to which a robot that has made way should return, if there are any.
        self.place_to_keep: Callable[[int], NDArray[np.bool_] | None] = _nowhere

    def cell(self, robot: int) -> int:
        """The cell nearest to the robot."""
        chart = self._chart
        return nearest_cell(chart.cells, chart.numbers, chart.origin, self._rig.places.item(robot))

    @property
    def cells(self) -> list[int]:
        return [self.cell(robot) for robot in range(len(self._drivers))]

    def distances(self, robot: int) -> Floats:
        """The length of the robot's route to every cell, in metres, other robots aside."""
        return self._roadmap.distances(self.cell(robot))

    def order(
        self,
        robot: int,
        goal: Floats | None = None,
        seconds: float = 0,
        gaze: Gaze | None = None,
        makes_way: bool = False,
    ) -> None:
        """Replace the robot's order: it stands for `seconds`, drives to `goal`, and turns its camera.

        `goal` is, for each cell, the metres to add to the route if it ends there: infinite where it may not.
        With `makes_way`, it steps aside for others during those seconds.
        """
        gaze, ticks = gaze or Gaze(), math.ceil(seconds / PERIOD - 1e-9)
        face = complex(*gaze.face or (math.nan, 0))
        take_order(
            self._drivers, robot, ticks, ticks > 0 and not makes_way, gaze.ahead, face, float(gaze.turn)
        )
        if goal is not None:
            self._aim(robot, goal, DRIVING)
            self._unranked.add(robot)

    def close_cells(self, robot: int, cells: NDArray[np.bool_]) -> None:
        """Keep the robot's routes off these cells, in place of any that were closed to it before."""
        self._closed[robot], self._drivers["fenced"][robot] = np.where(cells, np.inf, 0.0), bool(cells.any())

    def has_finished(self, robot: int) -> bool:
        return bool(self._drivers["done"][robot])

    def gave_up(self, robot: int) -> bool:
        """Whether the robot found no way to the goal of its last order."""
        return bool(self._drivers["failed"][robot])

    def run(self, watched: Collection[int] | None = None, most_ticks: float = math.inf) -> Drive:
        """Let time pass until a `watched` robot has finished, or with None until all are at rest."""
        drivers, robots, first = self._drivers, len(self._drivers), self.tick
        # Of those who set out together, the one with furthest to go comes first.
        if self._unranked:
            left, ranks = drivers["best"].tolist(), drivers["own_rank"]
            for robot in sorted(self._unranked, key=lambda robot: (-left[robot], robot)):
                ranks[robot] = -next(self._tickets)
            self._unranked.clear()
        stage, end = NAVIGATE, float(first + most_ticks)
        awaited = UNTIL_REST if watched is None else sum({1 << robot for robot in watched})
        while stage != OVER:
            stage, self.tick, end, displaced = run_ticks(
                drivers, self._tables, tuple(self._log), stage, first, self.tick, end, awaited
            )
            if displaced:
                self._send_back()
            if stage == NAVIGATE:
                self._log = Log(np.tile(self._log.poses, (2, 1, 1)), np.tile(self._log.verdicts, (2, 1, 1)))
            elif stage == GUARD:
                self._bodies.ask(self.tick)
            elif stage == MOVE:
                self._move_others()
        poses, verdicts = self._log.poses[: self.tick - first + 1], self._log.verdicts[: self.tick - first]
        return Drive(
            poses[:, :robots].copy(),
            poses[:, robots:, :2].copy(),
            verdicts.copy(),
            self._bodies.new_contacts(),
        )

    def halt(self, robot: int) -> None:
        """Make the robot an obstacle that takes no goal and never steps aside. It tells the others so."""
        me = self._drivers[robot]
        me["mode"], me["length"], me["pusher"] = HALTED, 0, NOBODY
        self._floor, self._roadmap = None, self._roadmap.without(self.cell(robot))
        self._chart.steps[~np.isfinite(self._roadmap.lengths)] = np.inf
        for other, mode in enumerate(self._drivers["mode"].tolist()):
            if mode in (DRIVING, RETURNING):
                self._aim(other, self._rig.goals[other], mode)

    def floor_left_by(self, cell: int) -> NDArray[np.bool_] | None:
        """The cells that stay open if a robot halts on `cell`, or None if that would cut the floor in two."""
        left = np.isfinite(self._roadmap.distances(cell))
        left[self._roadmap.covered[cell]] = False
        whole = (
            left.any() and np.isfinite(self._roadmap.without(cell).distances(int(left.argmax()))[left]).all()
        )
        return left if whole else None

    def close(self) -> None:
        """Free the physics engine, if there is one."""
        self._bodies.close()
        self.place_to_keep = _nowhere  # Its owner's function would keep the whole episode in a cycle.

    def _move_others(self) -> None:
        """Move what the compiled loop does not: people, and robots that are on wheels or in Bullet."""
        places, robots = self._rig.places, len(self._drivers)
        if len(places) > robots:
            self.crowd.walk(places[:robots], PERIOD)
            places[robots:] = self.crowd.places
        if not self._rig.ideal:
            self._bodies.move()

    def _aim(self, robot: int, goal: Floats, mode: int) -> None:
        rig, chart = self._rig, self._chart
        ends = np.isfinite(goal).nonzero()[0]
        if self._drivers["fenced"][robot]:
            goal = goal + self._closed[robot]
            to_go = _spread(goal, chart.around, chart.steps + self._closed[robot][chart.around])
        elif self._floor:
            to_go = _to_go(self._floor, ends.tobytes(), goal[ends].tobytes())
        else:
            to_go = _spread(goal, chart.around, chart.steps)
        rig.goals[robot], rig.to_go[robot] = goal, to_go
        set_out(self._drivers, robot, mode, ends, to_go[self.cell(robot)], self.tick)

    def _send_back(self) -> None:
        drivers = self._drivers
        for robot in np.flatnonzero((drivers["mode"] == STANDING) & (drivers["pusher"] != NOBODY)).tolist():
            if (keep := self.place_to_keep(robot)) is not None:
                self._aim(robot, np.where(keep, 0.0, np.inf), RETURNING)
                drivers["own_rank"][robot] = _BELOW_EVERY_TRAVELLER - robot
