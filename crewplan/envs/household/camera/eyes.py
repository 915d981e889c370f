"""The pictures that robots' cameras give to planners."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

from crewplan.core.observations import Observation
from crewplan.core.things import Scene, Thing
from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.lens import Lens
from crewplan.envs.household.camera.robots import Figure
from crewplan.envs.household.camera.stage import Stage
from crewplan.envs.household.robot import Robot

SIDE = 384


class Eyes:
    def __init__(self, scene: Scene, radius: float) -> None:
        self._stage = Stage(Bullet(), scene, radius)

    def add_pictures(
        self, observations: Mapping[str, Observation], things: Mapping[str, Thing], robots: Sequence[Robot]
    ) -> dict[str, Observation]:
        team = [Figure(robot.name, robot.position, robot.heading, robot.pitch) for robot in robots]
        pictured = {}
        for robot in (each for each in team if each.name in observations):
            self._stage.show(things, team, without=robot.name)
            file = io.BytesIO()
            Lens.of_robot(robot, SIDE).shoot(self._stage).save(file, "PNG")
            pictured[robot.name] = replace(observations[robot.name], picture=file.getvalue())
        return pictured

    def close(self) -> None:
        self._stage.bullet.disconnect()
