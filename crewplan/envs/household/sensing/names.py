"""The names that a team gives to things as it sees them."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from crewplan.core.actions import ActionFailedError
from crewplan.core.errors import nearest
from crewplan.core.observations import Sighting
from crewplan.core.things import LIQUIDS, MATERIALS, Thing, changed_ids

#: A scene's file may give any text for a material or a liquid, so only the listed ones are shown.
_MATERIALS = frozenset(MATERIALS)


@lru_cache(maxsize=8192)
def opaque_id(scene: str, thing_id: str) -> str:
    """AI2-THOR's ids spell out where a thing started, so planners get a digest."""
    return hashlib.blake2s(f"{scene}/{thing_id}".encode(), digest_size=6).hexdigest()


def unknown_name(name: str, known: Iterable[str]) -> ActionFailedError:
    seen = ", ".join(nearest(name, known))
    return ActionFailedError(f"nothing of that name has been seen; the nearest names are {seen}")


class Names:
    def __init__(self, scene: str, known_kinds: Collection[str]) -> None:
        self._scene, self._known_kinds = scene, known_kinds
        self._counts: Counter[str] = Counter()
        self._ids: dict[str, str] = {}
        self._opaque: dict[str, str] = {}
        #: A sighting of each thing that has been seen as it is in `_things`, under the present names.
        self._sightings: dict[str, Sighting] = {}
        self._things: Mapping[str, Thing] = {}
        #: The ids of what has been named since those were last checked.
        self._renamed: set[str] = set()
        self.of: dict[str, str] = {}
        #: The type that each thing is taken for.
        self.kinds: dict[str, str] = {}
        #: The ids of the things that are taken for what they are.
        self.right: set[str] = set()
        #: Whether numbers count up. If not, they say nothing of what else has been seen, or is there.
        self.counts_up = True
        self._given: set[str] = set()

    def add(self, thing: Thing, kind: str) -> str:
        """Name a thing for the type that it is taken for. A name that it had by mistake is retired."""
        self._ids.pop(self.of.get(thing.id, "").casefold(), None)
        name = self.of[thing.id] = self._new_name(thing, self._spoken(kind))
        self._ids[name.casefold()] = thing.id
        self._opaque[thing.id] = opaque_id(self._scene, thing.id)
        self.kinds[thing.id] = kind
        self._renamed.add(thing.id)
        (self.right.add if kind == thing.kind else self.right.discard)(thing.id)
        return name

    def id_of(self, name: str) -> str | None:
        return self._ids.get(name.casefold())

    def sightings(self, keys: set[str], things: Mapping[str, Thing]) -> Mapping[str, Sighting]:
        """A sighting for each of the ids, and maybe others. It is the same object until it changes."""
        kept, renamed = self._sightings, self._renamed
        stale = [] if things is self._things else changed_ids(self._things, things)
        if renamed:
            stale += renamed
            stale += [
                k
                for k, t in things.items()
                if t.place in renamed or t.controls in renamed or t.cut_from in renamed
            ]
        for key in stale:
            kept.pop(key, None)
        self._things, self._renamed = things, set()
        for key in keys.difference(kept):
            kept[key] = self.describe(things[key])
        return kept

    def _new_name(self, thing: Thing, kind: str) -> str:
        self._counts[kind] += 1
        number = self._counts[kind]
        if not self.counts_up:
            number = 1000 + int(opaque_id(self._scene, f"{thing.id}/{kind}"), 16) % 8000
        while (name := f"{kind}_{number}") in self._given:
            number += 1
        self._given.add(name)
        return name

    def describe(self, thing: Thing) -> Sighting:
        return Sighting(
            name=self.of[thing.id],
            id=self._opaque[thing.id],
            kind=self._spoken(self.kinds[thing.id]),
            box=thing.box,
            abilities=thing.abilities,
            states=thing.states,
            place=self.of.get(thing.place or ""),
            held_by=thing.held_by,
            cut_from=self.of.get(thing.cut_from or ""),
            controls=self.of.get(thing.controls or ""),
            mass=thing.mass,
            materials=thing.materials & _MATERIALS,
            on_top=thing.on_top,
            liquid=thing.liquid if thing.liquid in LIQUIDS else None,
        )

    def _spoken(self, kind: str) -> str:
        """Hide an unlisted type: a scene's file may give any text, and names reach prompts."""
        return kind if kind in self._known_kinds else "Unknown"
