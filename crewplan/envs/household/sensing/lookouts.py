"""The points of a room that a team should look at, and the places that it can look from."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.steps import SQUARE
from crewplan.core.things import Ring
from crewplan.geometry.jit import compiled
from crewplan.geometry.sight import Floats, Ints, ground_distances, sight_lines

Bits = NDArray[np.uint64]

HEIGHTS = (0.03, 0.6, 1.2)
_MOST_VIEWPOINTS = 48
_VIEWPOINTS_A_ROOM = 14


class Lookouts:
    """Probe points that fill a room, and which of them each viewpoint shows while only walls are known.

    `owners` gives each solid the number of its piece of furniture, or `walls`. In a house of several
    `rooms`, a view counts only for the room that it is taken in, and furniture has probes on top.
    """

    def __init__(
        self, outline: Ring, cells: Floats, solids: Floats, owners: Ints, walls: int, rooms: Sequence[Ring]
    ) -> None:
        self.solids, self.owners, self.walls = solids, owners, walls
        room = shapely.Polygon(outline)
        low_x, low_z, high_x, high_z = np.round(np.array(room.bounds) / SQUARE).astype(int)
        squares = np.mgrid[low_x : high_x + 1, low_z : high_z + 1].reshape(2, -1).T
        shapely.prepare(room)
        kept = shapely.contains_xy(room, squares * SQUARE)
        kept[~kept] = shapely.dwithin(room, shapely.points(squares[~kept] * SQUARE), SQUARE / 2)
        self.squares = squares[kept]
        ground = np.repeat(self.squares * SQUARE, len(HEIGHTS), axis=0)
        in_the_air = np.column_stack((ground[:, 0], np.tile(HEIGHTS, len(self.squares)), ground[:, 1]))
        furniture = np.flatnonzero((owners != walls) & bool(rooms))
        tops = [_on_top(self.squares * SQUARE, solids[index]) for index in furniture]
        self.points = np.concatenate([in_the_air, *tops])
        #: What must have been seen for each probe to count: the furniture that it is on, or else the walls.
        self.rests_on = np.repeat([walls, *owners[furniture]], [len(in_the_air), *map(len, tops)])
        self.exempt = np.full((len(self.points), 2), -1, dtype=np.int64)
        self._rooms = shapely.STRtree([shapely.Polygon(ring) for ring in rooms or [outline]])
        shapes = self._rooms.geometries
        #: The bounds of each room, if all are rectangles.
        self._boxes = shapely.bounds(
            shapes if shapely.equals(shapes, shapely.envelope(shapes)).all() else shapes[:0]
        )
        self.room_of_point, room_of_cell = self.rooms_at(self.points[:, ::2]), self.rooms_at(cells)
        inside = shapely.contains_xy(room, self.points[:, ::2])
        self._parts: list[tuple[slice, Ints]] = []
        viewpoints: list[int] = []
        for number in np.unique(room_of_cell):
            here = np.flatnonzero(room_of_cell == number)
            here = here[_spread(cells[here], _VIEWPOINTS_A_ROOM if rooms else _MOST_VIEWPOINTS)]
            rows = slice(len(viewpoints), len(viewpoints) + len(here))
            self._parts.append((rows, np.flatnonzero(inside & (self.room_of_point == number))))
            viewpoints += here.tolist()
        self.cells, self._eyes = np.array(viewpoints), cells[viewpoints]
        self._shadows: dict[int, list[tuple[slice, Bits]]] = {}
        in_the_room = np.zeros((len(viewpoints), len(self.points)), dtype=bool)
        for rows, probes in self._parts:
            in_the_room[rows, probes] = True
        #: A row of bits for each viewpoint.
        self.shows: Bits = packed(in_the_room)
        self.shade(self.shows, walls)

    def shade(self, shows: Bits, owner: int) -> None:
        """Take out of `shows` the probes that one piece of furniture, or the walls, hide or contain."""
        if owner not in self._shadows:
            self._shadows[owner] = list(self._shadows_of(owner))
        for rows, hidden in self._shadows[owner]:
            shows[rows] &= ~hidden

    def around(self, probes: Ints, places: Floats) -> Ints:
        """Those of the probes that are in the rooms of these places."""
        if len(self._rooms) == 1:
            return probes
        visited = np.zeros(len(self._rooms), bool)
        visited[self.rooms_at(places)] = True
        return probes[visited[self.room_of_point[probes]]]

    def rooms_at(self, places: Floats) -> Ints:
        """Return the number of the room that each place is in, or nearest to."""
        if len(self._rooms) == 1:
            return np.zeros(len(places), dtype=np.int64)
        numbers = np.empty(len(places), np.int64)
        # The rooms' boxes settle it, but for a place that is in none of them, or in two.
        if _find_boxes(places.copy(), self._boxes, numbers):
            unsure = numbers < 0
            numbers[unsure] = self._rooms.query_nearest(shapely.points(places[unsure]), all_matches=False)[1]
        return numbers

    def _shadows_of(self, owner: int) -> Iterator[tuple[slice, Bits]]:
        solids, owners = self.solids[self.owners == owner], self.owners[self.owners == owner]
        top = (solids[:, 1] + solids[:, 4]).max(initial=0)
        for rows, all_probes in self._parts if len(solids) else ():
            probes = all_probes[self.points[all_probes, 1] < top]  # The camera is higher than any probe.
            points = self.points[probes]
            away = ground_distances(points[:, ::2].copy(), solids)
            if owner == self.walls or (away < SQUARE).any():
                buried = ((away == 0) & (abs(points[:, 1:2] - solids[:, 1]) < solids[:, 4])).any(axis=1)
                clear = sight_lines(self._eyes[rows], points, self.exempt[probes], solids, owners)
                hidden = np.zeros((len(clear), len(self.points)), dtype=bool)
                hidden[:, probes] = ~clear | buried
                yield rows, packed(hidden)


@compiled
def _find_boxes(places: Floats, boxes: Floats, numbers: Ints) -> bool:
    """Fill in the one box that each place is in, or -1. Returns whether any is -1."""
    unsure = False
    for at in range(len(places)):
        x, z, count = places[at, 0], places[at, 1], 0
        for box in range(len(boxes)):
            if boxes[box, 0] <= x <= boxes[box, 2] and boxes[box, 1] <= z <= boxes[box, 3]:
                numbers[at], count = box, count + 1
        if count != 1:
            numbers[at], unsure = -1, True
    return unsure


def packed(flags: NDArray[np.bool_]) -> Bits:
    """The last axis as bits, in whole words."""
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1).view(np.uint64)


def _on_top(ground: Floats, solid: Floats) -> Floats:
    """Return probes just above a solid, unless it is too tall for anything to be looked for there."""
    top = solid[1] + solid[4]
    over = ground[(ground_distances(ground, solid[None])[:, 0] == 0) & (top < HEIGHTS[-1])]
    return np.column_stack((over[:, 0], np.full(len(over), top + HEIGHTS[0]), over[:, 1]))


def _spread(cells: Floats, count: int) -> Ints:
    """Cells that lie far apart, by farthest-point sampling from the middle."""
    chosen = [int(np.argmin(np.linalg.norm(cells - cells.mean(axis=0), axis=1)))]
    gaps = np.full(len(cells), np.inf)
    while len(chosen) < min(count, len(cells)):
        gaps = np.minimum(gaps, np.linalg.norm(cells - cells[chosen[-1]], axis=1))
        chosen.append(int(np.argmax(gaps)))
    return np.array(chosen, dtype=np.int64)
