"""A whole room from the metadata of its objects."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from crewplan.core.things import Point, Ring, Scene
from crewplan.envs.ithor.boxes import Metadata, box_over, footprint, ground_under
from crewplan.envs.ithor.places import controlled_by, place_of
from crewplan.envs.ithor.things import thing_from_metadata
from crewplan.geometry.floor import Floor

_ROOMS = {0: "kitchen", 2: "living room", 3: "bedroom", 4: "bathroom"}


def scene_from_metadata(name: str, objects: Sequence[Metadata]) -> Scene:
    ground = next(entry for entry in objects if entry["objectType"] == "Floor")
    level = thing_from_metadata(ground).box.top
    things = [thing_from_metadata(entry, level) for entry in objects]
    start = _viewpoint(objects)
    solid = [t for t in things if t.kind != "Floor"]
    outline = shapely.union_all([*map(ground_under, solid), shapely.Point(start).buffer(0.3)]).envelope
    outline &= footprint(thing_from_metadata(ground).box)
    things = [replace(t, box=box_over(outline, -0.1, 0)) if t.kind == "Floor" else t for t in things]
    listed = {entry["objectId"]: entry["parentReceptacles"] or () for entry in objects}
    things = [
        replace(t, place=place_of(t, things, listed[t.id]), controls=controlled_by(t, things)) for t in things
    ]
    blocked = [
        ground_under(t)
        for t in solid
        if t.box.bottom < 1.8 and not (t.kind == "CounterTop" and min(t.box.size[::2]) > 1.25)
    ]
    free = (outline - shapely.union_all(blocked)).buffer(-0.2, join_style="mitre")
    free = max(shapely.get_parts(free), key=shapely.area).buffer(0.2, join_style="mitre").simplify(0.01)
    rings = tuple(map(_ring, shapely.get_rings(free)))
    cells = Floor(rings).cells
    x, z = cells[np.hypot(*(cells - start).T).argmin()].tolist()
    room = _ROOMS[int(name.removeprefix("FloorPlan")) // 100]
    return Scene(
        name, room, _ring(outline.exterior), rings, (x, z), tuple(sorted(things, key=lambda t: t.id))
    )


def _viewpoint(objects: Sequence[Metadata]) -> Point:
    """Where the robot stood, from each object's position and its distance from the robot."""
    positions = np.array([[entry["position"][axis] for axis in "xyz"] for entry in objects])
    distances = np.array([entry["distance"] for entry in objects])
    terms = np.c_[2 * positions, np.ones(len(objects))]
    x, _, z, _ = np.linalg.lstsq(terms, (positions**2).sum(axis=1) - distances**2)[0]
    return round(float(x), 3), round(float(z), 3)


def _ring(ring: shapely.LinearRing) -> Ring:
    return tuple((round(x, 3) + 0.0, round(z, 3) + 0.0) for x, z in ring.coords[:-1])
