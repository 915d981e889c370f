"""The kernel's two entries: a period of every robot's monitor, and a period of one robot's."""

from typing import Any

from crewplan.geometry.jit import compiled, inner
from crewplan.safety.kernel.cells import sort_into_cells
from crewplan.safety.kernel.robot import conclude, prepare
from crewplan.safety.kernel.surroundings import find_robots, may_matter, segment_of, store_segment
from crewplan.safety.kernel.tables import (
    FINE,
    FULL,
    MIDDLE,
    NOT_A_NUMBER,
    POSITIONS,
    Ints,
    Team,
    body_of,
    unpack,
    write,
)
from crewplan.safety.kernel.vectors import Vector, dot, row
from crewplan.safety.limits import LARGEST
from crewplan.safety.simplex import Floats


@compiled
def decide_all(
    packed: Any, state: Floats, sensed: int, people: Floats, commands: Floats, first: int
) -> tuple[int, int, int, int]:
    """Fill `commands`. `sensed` is the layer of `state` with the positions that others measure.

    Returns what is wrong with the state, the robot, and the other robot. Last comes the number of robots
    done: if that is not all, enlarge the memory's planes and call again with it as `first`.
    """
    team, robots = unpack(packed), len(commands)
    if not (_in_range(state, POSITIONS) and (sensed == POSITIONS or _in_range(state, sensed))):
        return NOT_A_NUMBER, 0, 0, robots
    for robot in range(robots):
        segment = segment_of(
            body_of(team.bodies, team.general, robot),
            row(state[sensed], robot),
            row(state[sensed + 1], robot),
        )
        write(team.segments, robot, MIDDLE, segment.middle)
    sort_into_cells(team.segments, team.cells, team.near)
    for place in range(robots):
        _list_segment(team, place, state, sensed)

    fault = (FINE, 0, 0)
    for place in range(first, robots):
        robot = team.cells.order[place]
        situation = prepare(team, state, robot)
        output, wrong, other = conclude(team, situation, find_robots(team, situation.search, place), people)
        if wrong == FULL:
            return (*fault, place)
        if wrong:
            fault = (wrong, robot, other)
        commands[robot, 0], commands[robot, 1] = output[0], output[1]
        if not situation.search.flat:
            commands[robot, 2] = output[2]
    return (*fault, robots)


@compiled
def decide_one(packed: Any, state: Floats, robot: int, seen: Ints, people: Floats) -> tuple[Vector, int, int]:
    """One period on board `robot`. Compiled code may call this, with what `Monitor.on_board` returns.

    It reads the robot's own row of `state`, and the POSITIONS and VELOCITIES of the robots in `seen`, all as
    this robot measures them. They and `people` must be finite. Returns the command, what is wrong with the
    state, and any other robot in that.
    """
    team = unpack(packed)
    situation, found = prepare(team, state, robot), 0
    for place in range(len(seen)):
        team.cells.order[place], team.near[found] = seen[place], place
        _list_segment(team, place, state, POSITIONS)
        found += may_matter(situation.search, team.segments, place) & (seen[place] != robot)
    return conclude(team, situation, found, people)


@inner
def _in_range(state: Floats, layer: int) -> bool:
    """Whether the positions in `layer`, and the velocities after them, are numbers of a workable size."""
    fine = True
    for robot in range(state.shape[1]):
        position, velocity = row(state[layer], robot), row(state[layer + 1], robot)
        fine &= (dot(position, position) <= LARGEST * LARGEST) & (
            dot(velocity, velocity) <= LARGEST * LARGEST
        )
    return fine


@inner
def _list_segment(team: Team, place: int, state: Floats, layer: int) -> None:
    robot = team.cells.order[place]
    segment = segment_of(
        body_of(team.bodies, team.general, robot), row(state[layer], robot), row(state[layer + 1], robot)
    )
    store_segment(team.segments, place, segment)
