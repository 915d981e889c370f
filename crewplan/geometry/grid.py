"""A map of square cells with walls: walking distances, and what has been looked at.

A cell is (x, y) from the top left, and arrays are indexed the same way.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from crewplan.core.things import Ring
from crewplan.geometry.jit import cached

Cell = tuple[int, int]
#: x, y, width and height.
Rectangle = tuple[int, int, int, int]
Mask = NDArray[np.bool_]
Distances = NDArray[np.int32]

UNREACHABLE = 1_000_000
SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))

_DASH = 20
_LEAST_ROOM_TO_DASH = 15


def block(cell: Cell) -> list[Cell]:
    """The 3 x 3 cells around a cell, itself included, in row order."""
    x, y = cell
    return [(x + dx, y + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


class Grid:
    def __init__(self, width: int, height: int, walls: Sequence[Rectangle] = ()) -> None:
        self.width, self.height, self._walls = width, height, walls
        self.open: Mask = np.ones((width, height), dtype=bool)
        for x, y, across, down in walls:
            self.open[x : x + across, y : y + down] = False

    @classmethod
    def from_floor(cls, floor: Sequence[Ring]) -> "Grid":
        edge, *walls = (
            (round(left + 0.5), round(top + 0.5), round(right - left), round(bottom - top))
            for (left, top), _, (right, bottom), _ in floor
        )
        return cls(edge[2], edge[3], walls)

    def floor(self) -> tuple[Ring, ...]:
        """The map's edge, then each wall, with a cell's centre at its coordinates."""
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        return tuple(
            tuple((x - 0.5 + i * across, y - 0.5 + j * down) for i, j in corners)
            for x, y, across, down in ((0, 0, self.width, self.height), *self._walls)
        )

    def is_open(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height and bool(self.open[cell])

    def within(self, centre: Cell, radius: float) -> list[Cell]:
        """The open cells no further than `radius` in a straight line."""
        span = range(-int(radius), int(radius) + 1)
        cells = ((centre[0] + dx, centre[1] + dy) for dx in span for dy in span)
        return [cell for cell in cells if math.dist(cell, centre) <= radius and self.is_open(cell)]

    def distances(self, goals: Iterable[Cell] | Mask, solid: Iterable[Cell] = ()) -> Distances:
        """Moves from each cell to the nearest goal, round walls and `solid` cells."""
        passable = self.open.copy()
        for cell in solid:
            passable[cell] = False
        cells = np.argwhere(goals) if isinstance(goals, np.ndarray) else list(goals)
        return _flood(passable, np.array(cells, dtype=np.int64, order="C").reshape(-1, 2))

    def descend(self, cell: Cell, distances: Distances) -> Iterator[Cell]:
        """The cells of a shortest way to a goal. It changes axis where it can, so it runs straight there."""
        sides: Sequence[Cell] = SIDES
        while 0 < (left := distances[cell]) < UNREACHABLE:
            ahead = ((cell[0] + dx, cell[1] + dy) for dx, dy in sides)
            following = next(each for each in ahead if self.is_open(each) and distances[each] < left)
            sides = SIDES[::-1] if following[0] == cell[0] else SIDES
            yield (cell := following)

    def dashes(self, cell: Cell) -> dict[Cell, int]:
        """The directions that have room for a long straight run, each with its length in strides."""
        lengths = {way: _DASH // (abs(way[0]) + abs(way[1])) for way in block((0, 0)) if way != (0, 0)}

        def room(way: Cell) -> int:
            axes = zip(cell, way, (self.width, self.height), strict=True)
            return sum(abs(min(max(at + lengths[way] * by, 0), size) - at) for at, by, size in axes)

        return {way: length for way, length in lengths.items() if room(way) >= _LEAST_ROOM_TO_DASH} or lengths


class Coverage:
    """Which cells have come within `sight` of a robot. Sets of cells are the bits of an integer."""

    def __init__(self, wanted: Mask, sight: int) -> None:
        self._shape, self._sight = wanted.shape, sight
        self._wanted = int.from_bytes(np.packbits(wanted, bitorder="little").tobytes(), "little")
        self.seen = 0

    def view(self, cell: Cell) -> int:
        return _disc(self._shape, cell, self._sight)

    def look(self, cell: Cell) -> int:
        """Mark the view from a cell as seen, and return what was new in it."""
        new = self.view(cell) & ~self.seen
        self.seen |= new
        return new

    @property
    def unseen(self) -> int:
        return self._wanted & ~self.seen

    @property
    def share_unseen(self) -> float:
        return self.unseen.bit_count() / self._wanted.bit_count()

    def mask(self, bits: int) -> Mask:
        count = math.prod(self._shape)
        packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), dtype=np.uint8)
        return np.unpackbits(packed, count=count, bitorder="little").view(bool).reshape(self._shape)

    def cells(self, bits: int) -> Iterator[Cell]:
        while bits:
            index = bits.bit_length() - 1
            bits ^= 1 << index
            yield divmod(index, self._shape[1])


@lru_cache(maxsize=8192)
def _disc(shape: tuple[int, int], centre: Cell, radius: int) -> int:
    (width, height), (x, y), bits = shape, centre, 0
    for column in range(max(x - radius, 0), min(x + radius + 1, width)):
        half = math.isqrt(radius**2 - (column - x) ** 2)
        top, bottom = max(y - half, 0), min(y + half + 1, height)
        bits |= ((1 << (bottom - top)) - 1) << (column * height + top)
    return bits


@cached
def _flood(passable: Mask, goals: NDArray[np.int64]) -> Distances:
    width, height = passable.shape
    distances = np.full((width, height), UNREACHABLE, dtype=np.int32)
    queue = np.empty((width * height + len(goals), 2), dtype=np.int64)
    head, tail = 0, len(goals)
    for index in range(tail):
        queue[index, 0], queue[index, 1] = goals[index, 0], goals[index, 1]
        distances[goals[index, 0], goals[index, 1]] = 0
    while head < tail:
        x, y = queue[head, 0], queue[head, 1]
        head += 1
        for dx, dy in SIDES:
            i, j = x + dx, y + dy
            if 0 <= i < width and 0 <= j < height and passable[i, j] and distances[i, j] == UNREACHABLE:
                distances[i, j] = distances[x, y] + 1
                queue[tail, 0], queue[tail, 1] = i, j
                tail += 1
    return distances
