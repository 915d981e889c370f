"""Apply an extension and a task's set-up to a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import shapely

from crewplan.core.briefing import RulesName, Vocabulary
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.setup import AddThing, Change, LeaveNote, MoveThing, RemoveThing, SetState
from crewplan.core.things import PIECES_OF, WHOLE_OF, Scene, Thing, ability_for, supports
from crewplan.envs.household.effects import brought_into, filled_with, long_settled
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.handling import cut
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.scenes.houses.assets import Asset, usual_asset
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.geometry.sight import ground_distances, pack_boxes

#: The outline is an estimate, so a point on a shelf or a sill can lie a little outside it.
_WALL_SLACK = 1.0


def find(name: str, things: Iterable[Thing]) -> list[Thing]:
    """Return the things that a type or an object id names, in any letter case."""
    wanted = name.casefold()
    return [thing for thing in things if wanted in (thing.kind.casefold(), thing.id.casefold())]


def receptacles_in(named: Sequence[Thing], things: Mapping[str, Thing]) -> list[Thing]:
    """Return the receptacles that count as being in the named things. A basin comes before its sink."""
    ids = {thing.id for thing in named}
    basins = [part for part in things.values() if part.place in ids and "pickup" not in part.abilities]
    return [place for place in (*basins, *named) if "receptacle" in place.abilities]


def extended(scene: Scene, extension: Extension) -> Scene:
    """Give the scene the extension's states, and the objects that it puts everywhere."""
    if not (extension.types or extension.states):
        return scene
    scene = replace(scene, things=tuple(_with_new_states(thing, extension) for thing in scene.things))
    for kind, entry in extension.types.items():
        places = [place for place in entry.places if find(place, scene.things)]
        if places and not find(kind, scene.things):
            scene = set_up(scene, [AddThing(add=kind, to=places[0])], extension)
    return scene


def set_up(
    scene: Scene, changes: Sequence[Change], extension: Extension = NO_EXTENSION, rules: RulesName = "thor"
) -> Scene:
    """Make the changes in order, and then let heat, cold and water have their effect."""
    setup = _Setup(scene, extension, rules)
    for change in changes:
        match change:
            case SetState():
                setup.set(change)
            case MoveThing():
                setup.move(change)
            case AddThing():
                setup.add(change)
            case RemoveThing():
                setup.remove(change)
            case LeaveNote():
                setup.leave_note(change)
    return replace(scene, things=tuple(long_settled(setup.things, extension.vocabulary(rules)).values()))


def _with_new_states(thing: Thing, extension: Extension) -> Thing:
    start = {old for new, old in extension.states_of(thing.kind) if old and new not in thing.states}
    abilities = thing.abilities | extension.abilities_of(thing.kind)
    return replace(thing, abilities=abilities, states=thing.states | start)


def _under(vocabulary: Vocabulary, thing: Thing) -> Thing:
    """Return the thing as it starts under a set of rules."""
    if vocabulary is VOCABULARY or "pickup" not in thing.abilities:
        return thing
    gained = vocabulary.kinds.get(thing.kind, frozenset()) - KINDS.get(thing.kind, frozenset())
    gained |= {"dirty"} if "clean" in vocabulary.earned else set()
    thing = replace(thing, abilities=thing.abilities | gained, states=thing.states - vocabulary.earned)
    liquid = vocabulary.bottled.get(thing.kind)
    return filled_with(thing, liquid) if liquid and "fill" in thing.abilities else thing


class _Setup:
    """A scene's things, part of the way through a set-up."""

    def __init__(self, scene: Scene, extension: Extension, rules: RulesName) -> None:
        self._scene, self._extension, self._vocabulary = scene, extension, extension.vocabulary(rules)
        self.things = {thing.id: _under(self._vocabulary, thing) for thing in scene.things}

    def set(self, change: SetState) -> None:
        states = self._vocabulary.states
        if change.to not in states:
            raise UnknownNameError("state", change.to, states)
        able = [thing for thing in self._named(change.set) if ability_for(change.to) in thing.abilities]
        if not able or (change.to == "sliced" and any(thing.kind not in PIECES_OF for thing in able)):
            raise InputError(f"{change.set} cannot be {change.to} in {self._scene.name}")
        for thing in able:
            if change.to == "sliced":
                self._update(cut(thing, self._vocabulary))
            else:
                self._update([brought_into(thing, change.to, opposites=states)])

    def move(self, change: MoveThing) -> None:
        for thing in self._portable(change.move, "moved"):
            self._place(self.things[thing.id], change)

    def add(self, change: AddThing) -> None:
        kind = as_listed("type", change.add, self._vocabulary.kinds)
        abilities = self._vocabulary.kinds[kind]
        if entry := self._extension.types.get(kind):
            asset = Asset(kind, entry.size, abilities, entry.mass, frozenset(entry.materials))
        elif kind in WHOLE_OF:
            raise InputError(f"{kind} cannot be added. Add {WHOLE_OF[kind]}, and set it to sliced")
        elif "pickup" in abilities:
            asset = replace(usual_asset(kind), abilities=abilities)
        else:
            raise InputError(f"{kind} cannot be added: only small things and types of your own can")
        key = next(key for n in count(1) if (key := f"{kind}|added_{n}") not in self.things)
        self._place(
            _under(self._vocabulary, _with_new_states(asset.thing(key, (0, 0, 0)), self._extension)), change
        )
        if "pickup" not in abilities:  # A fixture rests on nothing.
            self._update([replace(self.things[key], place=None)])

    def remove(self, change: RemoveThing) -> None:
        for key in [thing.id for thing in self._portable(change.remove, "removed")]:
            gone = self.things.pop(key)
            for inner in [thing for thing in self.things.values() if thing.place == key]:
                self._update([replace(inner, place=gone.place)])

    def leave_note(self, change: LeaveNote) -> None:
        for thing in self._named(change.on):
            text = "\n".join(filter(None, [thing.details.get("note"), change.note]))
            self._update([replace(thing, details={**thing.details, "note": text})])

    def _update(self, changed: Sequence[Thing]) -> None:
        self.things.update({thing.id: thing for thing in changed})

    def _named(self, name: str) -> list[Thing]:
        if found := [thing for thing in find(name, self.things.values()) if not thing.cut_up]:
            return found
        if "|" in name:
            raise UnknownNameError("object id", name, self.things)
        as_listed("type", name, self._vocabulary.kinds)
        scene = self._scene.name
        raise InputError(f"{scene} has no {name}; `crewplan scenes {scene}` lists what it has")

    def _portable(self, name: str, done: str) -> list[Thing]:
        found = self._named(name)
        if any("pickup" not in thing.abilities for thing in found):
            raise InputError(f"{name} cannot be {done}, as it cannot be picked up")
        return found

    def _place(self, thing: Thing, change: MoveThing | AddThing) -> None:
        scene, things = self._scene, self.things
        if change.at and shapely.Polygon(scene.outline).distance(shapely.Point(change.at)) > _WALL_SLACK:
            raise InputError(f"the point {list(change.at)} is outside {scene.name}")
        places = [
            place
            for place in receptacles_in(self._named(change.to), things)
            if thing.id not in (host.id for host in (place, *supports(place, things)))
        ]
        if not places:
            raise InputError(f"{change.to} cannot hold {thing.kind} in {scene.name}")
        if point := change.at:
            place = min(
                places, key=lambda place: ground_distances(np.array([point]), pack_boxes(place.shape)).min()
            )
        else:
            place = min(places, key=lambda place: lack_of_room(thing, place, things) is not None)
        at = change.at or (scene.start if place.kind == "Floor" else free_spot(place, things, scene.start))
        self._update(set_down(thing, place, at, things))
