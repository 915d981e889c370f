"""One period of every robot's monitor: find what is near each, then let it decide."""

from typing import Any, NamedTuple

from crewplan.geometry.jit import compiled, inner
from crewplan.safety.kernel.cells import sort_into_cells
from crewplan.safety.kernel.decide import decide, read_request
from crewplan.safety.kernel.surroundings import (
    TOLERANCE,
    Edges,
    Search,
    find_robots,
    heed_edges,
    heed_robots,
    segment_of,
    store_segment,
)
from crewplan.safety.kernel.tables import (
    FINE,
    MIDDLE,
    NEAR_OBSTACLE,
    NEAR_ROBOT,
    NOT_A_NUMBER,
    POSITIONS,
    REQUESTED,
    TOO_FAST,
    VELOCITIES,
    Cells,
    Ints,
    body_of,
    write,
)
from crewplan.safety.kernel.vectors import dot, row
from crewplan.safety.limits import LARGEST
from crewplan.safety.simplex import Floats


class Team(NamedTuple):
    """What a monitor keeps between periods, and its scratch space."""

    #: Rows of `Body`.
    bodies: Floats
    edges: Edges
    #: The robots' sensed segments, in the order of `cells`.
    segments: Floats
    cells: Cells
    near: Ints
    planes: Floats


def pack(value: Any) -> Any:
    """Turn named tuples into plain ones, which numba takes from Python microseconds sooner."""
    return tuple(map(pack, value)) if isinstance(value, tuple) else value


@inner
def unpack(packed: Any) -> Team:
    bodies, (table, edge_cells, searches), segments, cells, near, planes = packed
    return Team(bodies, Edges(table, Cells(*edge_cells), searches), segments, Cells(*cells), near, planes)


@compiled
def decide_all(
    packed: Any, state: Floats, sensed: int, waits: Ints, commands: Floats
) -> tuple[int, int, int]:
    """Fill `commands` and update `waits`, for as many of the first robots as they have rows.

    `sensed` is the layer of `state` with the positions that others measure. Returns what is wrong with the
    state, the robot, and the other robot or the layer.
    """
    team = unpack(packed)
    bodies, edges, segments, cells, near, planes = team
    for layer in range(sensed + 2):
        robot = -1 if layer == REQUESTED else _first_out_of_range(state[layer])
        if robot >= 0:
            return NOT_A_NUMBER, robot, layer
    _list_segments(team, state[sensed], state[sensed + 1])

    positions, velocities, requested = state[POSITIONS], state[VELOCITIES], state[REQUESTED]
    flat, fault = state.shape[2] == 2, (FINE, 0, 0)
    for place in range(len(positions)):
        robot = cells.order[place]
        if robot >= len(waits):
            continue
        body, velocity = body_of(bodies, robot), row(velocities, robot)
        own = segment_of(body, row(positions, robot), velocity)
        request = read_request(body, velocity, row(requested, robot), waits[robot])
        search = Search(own, request.sight, body.robot_error, body.edge_error, flat)
        found = find_robots(near, search, place, segments, cells)
        count, too_near = heed_robots(planes, search, segments, near, found)
        count, at_edge = heed_edges(planes, count, search, edges)
        accel, waits[robot] = decide(body, velocity, request, waits[robot], planes, count, flat)
        commands[robot, 0], commands[robot, 1] = accel[0], accel[1]
        if not flat:
            commands[robot, 2] = accel[2]

        if at_edge:
            fault = (NEAR_OBSTACLE, robot, 0)
        elif too_near >= 0:
            fault = (NEAR_ROBOT, robot, cells.order[too_near])
        elif dot(velocity, velocity) > (body.max_speed * (1 + TOLERANCE)) ** 2:
            fault = (TOO_FAST, robot, 0)
    return fault


@inner
def _first_out_of_range(vectors: Floats) -> int:
    for index in range(len(vectors)):
        if not dot(row(vectors, index), row(vectors, index)) <= LARGEST * LARGEST:
            return index
    return -1


@inner
def _list_segments(team: Team, positions: Floats, velocities: Floats) -> None:
    bodies, _, segments, cells, near, _ = team
    for robot in range(len(positions)):
        segment = segment_of(body_of(bodies, robot), row(positions, robot), row(velocities, robot))
        write(segments, robot, MIDDLE, segment.middle)
    sort_into_cells(segments, cells, near)
    for place in range(len(positions)):
        robot = cells.order[place]
        segment = segment_of(body_of(bodies, robot), row(positions, robot), row(velocities, robot))
        store_segment(segments, place, segment)
