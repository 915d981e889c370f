"""Robots as bodies with mass in PyBullet: a witness that shares nothing with the monitor or its proof."""

import math
import weakref
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crewplan.core.things import Box
from crewplan.envs.bullet import Bullet, require
from crewplan.safety import Limits
from crewplan.safety.simplex import Floats

if TYPE_CHECKING:
    from crewplan.safety.studies.layouts import Layout

#: Kilograms and metres.
MASS = 20.0
HEIGHT = 1.5
_UNTURNABLE = (1e12, 1e12, 1e12)
_SUBSTEPS = 20
_WALL = 0.001
#: Covers half a wall's thickness and the error of Bullet's distance between two shapes.
_SHAPE_ERROR = 0.001
_SCENERY = -1


def margin(limits: Limits) -> float:
    """How much wider than Bullet's bodies the monitor must take robots to be. See docs/motion.md."""
    return limits.max_speed * limits.period / _SUBSTEPS / 2 + _SHAPE_ERROR


class BulletPlant:
    """Upright cylinders that start at rest and glide in the plane, pushed by forces.

    A wall stands on every edge of `obstacles`, and `solids` are furniture. Each period makes new arrays.
    """

    def __init__(
        self,
        positions: ArrayLike,
        radius: float,
        period: float,
        obstacles: Iterable[shapely.Polygon] = (),
        solids: Iterable[Box] = (),
    ) -> None:
        require("Rigid-body physics")
        self.positions: Floats = np.array(positions, dtype=float)
        self.velocities: Floats = np.zeros_like(self.positions)
        #: Collisions so far, of two robots or of a robot and the scenery. One that lasts counts once.
        self.contacts = 0
        self._touching: set[tuple[int, ...]] = set()
        self._substep = period / _SUBSTEPS
        self._bullet = bullet = Bullet()
        #: Frees the engine. It also runs when the plant is dropped.
        self.close = weakref.finalize(self, bullet.disconnect)
        bullet.setPhysicsEngineParameter(fixedTimeStep=self._substep, deterministicOverlappingPairs=1)

        # Bullet's z is up, and its y is our z. Robots are made first, so their ids are their numbers.
        cylinder = bullet.createCollisionShape(bullet.GEOM_CYLINDER, radius=radius, height=HEIGHT)
        for x, z in self.positions.tolist():
            body = self._add(cylinder, MASS, (x, z, HEIGHT / 2), 0.0)
            bullet.changeDynamics(
                body, -1, mass=MASS, localInertiaDiagonal=_UNTURNABLE, linearDamping=0, lateralFriction=0
            )
        for box in (*solids, *_walls(obstacles)):
            (x, y, z), (width, height, depth) = box.centre, box.size
            shape = bullet.createCollisionShape(
                bullet.GEOM_BOX, halfExtents=(width / 2, depth / 2, height / 2)
            )
            self._add(shape, 0.0, (x, z, y), -math.radians(box.yaw))

    def advance(self, accelerations: Floats) -> None:
        """Push each body with its mass times its acceleration for one period."""
        self._push([accelerations] * _SUBSTEPS)

    def follow(self, velocity_at: Callable[[float], Floats], start: float, end: float) -> None:
        """Push each body, in each substep, as wheels that do not slip would."""
        times = np.linspace(start, end, round((end - start) / self._substep) + 1)
        velocities = np.array([self.velocities, *map(velocity_at, times[1:])])
        self._push(np.diff(velocities, axis=0) / self._substep)
        # A base that has stopped reads exactly 0.
        self.velocities[np.hypot(*self.velocities.T) < 1e-9] = 0

    def _push(self, substeps: Iterable[Floats]) -> None:
        bullet, robots = self._bullet, range(len(self.positions))
        push, own_frame = bullet.applyExternalForce, bullet.LINK_FRAME
        for accelerations in substeps:
            for robot, (x, z) in enumerate((MASS * accelerations).tolist()):
                # Bodies cannot turn, so their own frame is the world's.
                push(robot, -1, (x, z, 0.0), (0, 0, 0), own_frame)
            bullet.stepSimulation()
            self._count_contacts()
        centres = np.array([bullet.getBasePositionAndOrientation(robot)[0][:2] for robot in robots])
        self.velocities = np.array([bullet.getBaseVelocity(robot)[0][:2] for robot in robots])
        # Bullet changes the velocity first and then moves, which puts a body half a substep ahead of time.
        self.positions = centres - self.velocities * (self._substep / 2)

    def _add(self, shape: int, mass: float, centre: tuple[float, float, float], turn: float) -> int:
        quaternion = 0, 0, math.sin(turn / 2), math.cos(turn / 2)
        body: int = self._bullet.createMultiBody(
            mass, shape, basePosition=centre, baseOrientation=quaternion, useMaximalCoordinates=True
        )
        return body

    def _count_contacts(self) -> None:
        near, touching = set(), set()
        for point in self._bullet.getContactPoints():
            pair = tuple(sorted(body if body < len(self.positions) else _SCENERY for body in point[1:3]))
            distance, force = point[8:10]
            near.add(pair)
            if distance < 0 or force > 0:
                touching.add(pair)
        self.contacts += len(touching - self._touching)
        # Bodies that press on each other chatter, so a contact lasts until Bullet drops its points.
        self._touching = touching | (self._touching & near)


def study_plant(layout: "Layout") -> BulletPlant:
    """The bodies for a case study. Its monitor keeps its radius, so the margin comes off theirs."""
    limits = layout.limits
    return BulletPlant(layout.starts, limits.radius - margin(limits), limits.period, layout.obstacles)


def _walls(obstacles: Iterable[shapely.Polygon]) -> Iterator[Box]:
    for ring in shapely.get_rings(list(obstacles)):
        for (x0, z0), (x1, z1) in pairwise(ring.coords):
            centre = (x0 + x1) / 2, HEIGHT / 2, (z0 + z1) / 2
            yaw = math.degrees(math.atan2(x1 - x0, z1 - z0))
            yield Box(centre, (_WALL, 2 * HEIGHT, math.hypot(x1 - x0, z1 - z0)), yaw)
