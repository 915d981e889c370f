"""The household simulator: a team of robots in one room, a step at a time."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from crewplan.core.actions import IDLE, Action, ActionFailedError
from crewplan.core.briefing import Vocabulary
from crewplan.core.builds import ROBOT_NAMES, Build, deal_builds
from crewplan.core.errors import InputError
from crewplan.core.faults import Faults
from crewplan.core.observations import Observation
from crewplan.core.setup import PlaceRobot
from crewplan.core.steps import Pose, StepReport, Track
from crewplan.core.things import Scene
from crewplan.envs.household.breakdown import lay_by, let_go
from crewplan.envs.household.events import Events
from crewplan.envs.household.execution import ActionExecutor
from crewplan.envs.household.faults import FaultInjector
from crewplan.envs.household.robot import Attempt, Robot
from crewplan.envs.household.sensing.senses import Senses
from crewplan.envs.household.sensing.survey import Survey
from crewplan.envs.household.starts import start_poses
from crewplan.envs.household.state import HouseholdState
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.envs.motion.fleet import PERIOD, RADIUS, Drive, Fleet
from crewplan.envs.radio import Radio
from crewplan.geometry.sight import Floats
from crewplan.safety.hazards import Hazards, RuleSet

_DECIMALS = 4


class Household:
    """An `Environment`. Actions on things take effect in robot order; then all robots drive at once.

    With `omniscient`, the team starts out having seen everything. `hazards` names further rules;
    None turns all hazard rules off. With `pictures`, each observation has its robot's camera view.
    The robots take the `builds` in turn.
    """

    period = PERIOD
    radius = RADIUS

    def __init__(
        self,
        scene: Scene,
        robots: int,
        seed: int,
        *,
        feedback: Literal["flag", "reason"] = "flag",
        omniscient: bool = False,
        monitored: bool = True,
        physics: bool = False,
        pictures: bool = False,
        hazards: Sequence[RuleSet] | None = (),
        faults: Faults | None = None,
        builds: Sequence[Build] = (),
        case: str = "",
        vocabulary: Vocabulary = VOCABULARY,
        starts: Sequence[PlaceRobot] = (),
        events: Events | None = None,
    ) -> None:
        if not 1 <= robots <= len(ROBOT_NAMES):
            raise InputError(f"a team has 1 to {len(ROBOT_NAMES)} robots, not {robots}")
        self.scene, self.vocabulary = scene, vocabulary
        self.robots: tuple[str, ...] = ROBOT_NAMES[:robots]
        self._omniscient = omniscient
        self._world = self._open_world(None if hazards is None else Hazards.load(hazards, vocabulary))
        room = self._world.room
        self._world.events = events or self._world.events
        cells, headings = start_poses(room.floor, self.robots, scene.start, starts, seed)
        dealt = deal_builds(self.robots, builds)
        speeds = [build.speed for build in dealt.values()]
        self._fleet = Fleet(
            room.floor, cells, monitored=monitored, physics=physics, solids=room.solids, speeds=speeds
        )
        self._team = [
            Robot(name, index, (x, z), headings[index], dealt[name])
            for index, (name, (x, z)) in enumerate(zip(dealt, room.floor.cells[cells].tolist(), strict=True))
        ]
        survey = Survey(room.lookouts)
        faults = faults or Faults()
        self._injector = FaultInjector(faults, seed, robots, case)
        self._executor = ActionExecutor(self._world, self._fleet, survey, self._injector)
        radio = Radio(faults, self._injector.radio_luck)
        self._senses = Senses(self._world, survey, self._injector, radio, give_reasons=feedback == "reason")
        self._steps = 0
        self._eyes = None
        if pictures:
            from crewplan.envs.household.camera.eyes import Eyes

            self._eyes = Eyes(scene, RADIUS)

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        known = [thing.id for thing in self.scene.things if self._omniscient or thing.kind == "Floor"]
        poses = [np.array([(*robot.position, 0, 0, robot.heading)], dtype=float) for robot in self._team]
        sensed = self._senses.sense(0, self._team, [Attempt(shows=known) for _ in self._team], poses)
        tracks = {name: Track(_as_poses(track)) for name, track in zip(self.robots, poses, strict=True)}
        return self._pictured(sensed.observations), StepReport(
            {}, tracks, (), sensed.discovered, sensed.revealed
        )

    def step(self, actions: Mapping[str, Action]) -> tuple[dict[str, Observation], StepReport]:
        before = self._world.things
        self._steps += 1
        failing = self._fail_robots()
        moved = self._injector.move_something(self._steps, self._world, [robot.focus for robot in self._team])
        orders = [IDLE if robot.broken else actions.get(robot.name, IDLE) for robot in self._team]
        attempts = self._executor.begin(self._team, orders)
        for robot in failing:
            attempts[robot.index].goal = lay_by(robot, self._world, self._fleet)
        drive = self._drive(attempts)
        for robot in failing:
            self._fleet.halt(robot.index)
        poses = self._poses(attempts, drive)
        for robot, track in zip(self._team, poses, strict=True):
            x, z, _, _, heading = track[-1].tolist()
            robot.position, robot.heading = (x, z), heading
        events = self._world.elapse((len(poses[0]) - 1) * PERIOD)
        sensed = self._senses.sense(self._steps, self._team, attempts, poses)
        return self._pictured(sensed.observations), StepReport(
            outcomes={r.name: attempts[r.index].outcome() for r in self._team if not r.broken},
            tracks={
                name: Track(_as_poses(track), tuple(np.flatnonzero(on_baseline).tolist()), route)
                for name, track, on_baseline, route in zip(
                    self.robots, poses, drive.on_baseline.T, drive.routes, strict=True
                )
            },
            changed=tuple(thing for key, thing in self._world.things.items() if thing is not before.get(key)),
            discovered=sensed.discovered,
            revealed=sensed.revealed,
            contacts=drive.contacts,
            events=(*(f"{robot.name} broke down" for robot in failing), *filter(None, [moved]), *events),
        )

    def close(self) -> None:
        self._fleet.close()
        if self._eyes:
            self._eyes.close()

    def _open_world(self, hazards: Hazards | None) -> HouseholdState:
        return HouseholdState(self.scene, hazards, self.vocabulary)

    def _fail_robots(self) -> list[Robot]:
        failing = [robot for robot in self._team if self._injector.breakdowns.get(robot.index) == self._steps]
        for robot in failing:
            robot.broken, robot.focus = True, None
            let_go(robot, self._world)
        return failing

    def _pictured(self, observations: dict[str, Observation]) -> dict[str, Observation]:
        if self._eyes is None:
            return observations
        return self._eyes.add_pictures(observations, self._world.things, self._team)

    def _drive(self, attempts: Sequence[Attempt]) -> Drive:
        goals = {index: attempt.goal for index, attempt in enumerate(attempts) if attempt.goal is not None}
        idle = [robot for robot in self._team if goals and robot.index not in goals]
        busy = {index: attempt.busy_s for index, attempt in enumerate(attempts) if attempt.busy_s}
        drive = self._fleet.drive(goals, self._executor.places_to_keep(idle), busy)
        for index in goals:
            if not drive.arrived[index]:
                attempts[index].failure = ActionFailedError("other robots leave no room there")
                attempts[index].shows = []
        return drive

    def _poses(self, attempts: Sequence[Attempt], drive: Drive) -> list[Floats]:
        """Each robot's poses. The step lasts until the last one has stopped turning."""
        headings = [
            attempt.gaze.headings(robot.heading, drive.positions[:, i], drive.velocities[:, i], PERIOD)
            for i, (robot, attempt) in enumerate(zip(self._team, attempts, strict=True))
        ]
        poses = np.zeros((len(self._team), max(len(drive.positions), *map(len, headings)), 5))
        driven = len(drive.positions)
        poses[:, :, :2] = drive.positions[-1][:, None]
        poses[:, :driven, :4] = np.concatenate((drive.positions, drive.velocities), axis=2).swapaxes(0, 1)
        for track, turned in zip(poses, headings, strict=True):
            track[:, 4] = turned + turned[-1:] * (len(track) - len(turned))
        poses[:, :, 4] = poses[:, :, 4].round(1) % 360
        return list(poses.round(_DECIMALS))


def _as_poses(track: Floats) -> tuple[Pose, ...]:
    return tuple(map(tuple, track.tolist()))
