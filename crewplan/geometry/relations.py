"""How objects lie to one another and to rooms. The scorer and the planner judge by these same rules."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.goals.selectors import Which
from crewplan.core.things import BASINS, HOLLOW, Area, Box, Point, RoomKind, Thing, supports

#: The widest gap between two things that are next to each other, in metres.
NEXT_TO = 0.3
#: "The mugs by the sink" takes in those that are this much further off than the nearest.
ABOUT_AS_NEAR = 0.75
_HEIGHT_SLACK = 0.1
#: Fixtures that are set into a worktop, and how far above their boxes that may be, in metres.
_SUNKEN, _RIM = (*BASINS, "StoveBurner"), 0.2
#: A robot that stops this near a room's edge may be on either side of it.
_THRESHOLD = 0.1


def to_box(point: Point, box: Box) -> float:
    """The distance over the floor from a point to a box."""
    dx, dz = point[0] - box.centre[0], point[1] - box.centre[2]
    cos, sin = math.cos(math.radians(box.yaw)), math.sin(math.radians(box.yaw))
    across, along = abs(dx * cos - dz * sin), abs(dx * sin + dz * cos)
    return math.hypot(max(across - box.size[0] / 2, 0), max(along - box.size[2] / 2, 0))


@lru_cache(maxsize=8192)
def between(first: Box, second: Box) -> float:
    """About how far apart two boxes are: from the centre of one to the other."""
    return min(to_box(first.ground, second), to_box(second.ground, first))


@lru_cache(maxsize=8192)
def gap(first: Box, second: Box) -> float:
    """The exact distance between two boxes' footprints."""
    return float(footprint(first).distance(footprint(second)))


def footprint(box: Box) -> shapely.Polygon:
    cos, sin = math.cos(math.radians(box.yaw)), math.sin(math.radians(box.yaw))
    (x, z), (width, _, depth) = box.ground, box.size
    corners = ((u * width / 2, v * depth / 2) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    shape: shapely.Polygon = shapely.polygons(
        [(x + u * cos + v * sin, z - u * sin + v * cos) for u, v in corners]
    )
    return shape


def stands_beside(box: Box, fixture: Thing) -> bool:
    """Whether a thing rests at a height that a fixture spans, or on the worktop that it is set into."""
    highest = fixture.box.top + (_RIM if fixture.kind in _SUNKEN else -_HEIGHT_SLACK / 10)
    return box.top >= fixture.box.bottom - _HEIGHT_SLACK and box.bottom < highest


@lru_cache(maxsize=4096)
def room_at(point: Point, rooms: tuple[Area, ...]) -> RoomKind:
    """The kind of the room of a house that holds a point, or is nearest to it."""
    return min(rooms, key=lambda room: shapely.Polygon(room.outline).distance(shapely.Point(point))).kind


def depths_in(rooms: Sequence[Area], kind: str, points: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each point: 0 outside the rooms of a kind, 1 on their threshold, and 2 inside."""
    room = shapely.union_all([shapely.Polygon(area.outline) for area in rooms if area.kind == kind])
    near = shapely.dwithin(room, shapely.points(points), _THRESHOLD).astype(np.intp)
    return np.asarray(near + shapely.contains_xy(room.buffer(-_THRESHOLD), points))


def middle_of(outline: Sequence[Point]) -> Point:
    xs, zs = zip(*outline, strict=True)
    return (min(xs) + max(xs)) / 2, (min(zs) + max(zs)) / 2


def rank_by(which: Which | None, box: Box, middle: Point) -> float:
    """Lowest for the box that the word picks out."""
    width, _, depth = box.size
    match which:
        case "middle":  # An L-shaped counter's box can have its centre there too, but its corners are far.
            return math.dist(box.ground, middle) + math.hypot(width, depth) / 2
        case "largest" | "smallest":
            return width * depth * (-1 if which == "largest" else 1)
        case "highest" | "lowest":
            return round(box.centre[1], 1) * (-1 if which == "highest" else 1)
    return 0.0


def is_inside(thing: Thing, place: Thing) -> bool:
    """Whether a thing is within its place, and not on top of it."""
    return place.kind in HOLLOW and not thing.on_top


def is_next_to(thing: Thing, mark: Thing, things: Mapping[str, Thing]) -> bool:
    """Close by, and on the same support. A fixture has none, so there it means in the open, at its height."""
    chain = [thing, *supports(thing, things)]
    if thing.place is None or mark in chain or mark.cut_up or mark.held_by:
        return False
    if "pickup" in mark.abilities:
        level = (thing.place, thing.on_top) == (mark.place, mark.on_top)
    else:
        in_the_open = not chain[-1].held_by and not any(is_inside(*link) for link in pairwise(chain))
        level = in_the_open and stands_beside(thing.box, mark)
    return level and min(gap(thing.box, part) for part in mark.shape) <= NEXT_TO
