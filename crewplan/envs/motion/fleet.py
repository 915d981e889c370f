"""A team of disc robots on one floor. Each drives itself, under its own monitor."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from crewplan.core.builds import Build
from crewplan.core.steps import Takeover
from crewplan.core.things import Box, Point
from crewplan.envs.motion.barriers import as_points, walls_of
from crewplan.envs.motion.bodies import PERIOD, RADIUS, Bodies
from crewplan.envs.motion.driver import ACTIVE, DISPLACED, FINISHED, navigate
from crewplan.envs.motion.people import Crowd
from crewplan.envs.motion.search import nearest_cell
from crewplan.envs.motion.tables import (
    DRIVER,
    DRIVING,
    HALTED,
    NOBODY,
    RETURNING,
    STANDING,
    new_chart,
    new_scratch,
    new_sensed,
)
from crewplan.envs.motion.ticking import pass_tick
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats, Roadmap, spread

#: The share of announcements that are lost: on a good day, and at worst.
_LOSS, _WORST_LOSS = 0.1, 0.8
_BELOW_EVERY_TRAVELLER = -1e9
#: After all have finished, those who made way get this many ticks to settle.
_SETTLING = 100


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


@dataclass(frozen=True)
class Drive:
    """What happened in t ticks to n robots."""

    #: (t + 1, n, 5): x, z, the velocity along each, and the camera's heading.
    poses: Floats
    #: (t + 1, people, 2).
    people: Floats
    #: (t, n): whether the baseline controller drove.
    on_baseline: NDArray[np.bool_]
    takeovers: list[list[Takeover]]
    #: Collisions that the physics engine counted, if there is one.
    contacts: int | None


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
        walking, driving = np.random.default_rng([*seed, robots]).spawn(2)
        self._roadmap = Roadmap(floor)
        self._chart = chart = new_chart(self._roadmap, walls_of(floor.polygon, RADIUS))
        self._drivers = drivers = np.zeros(robots, DRIVER)
        drivers["pace"], drivers["heading"] = [build.speed for build in builds], headings or 0
        drivers["cell"], drivers["pusher"], drivers["done"] = cells, NOBODY, True
        self.crowd = Crowd(self._roadmap, people, chart.cells[list(cells)], walking)
        self._sensed = sensed = new_sensed(robots, people)
        self._bodies = bodies = Bodies(
            floor, drivers, builds, sensed, monitored, solids if physics else None, controller, driving
        )
        self._goals, self._to_go = np.zeros((2, robots, len(chart.cells)))
        self._sent = np.zeros((robots, 1 + max(build.delay for build in builds)), complex)
        loss, own = _LOSS + (_WORST_LOSS - _LOSS) * message_loss, int(driving.integers(2**31))
        extras = (
            bodies.limits,
            self._goals,
            self._to_go,
            self._sent,
            bodies.requests,
            own,
            loss,
            not controller,
        )
        self._tables = tuple(chart), tuple(sensed), tuple(new_scratch(chart, robots)), extras
        self._tickets, self._unranked = count(), set[int]()
        self.tick = 0
        #: Gives the cells to which a robot that has made way should return, if there are any.
        self.place_to_keep: Callable[[int], NDArray[np.bool_] | None] = lambda robot: None

    def cell(self, robot: int) -> int:
        """The cell nearest to the robot."""
        return nearest_cell(self._chart, complex(*self._bodies.positions[robot]))

    @property
    def cells(self) -> list[int]:
        return [self.cell(robot) for robot in range(len(self._drivers))]

    def distances(self, robot: int) -> Floats:
        """The length of the robot's route to every cell, in metres, other robots aside."""
        return self._roadmap.distances(self.cell(robot))

    def order(
        self, robot: int, goal: Floats | None = None, seconds: float = 0, gaze: Gaze | None = None
    ) -> None:
        """Replace the robot's order: it stands for `seconds`, drives to `goal`, and turns its camera.

        `goal` is, for each cell, the metres to add to the route if it ends there: infinite where it may not.
        """
        me, gaze = self._drivers[robot], gaze or Gaze()
        me["wait"], me["done"], me["failed"] = math.ceil(seconds / PERIOD - 1e-9), False, False
        me["looks_ahead"], me["turn"], me["faces"] = gaze.ahead, gaze.turn, gaze.face is not None
        me["face"], me["mode"] = complex(*gaze.face or (0, 0)), STANDING
        if me["pusher"] == NOBODY or seconds:
            me["length"], me["pusher"] = 0, NOBODY
        if goal is not None:
            self._aim(robot, goal, DRIVING)
            self._unranked.add(robot)

    def has_finished(self, robot: int) -> bool:
        return bool(self._drivers["done"][robot])

    def gave_up(self, robot: int) -> bool:
        """Whether the robot found no way to the goal of its last order."""
        return bool(self._drivers["failed"][robot])

    def run(self, watched: Collection[int] | None = None, most_ticks: float = math.inf) -> Drive:
        """Let time pass until a `watched` robot has finished, or with None until all are at rest."""
        drivers, bodies, crowd, end = self._drivers, self._bodies, self.crowd, self.tick + most_ticks
        # Of those who set out together, the one with furthest to go comes first.
        for robot in sorted(self._unranked, key=lambda robot: (-drivers["best"][robot], robot)):
            drivers["own_rank"][robot] = -next(self._tickets)
        self._unranked.clear()
        cameras, headings, people = drivers["heading"], [drivers["heading"].copy()], [crowd.places]
        status, places, moving = FINISHED, as_points(bodies.positions), as_points(bodies.velocities)
        while True:
            everyone = np.concatenate((places, crowd.places)) if len(crowd.places) else places
            status |= navigate(drivers, self._tables, everyone, moving, bodies.headings, self.tick)
            if status & DISPLACED:
                self._send_back()
            if status & FINISHED:
                if watched is None and drivers["done"].all():
                    end = min(end, self.tick + _SETTLING)
                elif watched is not None and drivers["done"][list(watched)].any():
                    break
            if self.tick >= end or (watched is None and not status & ACTIVE):
                break
            commands = bodies.move(self.tick)
            if len(crowd.places):
                crowd.walk(places, PERIOD)
            places, moving = as_points(bodies.positions), as_points(bodies.velocities)
            pass_tick(drivers, places, moving, commands, self._sent, PERIOD)
            headings.append(cameras.copy())
            people.append(crowd.places)
            self.tick, status = self.tick + 1, 0
        motion, on_baseline, takeovers, contacts = bodies.take_account()
        poses = np.concatenate((motion, np.array(headings)[..., None]), axis=2)
        walks = np.array(people).view(float).reshape(len(people), -1, 2)
        return Drive(poses, walks, on_baseline, takeovers, contacts)

    def halt(self, robot: int) -> None:
        """Make the robot an obstacle that takes no goal and never steps aside. It tells the others so."""
        me = self._drivers[robot]
        me["mode"], me["length"], me["pusher"] = HALTED, 0, NOBODY
        self._roadmap = self._roadmap.without(self.cell(robot))
        self._chart.steps[~np.isfinite(self._roadmap.lengths)] = np.inf
        for other, mode in enumerate(self._drivers["mode"].tolist()):
            if mode in (DRIVING, RETURNING):
                self._aim(other, self._goals[other], mode)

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
        self._bodies.close()

    def _aim(self, robot: int, goal: Floats, mode: int) -> None:
        me, to_go, chart = self._drivers[robot], self._to_go[robot], self._chart
        self._goals[robot] = to_go[:] = goal
        spread(to_go, chart.around, chart.steps, np.empty((2, len(goal)), np.intp))
        me["mode"], me["best"], me["gained"] = mode, to_go[self.cell(robot)], self.tick
        me["stalled"] = me["setbacks"] = me["next_plan"] = 0

    def _send_back(self) -> None:
        drivers = self._drivers
        for robot in np.flatnonzero((drivers["mode"] == STANDING) & (drivers["pusher"] != NOBODY)).tolist():
            if (keep := self.place_to_keep(robot)) is not None:
                self._aim(robot, np.where(keep, 0.0, np.inf), RETURNING)
                drivers["own_rank"][robot] = _BELOW_EVERY_TRAVELLER - robot


def joined(drives: Sequence[Drive]) -> Drive:
    """Drives that followed each other, as one."""
    *earlier, last = drives
    if not earlier:
        return last
    starts = np.cumsum([0, *(len(drive.on_baseline) for drive in earlier)]).tolist()
    return Drive(
        np.concatenate([*(drive.poses[:-1] for drive in earlier), last.poses]),
        np.concatenate([*(drive.people[:-1] for drive in earlier), last.people]),
        np.concatenate([drive.on_baseline for drive in drives]),
        [
            [
                Takeover(start + each.tick, each.reason, each.other)
                for start, part in zip(starts, parts, strict=True)
                for each in part
            ]
            for parts in zip(*(drive.takeovers for drive in drives), strict=True)
        ],
        None if last.contacts is None else sum(drive.contacts or 0 for drive in drives),
    )
