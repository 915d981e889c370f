"""AI2-THOR's objects as things, kept up to date by reading only the entries that changed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from crewplan.core.things import CONTAINERS, Scene, Thing, supports
from crewplan.envs.household.effects import switched
from crewplan.envs.household.scenes.ithor.boxes import Metadata
from crewplan.envs.household.scenes.ithor.places import place_of
from crewplan.envs.household.scenes.ithor.scene import floor_level
from crewplan.envs.household.scenes.ithor.things import thing_from_metadata
from crewplan.envs.household.sensing.vision import carrier

_facts = itemgetter(
    "position", "parentReceptacles", "isPickedUp", "isOpen", "isToggled", "isDirty", "isFilledWithLiquid",
    "isSliced", "isBroken", "isCooked", "temperature",
)  # fmt: skip
#: Physics makes things at rest tremble by less than this, in metres.
_STILL = 0.01


class Mirror:
    def __init__(self, scene: Scene, objects: Sequence[Metadata]) -> None:
        #: Replaced, never changed in place. A thing that did not change stays the same object.
        self.things = switched({thing.id: thing for thing in scene.things})
        self._floor_level = floor_level(objects)
        self._facts = {entry["objectId"]: _facts(entry) for entry in objects}

    def refresh(self, objects: Sequence[Metadata], holders: Mapping[str, str], into: str | None) -> None:
        """`holders` gives the robot for each held id. `into` is the receptacle that was just used."""
        stale = [entry for entry in objects if self._facts.get(entry["objectId"]) != _facts(entry)]
        self._facts.update((entry["objectId"], _facts(entry)) for entry in stale)
        things = dict(self.things)
        fresh = [
            (thing_from_metadata(entry, self._floor_level), entry["parentReceptacles"]) for entry in stale
        ]
        # A load goes before its contents, and thin slices get their names before the rest of the loaf.
        fresh.sort(key=lambda pair: (not self._was_held(pair[0].id), math.prod(pair[0].box.size)))
        for new, parents in fresh:
            thing = self._updated(replace(new, held_by=holders.get(new.id)), parents or (), into, things)
            if thing != things.get(thing.id):
                things[thing.id] = thing
        if things != self.things:
            self.things = switched(things)

    def _was_held(self, key: str) -> bool:
        return key in self.things and self.things[key].held_by is not None

    def _updated(
        self, new: Thing, parents: Sequence[str], into: str | None, things: dict[str, Thing]
    ) -> Thing:
        old = things.get(new.id)
        if old is not None:
            # A burner or a basin has no flag of its own for being on.
            lit = old.states & {"on", "off"} if "toggle" not in old.abilities else frozenset()
            new = replace(new, details=old.details)
            same = replace(old, states=new.states | lit, held_by=new.held_by, liquid=new.liquid)
            if new.held_by or new.cut_up:
                return replace(same, place=None)
            if "pickup" not in old.abilities:  # An open door would stretch its box.
                return same
            if old.place and (carrier(old, things) or math.dist(old.box.centre, new.box.centre) < _STILL):
                return same
        return replace(new, place=_place(new, old, parents, into, things))


def _place(
    new: Thing, old: Thing | None, parents: Sequence[str], into: str | None, things: Mapping[str, Thing]
) -> str | None:
    """AI2-THOR lists every receptacle that a thing overlaps, and the list flickers."""
    host = things[old.place] if old and old.place else None
    encloses = host is not None and (host.kind in CONTAINERS or "pickup" in host.abilities)
    if into in parents and into != new.id and not (host and encloses and host.id in parents):
        return into
    if host and (host.id in parents or (encloses and not parents)):
        return host.id
    others = [t for t in things.values() if new.id not in (each.id for each in (t, *supports(t, things)))]
    return place_of(new, others, parents)
