"""Where the walls are. The metadata has none, but what hangs on them and backs onto them gives them away."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from crewplan.core.things import Point, Thing
from crewplan.envs.household.scenes.ithor.boxes import (
    bounds_in_frame,
    footprint,
    ground_under,
    rectangle_in_frame,
)

#: Flat things that lie in a wall's plane.
ON_WALLS = frozenset({"LightSwitch", "Mirror", "Painting", "Poster", "Window"})
#: Things whose back is against a wall.
_AGAINST_WALLS = frozenset({"Dresser", "Fridge"})
#: How far a thing may reach into a wall without disproving it.
_RECESS = 0.3
_STANDING_ROOM = 0.45
_APPROACH = 0.9
_FAR = 50.0


def outline_of(things: Sequence[Thing], headings: Mapping[str, float], start: Point) -> shapely.Polygon:
    """The rectangle around everything, without the empty stretches behind walls."""
    ground = footprint(next(thing.box for thing in things if thing.kind == "Floor"))
    contents = [thing for thing in things if thing.kind != "Floor"]
    shapes = [*map(ground_under, contents), shapely.Point(start).buffer(_STANDING_ROOM, cap_style="square")]
    room = shapely.GeometryCollection(shapes).envelope & ground
    backed = [(t, _facing(t, headings[t.id], start)) for t in contents if t.kind in ON_WALLS | _AGAINST_WALLS]
    # A switch or a window has open floor in front of it, even at the end of a passage.
    approaches = [
        rectangle_in_frame((-_STANDING_ROOM, 0, _STANDING_ROOM, _APPROACH), thing.shape[0].ground, yaw)
        for thing, yaw in backed
        if thing.kind in ON_WALLS
    ]
    hidden = [stretch for thing, yaw in backed for stretch in _behind(thing, yaw, shapes + approaches)]
    return largest_piece(room - shapely.union_all(hidden))


def largest_piece(shape: BaseGeometry) -> shapely.Polygon:
    pieces = [piece for piece in shapely.get_parts(shape) if isinstance(piece, shapely.Polygon)]
    return max(pieces, key=lambda piece: piece.area)


def _facing(thing: Thing, heading: float, start: Point) -> float:
    """The way into the room. Flat things come with any heading, so their shape decides."""
    if thing.kind in _AGAINST_WALLS or thing.kind == "LightSwitch":
        return heading
    box = thing.shape[0]
    yaw = box.yaw + (90 if box.size[0] < box.size[2] else 0)
    bearing = math.atan2(*np.subtract(start, box.ground))
    return yaw if math.cos(bearing - math.radians(yaw)) > 0 else yaw + 180


def _behind(thing: Thing, yaw: float, shapes: Sequence[BaseGeometry]) -> Iterator[shapely.Polygon]:
    """All that is behind the thing's wall, which runs each way until something stands beyond it."""
    origin = thing.shape[0].ground
    left, back, right, front = bounds_in_frame([footprint(thing.shape[0])], origin, yaw)[0]
    # A window's box runs through the wall.
    plane = max(back, front - 0.1) if thing.kind == "Window" else back
    bounds = bounds_in_frame(shapes, origin, yaw)
    beyond = bounds[bounds[:, 1] < min(back, plane - _RECESS) - 0.01]
    low = beyond[beyond[:, 0] < 0, 2].max(initial=-_FAR)
    high = beyond[beyond[:, 2] > 0, 0].min(initial=_FAR)
    # Walls run along the axes or the diagonals. Anything at another angle stands free.
    if low < left / 2 and right / 2 < high and abs((yaw + 22.5) % 45 - 22.5) < 2:
        yield rectangle_in_frame((low, -_FAR, high, plane), origin, yaw)
