"""The person whom things are brought to, and where they stand."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from crewplan.core.errors import InputError
from crewplan.core.things import PERSON, Box, Point, Scene, Thing
from crewplan.envs.household.kinds import KINDS
from crewplan.envs.household.room import furnished, room_of
from crewplan.envs.household.sensing.vision import is_easy_to_reach
from crewplan.geometry.relations import footprint
from crewplan.geometry.sight import ground_distances, pack_boxes

_WIDTH, _HEIGHT, _DEPTH = 0.4, 1.7, 0.2
_SPACING = 0.1
_DOOR_SWING = 0.7
#: How many metres further from the wanted point it is worth standing, to be wholly clear of things.
_CLEAR_WORTH = 10.0


def person_in(scene: Scene, near: Point | None = None) -> Thing:
    """Return a person who stands just off the robots' floor, facing it, and so is in no robot's way."""
    return _person(furnished(scene), near or scene.start)


@lru_cache(maxsize=64)
def _person(scene: Scene, near: Point) -> Thing:
    floor = shapely.Polygon(scene.floor[0], scene.floor[1:])
    edge = floor.buffer(_DEPTH / 2 + 0.01).boundary
    spots = shapely.line_interpolate_point(edge, np.arange(0, edge.length, _SPACING))
    lines = shapely.get_coordinates(shapely.shortest_line(spots, floor)).reshape(-1, 2, 2)
    boxes = [
        Box(
            (round(x, 3), _HEIGHT / 2, round(z, 3)),
            (_WIDTH, _HEIGHT, _DEPTH),
            round(math.degrees(math.atan2(to_x - x, to_z - z)), 1) % 360,
        )
        for (x, z), (to_x, to_z) in lines.tolist()
    ]
    prints = np.array([footprint(box) for box in boxes])
    furniture = (thing for thing in scene.things if thing.kind != "Floor" and thing.box.bottom < _HEIGHT)
    solids = [footprint(box) for box in (*scene.walls, *(part for each in furniture for part in each.shape))]
    clear = shapely.Polygon(scene.outline) - shapely.union_all([*solids, floor])
    squeezed = 1 - shapely.area(shapely.intersection(prints, clear)) / (_WIDTH * _DEPTH)
    doors = pack_boxes(thing.box for thing in scene.things if "open" in thing.abilities)
    in_the_way = (ground_distances(lines[:, 0], doors) < _DOOR_SWING).any(axis=1)
    cost = _CLEAR_WORTH * (squeezed + in_the_way / 2) + np.linalg.norm(lines[:, 0] - near, axis=1)
    person, room = Thing(f"{PERSON}|added_1", PERSON, boxes[0], KINDS[PERSON]), room_of(scene)
    for index in np.argsort(cost, kind="stable").tolist():
        if is_easy_to_reach(standing := replace(person, box=boxes[index]), {}, room):
            return standing
    raise InputError(f"{scene.name} has no place for a person to stand")
