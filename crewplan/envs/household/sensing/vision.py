"""Which things a robot can see, and which it can reach."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from crewplan.core.things import CONTAINERS, Box, Thing, changed_ids, hosts, supports, with_contents
from crewplan.envs.household.room import Room
from crewplan.envs.household.vocabulary import REACH
from crewplan.geometry.sight import (
    Floats,
    Ints,
    pack_boxes,
    points_on,
    reach_distances,
)
from crewplan.geometry.views import first_views

_SMALL = 0.3
_HOLLOWS = CONTAINERS | {"BathtubBasin", "SinkBasin"}
_MIDDLE_AND_TOP = np.array([(0, 0, 0), (0, 0.5, 0)], dtype=float)
_NEAR_CORNERS = np.array([(0, 0, 0), (0, 0.5, 0), *product((-0.45, 0.45), repeat=3)], dtype=float)


def closed_around(thing: Thing, things: Mapping[str, Thing]) -> Thing | None:
    """The closed container that hides the thing, if one does."""
    for host in hosts(thing, things):
        if host.kind in CONTAINERS and "closed" in host.states:
            return host
    return None


def carrier(thing: Thing, things: Mapping[str, Thing]) -> str | None:
    """The robot that holds the thing, or holds what it is in."""
    while thing.place is not None:
        thing = things[thing.place]
    return thing.held_by


class _Marks(NamedTuple):
    """The points by which a thing is seen, and the boxes by which it is reached."""

    points: Floats
    exempt: Ints
    boxes: Floats


_NO_MARKS = _Marks(np.empty((0, 3)), np.empty((0, 2), np.int64), pack_boxes(()))


class Vision:
    """Sight lines to the things of a room, as they stand. What a robot carries is left out.

    What was worked out for an `earlier` state of the room is kept, for all that has not changed since.
    """

    def __init__(self, room: Room, things: Mapping[str, Thing], earlier: "Vision | None" = None) -> None:
        self.room, self.things = room, things
        #: By its views: what a robot that stands still sees.
        self._seen_standing: dict[bytes, tuple[list[str], Ints]] = {}
        if earlier and len(earlier._all.points) < earlier._most_points and list(things) == earlier._keys:
            self._keys: list[str] = earlier._keys
            self._ids: np.ndarray = earlier._ids
            self._numbers: dict[str, int] = earlier._numbers
            self._most_points: int = earlier._most_points
            #: The marks of all things, end to end. Those of a thing that moves are added at the end.
            self._all: _Marks = earlier._all
            #: A row for each thing, as `reach_distances` takes it. It is the same array until a thing moves.
            self.spans: Ints = earlier.spans
            #: The start and end of the points that show each thing: none, if it is shut away.
            self._shown: Ints = earlier._shown
            self._from_floor: dict[str, Floats] = earlier._from_floor
            self._follow(earlier.things)
        else:
            self._keys, self._numbers = list(things), {key: number for number, key in enumerate(things)}
            self._ids, self._all = np.array(self._keys, dtype=object), _NO_MARKS
            self.spans = np.empty((len(things), 4), np.int64)
            self._shown = np.empty((2, len(things)), np.int64)
            self._from_floor = {}
            self._place(things)
            self._show(things)
            self._most_points = 2 * len(self._all.points)

    def first_sights(self, views: Floats, ticks: Ints | None = None) -> dict[str, int]:
        """The ids of the things in view, each with the index of the first view that shows it, or its tick."""
        if (found := self._seen_standing.get(run := views.tobytes())) is None:
            marks, room, (starts, ends) = self._all, self.room, self._shown
            first = first_views(views, marks.points, marks.exempt, starts, ends, room.packed, room.owners)
            found = self._ids[shown := first >= 0].tolist(), first[shown]
            if len(views) <= 2:
                self._seen_standing[run] = found
        return dict(zip(found[0], (found[1] if ticks is None else ticks[found[1]]).tolist(), strict=True))

    def distances_to(self, thing_id: str, places: Floats) -> Floats:
        """From each place to the thing: infinite where it is out of reach or something stands in the way."""
        number = self._numbers[thing_id]
        return self._distances(self.spans[number : number + 1], REACH, places)[:, 0]

    def from_floor(self, thing_id: str) -> Floats:
        """`distances_to` from every cell. It is shared, so do not change it."""
        if thing_id not in self._from_floor:
            self._from_floor[thing_id] = self.distances_to(thing_id, self.room.floor.cells)
        return self._from_floor[thing_id]

    def within(self, reach: float, places: Floats) -> list[list[str]]:
        """For each place, the ids of the things in reach, or that would be with their container open."""
        return [self._ids[row].tolist() for row in self._distances(self.spans, reach, places) <= reach]

    def _distances(self, spans: Ints, reach: float, places: Floats) -> Floats:
        marks, room = self._all, self.room
        return reach_distances(
            places, reach, spans, marks.boxes, marks.points, marks.exempt, room.packed, room.owners
        )

    def _follow(self, before: Mapping[str, Thing]) -> None:
        things = self.things
        changed = changed_ids(before, things)
        moved = {key for key in changed if _lie(before[key]) != _lie(things[key])}
        swung = {key for key in changed if "closed" in before[key].states ^ things[key].states}
        if moved:
            self.spans = self.spans.copy()
            self._place(moved := with_contents(moved, things))
            known = self._from_floor.copy()  # Episodes on other threads may be adding to it.
            self._from_floor = {key: each for key, each in known.items() if key not in moved}
        if moved or swung:
            self._shown = self._shown.copy()
            self._show(with_contents(swung, things) | moved if swung else moved)

    def _place(self, keys: Iterable[str]) -> None:
        things, added = self.things, []
        boxes, points = len(self._all.boxes), len(self._all.points)
        for key in keys:
            thing, start = things[key], (boxes, points)
            if not (thing.cut_up or carrier(thing, things)):
                added.append(marks := self._marks_of(thing, things))
                boxes, points = boxes + len(marks.boxes), points + len(marks.points)
            self.spans[self._numbers[key]] = start[0], boxes, start[1], points
        if added:
            self._all = _Marks(*map(np.concatenate, zip(self._all, *added, strict=True)))

    def _show(self, keys: Iterable[str]) -> None:
        for key in keys:
            number, shut = self._numbers[key], closed_around(self.things[key], self.things)
            self._shown[0, number] = self.spans[number, 2]
            self._shown[1, number] = self.spans[number, 2 if shut else 3]

    def _marks_of(self, thing: Thing, things: Mapping[str, Thing]) -> _Marks:
        # What is in a drawer, a fridge or a basin shows whenever that does, and is open.
        chain = [thing, *supports(thing, things)]
        shown = next((host for host in reversed([*hosts(thing, things)]) if host.kind in _HOLLOWS), thing)
        owner = self.room.owner
        marks = _marks(shown.shape, thing.shape, owner.get(shown.id, -1), owner.get(chain[-1].id, -1))
        return _Marks(self.room.off_walls(marks.points, shown.box.ground), marks.exempt, marks.boxes)


def _lie(thing: Thing) -> tuple[object, ...]:
    return thing.box, thing.parts, thing.place, thing.on_top, thing.held_by, thing.cut_up


def is_easy_to_reach(thing: Thing, things: Mapping[str, Thing], room: Room) -> bool:
    """Whether a thing that someone sets down is well within an arm's length, with nothing in the way."""
    cells = room.floor.cells
    near = cells[np.linalg.norm(cells - thing.box.ground, axis=1) < REACH - 0.3]
    vision = Vision(room, {each.id: each for each in (thing, *supports(thing, things))})
    return len(near) > 0 and bool(np.isfinite(vision.distances_to(thing.id, near)).any())


@lru_cache(maxsize=4096)
def _marks(shown: tuple[Box, ...], shape: tuple[Box, ...], own: int, support: int) -> _Marks:
    points = np.concatenate(
        [points_on(box, _MIDDLE_AND_TOP if max(box.size) < _SMALL else _NEAR_CORNERS) for box in shown]
    )
    return _Marks(points, np.full((len(points), 2), (own, support), dtype=np.int64), pack_boxes(shape))
