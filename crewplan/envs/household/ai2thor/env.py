"""The household world, played in AI2-THOR."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from crewplan.core.actions import Action
from crewplan.core.files import locate
from crewplan.core.observations import Observation
from crewplan.core.setup import Change
from crewplan.core.steps import StepReport
from crewplan.envs.household.ai2thor.film import Film, picture
from crewplan.envs.household.ai2thor.session import Session
from crewplan.envs.household.ai2thor.settings import ThorSettings
from crewplan.envs.household.ai2thor.staging import stage
from crewplan.envs.household.ai2thor.state import ThorState
from crewplan.envs.household.env import Household
from crewplan.envs.household.robot import Robot
from crewplan.envs.household.sensing.vision import closed_around
from crewplan.envs.motion.drive import Drive
from crewplan.envs.motion.fleet import Gaze
from crewplan.envs.motion.ticking import turn_between
from crewplan.geometry.sight import Floats
from crewplan.safety.hazards import Hazards

#: The detour, in metres, that is worth making to avoid a cell that AI2-THOR finds fault with.
_DETOUR = 8.0


class ThorHousehold(Household):
    """A household that drives on AI2-THOR's cells under the monitor, with its agents following.

    `name` is the episode's, for its film. The other options are `Household`'s.
    """

    _world: ThorState

    def __init__(
        self,
        scene: str,
        setup: Sequence[Change],
        robots: int,
        seed: int,
        *,
        name: str = "episode",
        pictures: bool = False,
        **options: Any,
    ) -> None:
        settings = ThorSettings.from_environment()
        self._pictures = pictures
        self._legs: list[Drive] = []
        self._session = session = Session(settings, scene, robots)
        with ExitStack() as on_failure:
            on_failure.callback(session.close)
            stage(session, setup)
            if settings.video or (pictures and settings.overhead):
                session.send("AddThirdPartyCamera", **session.ask("GetMapViewCameraProperties"))
            super().__init__(session.scene, robots, seed, **options)
            if settings.video:
                session.film = Film(locate(settings.video) / f"{name}.gif")
            on_failure.pop_all()

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        observations, report = super().start()
        self.scene = self._session.scene  # Things may have settled meanwhile.
        return observations, self._with_forced(report)

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        observations, report = super().step(actions)
        return observations, self._with_forced(report)

    def close(self) -> None:
        super().close()
        self._session.close()
        if film := self._session.film:
            self._session.film = None
            film.save()

    def _open_world(self, hazards: Hazards | None) -> ThorState:
        return ThorState(self._session, self.scene, hazards, self._shift)

    def _with_forced(self, report: StepReport) -> StepReport:
        forced, self._session.forced = self._session.forced, []
        return replace(report, forced=tuple(forced))

    def _pictured(self, observations: dict[str, Observation]) -> dict[str, Observation]:
        if not self._pictures:
            return observations
        views, overhead = self._session.views, self._session.settings.overhead
        return {
            name: replace(each, picture=picture(views, self.robots.index(name), overhead=overhead))
            for name, each in observations.items()
        }

    def _shift(self, robot: int, goal: Floats) -> int:
        """A drive to a better pose, before the step's own. Robots that make way for it move as well."""
        self._fleet.order(robot, goal)
        self._legs.append(self._fleet.run())
        agents = self._world.agents
        for index, cell in enumerate(self._fleet.cells):
            if index != robot:
                agents.insist(index, agents.stances[index]._replace(cell=cell))
        return self._fleet.cell(robot)

    def _prepare(self, robots: Sequence[Robot]) -> list[Drive]:
        agents = self._world.agents
        for robot, attempt in ((robot, robot.attempt) for robot in robots if robot.attempt):
            if robot.index in self._world.handled:
                attempt.gaze = Gaze(turn=turn_between(robot.heading, agents.stances[robot.index].heading))
            elif attempt.goal is not None:
                attempt.goal = attempt.goal + _DETOUR * ~agents.open_cells()
                if attempt.target and attempt.target not in self._world.displaced:
                    attempt.goal += _DETOUR * ~self._usable_cells(robot.index, attempt.target, attempt.goal)
        legs, self._legs = self._legs, []
        return legs

    def _usable_cells(self, robot: int, key: str, goal: Floats) -> np.ndarray:
        """Of the best places to stop, those from which AI2-THOR lets the robot use the thing."""
        things, cost = self._world.things, goal + self._fleet.distances(robot)
        shown = closed_around(things[key], things) or things[key]
        stances = self._world.agents.stances_for(robot, shown.id, cost, crouching=False)
        return np.isin(np.arange(len(goal)), [stance.cell for stance in stances])
