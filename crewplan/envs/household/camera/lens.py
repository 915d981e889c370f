"""A camera: where points fall in its picture, and the picture itself, from PyBullet's software renderer."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from crewplan.envs.household.camera.robots import Figure
from crewplan.envs.household.camera.shapes import turned
from crewplan.envs.household.camera.stage import TO_BULLET, Stage
from crewplan.geometry.sight import EYE_HEIGHT, Floats
from crewplan.geometry.views import HALF_VIEW

#: Left, top, right and bottom, in pixels.
Patch = tuple[int, int, int, int]

_NEAR, _FAR = 0.05, 100.0
#: Towards the light, which is above and behind the camera's left.
_LIGHT = np.array((-0.3, 1.0, -0.7))
_AMBIENT, _DIFFUSE, _IN_THE_DARK = 0.66, 0.42, 0.62


@dataclass(frozen=True)
class Lens:
    """A camera that looks along `heading` and down by `pitch`. `size` is in pixels, wide by high."""

    eye: tuple[float, float, float]
    heading: float
    pitch: float
    size: tuple[int, int]
    #: The focal length, and where the line of sight meets the picture, in pixels.
    focus: float
    centre: tuple[float, float]

    @classmethod
    def of_robot(cls, robot: Figure, side: int) -> "Lens":
        x, z = robot.position
        focus = side / 2 / math.tan(math.radians(HALF_VIEW))
        return cls((x, EYE_HEIGHT, z), robot.heading, robot.pitch, (side, side), focus, (side / 2, side / 2))

    @property
    def axes(self) -> Floats:
        """Return the camera's right, up and forward directions."""
        cos, sin = math.cos(math.radians(self.pitch)), math.sin(math.radians(self.pitch))
        return turned(np.array([(1, 0, 0), (0, cos, sin), (0, -sin, cos)]), self.heading)

    def project(self, points: Floats) -> Floats:
        """The pixel of each point in front of the camera, counted from the top left."""
        right, up, ahead = self.axes @ (points - self.eye).T
        return np.asarray(self.centre + self.focus * (np.array((right, -up)) / ahead).T)

    def shoot(self, stage: Stage, patch: Patch | None = None) -> Image.Image:
        """The picture, or a part of it. The time taken goes with the number of pixels."""
        left, top, right, bottom = patch or (0, 0, *self.size)
        (x, y), scale = self.centre, _NEAR / self.focus
        eye, (_, up, ahead) = np.array(self.eye)[TO_BULLET], self.axes[:, TO_BULLET]
        edges = np.array((left - x, right - x, y - bottom, y - top)) * scale
        brightness = 1.0 if stage.lit else _IN_THE_DARK
        width, height, pixels, _, _ = stage.bullet.getCameraImage(
            right - left,
            bottom - top,
            stage.bullet.computeViewMatrix(eye, eye + ahead, up),
            stage.bullet.computeProjectionMatrix(*edges, _NEAR, _FAR),
            lightDirection=turned(_LIGHT, self.heading)[TO_BULLET],
            lightAmbientCoeff=_AMBIENT * brightness,
            lightDiffuseCoeff=_DIFFUSE * brightness,
            lightSpecularCoeff=0,
            renderer=stage.bullet.ER_TINY_RENDERER,
            flags=stage.bullet.ER_NO_SEGMENTATION_MASK,
        )
        return Image.fromarray(np.asarray(pixels, dtype=np.uint8).reshape(height, width, 4)[..., :3])
