"""Keeping robots out of rooms: what each can still reach, and where it looks round from."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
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
from crewplan.geometry.relations import depths_in, footprint
from crewplan.planner.belief import Belief

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.float64]

#: How far an arm reaches, in metres.
_REACH = 1.45
#: A look round shows the floor within this distance, in the same room.
_SIGHT = 2.0


class Fence:
    def __init__(self, briefing: Briefing, belief: Belief) -> None:
        self._briefing, self._belief = briefing, belief
        self._barred: defaultdict[str, frozenset[RoomKind]] = defaultdict(frozenset)
        self._ways: dict[tuple[frozenset[RoomKind], int], Floats] = {}
        self._graphs: dict[frozenset[RoomKind], csr_array[np.float64]] = {}
        self._stands: dict[object, NDArray[np.bool_]] = {}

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
        open_to = np.any([np.isfinite(self._from(robot)) for robot in self._belief.robots], axis=0)
        return float((self._unseen[open_to] > _SIGHT).mean())

    def reaches(self, robot: str, thing: Sighting) -> bool:
        if robot not in self._barred or thing.kind == "Floor" or self._belief.carrier(thing.name):
            return True
        if robot not in self._belief.robots:  # A peer does not know where the others are.
            room = self._briefing.rooms[self._rooms_at(np.array([thing.box.ground]))[0]]
            return room.kind not in self._barred[robot]
        return bool(np.isfinite(self._from(robot)[self._stands_for(thing)]).any())

    def steer(self, actions: Mapping[str, Action]) -> dict[str, Action]:
        """Return the actions, with each robot's barred rooms, and with a viewpoint for each `Explore`."""
        if not (self._barred and actions):
            return dict(actions)
        unseen, steered = self._unseen.copy(), dict(actions)
        still_looking = any(action.verb == "Explore" for action in actions.values())
        for robot, seen in self._belief.robots.items():
            if not (rooms := self._barred.get(robot)):
                continue
            action = actions.get(robot, IDLE)
            # Only a finished look counts, so robots that took turns to cut theirs short would never be done.
            if still_looking and seen.busy and seen.busy.verb == "Explore":
                action = seen.busy
            steered[robot] = replace(self._steered(robot, action, unseen), keep_out=rooms)
        return steered

    def _steered(self, robot: str, action: Action, unseen: Floats) -> Action:
        distances = self._from(robot)
        if action.verb == "Explore":
            goal = self._cell_at((float(action.args[0]), float(action.args[1]))) if action.args else None
            if goal is None or not np.isfinite(distances[goal]):
                goal = self._lookout(distances, unseen)
                return Action("Explore", tuple(f"{each:g}" for each in self._floor.cells[goal]))
            np.minimum(unseen, self._sight_from(goal), out=unseen)
        elif action.verb == "NavigateTo" and (thing := self._belief.things.get(action.args[0])):
            return action if self.reaches(robot, thing) else IDLE
        return action

    def _lookout(self, distances: Floats, unseen: Floats) -> int:
        """Choose the cell that shows most for its drive, and take what it shows out of `unseen`."""
        cells = np.flatnonzero(np.isfinite(distances))
        if not len(dark := cells[unseen[cells] > _SIGHT]):
            best = int(cells[unseen[cells].argmax()])
        else:
            options = dark[:: max(len(dark) // 40, 1)]
            gains = np.array([(self._sight_from(int(cell))[dark] <= _SIGHT).sum() for cell in options])
            best = int(options[(gains / gains.max() - 0.05 * distances[options]).argmax()])
        np.minimum(unseen, self._sight_from(best), out=unseen)
        return best

    def _from(self, robot: str) -> Floats:
        """Return each cell's distance by a way that enters no barred room."""
        from scipy.sparse.csgraph import dijkstra

        barred = self._barred.get(robot, frozenset())
        key = barred, self._cell_at(self._belief.robots[robot].position)
        if key not in self._ways:
            if barred not in self._graphs:
                self._graphs[barred] = self._graph(barred)
            self._ways[key] = dijkstra(self._graphs[barred], indices=[key[1]])[0]
        return self._ways[key]

    def _graph(self, barred: frozenset[RoomKind]) -> "csr_array[np.float64]":
        """The floor's links, but for those that lead into a barred room or onto its threshold."""
        from scipy.sparse import coo_array

        cells, links = self._floor.cells, np.concatenate((self._floor.links, self._floor.links[:, ::-1]))
        for kind in barred:
            depth = depths_in(self._briefing.rooms, kind, cells)
            links = links[depth[links[:, 1]] <= depth[links[:, 0]]]
        start, end = links.T
        lengths = np.linalg.norm(cells[start] - cells[end], axis=1)
        return coo_array((lengths, (start, end)), shape=(len(cells), len(cells))).tocsr()

    def _stands_for(self, thing: Sighting) -> NDArray[np.bool_]:
        """Return which cells a robot can work on a thing from."""
        if thing.box not in self._stands:
            away = shapely.distance(footprint(thing.box), shapely.points(self._floor.cells))
            same_room = self._room_of_cell == self._rooms_at(np.array([thing.box.ground]))[0]
            self._stands[thing.box] = (away <= _REACH) & same_room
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
