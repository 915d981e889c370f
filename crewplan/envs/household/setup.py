"""Apply an extension and a task's set-up to a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import shapely

from crewplan.core.briefing import RulesName
from crewplan.core.builds import ROBOT_NAMES
from crewplan.core.errors import InputError, UnknownNameError, as_listed
from crewplan.core.setup import (
    AddThing,
    Change,
    LeaveNote,
    MoveThing,
    PlaceRobot,
    RemoveThing,
    SetState,
    time_of,
)
from crewplan.core.things import (
    CONTAINERS,
    HOLLOW,
    PERSON,
    PIECES_OF,
    WHOLE_OF,
    Point,
    Scene,
    Thing,
    ability_for,
    can_be,
    supports,
)
from crewplan.envs.household.effects import brought_into, filled_with, long_settled
from crewplan.envs.household.extension import NO_EXTENSION, Extension
from crewplan.envs.household.handling import cut
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.person import person_in
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.envs.household.poses import rested_at_pose
from crewplan.envs.household.rules import RULES
from crewplan.envs.household.scenes.houses.assets import Asset, usual_asset
from crewplan.envs.household.sensing.vision import carrier
from crewplan.envs.household.vocabulary import VOCABULARY
from crewplan.geometry.sight import ground_distances, pack_boxes

#: The outline is an estimate, so a point on a shelf or a sill can lie a little outside it.
WALL_SLACK = 1.0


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
    """Make the changes in order, and then let heat, cold and water have their effect.

    Those that happen during the episode are only checked.
    """
    vocabulary = extension.vocabulary(rules)
    editor = SceneEditor(
        replace(scene, things=tuple(_under(rules, t) for t in scene.things)), extension, rules
    )
    for change in changes:
        if not time_of(change):
            editor.make(change)
    scene = replace(scene, things=tuple(long_settled(editor.things, vocabulary).values()))
    things_to_come(scene, changes, extension, rules)
    return scene


def later_changes(changes: Sequence[Change]) -> list[Change]:
    return sorted(filter(time_of, changes), key=time_of)


def things_to_come(
    scene: Scene, changes: Sequence[Change], extension: Extension, rules: RulesName
) -> list[Thing]:
    """Return the objects that the later changes will add to a scene that has been set up."""
    if not (later := later_changes(changes)):
        return []
    editor, known = SceneEditor(scene, extension, rules), {thing.id for thing in scene.things}
    for change in later:
        editor.make(change)
    return [thing for key, thing in editor.things.items() if key not in known and not thing.cut_from]


def _under(rules: RulesName, thing: Thing) -> Thing:
    """Return the thing as it starts under a set of rules."""
    vocabulary = RULES[rules]
    if vocabulary is VOCABULARY or "pickup" not in thing.abilities:
        return thing
    gained = vocabulary.kinds.get(thing.kind, frozenset()) - KINDS.get(thing.kind, frozenset())
    gained |= {ability_for(state) for state in vocabulary.earned}
    thing = replace(thing, abilities=thing.abilities | gained, states=thing.states - vocabulary.earned)
    liquid = vocabulary.bottled.get(thing.kind)
    return filled_with(thing, liquid) if liquid and "fill" in thing.abilities else thing


def _with_new_states(thing: Thing, extension: Extension) -> Thing:
    start = {old for new, old in extension.states_of(thing.kind) if old and new not in thing.states}
    abilities = thing.abilities | extension.abilities_of(thing.kind)
    return replace(thing, abilities=abilities, states=thing.states | start)


class SceneEditor:
    """A scene's things, part of the way through a set-up."""

    def __init__(self, scene: Scene, extension: Extension, rules: RulesName) -> None:
        self._scene, self._extension, self._vocabulary = scene, extension, extension.vocabulary(rules)
        self._rules = rules
        self.things = {thing.id: thing for thing in scene.things}

    def make(self, change: Change) -> None:
        match change:
            case SetState():
                self._set(change)
            case MoveThing():
                for thing in self._portable(change.move, "moved"):
                    self._place(self.things[thing.id], change.to, change.at, change.on_top)
            case AddThing(is_person=True):
                self._add_person(change.at)
            case AddThing():
                self._add(change)
            case RemoveThing():
                self._remove(change)
            case LeaveNote():
                self._leave_note(change)
            case PlaceRobot():
                as_listed("robot", change.robot, ROBOT_NAMES)
                self._check_inside(change.at)

    def _set(self, change: SetState) -> None:
        states = self._vocabulary.states
        if change.to not in states:
            raise UnknownNameError("state", change.to, states)
        able = [thing for thing in self._named(change.set) if can_be(thing, change.to)]
        if not able or (change.to == "sliced" and any(thing.kind not in PIECES_OF for thing in able)):
            raise InputError(f"{change.set} cannot be {change.to} in {self._scene.name}")
        for thing in able:
            if change.to == "sliced":
                self._update(cut(thing, self._vocabulary))
            else:
                changed = brought_into(thing, change.to, opposites=states)
                self._update([filled_with(changed, change.liquid) if change.liquid else changed])

    def _add(self, change: AddThing) -> None:
        kind = as_listed("type", change.add, self._vocabulary.kinds)
        key = next(key for n in count(1) if (key := f"{kind}|added_{n}") not in self.things)
        thing = self.model_of(kind).thing(key, change.pose or (0, 0, 0), change.yaw)
        thing = replace(thing, mass=change.mass) if change.mass else thing
        thing = _under(self._rules, _with_new_states(thing, self._extension))
        if change.pose:
            self._check_inside(thing.box.ground)
            if change.to:
                place = self._place_for(thing, change.to, thing.box.ground, change.on_top)
                thing = replace(thing, place=place.id, on_top=change.on_top and place.kind in HOLLOW)
            else:
                thing = rested_at_pose(thing, list(self.things.values()))
            self._update([thing])
        else:
            self._place(thing, str(change.to), change.at, change.on_top)
        if "pickup" not in thing.abilities:  # A fixture rests on nothing.
            self._update([replace(self.things[key], place=None)])

    def model_of(self, kind: str) -> Asset:
        """Return the model that the extension describes, else the room's own, else the usual one."""
        abilities = self._vocabulary.kinds[kind]
        if entry := self._extension.types.get(kind):
            return Asset(kind, entry.size, abilities, entry.mass, frozenset(entry.materials))
        if kind in WHOLE_OF:
            raise InputError(f"{kind} cannot be added. Add {WHOLE_OF[kind]}, and set it to sliced")
        if "pickup" not in abilities:
            raise InputError(f"{kind} cannot be added: only small things, a Person and your own types can")
        for own in find(kind, self._scene.things):
            if "pickup" in own.abilities:
                return Asset(kind, own.box.size, own.abilities, own.mass, own.materials)
        return replace(usual_asset(kind), abilities=abilities)

    def _add_person(self, near: Point | None) -> None:
        if find(PERSON, self.things.values()):
            raise InputError(f"{self._scene.name} has its one person already")
        self._check_inside(near)
        self._update([person_in(self._scene, near)])

    def _remove(self, change: RemoveThing) -> None:
        for key in [thing.id for thing in self._portable(change.remove, "removed")]:
            gone = self.things.pop(key)
            for inner in [thing for thing in self.things.values() if thing.place == key]:
                self._update([replace(inner, place=gone.place, on_top=gone.on_top)])

    def _leave_note(self, change: LeaveNote) -> None:
        for thing in self._named(change.on):
            text = "\n".join(filter(None, [thing.details.get("note"), change.note]))
            self._update([replace(thing, details={**thing.details, "note": text})])

    def _update(self, changed: Sequence[Thing]) -> None:
        self.things.update({thing.id: thing for thing in changed})

    def _named(self, name: str) -> list[Thing]:
        named = find(name, self.things.values())
        if found := [thing for thing in named if not thing.cut_up and not carrier(thing, self.things)]:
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

    def _check_inside(self, point: Point | None) -> None:
        if point and shapely.Polygon(self._scene.outline).distance(shapely.Point(point)) > WALL_SLACK:
            raise InputError(f"the point {list(point)} is outside {self._scene.name}")

    def _place(self, thing: Thing, to: str, at: Point | None, on_top: bool) -> None:
        self._check_inside(at)
        place, start = self._place_for(thing, to, at, on_top), self._scene.start
        on_top &= place.kind in HOLLOW
        at = at or (start if place.kind == "Floor" else free_spot(place, self.things, start, on_top=on_top))
        self._update(set_down(thing, place, at, self.things, on_top=on_top))

    def _place_for(self, thing: Thing, to: str, at: Point | None, on_top: bool) -> Thing:
        """Return the named receptacle that is nearest to the point, or else the first with room."""
        things = self.things
        places = [
            place
            for place in receptacles_in(self._named(to), things)
            if thing.id not in (host.id for host in (place, *supports(place, things)))
            if not on_top or place.kind in CONTAINERS or place.kind not in HOLLOW
        ]
        if not places:
            raise InputError(f"{to} cannot hold {thing.kind}{' on top' * on_top} in {self._scene.name}")
        if at:
            return min(
                places, key=lambda place: ground_distances(np.array([at]), pack_boxes(place.shape)).min()
            )
        return min(places, key=lambda place: lack_of_room(thing, place, things, on_top=on_top) is not None)
