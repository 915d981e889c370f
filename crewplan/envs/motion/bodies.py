"""What stands between a robot's driver and its motion: a controller, its monitor, and its body."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from crewplan.core.builds import Build
from crewplan.core.things import Box
from crewplan.envs.motion.barriers import Points, as_points
from crewplan.envs.motion.people import PEOPLE
from crewplan.envs.motion.physics import BulletPlant, margin
from crewplan.envs.motion.senses import POSITION_ERROR, SIGHT, VELOCITY_ERROR
from crewplan.envs.motion.tables import HALTED, Rig, Sensed
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats
from crewplan.safety import Limits, Monitor
from crewplan.safety.kernel.tables import Team
from crewplan.safety.plant import IdealPlant
from crewplan.safety.studies.bases import Bases
from crewplan.safety.studies.views import DiscView

RADIUS = 0.2
PERIOD = 0.1
BODY = Limits(RADIUS, 1.0, 2.0, PERIOD, POSITION_ERROR, VELOCITY_ERROR, sensing_radius=SIGHT)
#: Added to the monitor's radius, so that poses rounded to 0.1 mm still show no contact.
_ROUNDING_MARGIN = 0.0005
#: The share of announcements that are lost: on a good day, and at worst.
_LOSS, _WORST_LOSS = 0.1, 0.8


class Bodies:
    """Robots on the cells of their `drivers`, and `people`. With `solids`, the robots are in Bullet."""

    def __init__(
        self,
        floor: Floor,
        drivers: Any,
        builds: Sequence[Build],
        people: Points,
        sensed: Sensed,
        monitored: bool,
        solids: Sequence[Box] | None,
        controller: str | None,
        message_loss: float,
        rng: np.random.Generator,
    ) -> None:
        self._drivers, self._sensed, self._rng = drivers, sensed, rng
        robots, starts = len(builds), floor.cells[drivers["cell"]]
        radius = RADIUS + _ROUNDING_MARGIN + (0.0 if solids is None else margin(BODY))
        self._each = each = tuple(_limits(radius, build.drive, build.delay) for build in builds)
        self._monitor = copy(_monitor_for(floor, each, len(people) > 0))
        #: What `guard` takes.
        self.on_board = self._monitor.on_board(robots)
        self._controller = None
        if controller:
            from crewplan.envs.motion.controllers import load_controller

            self._controller = load_controller(controller, robots)
        self._plant: IdealPlant | BulletPlant = (
            IdealPlant(starts, PERIOD)
            if solids is None
            else BulletPlant(starts, RADIUS, PERIOD, [floor.polygon], solids)
        )
        headings = np.radians(90 - drivers["heading"])
        self._bases = Bases(self._plant, each, headings.copy())
        self._contacts = 0
        self.rig = Rig(
            places=np.concatenate((as_points(starts), people)),
            velocities=np.zeros(robots, complex),
            headings=headings,
            limits=Team(*self.on_board[0]).bodies,
            goals=np.zeros((robots, len(floor.cells))),
            to_go=np.zeros((robots, len(floor.cells))),
            requests=np.zeros(robots, complex),
            commands=np.zeros(robots, complex),
            sent=np.zeros((robots, 1 + max(build.delay for build in builds)), complex),
            seen=np.empty(robots, np.int64),
            people=np.empty((len(people), 2)),
            seed=int(rng.integers(2**31)),
            loss=_LOSS + (_WORST_LOSS - _LOSS) * message_loss,
            steered=not controller,
            monitored=bool(monitored),
            ideal=solids is None and self._bases.headings is None,
        )

    def ask(self, tick: int) -> None:
        """Replace the drivers' requests with the controller's, if there is one."""
        if self._controller:
            asked = np.array(self._controller.act(self._view(tick)), float, order="C").view(complex)[:, 0]
            np.copyto(self.rig.requests, asked, where=self._drivers["mode"] != HALTED)

    def move(self) -> None:
        """Send the commands to bodies that are on wheels or in Bullet, and let a tick pass."""
        rig, bases, plant = self.rig, self._bases, self._plant
        bases.send(_as_pairs(rig.commands))
        del bases.positions[:], bases.velocities[:]
        rig.places[: len(rig.commands)] = as_points(plant.positions)
        rig.velocities[:] = as_points(plant.velocities)
        if bases.headings is not None:
            rig.headings[:] = bases.headings

    def new_contacts(self) -> int | None:
        """The collisions that the physics engine has counted since the last call, if there is one."""
        if self._plant.contacts is None:
            return None
        earlier, self._contacts = self._contacts, self._plant.contacts
        return self._contacts - earlier

    def close(self) -> None:
        if isinstance(self._plant, BulletPlant):
            self._plant.close()

    def _view(self, tick: int) -> DiscView:
        """Each robot is where it measures itself to be, and a person where the first to see them does."""
        places, robots = self._sensed.places, len(self._drivers)
        people = [column[seen][0] for column in places.T[robots:] if (seen := np.isfinite(column)).any()]
        return DiscView(
            time=round(tick * PERIOD, 6),
            positions=_as_pairs(places.diagonal()),
            velocities=_as_pairs(self.rig.velocities),
            goals=_as_pairs(self._drivers["aim"]),
            on_baseline=self._monitor.on_baseline,
            limits=max(self._each, key=lambda limits: limits.delay),
            rng=self._rng,
            wheeled=self._bases.wheeled.copy(),
            headings=None if self._bases.headings is None else self.rig.headings.copy(),
            people=_as_pairs(people),
        )


@cache
def _limits(radius: float, drive: Any, delay: int) -> Limits:
    return replace(BODY, radius=radius, drive=drive, delay=delay)


@lru_cache(maxsize=64)
def _monitor_for(floor: Floor, each: tuple[Limits, ...], people: bool) -> Monitor:
    """One to copy, since listing a floor's edges is slow. `on_board` gives a copy its own memory."""
    return Monitor(each, floor.obstacles, PEOPLE if people else None, detours=False)


def _as_pairs(points: Any) -> Floats:
    return np.array(points, complex).view(float).reshape(-1, 2)
