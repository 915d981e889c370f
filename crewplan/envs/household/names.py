"""The names that a team gives to things as it sees them."""

import hashlib
from collections import Counter

from crewplan.core.observations import Sighting
from crewplan.core.things import Thing


def opaque_id(scene: str, thing_id: str) -> str:
    """AI2-THOR's ids spell out where a thing started, so planners get a digest."""
    return hashlib.blake2s(f"{scene}/{thing_id}".encode(), digest_size=6).hexdigest()


class Names:
    def __init__(self, scene: str) -> None:
        self._scene = scene
        self._counts: Counter[str] = Counter()
        self._ids: dict[str, str] = {}
        self._opaque: dict[str, str] = {}
        self.of: dict[str, str] = {}

    def add(self, thing: Thing) -> str:
        self._counts[thing.kind] += 1
        name = self.of[thing.id] = f"{thing.kind}_{self._counts[thing.kind]}"
        self._ids[name.casefold()] = thing.id
        self._opaque[thing.id] = opaque_id(self._scene, thing.id)
        return name

    def id_of(self, name: str) -> str | None:
        return self._ids.get(name.casefold())

    def sighting(self, thing: Thing) -> Sighting:
        return Sighting(
            name=self.of[thing.id],
            id=self._opaque[thing.id],
            kind=thing.kind,
            box=thing.box,
            abilities=thing.abilities,
            states=thing.states,
            place=self.of.get(thing.place or ""),
            held_by=thing.held_by,
            cut_from=self.of.get(thing.cut_from or ""),
        )
