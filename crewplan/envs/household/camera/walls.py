"""The floor, walls and ceiling, whole or cut away like a doll's house."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from crewplan.core.things import Scene, Thing
from crewplan.envs.household.camera.shapes import Colour, Piece, fence, prism, sheet
from crewplan.envs.household.scenes.ithor.boxes import footprint

WALL_HEIGHT = 2.5
_WAIST = 0.8
_STUB, _THICKNESS, _GAP = 0.12, 0.08, 0.01
_WALL: Colour = (244, 238, 228)
_CEILING: Colour = (255, 255, 255)
_STUB_COLOUR: Colour = (150, 148, 146)
_BOARDS: tuple[Colour, Colour] = ((222, 200, 168), (215, 192, 158))
_TILES: tuple[Colour, Colour] = ((222, 222, 216), (209, 211, 208))
_TILE = 0.5
_HUNG = frozenset({"Blinds", "Curtains", "Mirror", "Painting", "Poster", "Window"})


@dataclass(frozen=True)
class Cutaway:
    """For a camera outside the room, which looks along `heading` and down by `pitch`, in degrees."""

    heading: float
    pitch: float

    def ground_hidden(self, foot: BaseGeometry, height: float) -> BaseGeometry:
        """The floor that is out of sight behind something upright."""
        angle = math.radians(self.heading)
        shift = np.array((math.sin(angle), math.cos(angle))) * height / math.tan(math.radians(self.pitch))
        points = shapely.get_coordinates(foot)
        return shapely.MultiPoint(np.concatenate((points, points + shift))).convex_hull


class Walls:
    """The walls and ceiling. A `cutaway` drops the ceiling, and lowers walls that hide the floor.

    The walls inside a house are then waist high.
    """

    def __init__(self, scene: Scene, cutaway: Cutaway | None) -> None:
        self._tiled = scene.room in ("kitchen", "bathroom")
        self._cutaway, self._partitions = cutaway, [footprint(wall) for wall in scene.walls]
        inside = shapely.Polygon(scene.outline)
        # Clockwise, so that the room is on the right of each wall.
        self._room = shapely.orient_polygons(inside.buffer(_GAP, join_style="mitre"), exterior_cw=True)
        self._standing: list[shapely.LineString] = []
        self._cut: list[shapely.LineString] = []
        for wall in map(shapely.LineString, pairwise(self._room.exterior.coords)):
            hides = cutaway and cutaway.ground_hidden(wall, WALL_HEIGHT).intersection(inside).area > 0.01
            (self._cut if hides else self._standing).append(wall)

    def went_with_wall(self, thing: Thing) -> bool:
        """Whether it hangs on a wall that was cut away."""
        if thing.kind not in _HUNG:
            return False
        cut = [*self._cut, *(self._partitions if self._cutaway else ())]
        return min([*cut, *self._standing], key=shapely.Point(thing.box.ground).distance) in cut

    def model(self) -> Iterator[Piece]:
        yield from self._floor()
        for wall in self._standing:
            yield _WALL, fence(list(wall.coords), _STUB, WALL_HEIGHT)
        for foot in self._partitions:
            yield _WALL, prism(foot, 0, _WAIST if self._cutaway else WALL_HEIGHT)
            if self._cutaway:
                yield _STUB_COLOUR, prism(foot, _WAIST, _WAIST + _GAP)
        rim = self._room.buffer(_THICKNESS, join_style="mitre") - self._room
        yield _STUB_COLOUR, prism(rim, -_STUB, _STUB)
        if self._cutaway is None:
            yield _CEILING, sheet(self._room, WALL_HEIGHT)[:, ::-1]

    def _floor(self) -> Iterator[Piece]:
        left, near, right, far = self._room.bounds
        width, length = (_TILE, _TILE) if self._tiled else (_TILE / 2, far - near)
        for column, x in enumerate(np.arange(left, right, width)):
            for row, z in enumerate(np.arange(near, far, length)):
                tile = (shapely.box(x, z, x + width, z + length) & self._room).buffer(0)
                yield (_TILES if self._tiled else _BOARDS)[(column + row) % 2], sheet(tile, 0)
