"""Keeping robots out of rooms. A drive takes the shortest way, so one that would cross such a room is cut
into legs that do not."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.actions import IDLE, Action
from crewplan.core.briefing import Briefing
from crewplan.core.observations import Sighting
from crewplan.core.things import Point, RoomKind
from crewplan.geometry.floor import Floor
from crewplan.geometry.relations import footprint
from crewplan.planner.belief import Belief

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]

#: In metres: how far an arm reaches, and how close a robot parks to a thing where it can.
_REACH, _PARKING = 1.45, 0.6
#: A drive is trusted to shun a barred room if the way through is longer by this factor and these metres.
#: Distances on the grid are a little off, and robots swerve round each other.
_FACTOR, _MARGIN = 1.15, 0.5
#: A look round shows the floor within this distance, in the same room.
_SIGHT = 2.0
_SHORTEST_LEG = 1.0
#: A robot that stops this near a room's edge may be on either side of it.
_THRESHOLD = 0.1


class Fence:
    def __init__(self, briefing: Briefing, belief: Belief) -> None:
        self._briefing, self._belief = briefing, belief
        self._barred: defaultdict[str, frozenset[RoomKind]] = defaultdict(frozenset)
        self._ways: dict[tuple[frozenset[RoomKind], int], tuple[Floats, Floats, NDArray[np.int32]]] = {}
        self._graphs: dict[frozenset[RoomKind], csr_array[np.float64]] = {}
        self._stands: dict[object, Floats] = {}

    def bar(self, room: RoomKind, robot: str | None) -> None:
        """Bar a kind of room to a robot, or to all."""
        if any(area.kind == room for area in self._briefing.rooms):
            for each in [robot] if robot else self._briefing.robots:
                self._barred[each] |= {room}

    @property
    def _bars_all(self) -> bool:
        """Whether every robot has a room barred, so that the team's usual look round may never end."""
        return bool(self._barred) and self._barred.keys() >= set(self._briefing.robots) - self._belief.lost

    def refresh(self) -> None:
        """Take in a new step."""
        self._ways = {}
        for seen in self._belief.robots.values() if self._barred else ():
            if seen.last_action and seen.last_action.verb == "Explore":
                np.minimum(self._unseen, self._sight_from(self._cell_at(seen.position)), out=self._unseen)
        if self._bars_all:
            self._belief.unexplored = self._unexplored()

    def _unexplored(self) -> float:
        """Return the share of the floor open to some robot that has not been looked at."""
        open_to = np.any([np.isfinite(self._from(robot)[0]) for robot in self._belief.robots], axis=0)
        return float((self._unseen[open_to] > _SIGHT).mean())

    def reaches(self, robot: str, thing: Sighting) -> bool:
        if robot not in self._barred or thing.kind == "Floor" or self._belief.carrier(thing.name):
            return True
        if robot not in self._belief.robots:  # A peer does not know where the others are.
            room = self._briefing.rooms[self._rooms_at(np.array([thing.box.ground]))[0]]
            return room.kind not in self._barred[robot]
        return bool(np.isfinite(self._from(robot)[0] + self._stands_for(thing)).any())

    def steer(self, actions: Mapping[str, Action]) -> dict[str, Action]:
        """Return the actions, with each drive that could cross a barred room replaced by its first leg."""
        unseen = self._unseen.copy() if self._barred else np.empty(0)
        return {
            robot: self._steered(robot, action, unseen) if robot in self._barred else action
            for robot, action in actions.items()
        }

    def _steered(self, robot: str, action: Action, unseen: Floats) -> Action:
        clean, crossing, previous = self._from(robot)
        if action.verb == "Explore":
            goal = self._cell_at((float(action.args[0]), float(action.args[1]))) if action.args else None
            if goal is None or not np.isfinite(clean[goal]):
                goal = self._lookout(clean, unseen)
        elif action.verb == "NavigateTo" and (thing := self._belief.things.get(action.args[0])):
            if self._belief.carrier(thing.name):
                return action
            stands = self._stands_for(thing)
            if (_FACTOR * clean + stands).min() + _MARGIN < (crossing + stands).min():
                return action
            if not np.isfinite((clean + stands).min()):
                return IDLE
            goal = int((clean + stands).argmin())
        else:
            return action
        while _FACTOR * clean[goal] + _MARGIN >= crossing[goal] and clean[goal] > _SHORTEST_LEG:
            goal = int(previous[goal])
        return Action("Explore", tuple(f"{each:g}" for each in self._floor.cells[goal]))

    def _lookout(self, clean: Floats, unseen: Floats) -> int:
        """Choose the cell that shows most for its drive, and take what it shows out of `unseen`."""
        cells = np.flatnonzero(np.isfinite(clean))
        if not len(dark := cells[unseen[cells] > _SIGHT]):
            best = int(cells[unseen[cells].argmax()])
        else:
            options = dark[:: max(len(dark) // 40, 1)]
            gains = np.array([(self._sight_from(int(cell))[dark] <= _SIGHT).sum() for cell in options])
            best = int(options[(gains / gains.max() - 0.05 * clean[options]).argmax()])
        np.minimum(unseen, self._sight_from(best), out=unseen)
        return best

    def _from(self, robot: str) -> tuple[Floats, Floats, NDArray[np.int32]]:
        """Return each cell's distance without entering a barred room and with, and the first way's steps."""
        from scipy.sparse.csgraph import dijkstra

        barred = self._barred.get(robot, frozenset())
        key = barred, self._cell_at(self._belief.robots[robot].position)
        if key not in self._ways:
            if barred not in self._graphs:
                self._graphs[barred] = self._graph(barred)
            distances, previous = dijkstra(self._graphs[barred], indices=[key[1]], return_predecessors=True)
            clean, crossing = np.split(distances[0], 2)
            self._ways[key] = clean, crossing, previous[0]
        return self._ways[key]

    def _graph(self, barred: frozenset[RoomKind]) -> "csr_array[np.float64]":
        """Lay the floor out twice. To enter a barred room, or its threshold, is to go over to the copy."""
        from scipy.sparse import coo_array

        cells, count = self._floor.cells, len(self._floor.cells)
        start, end = np.concatenate((self._floor.links, self._floor.links[:, ::-1])).T
        enters = np.zeros(len(start), dtype=bool)
        for kind in barred:
            room = shapely.union_all(
                [shapely.Polygon(a.outline) for a in self._briefing.rooms if a.kind == kind]
            )
            depth = shapely.dwithin(room, shapely.points(cells), _THRESHOLD).astype(int)
            depth += shapely.contains_xy(room.buffer(-_THRESHOLD), cells)
            enters |= depth[end] > depth[start]
        edges = np.r_[start, start + count], np.r_[end + count * enters, end + count]
        lengths = np.tile(np.linalg.norm(cells[start] - cells[end], axis=1), 2)
        return coo_array((lengths, edges), shape=(2 * count, 2 * count)).tocsr()

    def _stands_for(self, thing: Sighting) -> Floats:
        """Return how poor a place each cell is to work on a thing from, in metres of driving."""
        if thing.box not in self._stands:
            away = shapely.distance(footprint(thing.box), shapely.points(self._floor.cells))
            near = (away <= _REACH) & (self._room_of_cell == self._rooms_at(np.array([thing.box.ground]))[0])
            self._stands[thing.box] = np.where(near, 4 * np.maximum(away - _PARKING, 0), np.inf)
        return self._stands[thing.box]

    def _sight_from(self, cell: int) -> Floats:
        away = np.linalg.norm(self._floor.cells - self._floor.cells[cell], axis=1)
        return np.where(self._room_of_cell == self._room_of_cell[cell], away, np.inf)

    def _cell_at(self, point: Point) -> int:
        return int(np.linalg.norm(self._floor.cells - point, axis=1).argmin())

    def _rooms_at(self, points: Floats) -> NDArray[np.intp]:
        outlines = [shapely.Polygon(area.outline) for area in self._briefing.rooms]
        away = [shapely.distance(outline, shapely.points(points)) for outline in outlines]
        return np.asarray(np.argmin(away, axis=0))

    @cached_property
    def _floor(self) -> Floor:
        return Floor(self._briefing.floor)

    @cached_property
    def _room_of_cell(self) -> NDArray[np.intp]:
        return self._rooms_at(self._floor.cells)

    @cached_property
    def _unseen(self) -> Floats:
        """Each cell's distance from the nearest look round in its room."""
        return np.full(len(self._floor.cells), np.inf)
