"""From a robot's request to its motion: its monitor, its motors and its body."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crewplan.core.builds import ROBOT_NAMES, Build
from crewplan.core.steps import Takeover
from crewplan.core.things import Box
from crewplan.envs.motion.barriers import Points
from crewplan.envs.motion.guarding import guard
from crewplan.envs.motion.people import PEOPLE
from crewplan.envs.motion.physics import BulletPlant, margin
from crewplan.envs.motion.senses import POSITION_ERROR, SIGHT, VELOCITY_ERROR
from crewplan.envs.motion.tables import HALTED, Sensed
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats
from crewplan.safety import Limits, Monitor
from crewplan.safety.plant import IdealPlant
from crewplan.safety.sizing import Sizing
from crewplan.safety.studies.bases import Bases
from crewplan.safety.studies.views import DiscView

RADIUS = 0.2
PERIOD = 0.1
BODY = Limits(RADIUS, 1.0, 2.0, PERIOD, POSITION_ERROR, VELOCITY_ERROR, sensing_radius=SIGHT)
#: Added to the monitor's radius, so that poses rounded to 0.1 mm still show no contact.
_ROUNDING_MARGIN = 0.0005


class Bodies:
    """Robots on the cells of their `drivers`. With `solids`, they are bodies in Bullet."""

    def __init__(
        self,
        floor: Floor,
        drivers: Any,
        builds: Sequence[Build],
        sensed: Sensed,
        monitored: bool,
        solids: Sequence[Box] | None,
        controller: str | None,
        rng: np.random.Generator,
    ) -> None:
        self._drivers, self._sensed, self._rng = drivers, sensed, rng
        robots, starts = len(builds), floor.cells[drivers["cell"]]
        radius = RADIUS + _ROUNDING_MARGIN + (0.0 if solids is None else margin(BODY))
        self._each = each = [replace(BODY, radius=radius, drive=b.drive, delay=b.delay) for b in builds]
        people = sensed.places.shape[1] - robots
        kind = PEOPLE if people else None
        #: A row of `safety.kernel.tables.Body` for each robot.
        self.limits = Sizing(each, kind, detours=False).bodies
        self._monitor = Monitor(each, floor.obstacles, kind, detours=False) if monitored else None
        self._on_board = self._monitor.on_board(robots) if self._monitor else None
        self._scratch = np.empty(robots, np.int64), np.empty((people, 2))
        self._controller = None
        if controller:
            from crewplan.envs.motion.controllers import load_controller

            self._controller = load_controller(controller, robots)
        self._plant: IdealPlant | BulletPlant = (
            IdealPlant(starts, PERIOD)
            if solids is None
            else BulletPlant(starts, RADIUS, PERIOD, [floor.polygon], solids)
        )
        #: Which way each base points, in radians from x towards z.
        self.headings: Floats = np.radians(90 - drivers["heading"])
        self._bases = Bases(self._plant, each, self.headings)
        self.positions, self.velocities = self._plant.positions, self._plant.velocities
        #: What each robot's controller asks for.
        self.requests: Points = np.zeros(robots, complex)
        self._nobody = np.zeros(robots, bool)
        self._on_baseline: list[NDArray[np.bool_]] = []
        self._takeovers: list[list[Takeover]] = [[] for _ in builds]
        self._contacts = 0

    def move(self, tick: int) -> Points:
        """Pass the requests through the monitors to the motors, and let a tick pass. Returns the commands."""
        if self._controller:
            asked = np.array(self._controller.act(self._view(tick)), float, order="C").view(complex)[:, 0]
            np.copyto(self.requests, asked, where=self._drivers["mode"] != HALTED)
        commands, on_baseline = self.requests.copy(), self._nobody
        if self._monitor and self._on_board:
            (team, state), (seen, people), sensed = self._on_board, self._scratch, self._sensed
            began, held = guard(
                team, state, sensed.places, sensed.motions, self.headings, self.requests, seen, people,
                commands,
            )  # fmt: skip
            on_baseline = self._monitor.on_baseline if held else on_baseline
            for _, robot, reason, other in self._monitor.takeovers if began else ():
                name = ROBOT_NAMES[other] if reason == "robot" and other is not None else None
                self._takeovers[robot].append(Takeover(len(self._on_baseline), reason, name))
        self._on_baseline.append(on_baseline)
        self._bases.send(commands.view(float).reshape(-1, 2))
        self.positions, self.velocities = self._plant.positions, self._plant.velocities
        if self._bases.headings is not None:
            self.headings = self._bases.headings
        return commands

    def take_account(self) -> tuple[Floats, NDArray[np.bool_], list[list[Takeover]], int | None]:
        """Since the last call: positions beside velocities, who was on baseline, takeovers and contacts."""
        bases, contacts, takeovers = self._bases, self._plant.contacts, self._takeovers
        motion = np.concatenate((bases.positions[:: bases.parts], bases.velocities[:: bases.parts]), axis=2)
        on_baseline = np.array(self._on_baseline, bool).reshape(-1, len(takeovers))
        del bases.positions[:-1], bases.velocities[:-1]
        earlier, self._contacts = self._contacts, contacts or 0
        self._on_baseline, self._takeovers = [], [[] for _ in takeovers]
        return motion, on_baseline, takeovers, None if contacts is None else contacts - earlier

    def close(self) -> None:
        if isinstance(self._plant, BulletPlant):
            self._plant.close()

    def _view(self, tick: int) -> DiscView:
        """Each robot is where it measures itself to be, and a person where the first to see them does."""
        places, robots = self._sensed.places, len(self.requests)
        people = [column[seen][0] for column in places.T[robots:] if (seen := np.isfinite(column)).any()]
        return DiscView(
            time=round(tick * PERIOD, 6),
            positions=_as_pairs(places.diagonal()),
            velocities=self.velocities.copy(),
            goals=_as_pairs(self._drivers["aim"]),
            on_baseline=self._monitor.on_baseline if self._monitor else self._nobody.copy(),
            limits=max(self._each, key=lambda limits: limits.delay),
            rng=self._rng,
            wheeled=self._bases.wheeled.copy(),
            headings=None if self._bases.headings is None else self.headings.copy(),
            people=_as_pairs(people),
        )


def _as_pairs(points: Any) -> Floats:
    return np.array(points, complex).view(float).reshape(-1, 2)
