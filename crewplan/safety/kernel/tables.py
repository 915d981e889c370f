"""The data that the kernel works on. `Monitor` allocates it once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.vectors import Vector
from crewplan.safety.simplex import Floats

Ints = NDArray[np.int64]

#: The layers of a team's state. SENSED is the robots as others measure them; a heading is in column 0.
POSITIONS, VELOCITIES, REQUESTED, SENSED_POSITIONS, SENSED_VELOCITIES, HEADINGS, LAYERS = range(7)
#: The columns of a segment, which runs from MIDDLE - HALF to MIDDLE + HALF. EXTENT is RADIUS + |HALF|.
MIDDLE, EXTENT, HALF, RADIUS, SEGMENT_COLUMNS = 0, 3, 4, 7, 8
#: A past segment has this in place of its extent.
PLANE_COUNT = EXTENT
#: The columns of a plane. It allows a move M of the stop point when NORMAL . M <= ALLOWANCE. SOURCE is the
#: robot that it keeps away from, or -1 less the edge.
NORMAL, ALLOWANCE, SOURCE, PLANE_COLUMNS = 0, 3, 4, 5
#: The columns of a robot's status. WAIT is that of `switch`, and CLOCK counts periods. REASON is FINE unless
#: the baseline took over in the last period; OTHER is then the robot, edge or person in the way.
WAIT, CLOCK, REASON, OTHER, DETOUR_ENDS, STATUS_COLUMNS = range(6)
#: The columns of a robot's vectors: how far it has come, and the velocity that its detour began with.
ODOMETER, AIM, VECTOR_COLUMNS = 0, 3, 6
#: What can be wrong with a state or a request. FULL means that the memory's planes are too few.
FINE, NOT_A_NUMBER, TOO_FAST, SIDEWAYS, NEAR_ROBOT, NEAR_OBSTACLE, NEAR_PERSON, BAD_REQUEST, FULL = range(9)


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
    #: The most that a command's move and drift can add up to.
    longest_move: float
    #: 1 if the baseline steers round robots and people, else 0.
    detours: float
    #: 0 for a robot that can move sideways.
    max_turn_rate: float
    delay: float
    #: In a team with any delay, the gap between two bodies within which they keep planes. Otherwise 0.
    reach: float
    #: The distance between centres at which a person may be touching, and how fast the two can close.
    person_contact: float
    person_speed: float


class Cells(NamedTuple):
    """Points sorted by square cell. See `cells`."""

    side: float
    #: The number of slots in a row.
    width: int
    #: Where each slot's points begin in `order`.
    starts: Ints
    order: Ints


class Edges(NamedTuple):
    #: A row for each edge, with the columns MIDDLE and HALF of a segment.
    table: Floats
    #: A long edge is listed in many cells.
    cells: Cells
    #: For each edge, the number of the last search that met it; then the number of searches so far.
    searches: Ints


class Memory(NamedTuple):
    """What each robot carries from one period to the next. K is the team's longest delay."""

    status: Ints
    vectors: Floats
    #: (robots, K + 1, 3): the commands on their way, oldest first.
    queue: Floats
    #: (robots, K + 1, ...): the robot's segment in each recent period, and the planes drawn from it.
    past: Floats
    planes: Floats


class Team(NamedTuple):
    #: Rows of `Body`.
    bodies: Floats
    #: None if there are no wheels, delays or people, so that numba compiles a faster kernel without them.
    general: bool | None
    edges: Edges
    #: Scratch: the robots' sensed segments in the order of `cells`, and one robot's neighbours and planes.
    segments: Floats
    cells: Cells
    near: Ints
    planes: Floats
    memory: Memory


def pack(value: Any) -> Any:
    """Turn named tuples into plain ones, which numba takes from Python microseconds sooner."""
    return tuple(map(pack, value)) if isinstance(value, tuple) else value


@inner
def unpack(packed: Any) -> Team:
    bodies, general, (table, edge_cells, searches), segments, cells, near, planes, memory = packed
    edges = Edges(table, Cells(*edge_cells), searches)
    return Team(bodies, general, edges, segments, Cells(*cells), near, planes, Memory(*memory))


@inner
def body_of(bodies: Floats, general: bool | None, robot: int) -> Body:
    """Read a robot's limits from a table with one row for each robot, or one for all."""
    own = bodies[robot if len(bodies) > 1 else 0]
    rest = (0.0, 0.0, 0.0, 0.0, 0.0) if general is None else (own[9], own[10], own[11], own[12], own[13])
    return Body(own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7], own[8], *rest)


@inner
def read(table: Floats, index: int, column: int) -> Vector:
    return table[index, column], table[index, column + 1], table[index, column + 2]


@inner
def write(table: Floats, index: int, column: int, vector: Vector) -> None:
    table[index, column], table[index, column + 1], table[index, column + 2] = vector
