"""Turn the robots and edges near one robot into the planes that bound its move."""

import math
from typing import NamedTuple

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.cells import run_near, slot_of
from crewplan.safety.kernel.rules import (
    EDGE_SHARE,
    ROBOT_SHARE,
    add_planes,
    allowance_for,
    lead_time,
)
from crewplan.safety.kernel.tables import EXTENT, HALF, MIDDLE, RADIUS, Body, Edges, Team, read, write
from crewplan.safety.kernel.vectors import Vector, clamp, dot, plus, scaled, shortest_between
from crewplan.safety.simplex import Floats

#: A shortfall this small is rounding, and no breach.
TOLERANCE = 1e-9


class Segment(NamedTuple):
    """A robot's braking segment, from `middle - half` to `middle + half`."""

    middle: Vector
    half: Vector
    radius: float
    #: How far the robot's body reaches from the middle.
    extent: float


class Search(NamedTuple):
    """What one robot looks for: allowances under `sight`, from robots whose extents are within `gap`."""

    own: Segment
    sight: float
    gap: float
    flat: bool


@inner
def segment_of(body: Body, position: Vector, velocity: Vector) -> Segment:
    half = scaled(velocity, lead_time(body.period, body.braking_time) / 2)
    return Segment(plus(position, 1.0, half), half, body.radius, body.radius + math.sqrt(dot(half, half)))


@inner
def store_segment(segments: Floats, index: int, segment: Segment) -> None:
    write(segments, index, MIDDLE, segment.middle)
    write(segments, index, HALF, segment.half)
    segments[index, RADIUS], segments[index, EXTENT] = segment.radius, segment.extent


@inner
def may_matter(search: Search, segments: Floats, other: int) -> bool:
    offset = plus(read(segments, other, MIDDLE), -1.0, search.own.middle)
    reach: float = search.own.extent + search.gap + segments[other, EXTENT]
    return dot(offset, offset) < reach * reach


@inner
def find_robots(team: Team, search: Search, place: int) -> int:
    """Fill `team.near` with the rows of `team.segments`, other than `place`, that may matter."""
    segments, found, slot = team.segments, 0, slot_of(search.own.middle, team.cells)
    for run in range(3 if search.flat else 9):
        first, last = run_near(team.cells, slot, run)
        for unwrapped in range(first, last):
            other = unwrapped if unwrapped < len(segments) else unwrapped - len(segments)
            team.near[found] = other
            found += may_matter(search, segments, other) & (other != place)
    return found


@inner
def heed_robots(planes: Floats, search: Search, team: Team, found: int, error: float) -> tuple[int, int]:
    """Fill `planes` for the robots found. Returns their count, and a robot that is surely too near, or -1."""
    own, segments, count, too_near = search.own, team.segments, 0, -1
    for index in range(found):
        other = team.near[index]
        offset = plus(read(segments, other, MIDDLE), -1.0, own.middle)
        towards = shortest_between(offset, own.half, read(segments, other, HALF))
        contact, robot = own.radius + segments[other, RADIUS], team.cells.order[other]
        count, breach = _heed(planes, count, search, towards, contact, ROBOT_SHARE, error, robot)
        too_near = robot if breach else too_near
    return count, too_near


@inner
def heed_edges(planes: Floats, count: int, search: Search, edges: Edges, error: float) -> tuple[int, bool]:
    """Add planes for the edges nearby. Returns the new count, and whether one is surely too near."""
    table, cells, searches = edges
    own, too_near, pieces = search.own, False, len(cells.order)
    if not pieces:
        return count, too_near
    # Obstacles are upright and endless, so they are met in plan view.
    middle, half = (own.middle[0], own.middle[1], 0.0), (own.half[0], own.half[1], 0.0)
    slot = slot_of(middle, cells)
    searches[-1] += 1
    for run in range(3):
        first, last = run_near(cells, slot, run)
        for unwrapped in range(first, last):
            edge = cells.order[unwrapped if unwrapped < pieces else unwrapped - pieces]
            if searches[edge] != searches[-1]:
                searches[edge] = searches[-1]
                offset = plus(read(table, edge, MIDDLE), -1.0, middle)
                towards = shortest_between(offset, half, read(table, edge, HALF))
                count, breach = _heed(
                    planes, count, search, towards, own.radius, EDGE_SHARE, error, -1 - edge
                )
                too_near |= breach
    return count, too_near


@inner
def _heed(
    planes: Floats, count: int, search: Search, towards: Vector, contact: float, share: float, error: float,
    source: int,
) -> tuple[int, bool]:  # fmt: skip
    distance = math.sqrt(dot(towards, towards))
    allowance = allowance_for(distance, error, contact, share)
    if not allowance >= search.sight:
        allowance = clamp(allowance, 0.0, math.inf)
        count = add_planes(planes, count, towards, distance, allowance, error, search.flat, source)
    return count, distance + error < contact - TOLERANCE
