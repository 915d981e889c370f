"""A whole room from the metadata of its objects."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from crewplan.core.things import Point, Scene, Thing
from crewplan.envs.household.scenes.ithor.boxes import Metadata, box_from_metadata, box_over
from crewplan.envs.household.scenes.ithor.parts import parts_of
from crewplan.envs.household.scenes.ithor.places import controlled_by, place_of
from crewplan.envs.household.scenes.ithor.things import thing_from_metadata
from crewplan.envs.household.scenes.ithor.walkable import floor_around, rings_of, walkable_floor
from crewplan.envs.household.scenes.ithor.walls import largest_piece, outline_of
from crewplan.geometry.floor import Floor

#: By the hundreds of a scene's number.
_ROOMS = {0: "kitchen", 2: "living room", 3: "bedroom", 4: "bathroom"}
_FLOOR_THICKNESS = 0.1


def scene_from_metadata(name: str, objects: Sequence[Metadata], reachable: Sequence[Point] = ()) -> Scene:
    """The iTHOR scene `name`, such as FloorPlan1, from `event.metadata["objects"]`. Their order is free.

    Without the `reachable` cells, the floor is inferred from the objects.
    """
    objects = sorted(objects, key=lambda entry: entry["objectId"])
    level = floor_level(objects)
    viewpoint = _viewpoint(objects)
    headings = {entry["objectId"]: entry["rotation"]["y"] for entry in objects}
    parents = {entry["objectId"]: entry["parentReceptacles"] or () for entry in objects}
    plain = [thing_from_metadata(entry, level) for entry in objects]
    things = [
        replace(
            thing,
            place=place_of(thing, plain, parents[thing.id]),
            controls=controlled_by(thing, plain),
            parts=parts_of(thing, plain, headings[thing.id], viewpoint),
        )
        for thing in plain
    ]
    outline = outline_of(things, headings, viewpoint)
    if reachable:
        floor = floor_around(reachable)
        outline = largest_piece(outline | shapely.Polygon(floor[0]))
    else:
        floor = walkable_floor(outline, things, headings, viewpoint)
    cells = Floor(floor).cells
    x, z = cells[np.hypot(*(cells - viewpoint).T).argmin()].tolist()
    return Scene(
        name=name,
        room=_room_type(name),
        outline=rings_of(outline)[0],
        floor=floor,
        start=(x, z),
        things=tuple(_fitted(thing, outline) if thing.kind == "Floor" else thing for thing in things),
    )


def floor_level(objects: Sequence[Metadata]) -> float:
    """The height of the floor in AI2-THOR's coordinates."""
    return box_from_metadata(next(entry for entry in objects if entry["objectType"] == "Floor"), 0).top


def _room_type(name: str) -> str:
    number = re.fullmatch(r"FloorPlan(\d{1,3})(_physics)?", name)
    return _ROOMS.get(int(number[1]) // 100, "room") if number else "room"


def _viewpoint(objects: Sequence[Metadata]) -> Point:
    """Where the robot stood, from each object's position and its distance from the robot."""
    positions = np.array([[entry["position"][axis] for axis in "xyz"] for entry in objects])
    distances = np.array([entry["distance"] for entry in objects])
    terms = np.c_[2 * positions, np.ones(len(objects))]
    x, _, z, _ = np.linalg.lstsq(terms, (positions**2).sum(axis=1) - distances**2)[0]
    return round(float(x), 3), round(float(z), 3)


def _fitted(floor: Thing, outline: shapely.Polygon) -> Thing:
    return replace(floor, box=box_over(outline.envelope, -_FLOOR_THICKNESS, 0))
