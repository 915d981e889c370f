"""The pictures that robots' cameras give to planners."""

import io
from collections.abc import Mapping, Sequence

from crewplan.core.things import Scene, Thing
from crewplan.envs.bullet import Bullet
from crewplan.envs.camera.lens import Lens
from crewplan.envs.camera.robots import Figure
from crewplan.envs.camera.stage import Stage

SIDE = 384


class Eyes:
    def __init__(self, scene: Scene, radius: float) -> None:
        self._stage = Stage(Bullet(), scene, radius)

    def pictures(self, things: Mapping[str, Thing], team: Sequence[Figure]) -> dict[str, bytes]:
        """A PNG file for each robot."""
        pictures = {}
        for robot in team:
            self._stage.show(things, team, without=robot.name)
            file = io.BytesIO()
            Lens.of_robot(robot, SIDE).shoot(self._stage).save(file, "PNG")
            pictures[robot.name] = file.getvalue()
        return pictures

    def close(self) -> None:
        self._stage.bullet.disconnect()
