"""The data that the kernel works on. `Monitor` allocates it once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.vectors import Vector
from crewplan.safety.simplex import Floats

Ints = NDArray[np.int64]

#: The layers of a team's state. The last two are the robots as others sense them.
POSITIONS, VELOCITIES, REQUESTED, SENSED_POSITIONS, SENSED_VELOCITIES = range(5)
#: The columns of a segment, which runs from MIDDLE - HALF to MIDDLE + HALF. EXTENT is RADIUS + |HALF|.
MIDDLE, EXTENT, HALF, RADIUS, SEGMENT_COLUMNS = 0, 3, 4, 7, 8
#: The columns of a plane. It allows a move M of the stop point when NORMAL . M <= ALLOWANCE.
NORMAL, ALLOWANCE, PLANE_COLUMNS = 0, 3, 4
#: What can be wrong with a state.
FINE, NOT_A_NUMBER, TOO_FAST, NEAR_ROBOT, NEAR_OBSTACLE = range(5)


class Body(NamedTuple):
    """One robot's limits, as a row of a table."""

    radius: float
    max_speed: float
    max_accel: float
    #: How far another robot's segment, and an obstacle's edge, may seem from where they are.
    robot_error: float
    edge_error: float
    period: float
    braking_time: float


class Cells(NamedTuple):
    """Points sorted by square cell. See `cells`."""

    side: float
    #: The number of slots in a row.
    width: int
    #: Where each slot's points begin in `order`.
    starts: Ints
    order: Ints


@inner
def body_of(bodies: Floats, robot: int) -> Body:
    """Read a robot's limits from a table with one row for each robot, or one for all."""
    own = bodies[robot if len(bodies) > 1 else 0]
    return Body(own[0], own[1], own[2], own[3], own[4], own[5], own[6])


@inner
def read(table: Floats, index: int, column: int) -> Vector:
    return table[index, column], table[index, column + 1], table[index, column + 2]


@inner
def write(table: Floats, index: int, column: int, vector: Vector) -> None:
    table[index, column], table[index, column + 1], table[index, column + 2] = vector
