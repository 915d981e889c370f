"""The picture of each moment, from above or from a robot's camera."""

import numpy as np
from PIL import Image

from crewplan.envs.bullet import Bullet
from crewplan.envs.household.camera.lens import Lens, Patch
from crewplan.envs.household.camera.stage import Stage
from crewplan.geometry.sight import Floats
from crewplan.viewer.three_d.overview import best_side, overview
from crewplan.viewer.three_d.replay import Moment, Replay

#: Pictures from above are drawn this many times too large and scaled down, to smooth their edges.
_OVERSAMPLING = 2


class FromAbove:
    """The camera stands still, so after the first picture only the patches that changed are drawn again."""

    def __init__(self, bullet: Bullet, replay: Replay, size: tuple[int, int]) -> None:
        side = best_side(replay.scene)
        self._stage = Stage(bullet, replay.scene, replay.radius, side)
        self.lens = overview(replay.scene, side, size)
        self._fine = overview(replay.scene, side, (size[0] * _OVERSAMPLING, size[1] * _OVERSAMPLING))
        self._canvas = Image.new("RGB", self._fine.size, "white")

    def shoot(self, moment: Moment) -> Image.Image:
        was_lit = self._stage.lit
        patches = [self._patch(corners) for corners in self._stage.show(moment.things, moment.team)]
        for patch in _merged(patches) if self._stage.lit == was_lit else [(0, 0, *self._fine.size)]:
            self._canvas.paste(self._fine.shoot(self._stage, patch), patch[:2])
        return self._canvas.reduce(_OVERSAMPLING)

    def _patch(self, corners: Floats) -> Patch:
        pixels = self._fine.project(corners)
        ends = np.clip((pixels.min(axis=0) - 2, pixels.max(axis=0) + 3), 0, self._fine.size)
        left, top, right, bottom = ends.astype(int).ravel().tolist()
        return left, top, right, bottom


class FromRobot:
    def __init__(self, bullet: Bullet, replay: Replay, robot: str, side: int) -> None:
        self._stage = Stage(bullet, replay.scene, replay.radius)
        self._robot, self._side = robot, side

    def shoot(self, moment: Moment) -> Image.Image:
        self._stage.show(moment.things, moment.team, without=self._robot)
        robot = next(robot for robot in moment.team if robot.name == self._robot)
        return Lens.of_robot(robot, self._side).shoot(self._stage)


def _merged(patches: list[Patch]) -> list[Patch]:
    """Patches that cover the same pixels, with two joined wherever that leaves less to draw."""
    kept: list[Patch] = []
    for patch in sorted(filter(_area, patches), key=_area, reverse=True):
        for index, other in enumerate(kept):
            lefts, tops, rights, bottoms = zip(patch, other, strict=True)
            joined = min(lefts), min(tops), max(rights), max(bottoms)
            if _area(joined) <= _area(patch) + _area(other):
                kept[index] = joined
                break
        else:
            kept.append(patch)
    return kept


def _area(patch: Patch) -> int:
    return (patch[2] - patch[0]) * (patch[3] - patch[1])
