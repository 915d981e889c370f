"""Random floor plans: a rectangle cut into rooms, with doors that join them all."""

import math
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import NamedTuple

from crewplan.core.things import Ring
from crewplan.geometry.floor import GRID

_ROOM_AREA = 28.0
#: Two robots can pass in a door.
_DOOR = 1.5
_DOOR_FROM_CORNER = 0.75
#: The chance of a door between two rooms that can already be reached from each other.
_SECOND_WAY = 0.3


class Patch(NamedTuple):
    """A rectangle on the floor, or with no width a line."""

    left: float
    near: float
    right: float
    far: float

    @property
    def sides(self) -> tuple[float, float]:
        return self.right - self.left, self.far - self.near

    @property
    def ring(self) -> Ring:
        return (self.left, self.near), (self.left, self.far), (self.right, self.far), (self.right, self.near)

    def grown(self, x: float, z: float) -> "Patch":
        return Patch(self.left - x, self.near - z, self.right + x, self.far + z)

    def shared(self, other: "Patch") -> "Patch":
        """Return the overlap of two rectangles. A side is negative if they do not meet."""
        return Patch(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def overlaps(self, other: "Patch") -> bool:
        left, near, right, far = other
        return (
            min(self.right, right) - max(self.left, left) > 1e-6
            and min(self.far, far) - max(self.near, near) > 1e-6
        )


@dataclass(frozen=True)
class FloorPlan:
    rooms: list[Patch]
    doors: list[Patch]


def draw_floor_plan(rooms: int, rng: Random) -> FloorPlan:
    width = math.sqrt(rooms * _ROOM_AREA * rng.uniform(1.0, 1.6))
    patches = _cut(Patch(0, 0, _on_grid(width), _on_grid(rooms * _ROOM_AREA / width)), rooms, rng)
    pairs = list(combinations(range(rooms), 2))
    rng.shuffle(pairs)
    piece, doors = list(range(rooms)), []
    for one, other in pairs:
        wall = patches[one].shared(patches[other])
        spare = max(wall.sides) - _DOOR - 2 * _DOOR_FROM_CORNER
        if min(wall.sides) == 0 and spare >= 0 and (piece[one] != piece[other] or rng.random() < _SECOND_WAY):
            piece = [piece[one] if each == piece[other] else each for each in piece]
            doors.append(_door(wall, _DOOR_FROM_CORNER + _on_grid(rng.uniform(0, spare))))
    return FloorPlan(patches, doors) if len(set(piece)) == 1 else draw_floor_plan(rooms, rng)


def _cut(patch: Patch, rooms: int, rng: Random) -> list[Patch]:
    if rooms == 1:
        return [patch]
    first = (rooms + rng.randrange(2)) // 2
    share, (width, depth) = (first + rng.uniform(-0.18, 0.18)) / rooms, patch.sides
    if width >= depth:
        x = _on_grid(patch.left + share * width)
        halves = patch._replace(right=x), patch._replace(left=x)
    else:
        z = _on_grid(patch.near + share * depth)
        halves = patch._replace(far=z), patch._replace(near=z)
    return _cut(halves[0], first, rng) + _cut(halves[1], rooms - first, rng)


def _door(wall: Patch, along: float) -> Patch:
    if wall.left == wall.right:
        return wall._replace(near=wall.near + along, far=wall.near + along + _DOOR)
    return wall._replace(left=wall.left + along, right=wall.left + along + _DOOR)


def _on_grid(length: float) -> float:
    return round(length / GRID) * GRID
