"""Robots as bodies with mass in PyBullet: a witness that shares nothing with the monitor or its proof."""

import math
import weakref
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import ArrayLike

from crewplan.core.errors import MissingExtraError
from crewplan.core.things import Box
from crewplan.safety import Limits
from crewplan.safety.simplex import Floats

MASS = 20.0
HEIGHT = 1.5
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
        try:
            import pybullet
        except ImportError:
            raise MissingExtraError.of("--physics", "physics") from None

        self.positions: Floats = np.array(positions, dtype=float)
        self.velocities: Floats = np.zeros_like(self.positions)
        #: Collisions so far, of two robots or of a robot and the scenery. One that lasts counts once.
        self.contacts = 0
        self._touching: set[tuple[int, ...]] = set()
        self._bullet, self._substep = pybullet, period / _SUBSTEPS
        self._client = client = pybullet.connect(pybullet.DIRECT)
        #: Lets go of the engine. It also runs when the plant is dropped.
        self.close = weakref.finalize(self, pybullet.disconnect, client)
        pybullet.setPhysicsEngineParameter(
            fixedTimeStep=self._substep, deterministicOverlappingPairs=1, physicsClientId=client
        )

        # Bullet's z is up, and its y is our z. Robots are made first, so their ids are their numbers.
        cylinder = pybullet.createCollisionShape(
            pybullet.GEOM_CYLINDER, radius=radius, height=HEIGHT, physicsClientId=client
        )
        for x, z in self.positions.tolist():
            pybullet.changeDynamics(
                self._add(cylinder, MASS, (x, z, HEIGHT / 2), 0.0), -1, mass=MASS, linearDamping=0,
                lateralFriction=0, localInertiaDiagonal=(1e9, 1e9, 1e9), physicsClientId=client,
            )  # fmt: skip
        for box in (*solids, *_walls(obstacles)):
            (x, y, z), (width, height, depth) = box.centre, box.size
            shape = pybullet.createCollisionShape(
                pybullet.GEOM_BOX, halfExtents=(width / 2, depth / 2, height / 2), physicsClientId=client
            )
            self._add(shape, 0.0, (x, z, y), -math.radians(box.yaw))

    def advance(self, accelerations: Floats) -> None:
        """Push each body with its mass times its acceleration for one period."""
        bullet, client = self._bullet, self._client
        forces = [(x, z, 0.0) for x, z in (MASS * accelerations).tolist()]
        for _ in range(_SUBSTEPS):
            for robot, force in enumerate(forces):
                # Bodies cannot turn, so their own frame is the world's.
                bullet.applyExternalForce(robot, -1, force, (0, 0, 0), bullet.LINK_FRAME, client)
            bullet.stepSimulation(client)
            self._count_contacts()
        robots = range(len(forces))
        centres = np.array([bullet.getBasePositionAndOrientation(robot, client)[0][:2] for robot in robots])
        self.velocities = np.array([bullet.getBaseVelocity(robot, client)[0][:2] for robot in robots])
        # Bullet changes the velocity first and then moves, which puts a body half a substep ahead of time.
        self.positions = centres - self.velocities * (self._substep / 2)

    def _add(self, shape: int, mass: float, centre: tuple[float, float, float], turn: float) -> int:
        body: int = self._bullet.createMultiBody(
            mass, shape, basePosition=centre, baseOrientation=(0, 0, math.sin(turn / 2), math.cos(turn / 2)),
            useMaximalCoordinates=True, physicsClientId=self._client,
        )  # fmt: skip
        return body

    def _count_contacts(self) -> None:
        near, touching = set(), set()
        for point in self._bullet.getContactPoints(physicsClientId=self._client):
            pair = tuple(sorted(body if body < len(self.positions) else _SCENERY for body in point[1:3]))
            distance, force = point[8:10]
            near.add(pair)
            if distance < 0 or force > 0:
                touching.add(pair)
        self.contacts += len(touching - self._touching)
        # Bodies that press on each other chatter, so a contact lasts until Bullet drops its points.
        self._touching = touching | (self._touching & near)


def _walls(obstacles: Iterable[shapely.Polygon]) -> Iterator[Box]:
    for ring in shapely.get_rings(list(obstacles)):
        for (x0, z0), (x1, z1) in pairwise(ring.coords):
            centre = (x0 + x1) / 2, HEIGHT / 2, (z0 + z1) / 2
            yaw = math.degrees(math.atan2(x1 - x0, z1 - z0))
            yield Box(centre, (_WALL, 2 * HEIGHT, math.hypot(x1 - x0, z1 - z0)), yaw)
