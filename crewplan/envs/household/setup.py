"""Applying a task's set-up to a scene."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.setup import Change, LeaveNote, MoveThing, SetState
from crewplan.core.things import ABILITY_FOR, PIECES_OF, Scene, Thing, supports
from crewplan.envs.household.effects import brought_into, settle
from crewplan.envs.household.handling import cut
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.placement import free_spot, lack_of_room, set_down
from crewplan.geometry.sight import ground_distances, pack_boxes

#: The outline is an estimate, so a point on a shelf or a sill can lie a little outside it.
_WALL_SLACK = 1.0


def find(name: str, things: Iterable[Thing]) -> list[Thing]:
    """The things that a type or an object id names, in any letter case."""
    wanted = name.casefold()
    return [thing for thing in things if wanted in (thing.kind.casefold(), thing.id.casefold())]


def receptacles_in(named: Sequence[Thing], things: Mapping[str, Thing]) -> list[Thing]:
    """Where a thing can be put so as to be in one of those named. A sink's basin comes before the sink."""
    ids = {thing.id for thing in named}
    basins = [part for part in things.values() if part.place in ids and "pickup" not in part.abilities]
    return [place for place in (*basins, *named) if "receptacle" in place.abilities]


def set_up(scene: Scene, changes: Sequence[Change]) -> Scene:
    """The scene after the changes, in order, and after heat, cold and water have had their effect."""
    things = {thing.id: thing for thing in scene.things}
    for change in changes:
        if isinstance(change, SetState):
            _set(change, things, scene)
        elif isinstance(change, LeaveNote):
            for thing in _named(change.on, things, scene):
                text = "\n".join(filter(None, [thing.details.get("note"), change.note]))
                things[thing.id] = replace(thing, details={**thing.details, "note": text})
        else:
            _move(change, things, scene)
    return replace(scene, things=tuple(settle(things).values()))


def _named(name: str, things: dict[str, Thing], scene: Scene) -> list[Thing]:
    if found := [thing for thing in find(name, things.values()) if not thing.cut_up]:
        return found
    if name.casefold() in map(str.casefold, KINDS):
        raise InputError(f"{scene.name} has no {name}; `crewplan scenes {scene.name}` lists what it has")
    raise UnknownNameError(*(("object id", name, things) if "|" in name else ("type", name, KINDS)))


def _set(change: SetState, things: dict[str, Thing], scene: Scene) -> None:
    if change.to not in ABILITY_FOR:
        raise UnknownNameError("state", change.to, ABILITY_FOR)
    able = [thing for thing in _named(change.set, things, scene) if ABILITY_FOR[change.to] in thing.abilities]
    if not able or (change.to == "sliced" and any(thing.kind not in PIECES_OF for thing in able)):
        raise InputError(f"{change.set} cannot be {change.to} in {scene.name}")
    for thing in able:
        changed = cut(thing) if change.to == "sliced" else [brought_into(thing, change.to)]
        things.update({each.id: each for each in changed})


def _move(change: MoveThing, things: dict[str, Thing], scene: Scene) -> None:
    if change.at and shapely.Polygon(scene.outline).distance(shapely.Point(change.at)) > _WALL_SLACK:
        raise InputError(f"the point {list(change.at)} is outside {scene.name}")
    for thing in _named(change.move, things, scene):
        if "pickup" not in thing.abilities:
            raise InputError(f"{change.move} cannot be moved, as it cannot be picked up")
        places = [
            place
            for place in receptacles_in(_named(change.to, things, scene), things)
            if thing.id not in (host.id for host in (place, *supports(place, things)))
        ]
        if not places:
            raise InputError(f"{change.to} cannot hold {change.move} in {scene.name}")
        if point := change.at:
            place = min(
                places, key=lambda place: ground_distances(np.array([point]), pack_boxes(place.shape)).min()
            )
        else:
            place = min(places, key=lambda place: lack_of_room(thing, place, things) is not None)
        at = change.at or (scene.start if place.kind == "Floor" else free_spot(place, things, scene.start))
        things.update({each.id: each for each in set_down(things[thing.id], place, at, things)})
