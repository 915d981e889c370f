"""The shortest ways round zones, seen from above: a visibility graph on their corners."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from crewplan.core.missions import Mission
from crewplan.core.things import Point
from crewplan.geometry.flights import DRIFT, Floats
from crewplan.geometry.jit import compiled
from crewplan.planner.airspace.legs import grown

Flags = NDArray[np.bool_]
Ints = NDArray[np.int64]


class ZoneRoadmap:
    """The shortest paths round zones between `points`, by index.

    A way goes round every zone but those that hold one of its ends, or a home. Such a zone has hours or
    heights, and booking keeps the flight out of it.
    """

    def __init__(self, mission: Mission, now: float, points: Sequence[Point]) -> None:
        homes = shapely.multipoints([drone.home for drone in mission.fleet])
        walls, rims = [], []
        for zone in mission.zones:
            wall = grown(zone, mission, DRIFT)
            solid = zone.permanent and zone.reaches(0) and zone.reaches(mission.transit_m)
            if (zone.active_s is None or zone.active_s[1] > now) and (solid or not wall.intersects(homes)):
                walls.append(wall)
                rims.append(grown(zone, mission))
        corners = np.unique(shapely.get_coordinates(rims), axis=0)
        self._corners = corners = corners[~_inside(corners, walls).any(axis=1)]
        self._points = ends = np.array(points, dtype=float)

        def sight(these: Floats, those: Floats) -> Floats:
            lengths: Floats = np.hypot(*(these.T[:, :, None] - those.T[:, None]))
            for wall, first, second in zip(
                walls, _inside(these, walls).T, _inside(those, walls).T, strict=True
            ):
                for ring in shapely.get_rings(shapely.get_parts(wall)):
                    _block(lengths, these, first.copy(), those, second.copy(), shapely.get_coordinates(ring))
            return lengths

        between = sight(corners, corners)
        self._next = np.tile(np.arange(len(corners)), (len(corners), 1))
        turns = 1 - np.eye(len(corners), dtype=np.int64)
        for via in range(len(corners)):
            through = between[:, via, None] + between[via]
            shorter = through < between - 1e-9
            between = np.where(shorter, through, between)
            turns = np.where(shorter, turns[:, via, None] + turns[via], turns)
            self._next = np.where(shorter, self._next[:, via, None], self._next)
        #: In metres; infinite where there is no way.
        self.lengths = sight(ends, ends)
        #: How many straight moves each way has.
        self.moves = np.ones(self.lengths.shape, np.int16)
        self._between, self._to_corner = between, sight(ends, corners)
        _detour(self.lengths, self.moves, self._to_corner, between, turns)

    def corners(self, start: int, end: int) -> list[Point]:
        """The points at which a path turns."""
        if self.moves[start, end] == 1:
            return []
        totals = self._to_corner[start, :, None] + self._between + self._to_corner[end]
        first, last = np.unravel_index(totals.argmin(), totals.shape)
        way = [first]
        while way[-1] != last:
            way.append(self._next[way[-1], last])
        return [(x, y) for x, y in self._corners[way].tolist()]


def _inside(points: Floats, walls: list[BaseGeometry]) -> Flags:
    return shapely.intersects_xy(np.array(walls, dtype=object), points[:, :1], points[:, 1:])


@compiled
def _block(
    lengths: Floats, starts: Floats, free: Flags, ends: Floats, also_free: Flags, ring: Floats
) -> None:
    """Make infinite each straight line that meets the ring, unless one of its ends is free to."""
    for i in range(len(starts)):
        x, y = starts[i, 0], starts[i, 1]
        for j in range(len(ends)):
            if free[i] or also_free[j] or lengths[i, j] == np.inf:
                continue
            dx, dy = ends[j, 0] - x, ends[j, 1] - y
            before = dx * (ring[0, 1] - y) - dy * (ring[0, 0] - x)
            for k in range(1, len(ring)):
                side = dx * (ring[k, 1] - y) - dy * (ring[k, 0] - x)
                if (side > 0) != (before > 0):
                    ex, ey = ring[k, 0] - ring[k - 1, 0], ring[k, 1] - ring[k - 1, 1]
                    if 0 <= ((ring[k, 0] - x) * ey - (ring[k, 1] - y) * ex) / (side - before) <= 1:
                        lengths[i, j] = np.inf
                        break
                before = side


@compiled
def _detour(
    lengths: Floats, moves: NDArray[np.int16], to_corner: Floats, between: Floats, turns: Ints
) -> None:
    """Replace each blocked line by the shortest way through corners."""
    for start in range(len(lengths)):
        for last in range(len(between)):
            reach, count = np.inf, 0
            for first in range(len(between)):
                if to_corner[start, first] + between[first, last] < reach:
                    reach, count = to_corner[start, first] + between[first, last], turns[first, last] + 2
            for end in range(len(lengths)):
                if reach + to_corner[end, last] < lengths[start, end] - 1e-6:
                    lengths[start, end], moves[start, end] = reach + to_corner[end, last], count
