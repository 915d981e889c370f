"""An observation as arrays of a fixed size."""

import math
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from crewplan.adapters.pettingzoo.known import Known
from crewplan.core.briefing import Vocabulary
from crewplan.core.observations import Observation
from crewplan.core.things import ABILITIES, ABILITY_FOR, MARKS, Ability, State

Arrays = dict[str, NDArray[np.float32]]

#: Words with no column of their own, such as `wet` or a fire's, share this many columns by a hash.
_SHARED = 32
#: An object's first columns say what and where it is; its traits follow.
_PLACED = 9
#: No coordinate, slot or count of steps comes near this.
_BOUND = 1e6


class Features:
    def __init__(self, vocabulary: Vocabulary, robots: int, slots: int) -> None:
        self._kinds = {kind: number for number, kind in enumerate(vocabulary.kinds, 1)}
        self._states = tuple(state for state in vocabulary.states or ABILITY_FOR if state not in MARKS)
        words = len(self._states) + _SHARED
        columns = _PLACED + len(ABILITIES) + words
        self._shapes = {"robot": (8 + words,), "team": (robots, 3), "objects": (slots, columns)}

    def space(self) -> spaces.Dict:
        return spaces.Dict({key: spaces.Box(-_BOUND, _BOUND, shape) for key, shape in self._shapes.items()})

    def of_team(self, observations: Mapping[str, Observation], known: Known) -> dict[str, Arrays]:
        slot = {name: number for number, name in enumerate(known.latest, 1)}
        member = {name: number for number, name in enumerate(observations, 1)}
        shared = np.zeros(self._shapes["objects"], np.float32)
        if seen := known.latest.values():
            shared[: len(seen), 2:_PLACED] = [
                (
                    1,
                    self._kinds.get(each.kind, 0),
                    *each.box.centre,
                    slot.get(each.place or "", 0),
                    member.get(each.held_by or "", 0),
                )
                for each in seen
            ]
            shared[: len(seen), _PLACED:] = [
                _traits(each.abilities, each.states, self._states) for each in seen
            ]
        team = [(*each.position, slot.get(each.holding or "", 0)) for each in observations.values()]
        features = {}
        for name, own in observations.items():
            objects = shared.copy()
            objects[[slot[each.name] - 1 for each in own.seen], 0] = 1
            objects[[slot[near] - 1 for near in own.in_reach if near in slot], 1] = 1
            angle = math.radians(own.heading)
            load = [] if own.holding is None or own.holding in slot else own.holding.split(" and ")
            result = 0 if own.success is None else 1 if own.success else -1
            robot = member[name], *own.position, math.sin(angle), math.cos(angle), result, own.unexplored
            features[name] = {
                "robot": np.array((*robot, own.step, *_flags(load, self._states)), np.float32),
                "team": np.array(team, np.float32),
                "objects": objects,
            }
        return features


@lru_cache(maxsize=4096)
def _traits(
    abilities: frozenset[Ability], states: frozenset[str], listed: tuple[State, ...]
) -> NDArray[np.float32]:
    return np.array([*(ability in abilities for ability in ABILITIES), *_flags(states, listed)], np.float32)


def _flags(words: Iterable[str], listed: tuple[State, ...]) -> list[bool]:
    flags = [False] * (len(listed) + _SHARED)
    for word in words:
        flags[listed.index(word) if word in listed else len(listed) + zlib.crc32(word.encode()) % _SHARED] = (
            True
        )
    return flags
