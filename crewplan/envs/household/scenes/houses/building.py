"""A scene from a house's rooms, walls and things."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from crewplan.core.errors import InputError
from crewplan.core.things import Area, Box, Point, Scene, Thing
from crewplan.envs.household.effects import settle
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.scenes.ithor.boxes import box_over, footprint, ground_under
from crewplan.envs.household.scenes.ithor.places import controlled_by
from crewplan.envs.household.scenes.ithor.walkable import (
    ROBOT_HEIGHT,
    drivable,
    out_of_reach,
    rings_of,
    squeezed,
    with_ways_to,
)
from crewplan.envs.household.vocabulary import REACH
from crewplan.geometry.floor import CLEARANCE, Floor

FLOOR_ID = "Floor"
WALL_THICKNESS = 0.08
_WALL_HEIGHT = 2.5
#: Corners that are meant to meet may differ by rounding.
_SLACK = 0.02
_BASIN_DEPTH = 0.15


def build_house(
    name: str,
    rooms: Sequence[Area],
    walls: Sequence[BaseGeometry],
    doors: Sequence[BaseGeometry],
    things: Sequence[Thing],
    start: Point,
) -> Scene:
    """`walls` and `doors` are lines on the floor. Each door is an open gap, unless it leads outside."""
    ground = shapely.union_all(
        [shapely.Polygon(room.outline).buffer(_SLACK, join_style="mitre") for room in rooms]
    )
    ground = ground.buffer(-_SLACK, join_style="mitre")
    if not isinstance(ground, shapely.Polygon):
        raise InputError("the rooms do not join up into one house")
    inner = tuple(_inner_walls(ground, walls, doors))
    in_the_way = [t for t in things if t.place in (None, FLOOR_ID) and t.box.bottom < ROBOT_HEIGHT]
    under_walls, under_things = [*map(footprint, inner)], [*map(ground_under, in_the_way)]
    free = ground - shapely.union_all([*under_walls, *under_things])
    if free.buffer(-2 * CLEARANCE, quad_segs=2).is_empty:
        raise InputError("the house has no open floor for a robot to stand on")
    floor = drivable(free)
    cells = Floor(floor).cells
    middles = [shapely.Polygon(room.outline).representative_point() for room in rooms]
    if far := out_of_reach([*middles, *under_things], cells, REACH):
        # A gap that a robot's body fits may still fall between the cells of the grid.
        possible = ground - shapely.union_all([*under_walls, *map(squeezed, in_the_way)])
        floor = drivable(with_ways_to(far, free, possible))
        cells = Floor(floor).cells
    x, z = cells[np.hypot(*(cells - start).T).argmin()].tolist()
    boards = Thing(FLOOR_ID, "Floor", box_over(ground.envelope, -0.1, 0), KINDS["Floor"])
    basins = [_basin(thing) for thing in things if thing.kind == "Sink"]
    plumbed = [_plumbed(thing, basins) for thing in things]
    settled = settle({thing.id: thing for thing in (boards, *plumbed, *basins)})
    return Scene(
        name, "house", rings_of(ground)[0], floor, (x, z), tuple(settled.values()), tuple(rooms), inner
    )


def _inner_walls(
    ground: shapely.Polygon, walls: Sequence[BaseGeometry], doors: Sequence[BaseGeometry]
) -> Iterator[Box]:
    gaps = [ground.exterior.buffer(_SLACK), *(door.buffer(_SLACK, cap_style="flat") for door in doors)]
    # Each room lists its own side of a wall; the union keeps one.
    lines = shapely.union_all(walls, grid_size=0.001) - shapely.union_all(gaps)
    for line in shapely.get_parts(shapely.line_merge(lines)):
        for (x, z), (to_x, to_z) in pairwise(line.simplify(_SLACK / 2).coords):
            length = math.hypot(to_x - x, to_z - z)
            centre = round((x + to_x) / 2, 3), _WALL_HEIGHT / 2, round((z + to_z) / 2, 3)
            # Its ends run on a little, to close the corners.
            size = WALL_THICKNESS, _WALL_HEIGHT, round(length + WALL_THICKNESS, 3)
            yield Box(centre, size, round(math.degrees(math.atan2(to_x - x, to_z - z)), 2) % 180)


def _plumbed(thing: Thing, basins: Sequence[Thing]) -> Thing:
    controls = controlled_by(thing, basins)
    return thing if controls == thing.controls else replace(thing, controls=controls)


def _basin(sink: Thing) -> Thing:
    (x, _, z), (width, _, depth) = sink.box.centre, sink.box.size
    size = round(0.7 * width, 3), _BASIN_DEPTH, round(0.7 * depth, 3)
    box = Box((x, round(sink.box.top - _BASIN_DEPTH / 2, 3), z), size, sink.box.yaw)
    return Thing(f"{sink.id}|SinkBasin", "SinkBasin", box, KINDS["SinkBasin"], place=sink.id)
