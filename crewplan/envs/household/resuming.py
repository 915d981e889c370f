"""A household that goes on from where an earlier episode left it."""

from dataclasses import dataclass, replace
from typing import Any

from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError
from crewplan.core.observations import Observation
from crewplan.core.setup import PlaceRobot
from crewplan.core.steps import Discovery, StepReport
from crewplan.core.things import Point, Scene, Thing
from crewplan.envs.household.env import Household

#: A step is cut after this many ticks, so that a person who speaks is heard at once.
_TICKS_A_STEP = 2


@dataclass(frozen=True)
class RobotPose:
    at: Point
    heading: float
    pitch: float


@dataclass(frozen=True)
class Snapshot:
    """All that lasts of a household once its robots are at rest."""

    things: tuple[Thing, ...]
    robots: tuple[RobotPose, ...]
    #: The ids of the things that the team has seen, in the order that it named them.
    named: tuple[str, ...]
    #: How far it has looked round, from `Survey.progress`.
    survey: str
    #: Each treatment that is not over: the thing's id, the treatment's index, and the seconds so far.
    treatments: tuple[tuple[str, int, float], ...]


class ResumedHousehold(Household):
    """Starts from `snapshot`, or from the scene if there is none. Each robot starts on its nearest cell."""

    def __init__(self, scene: Scene, snapshot: Snapshot | None, **options: Any) -> None:
        if snapshot:
            if not {thing.id for thing in scene.things} <= {thing.id for thing in snapshot.things}:
                raise InputError(f"{scene.name} has been edited since this crew was in it. Restore the scene")
            options["starts"] = _starts(snapshot)
        super().__init__(scene, **options)
        self._earlier = self._restore(snapshot) if snapshot else ()
        self._started: tuple[dict[str, Observation], StepReport] | None = None

    def cut_steps_short(self) -> None:
        self._schedule.longest_step = _TICKS_A_STEP

    def start(self) -> tuple[dict[str, Observation], StepReport]:
        """The report has all that the team has seen so far. Asking again gives the same answer."""
        if self._started is None:
            observations, report = super().start()
            discovered, revealed = (*self._earlier, *report.discovered), self._survey.revealed()
            self._started = observations, replace(report, discovered=discovered, revealed=revealed)
        return self._started

    def snapshot(self) -> Snapshot:
        world, treatments = self._world, self.vocabulary.treatments
        return Snapshot(
            things=tuple(world.things.values()),
            robots=tuple(RobotPose(robot.position, robot.heading, robot.pitch) for robot in self._team),
            named=tuple(world.names.of),
            survey=self._survey.progress(),
            treatments=tuple((key, treatments.index(each), s) for (key, each), s in world.progress.items()),
        )

    def _restore(self, snapshot: Snapshot) -> tuple[Discovery, ...]:
        world, treatments = self._world, self.vocabulary.treatments
        self.scene = replace(self.scene, things=snapshot.things)
        world.update({thing.id: thing for thing in snapshot.things})
        world.progress = {(key, treatments[index]): seconds for key, index, seconds in snapshot.treatments}
        for robot, pose in zip(self._team, snapshot.robots, strict=True):
            robot.pitch = pose.pitch
        self._survey.add_furniture(world.room.owner[key] for key in snapshot.named if key in world.room.owner)
        self._survey.resume(snapshot.survey)
        sights = {self.robots[0]: dict.fromkeys(snapshot.named, 0)}
        return tuple(world.take_in(sights, lambda thing: thing.kind))


def _starts(snapshot: Snapshot) -> list[PlaceRobot]:
    return [
        PlaceRobot(robot=name, at=pose.at, heading=pose.heading)
        for name, pose in zip(ROBOT_NAMES, snapshot.robots, strict=False)
    ]
