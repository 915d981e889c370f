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
    gap_for,
    lead_time,
)
from crewplan.safety.kernel.tables import EXTENT, HALF, MIDDLE, RADIUS, Body, Cells, Ints, read, write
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
    """What one robot looks for: whatever allows it less than `sight`, given its sensing error."""

    own: Segment
    sight: float
    robot_error: float
    edge_error: float
    flat: bool


class Edges(NamedTuple):
    #: A row for each edge, with the columns MIDDLE and HALF of a segment.
    table: Floats
    #: A long edge is listed in many cells.
    cells: Cells
    #: For each edge, the number of the last search that met it; then the number of searches so far.
    searches: Ints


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
def find_robots(near: Ints, search: Search, place: int, segments: Floats, cells: Cells) -> int:
    """Fill `near` with the rows of `segments`, other than `place`, that may matter."""
    own, sight, error, _, flat = search
    found, slot, extent = 0, slot_of(own.middle, cells), own.extent + gap_for(sight, error, ROBOT_SHARE)
    for run in range(3 if flat else 9):
        first, last = run_near(cells, slot, run)
        for unwrapped in range(first, last):
            other = unwrapped if unwrapped < len(segments) else unwrapped - len(segments)
            offset = plus(read(segments, other, MIDDLE), -1.0, own.middle)
            reach = extent + segments[other, EXTENT]
            near[found] = other
            found += (dot(offset, offset) < reach * reach) & (other != place)
    return found


@inner
def heed_robots(planes: Floats, search: Search, segments: Floats, near: Ints, found: int) -> tuple[int, int]:
    """Fill `planes` for the robots found. Returns their count, and a row that is surely too near, or -1."""
    own, count, too_near = search.own, 0, -1
    for index in range(found):
        other = near[index]
        offset = plus(read(segments, other, MIDDLE), -1.0, own.middle)
        towards = shortest_between(offset, own.half, read(segments, other, HALF))
        contact = own.radius + segments[other, RADIUS]
        count, breach = _heed(planes, count, search, towards, contact, ROBOT_SHARE, search.robot_error)
        too_near = other if breach else too_near
    return count, too_near


@inner
def heed_edges(planes: Floats, count: int, search: Search, edges: Edges) -> tuple[int, bool]:
    """Add planes for the edges nearby. Returns the new count, and whether one is surely too near."""
    table, cells, searches = edges
    own, error, too_near, pieces = search.own, search.edge_error, False, len(cells.order)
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
                count, breach = _heed(planes, count, search, towards, own.radius, EDGE_SHARE, error)
                too_near |= breach
    return count, too_near


@inner
def _heed(
    planes: Floats, count: int, search: Search, towards: Vector, contact: float, share: float, error: float
) -> tuple[int, bool]:
    distance = math.sqrt(dot(towards, towards))
    allowance = allowance_for(distance, error, contact, share)
    if not allowance >= search.sight:
        allowance = clamp(allowance, 0.0, math.inf)
        count = add_planes(planes, count, towards, distance, allowance, error, search.flat)
    return count, distance + error < contact - TOLERANCE
