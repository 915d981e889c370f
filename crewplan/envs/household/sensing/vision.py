"""Which things a robot can see, and which it can reach."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, product

import numpy as np

from crewplan.core.things import CONTAINERS, Box, Thing, hosts, supports
from crewplan.envs.household.room import Room
from crewplan.envs.household.vocabulary import REACH
from crewplan.geometry.sight import (
    Floats,
    Ints,
    first_views,
    pack_boxes,
    points_on,
    reach_distances,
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

    def lies_as(self, other: "_Marks | None") -> bool:
        return other is not None and self.boxes is other.boxes and self.exempt is other.exempt


class Vision:
    """Sight lines to the things of a room, as they stand. What a robot carries is left out.

    What was worked out for an `earlier` state of the room is kept, for all that has not changed since.
    """

    def __init__(self, room: Room, things: Mapping[str, Thing], earlier: "Vision | None" = None) -> None:
        self._room, self.things = room, things
        self._marks: dict[str, _Marks] = dict(earlier._marks) if earlier else {}
        self._hidden: set[str] = set(earlier._hidden) if earlier else set()
        moved = False
        for key in _affected(earlier.things if earlier else {}, things):
            thing, before = things.get(key), self._marks.get(key)
            if thing is None or thing.cut_up or carrier(thing, things):
                self._marks.pop(key, None)
            else:
                self._marks[key] = self._marks_of(thing, things)
                (self._hidden.add if closed_around(thing, things) else self._hidden.discard)(key)
            moved = moved or key not in self._marks or not self._marks[key].lies_as(before)
        self._all: _Batch = earlier._all if earlier and not moved else _Batch(self._marks, things)
        #: By its views: what a robot that stands still sees.
        self._seen_standing: dict[bytes, dict[str, int]] = {}

    def first_sights(self, views: Floats) -> Mapping[str, int]:
        """The ids of the things in view, each with the index of the first view that shows it."""
        if (run := views.tobytes()) in self._seen_standing:
            return self._seen_standing[run]
        batch, room = self._all, self._room
        first = first_views(views, batch.points, batch.exempt, room.packed, room.owners, self._groups)
        shown = (first[: len(batch.ids)] >= 0).nonzero()[0]
        sights = dict(zip(batch.ids[shown].tolist(), first[shown].tolist(), strict=True))
        if len(views) <= 2:
            self._seen_standing[run] = sights
        return sights

    @cached_property
    def _groups(self) -> Ints:
        """The number of each point's thing, or -1 if that is shut away."""
        numbers = [-1 if key in self._hidden else n for n, key in enumerate(self._all.ids.tolist())]
        starts = self._all.point_starts
        return np.array(numbers).repeat(starts[1:] - starts[:-1])

    def distances_to(self, thing_id: str, places: Floats) -> Floats:
        """From each place to the thing: infinite where it is out of reach or something stands in the way."""
        return self._distances(_Batch(self._marks, [thing_id]), REACH, places)[:, 0]

    def within(self, reach: float, places: Floats) -> list[list[str]]:
        """For each place, the ids of the things in reach, or that would be with their container open."""
        return [self._all.ids[row].tolist() for row in self._distances(self._all, reach, places) <= reach]

    def _distances(self, batch: "_Batch", reach: float, places: Floats) -> Floats:
        marks = batch.boxes, batch.box_starts, batch.points, batch.point_starts, batch.exempt
        return reach_distances(places, reach, *marks, self._room.packed, self._room.owners)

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
    affected |= before.keys() - after.keys()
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

    def __init__(self, known: Mapping[str, _Marks], order: Iterable[str]) -> None:
        ids = [key for key in order if key in known]
        marks = [known[key] for key in ids]
        points, boxes = [mark.points for mark in marks], [mark.boxes for mark in marks]
        self.ids = np.array(ids, dtype=object)
        self.points, self.boxes = np.concatenate(points), np.concatenate(boxes)
        self.exempt = np.concatenate([mark.exempt for mark in marks])
        self.point_starts = np.array([0, *accumulate(map(len, points))])
        self.box_starts = np.array([0, *accumulate(map(len, boxes))])
