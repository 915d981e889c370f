"""The rooms that each robot has been told to keep out of, as cells that its routes avoid."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crewplan.core.actions import Action
from crewplan.core.things import Area
from crewplan.envs.household.robot import Robot
from crewplan.envs.motion.fleet import Fleet
from crewplan.geometry.relations import depths_in
from crewplan.geometry.routes import Floats


class KeepingOut:
    def __init__(self, rooms: Sequence[Area], cells: Floats, fleet: Fleet) -> None:
        self._rooms, self._cells, self._fleet = rooms, cells, fleet
        #: By robot: the kinds of room.
        self._barred: dict[int, frozenset[str]] = {}

    def take(self, actions: Mapping[str, Action], team: Sequence[Robot]) -> None:
        """Call this before each step. A robot that is in such a room may drive in it until it has left."""
        for robot in team if self._rooms else ():
            if (action := actions.get(robot.name)) and action.keep_out:
                self._barred[robot.index] = self._barred.get(robot.index, frozenset()) | action.keep_out
        for index, kinds in self._barred.items():
            here, closed = self._fleet.cell(index), np.zeros(len(self._cells), bool)
            for kind in kinds & self._depths.keys():
                closed |= self._depths[kind] > self._depths[kind][here]
            self._fleet.close_cells(index, closed)

    @cached_property
    def _depths(self) -> dict[str, NDArray[np.intp]]:
        return {room.kind: depths_in(self._rooms, room.kind, self._cells) for room in self._rooms}
