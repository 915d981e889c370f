"""Which things a robot can see, and which it can reach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from crewplan.core.things import CONTAINERS, Box, Thing, supports
from crewplan.envs.household.room import Room
from crewplan.geometry.sight import (
    Floats,
    Ints,
    first_views,
    ground_distances,
    pack_boxes,
    points_on,
    sight_lines,
)

_SMALL = 0.3
_MIDDLE_AND_TOP = np.array([(0, 0, 0), (0, 0.5, 0)], dtype=float)
_NEAR_CORNERS = np.array([(0, 0, 0), (0, 0.5, 0), *product((-0.45, 0.45), repeat=3)], dtype=float)


def closed_around(thing: Thing, things: Mapping[str, Thing]) -> Thing | None:
    """The closed container that hides the thing, if one does."""
    return next((s for s in supports(thing, things) if s.kind in CONTAINERS and "closed" in s.states), None)


def carrier(thing: Thing, things: Mapping[str, Thing]) -> str | None:
    """The robot that holds the thing, or holds what it is in."""
    return [thing, *supports(thing, things)][-1].held_by


@dataclass(frozen=True)
class _Marks:
    """The points by which a thing is seen, and the boxes by which it is reached."""

    points: Floats
    exempt: Ints
    boxes: Floats


class Vision:
    """Sight lines to the things of a room, as they stand. What a robot carries is left out."""

    def __init__(self, room: Room, things: Mapping[str, Thing]) -> None:
        self._room = room
        standing = [t for t in things.values() if not t.cut_up and carrier(t, things) is None]
        self._marks = {thing.id: self._marks_of(thing, things) for thing in standing}
        self._exposed = [closed_around(thing, things) is None for thing in standing]
        self._all = _Batch(list(self._marks.values()))

    def first_sights(self, views: Floats) -> dict[str, int]:
        """The ids of the things in view, each with the index of the first view that shows it."""
        batch = self._all
        first = first_views(views, batch.points, batch.exempt, self._room.packed, self._room.owners)
        earliest = np.minimum.reduceat(np.where(first < 0, len(views), first), batch.point_starts).tolist()
        sights = zip(self._marks, earliest, self._exposed, strict=True)
        return {id_: view for id_, view, exposed in sights if exposed and view < len(views)}

    def distances_to(self, thing_id: str, places: Floats) -> Floats:
        """From each place to the thing: infinite where something stands in the way."""
        return self._distances(_Batch([self._marks[thing_id]]), places)[:, 0]

    def within(self, reach: float, places: Floats) -> list[list[str]]:
        """For each place, the ids of the things in reach, or that would be with their container open."""
        near: NDArray[np.bool_] = self._distances(self._all, places) <= reach
        return [[id_ for id_, yes in zip(self._marks, row, strict=True) if yes] for row in near.tolist()]

    def _distances(self, batch: "_Batch", places: Floats) -> Floats:
        clear = sight_lines(places, batch.points, batch.exempt, self._room.packed, self._room.owners)
        away = np.minimum.reduceat(ground_distances(places, batch.boxes), batch.box_starts, axis=1)
        return np.where(np.logical_or.reduceat(clear, batch.point_starts, axis=1), away, np.inf)

    def _marks_of(self, thing: Thing, things: Mapping[str, Thing]) -> _Marks:
        # What is in a drawer or a fridge shows whenever the open drawer or fridge does.
        chain = [thing, *supports(thing, things)]
        shown = next((host for host in reversed(chain) if host.kind in CONTAINERS), thing)
        owner = self._room.owner
        return _marks(shown.shape, thing.shape, owner.get(shown.id, -1), owner.get(chain[-1].id, -1))


@lru_cache(maxsize=4096)
def _marks(shown: tuple[Box, ...], shape: tuple[Box, ...], own: int, support: int) -> _Marks:
    points = np.concatenate(
        [points_on(box, _MIDDLE_AND_TOP if max(box.size) < _SMALL else _NEAR_CORNERS) for box in shown]
    )
    return _Marks(points, np.full((len(points), 2), (own, support), dtype=np.int64), pack_boxes(shape))


class _Batch:
    """The marks of several things, end to end."""

    def __init__(self, marks: Sequence[_Marks]) -> None:
        self.points = np.concatenate([mark.points for mark in marks])
        self.exempt = np.concatenate([mark.exempt for mark in marks])
        self.boxes = np.concatenate([mark.boxes for mark in marks])
        self.point_starts = np.cumsum([0, *(len(mark.points) for mark in marks[:-1])])
        self.box_starts = np.cumsum([0, *(len(mark.boxes) for mark in marks[:-1])])
