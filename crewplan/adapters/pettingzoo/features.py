"""An observation as a vector of a fixed size."""

import math
import struct
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import attrgetter

import numpy as np

from crewplan.adapters.pettingzoo.known import Known
from crewplan.adapters.pettingzoo.packed import Layout, Packed, packed, span
from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Observation, Sighting
from crewplan.core.things import ABILITIES, ABILITY_FOR, MARKS, Ability, State

#: Words with no column of their own, such as `wet` or a fire's, share this many columns by a hash.
_SHARED = 32
#: An object's first columns say what and where it is; its traits follow.
_PLACED = 9
_ROW_START = struct.Struct(f"{_PLACED}f")
#: A robot's columns before the flags of its load.
_OWN = 8
_name = attrgetter("name")


class Features:
    """Keeps the table of objects from step to step, and rewrites only the rows that change."""

    def __init__(self, vocabulary: Vocabulary, robots: Iterable[str], slots: int) -> None:
        self._kinds = {kind: number for number, kind in enumerate(vocabulary.kinds, 1)}
        self._states = tuple(state for state in vocabulary.states or ABILITY_FOR if state not in MARKS)
        self._members = {name: number for number, name in enumerate(robots, 1)}
        words = len(self._states) + _SHARED
        self._columns = _PLACED + len(ABILITIES) + words
        self.layout: Layout = {
            "robot": (_OWN + words,),
            "team": (len(self._members), 3),
            "objects": (slots, self._columns),
        }
        self._team, self._objects = span(self.layout, "team"), span(self.layout, "objects")
        self.reset()

    def reset(self) -> None:
        self._table = np.zeros(self.layout["objects"], np.float32)
        #: Where each object's row starts in a vector.
        self._row_starts: dict[str, int] = {}
        #: The objects whose support has no slot yet.
        self._unplaced: list[str] = []

    def of_team(
        self, observations: Mapping[str, Observation], known: Known, new: Iterable[Sighting]
    ) -> dict[str, Packed]:
        if changed := [*new, *(known.latest[name] for name in self._unplaced)]:
            self._rewrite(changed, known.slot)
        slot, columns, first, size = known.slot, self._columns, self._objects.start, self._objects.stop
        vectors = np.zeros((len(observations), size), np.float32)
        vectors[:, first : first + len(slot) * columns] = self._table[: len(slot)].reshape(-1)
        at = self._row_starts
        team: list[float] = []
        robots = []
        for vector, (name, own) in zip(vectors, observations.items(), strict=True):
            vector[np.fromiter(map(at.__getitem__, map(_name, own.seen)), np.intp, len(own.seen))] = 1
            vector[1:][np.fromiter(map(at.__getitem__, filter(at.__contains__, own.in_reach)), np.intp)] = 1
            if own.holding is not None and own.holding not in slot:
                vector.put([_OWN + _column(word, self._states) for word in own.holding.split(" and ")], 1)
            team += (*own.position, slot.get(own.holding or "", -1) + 1)
            angle = math.radians(own.heading)
            result = 0 if own.success is None else 1 if own.success else -1
            facing = math.sin(angle), math.cos(angle)
            robots.append((self._members[name], *own.position, *facing, result, own.unexplored, own.step))
        vectors[:, :_OWN] = robots
        vectors[:, self._team] = team
        return {name: packed(vectors[row], self.layout) for row, name in enumerate(observations)}

    def _rewrite(self, sightings: list[Sighting], slot: Mapping[str, int]) -> None:
        # For a few rows, writing their bytes is far quicker than numpy's indexing.
        table, width = self._table.data.cast("B"), self._table.strides[0]
        for each in sightings:
            row = slot[each.name]
            self._row_starts[each.name] = self._objects.start + row * self._columns
            kind, place = self._kinds.get(each.kind, 0), slot.get(each.place or "", -1) + 1
            start = _ROW_START.pack(
                0, 0, 1, kind, *each.box.centre, place, self._members.get(each.held_by or "", 0)
            )
            table[row * width : (row + 1) * width] = start + _traits(
                each.abilities, each.states, self._states
            )
        self._unplaced = list({each.name for each in sightings if each.place and each.place not in slot})


@lru_cache(maxsize=4096)
def _traits(abilities: frozenset[Ability], states: frozenset[str], listed: tuple[State, ...]) -> bytes:
    flags = np.zeros(len(ABILITIES) + len(listed) + _SHARED, np.float32)
    flags[: len(ABILITIES)] = [ability in abilities for ability in ABILITIES]
    flags.put([len(ABILITIES) + _column(word, listed) for word in states], 1)
    return flags.tobytes()


def _column(word: str, listed: tuple[State, ...]) -> int:
    return listed.index(word) if word in listed else len(listed) + zlib.crc32(word.encode()) % _SHARED
