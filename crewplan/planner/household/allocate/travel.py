"""Driving distances on the floor plan, round walls and furniture."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from crewplan.core.things import Area, Box, Point, Ring
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Floats, Ints, Roadmap

#: A robot drives up to this distance from a thing, or as near as the floor allows.
_STOPS_AT = 0.6
#: From this much further along the floor, the thing is usually in reach already.
_SLACK = 0.75
#: The seconds that a drive takes beyond its length at top speed, for starting, stopping and turning.
SETTING_OFF = 1.0
_MOST_SITES = 1024


class Site(NamedTuple):
    """Where robots stand to work on a thing."""

    cells: Ints
    #: From every cell, the metres to drive before working on it. 0 if it is in reach there.
    metres: Floats

    def reached_from(self, other: "Site") -> int:
        """Return the cell at which a robot stops when it comes from the other site."""
        return int(self.cells[other.metres[self.cells].argmin()])


class Travel:
    def __init__(self, floor: tuple[Ring, ...], rooms: tuple[Area, ...]) -> None:
        self._roadmap = Roadmap(Floor(floor))
        self._cells = self._roadmap.cells
        self._points = self._cells[:, 0] + 1j * self._cells[:, 1]
        outlines = [shapely.Polygon(room.outline) for room in rooms]
        self._rooms = [(each, np.flatnonzero(shapely.contains_xy(each, self._cells))) for each in outlines]
        self.site = lru_cache(maxsize=_MOST_SITES)(self._site)
        self.cell = lru_cache(maxsize=_MOST_SITES)(self._cell)
        #: The length of a typical drive, for one whose end is not known yet.
        self.typical = 0.5 * math.sqrt(shapely.Polygon(floor[0]).area)

    def _cell(self, point: Point) -> int:
        return int(abs(self._points - complex(*point)).argmin())

    def _site(self, box: Box) -> Site:
        # The nearest cells may be behind a wall.
        inside = (
            cells for room, cells in self._rooms if len(cells) and shapely.contains_xy(room, *box.ground)
        )
        cells = next(inside, np.arange(len(self._cells)))
        local = (self._points[cells] - complex(*box.ground)) * np.exp(1j * math.radians(box.yaw))
        across, along = abs(local.real) - box.size[0] / 2, abs(local.imag) - box.size[2] / 2
        away = np.hypot(np.maximum(across, 0), np.maximum(along, 0))
        near = away <= max(_STOPS_AT, away.min() + 0.1)
        cells = cells[near][abs(local[near]).argsort(kind="stable")]
        metres = self._roadmap.distances(cells)
        return Site(cells, np.where(metres > _SLACK, metres, 0).astype(np.float32))


@lru_cache(maxsize=4)
def travel_on(floor: tuple[Ring, ...], rooms: tuple[Area, ...]) -> Travel:
    return Travel(floor, rooms)
