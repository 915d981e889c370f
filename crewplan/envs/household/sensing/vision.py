"""Which things a robot can see, and which it can reach."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, product

import numpy as np
from numpy.typing import NDArray

from crewplan.core.things import CONTAINERS, Box, Thing, hosts, supports
from crewplan.envs.household.room import Room
from crewplan.envs.household.vocabulary import REACH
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
_HOLLOWS = CONTAINERS | {"BathtubBasin", "SinkBasin"}
_MIDDLE_AND_TOP = np.array([(0, 0, 0), (0, 0.5, 0)], dtype=float)
_NEAR_CORNERS = np.array([(0, 0, 0), (0, 0.5, 0), *product((-0.45, 0.45), repeat=3)], dtype=float)


def closed_around(thing: Thing, things: Mapping[str, Thing]) -> Thing | None:
    """The closed container that hides the thing, if one does."""
    return next((s for s in hosts(thing, things) if s.kind in CONTAINERS and "closed" in s.states), None)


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
    """Sight lines to the things of a room, as they stand. What a robot carries is left out.

    What was worked out for an `earlier` state of the room is kept, for all that has not changed since.
    """

    def __init__(self, room: Room, things: Mapping[str, Thing], earlier: "Vision | None" = None) -> None:
        self._room, self.things = room, things
        self._marks: dict[str, _Marks] = {}
        self._exposed: dict[str, bool] = {}
        stale = _affected(earlier.things if earlier else {}, things)
        for key, thing in things.items():
            if earlier and key not in stale and key in earlier._marks:
                self._marks[key], self._exposed[key] = earlier._marks[key], earlier._exposed[key]
            elif not thing.cut_up and carrier(thing, things) is None:
                self._marks[key] = self._marks_of(thing, things)
                self._exposed[key] = closed_around(thing, things) is None
        self._all = _Batch(list(self._marks.values()))

    def first_sights(self, views: Floats) -> dict[str, int]:
        """The ids of the things in view, each with the index of the first view that shows it."""
        batch = self._all
        first = first_views(views, batch.points, batch.exempt, self._room.packed, self._room.owners)
        earliest = np.minimum.reduceat(np.where(first < 0, len(views), first), batch.point_starts).tolist()
        sights = zip(self._marks, earliest, self._exposed.values(), strict=True)
        return {id_: view for id_, view, exposed in sights if exposed and view < len(views)}

    def distances_to(self, thing_id: str, places: Floats) -> Floats:
        """From each place to the thing: infinite where it is out of reach or something stands in the way."""
        marks, distances = self._marks[thing_id], np.full(len(places), np.inf)
        near = ground_distances(places, marks.boxes).min(axis=1) <= REACH
        distances[near] = self._distances(_Batch([marks]), places[near])[:, 0]
        return distances

    def within(self, reach: float, places: Floats) -> list[list[str]]:
        """For each place, the ids of the things in reach, or that would be with their container open."""
        near: NDArray[np.bool_] = self._distances(self._all, places) <= reach
        return [list(compress(self._marks, row)) for row in near.tolist()]

    def _distances(self, batch: "_Batch", places: Floats) -> Floats:
        clear = sight_lines(places, batch.points, batch.exempt, self._room.packed, self._room.owners)
        away = np.minimum.reduceat(ground_distances(places, batch.boxes), batch.box_starts, axis=1)
        return np.where(np.logical_or.reduceat(clear, batch.point_starts, axis=1), away, np.inf)

    def _marks_of(self, thing: Thing, things: Mapping[str, Thing]) -> _Marks:
        # What is in a drawer, a fridge or a basin shows whenever that does, and is open.
        chain = [thing, *supports(thing, things)]
        shown = next((host for host in reversed([*hosts(thing, things)]) if host.kind in _HOLLOWS), thing)
        owner = self._room.owner
        marks = _marks(shown.shape, thing.shape, owner.get(shown.id, -1), owner.get(chain[-1].id, -1))
        return _Marks(self._room.off_walls(marks.points, shown.box.ground), marks.exempt, marks.boxes)


def is_easy_to_reach(thing: Thing, things: Mapping[str, Thing], room: Room) -> bool:
    """Whether a thing that someone sets down is well within an arm's length, with nothing in the way."""
    cells = room.floor.cells
    near = cells[np.linalg.norm(cells - thing.box.ground, axis=1) < REACH - 0.3]
    vision = Vision(room, {each.id: each for each in (thing, *supports(thing, things))})
    return len(near) > 0 and bool(np.isfinite(vision.distances_to(thing.id, near)).any())


def _affected(before: Mapping[str, Thing], after: Mapping[str, Thing]) -> set[str]:
    """The ids of what has changed, and of all that is in or on that."""
    affected = latest = {key for key, thing in after.items() if before.get(key) is not thing}
    while latest := {key for key, thing in after.items() if thing.place in latest} - affected:
        affected |= latest
    return affected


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
