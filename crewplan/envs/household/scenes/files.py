"""Scenes in files: crewplan's own export and listing, and a saved `event.metadata` of AI2-THOR."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from crewplan.core.briefing import Vocabulary
from crewplan.core.errors import InputError, UnknownNameError
from crewplan.core.files import FileModel, check_data, writing
from crewplan.core.things import Scene
from crewplan.core.validation import explain
from crewplan.envs.household.pack import scene_to_json
from crewplan.geometry.floor import Floor

#: The key that marks an export, and holds its format's version.
MARK, VERSION = "crewplan_scene", 1
MOST_THINGS = 2000
#: Every coordinate and size is within this many metres of 0.
FARTHEST = 100.0


Length = Annotated[float, Field(ge=-1000, le=1000)]


class ThorPart(FileModel):
    """A part of a file that AI2-THOR or ProcTHOR wrote. Materials, lights and the like are passed over."""

    model_config = ConfigDict(extra="ignore", alias_generator=to_camel)


class Vector(ThorPart):
    x: Length
    y: Length
    z: Length


class _Corners(ThorPart):
    corner_points: list[tuple[Length, Length, Length]]


class _Bounds(ThorPart):
    center: Vector
    size: Vector


class _Object(ThorPart):
    """The numbers that the geometry rests on. One that is not finite would hang the linear algebra."""

    object_type: str
    position: Vector
    rotation: Vector
    distance: Length
    mass: float
    axis_aligned_bounding_box: _Bounds
    object_oriented_bounding_box: _Corners | None = None


class _Dump(ThorPart):
    objects: list[_Object]


class _Listing(ThorPart):
    objects: list[dict[str, Any]]


def write_export(scene: Scene, path: Path) -> None:
    with writing(path), path.open("x", encoding="utf-8") as file:
        json.dump({MARK: VERSION, **scene_to_json(scene)}, file, indent=1)


def read_listing(data: dict[str, Any]) -> Scene:
    """Read what `crewplan scenes NAME --json` prints. Its `reachable` follows from the floor."""
    fields = {key: value for key, value in data.items() if key not in ("objects", "reachable")}
    things = [
        {"kind" if key == "type" else key: value for key, value in entry.items()}
        for entry in check_data(_Listing, data).objects
    ]
    return read_export({MARK: VERSION, **fields, "things": things})


def read_export(data: dict[str, Any]) -> Scene:
    if data[MARK] not in (VERSION, str(VERSION)):
        raise InputError(
            f"it has format {data[MARK]!r:.20}, and this crewplan reads {VERSION}. Upgrade crewplan"
        )
    fields = {key: value for key, value in data.items() if key != MARK}
    try:
        scene = TypeAdapter(Scene).validate_python(fields, extra="forbid")
    except ValidationError as error:
        raise InputError(explain(error, fields, Scene)) from None
    return checked(scene)


def read_dump(metadata: dict[str, Any]) -> Scene:
    """Read an `event.metadata`. Its floor is inferred, unless it follows GetReachablePositions."""
    from crewplan.envs.household.scenes.ithor.scene import scene_from_metadata

    objects = check_data(_Dump, metadata).objects
    if all(entry.object_type != "Floor" for entry in objects):
        raise InputError("it lists no Floor. Save all of the objects, not only the visible ones")
    bounds = [entry.axis_aligned_bounding_box for entry in objects]
    lengths = [n for box in bounds for part in (box.center, box.size) for n in (part.x, part.y, part.z)]
    try:
        cells = metadata["actionReturn"] if metadata.get("lastAction") == "GetReachablePositions" else ()
        reachable = [(cell["x"], cell["z"]) for cell in cells or ()]
        _check_size(len(objects), [*lengths, *np.ravel(reachable)])
        name = metadata["sceneName"].removesuffix("_physics")
        return checked(scene_from_metadata(name, metadata["objects"], reachable))
    except KeyError as error:
        raise InputError(f"the key {error} is missing. Save a whole event.metadata of AI2-THOR 5") from None
    except (TypeError, ValueError, AttributeError, IndexError, shapely.errors.ShapelyError) as error:
        raise InputError(f"no room can be made of this event.metadata ({error})") from None


def checked(scene: Scene) -> Scene:
    """Return the scene, or raise `InputError` if the simulator cannot run it."""
    boxes = [*scene.walls, *(box for thing in scene.things for box in (thing.box, *thing.parts))]
    lengths = [n for box in boxes for n in (*box.centre, *box.size)]
    rings = [scene.outline, *scene.floor, *(room.outline for room in scene.rooms)]
    points = [scene.start, *(point for ring in rings for point in ring)]
    _check_size(len(scene.things), [*lengths, *np.ravel(points)])
    if not np.isfinite([*(box.yaw for box in boxes), *(thing.mass for thing in scene.things)]).all():
        raise InputError("every yaw and mass must be a finite number")
    if fault := next(_faults(scene), None):
        raise InputError(fault)
    return scene


def check_words(scene: Scene, vocabulary: Vocabulary) -> None:
    """Raise `InputError` for a state or an ability that the vocabulary lacks, since they reach prompts."""
    lists = ("states", "state", vocabulary.states), ("abilities", "ability", vocabulary.abilities)
    for index, thing in enumerate(scene.things):
        for field, what, valid in lists:
            if unknown := getattr(thing, field).difference(valid):
                error = UnknownNameError(what, min(unknown), valid)
                raise InputError(f"things[{index}].{field}: {error}. A file given to --extend can add states")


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
