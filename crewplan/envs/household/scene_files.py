"""Scenes in files: crewplan's own export, and a saved `event.metadata` of AI2-THOR."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pydantic import TypeAdapter, ValidationError

from crewplan.core.errors import InputError
from crewplan.core.things import Scene
from crewplan.envs.household.pack import scene_to_json
from crewplan.geometry.floor import Floor

#: The key that marks an export, and holds its format's version.
MARK, VERSION = "crewplan_scene", 1
MOST_THINGS = 2000
#: Every coordinate and size is within this many metres of 0.
FARTHEST = 100.0


def write_export(scene: Scene, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            json.dump({MARK: VERSION, **scene_to_json(scene)}, file, indent=1)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another place with --out") from None


def read_export(data: dict[str, Any]) -> Scene:
    if str(data[MARK]) != str(VERSION):
        raise InputError(
            f"it has format {data[MARK]!r:.20}, and this crewplan reads {VERSION}. Upgrade crewplan"
        )
    try:
        scene = TypeAdapter(Scene).validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    return checked(scene)


def read_dump(metadata: dict[str, Any]) -> Scene:
    """One saved straight after GetReachablePositions has the true floor. Any other's is inferred."""
    from crewplan.envs.ithor.scene import scene_from_metadata

    try:
        objects = metadata["objects"]
        cells = metadata["actionReturn"] if metadata.get("lastAction") == "GetReachablePositions" else ()
        reachable = [(cell["x"], cell["z"]) for cell in cells or ()]
        bounds = [entry["axisAlignedBoundingBox"] for entry in objects]
        lengths = [box[part][axis] for box in bounds for part in ("center", "size") for axis in "xyz"]
        _check_size(len(objects), [*lengths, *np.ravel(reachable)])
        if all(entry["objectType"] != "Floor" for entry in objects):
            raise InputError("it lists no Floor. Save all of the objects, not only the visible ones")
        return checked(
            scene_from_metadata(metadata["sceneName"].removesuffix("_physics"), objects, reachable)
        )
    except KeyError as error:
        raise InputError(f"the key {error} is missing. Save a whole event.metadata of AI2-THOR 5") from None
    except (TypeError, ValueError, AttributeError, IndexError, shapely.errors.ShapelyError) as error:
        raise InputError(f"no room can be made of this event.metadata ({error})") from None


def checked(scene: Scene) -> Scene:
    """The scene, if the simulator can run it."""
    boxes = [*scene.walls, *(box for thing in scene.things for box in (thing.box, *thing.parts))]
    lengths = [n for box in boxes for n in (*box.centre, *box.size)]
    points = [scene.start, *scene.outline, *(point for ring in scene.floor for point in ring)]
    _check_size(len(scene.things), [*lengths, *np.ravel(points)])
    if fault := next(_faults(scene), None):
        raise InputError(fault)
    return scene


def _check_size(things: int, lengths: list[float]) -> None:
    if things > MOST_THINGS:
        raise InputError(f"it has {things:,} objects, and the limit is {MOST_THINGS:,}")
    if not all(abs(length) <= FARTHEST for length in lengths):
        raise InputError(f"every coordinate and size must be a number of metres within {FARTHEST:g} of 0")


def _faults(scene: Scene) -> Iterator[str]:
    things = {thing.id: thing for thing in scene.things}
    if not (scene.name and scene.name.isprintable()):
        yield "its name is empty, or has a control character"
    if len(things) < len(scene.things):
        yield "two objects have the same id"
    if all(thing.kind != "Floor" for thing in scene.things):
        yield "it has no object of the type Floor"
    for thing in scene.things:
        for link in (thing.place, thing.controls, thing.cut_from):
            if link is not None and link not in things:
                yield f"{thing.id} names {link!r}, which is not in the scene"
        if thing.held_by:
            yield f"{thing.id} has held_by set, but robots start with empty hands"
    for thing in scene.things:
        passed = set()
        while thing.place is not None:
            if thing.id in passed:
                yield f"{thing.id} rests on itself"
            passed.add(thing.id)
            thing = things[thing.place]
    rooms = ((room.kind, (room.outline,)) for room in scene.rooms)
    for name, rings in (("outline", (scene.outline,)), ("floor", scene.floor), *rooms):
        if min(map(len, rings), default=0) < 3 or not shapely.Polygon(rings[0], rings[1:]).is_valid:
            yield f"the {name} is no polygon: a ring has under 3 points, or crosses itself or another"
    if not len(Floor(scene.floor).cells):
        yield "the floor has no room for a robot"
