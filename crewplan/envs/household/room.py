"""What stays the same in a room, whatever its robots do: the floor, and the solids that block sight."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely

from crewplan.core.things import PERSON, Box, Point, Ring, Scene, Thing
from crewplan.envs.household.sensing.lookouts import Lookouts
from crewplan.geometry.floor import Floor
from crewplan.geometry.sight import Floats, moved_off, pack_boxes

_OPAQUE = frozenset({
    "ArmChair", "Bathtub", "Dresser", "Fridge", "LaundryHamper", "Microwave", "Ottoman", "Safe", "Sofa",
    "TVStand", "Television",
})  # fmt: skip
_TABLES = frozenset({"CoffeeTable", "Desk", "DiningTable", "SideTable"})
_TABLE_TOP = 0.05
#: A bed's box is as tall as its headboard.
_MATTRESS_TOP = 0.6
_WALL = 0.1
_WALL_HEIGHT = 3.0
_OFF_WALL = 0.06


class Room:
    """One room, or a whole house. `scene` has the furniture alone."""

    def __init__(self, scene: Scene) -> None:
        self.outline, furniture = scene.outline, scene.things
        self.floor = Floor(scene.floor)
        self._rooms = [room.outline for room in scene.rooms]
        self._partitions = pack_boxes(scene.walls)
        #: A number for each piece of furniture, by id. The walls have the next one.
        self.owner = {thing.id: index for index, thing in enumerate(furniture)}
        # A house's walls come first, since most sight lines end at one.
        owned = [(len(furniture), wall) for wall in scene.walls]
        owned += [(self.owner[thing.id], box) for thing in furniture for box in _solids(thing)]
        owned += [(len(furniture), wall) for wall in _inner_walls(scene.outline)]
        self.solids = [box for _, box in owned]
        self.packed = pack_boxes(self.solids)
        self.owners = np.array([owner for owner, _ in owned], dtype=np.int64)

    @cached_property
    def lookouts(self) -> Lookouts:
        return Lookouts(
            self.outline, self.floor.cells, self.packed, self.owners, len(self.owner), self._rooms
        )

    def off_walls(self, points: Floats, side: Point) -> Floats:
        """The points, with any that touch a wall moved out to `side`, so that they do not show through it."""
        return moved_off(points, *side, self._partitions, _OFF_WALL) if len(self._partitions) else points


def room_of(scene: Scene) -> Room:
    """The scene's room. Episodes in one room share it, whatever their set-up."""
    return _room(furnished(scene))


def furnished(scene: Scene) -> Scene:
    """The scene with its furniture alone, in no state."""
    furniture = (thing for thing in scene.things if "pickup" not in thing.abilities and thing.kind != PERSON)
    stateless = (replace(thing, states=frozenset()) if thing.states else thing for thing in furniture)
    return replace(scene, things=tuple(stateless))


_room = lru_cache(maxsize=64)(Room)


def _between(box: Box, bottom: float, top: float) -> Box:
    (x, _, z), (width, _, depth) = box.centre, box.size
    return Box((x, (bottom + top) / 2, z), (width, top - bottom, depth), box.yaw)


def _solids(thing: Thing) -> Iterator[Box]:
    for part in thing.shape:
        if thing.kind in _OPAQUE:
            yield part
        elif thing.kind == "CounterTop":
            yield _between(part, 0, part.top)
        elif thing.kind == "Bed":
            yield _between(part, 0, min(part.top, _MATTRESS_TOP))
        elif thing.kind in _TABLES:
            yield _between(part, part.top - _TABLE_TOP, part.top)


def _inner_walls(outline: Ring) -> Iterator[Box]:
    """The walls that can stand between two points of the room, just behind the outline."""
    room = shapely.Polygon(outline)
    behind = room.buffer(_WALL, join_style="mitre")
    hull = behind.convex_hull.boundary.buffer(0.01)
    for start, end in pairwise(behind.exterior.coords):
        if not hull.contains(shapely.LineString((start, end))):
            (x, z), (dx, dz) = np.add(start, end) / 2, np.subtract(end, start)
            yaw = math.degrees(math.atan2(dx, dz))
            yield Box((x, _WALL_HEIGHT / 2, z), (_WALL, _WALL_HEIGHT, math.hypot(dx, dz)), yaw)
