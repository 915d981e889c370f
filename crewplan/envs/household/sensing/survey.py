"""How much of a room the team has looked at, and where to look next.

This rests on the floor plan alone, so it tells a planner nothing about objects that no robot has seen.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from crewplan.core.steps import SQUARE
from crewplan.core.things import Ring
from crewplan.geometry.sight import Floats, Ints, first_views, ground_distances, sight_lines

_HEIGHTS = (0.03, 0.6, 1.2)
_MOST_VIEWPOINTS = 48
_VIEWPOINTS_A_ROOM = 14
#: The room counts as looked round once no viewpoint would show this many new probe points.
_WORTH_A_LOOK = 12
#: A metre of driving has to earn this share of the best view's gain.
_GAIN_PER_METRE = 0.02
#: A house has so many corners that some would hide a table. There, each probe on furniture earns a look.
_SURFACE_BONUS = _WORTH_A_LOOK


class Lookouts:
    """Probe points that fill a room, and which of them each viewpoint shows.

    In a house of several `rooms`, a view counts only for the room that it is taken in.
    """

    def __init__(
        self, outline: Ring, cells: Floats, solids: Floats, owners: Ints, rooms: Sequence[Ring] = ()
    ) -> None:
        self.solids, self.owners = solids, owners
        room = shapely.Polygon(outline)
        low_x, low_z, high_x, high_z = np.round(np.array(room.bounds) / SQUARE).astype(int)
        squares = np.mgrid[low_x : high_x + 1, low_z : high_z + 1].reshape(2, -1).T
        self.squares = squares[shapely.dwithin(room, shapely.points(squares * SQUARE), SQUARE / 2)]
        ground = np.repeat(self.squares * SQUARE, len(_HEIGHTS), axis=0)
        heights = np.tile(_HEIGHTS, len(self.squares))
        self.points = np.column_stack((ground[:, 0], heights, ground[:, 1]))
        self.exempt = np.full((len(self.points), 2), -1, dtype=np.int64)
        self._surfaces = np.packbits(_lower_onto(self.points, solids if rooms else solids[:0]))
        self._rooms = shapely.STRtree([shapely.Polygon(ring) for ring in rooms or [outline]])
        self.room_of_point = np.repeat(self.rooms_at(self.squares * SQUARE), len(_HEIGHTS))
        room_of_cell, inside = self.rooms_at(cells), shapely.contains_xy(room, ground)
        viewpoints, rows = [], []
        for number in np.unique(room_of_cell):
            here = np.flatnonzero(room_of_cell == number)
            here = here[_spread(cells[here], _VIEWPOINTS_A_ROOM if rooms else _MOST_VIEWPOINTS)]
            viewpoints.append(here)
            rows.append(self._shown(cells[here], np.flatnonzero(inside & (self.room_of_point == number))))
        self.cells, self.shows = np.concatenate(viewpoints), np.concatenate(rows)
        self.showable, self._bits = self.shows.any(axis=0), np.packbits(self.shows, axis=1)

    def gains(self, unseen: np.ndarray) -> Ints:
        """How much of what is unseen each viewpoint shows."""
        new = self._bits & np.packbits(unseen)
        on_surfaces = np.bitwise_count(new & self._surfaces).sum(axis=1, dtype=np.int64)
        gains: Ints = np.bitwise_count(new).sum(axis=1, dtype=np.int64) + _SURFACE_BONUS * on_surfaces
        return gains

    def rooms_at(self, places: Floats) -> Ints:
        """The number of the room that each place is in, or nearest to."""
        if len(self._rooms) == 1:
            return np.zeros(len(places), dtype=np.int64)
        numbers: Ints = self._rooms.query_nearest(shapely.points(places), all_matches=False)[1]
        return numbers

    def _shown(self, eyes: Floats, probes: Ints) -> np.ndarray:
        points, solids = self.points[probes], self.solids
        level = abs(points[:, 1:2] - solids[:, 1]) < solids[:, 4]
        probes = probes[~((ground_distances(points[:, ::2], solids) == 0) & level).any(axis=1)]
        shows = np.zeros((len(eyes), len(self.points)), dtype=bool)
        shows[:, probes] = sight_lines(eyes, self.points[probes], self.exempt[probes], solids, self.owners)
        return shows


class Survey:
    """One team's progress in looking round a room."""

    def __init__(self, lookouts: Lookouts) -> None:
        self._lookouts = lookouts
        self._unseen = np.ones(len(lookouts.points), dtype=bool)
        self._unswept = self._unseen.copy()
        self._visited = np.zeros(len(lookouts.cells), dtype=bool)

    def look(self, views: Floats, ticks: Ints) -> list[tuple[int, int, int]]:
        """Take in a robot's views. Returns the squares first looked at, each with its tick."""
        room = self._lookouts
        dark = np.logical_and.reduce(self._unseen.reshape(-1, len(_HEIGHTS)), axis=1)
        probes = np.flatnonzero(self._unseen & np.isin(room.room_of_point, room.rooms_at(views[:, :2])))
        first = first_views(views, room.points[probes], room.exempt[probes], room.solids, room.owners)
        self._unseen[probes[first >= 0]] = False
        squares, at = np.unique(probes[first >= 0] // len(_HEIGHTS), return_index=True)
        rows = np.column_stack((room.squares[squares], ticks[first[first >= 0][at]]))[dark[squares]]
        return [(i, j, tick) for i, j, tick in rows.tolist()]

    def unexplored(self) -> float:
        if self._gains(self._unseen).max() < _WORTH_A_LOOK:
            return 0.0
        showable = self._lookouts.showable
        return max(round(float((self._unseen & showable).sum() / showable.sum()), 3), 0.001)

    def choose_viewpoints(self, distances: list[Floats]) -> list[int]:
        """A cell for each explorer, given its route lengths, so that together they see the most."""
        chosen: list[int] = []
        if not distances:
            return chosen
        unseen = self._unseen.copy()
        for route_lengths in distances:
            if self._visited.all():
                self._visited[:] = False
            gains = self._gains(unseen)
            if gains.max() < _WORTH_A_LOOK:
                # Things get moved, so a second look goes where the last viewpoints showed least.
                gains = _WORTH_A_LOOK * gains + self._gains(self._unswept)
            worth = gains / max(gains.max(), 1) - _GAIN_PER_METRE * route_lengths[self._lookouts.cells]
            best = int(np.argmax(worth - 10 * self._visited))
            self._visited[best] = True
            unseen &= ~self._lookouts.shows[best]
            self._unswept &= ~self._lookouts.shows[best]
            if self._gains(self._unswept).max() < _WORTH_A_LOOK:
                self._unswept = ~self._lookouts.shows[best]
            chosen.append(int(self._lookouts.cells[best]))
        return chosen

    def _gains(self, unseen: np.ndarray) -> Ints:
        gains: Ints = self._lookouts.gains(unseen) * ~self._visited
        return gains


def _lower_onto(points: Floats, solids: Floats) -> np.ndarray:
    """Bring the points that are a little above a solid down to its top. Returns which they are."""
    lowered = np.zeros(len(points), dtype=bool)
    for solid in solids:
        top = solid[1] + solid[4]
        level = np.flatnonzero((top < points[:, 1]) & (points[:, 1] <= top + _HEIGHTS[1]))
        over = level[ground_distances(points[level, ::2], solid[None])[:, 0] == 0]
        points[over, 1], lowered[over] = top + _HEIGHTS[0], True
    return lowered


def _spread(cells: Floats, count: int) -> Ints:
    """Cells that lie far apart, by farthest-point sampling from the middle."""
    chosen = [int(np.argmin(np.linalg.norm(cells - cells.mean(axis=0), axis=1)))]
    gaps = np.full(len(cells), np.inf)
    while len(chosen) < min(count, len(cells)):
        gaps = np.minimum(gaps, np.linalg.norm(cells - cells[chosen[-1]], axis=1))
        chosen.append(int(np.argmax(gaps)))
    return np.array(chosen, dtype=np.int64)
