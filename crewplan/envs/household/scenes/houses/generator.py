"""Generated houses. `House8-17` has 8 rooms and the seed 17."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random

import numpy as np
import shapely

from crewplan.core.errors import InputError
from crewplan.core.things import Area, RoomKind, Scene
from crewplan.envs.household.scenes.houses.building import build_house
from crewplan.envs.household.scenes.houses.floor_plans import draw_floor_plan
from crewplan.envs.household.scenes.houses.furnishing import Furnisher, NoRoomError
from crewplan.geometry.floor import Floor

_WING: tuple[RoomKind, ...] = ("bedroom", "living room", "bedroom", "bathroom")
#: A house of n rooms has the first n.
_ROOMS: tuple[RoomKind, ...] = ("kitchen", "living room", "bedroom", "bathroom", *_WING * 2)
_LARGEST_FIRST = ("kitchen", "living room", "bedroom", "bathroom")
MOST_ROOMS = len(_ROOMS)
_NAME = re.compile(r"house([0-9]{1,9})(?:-([0-9]{1,19}))?", re.IGNORECASE)
#: Every thing's centre is this near to a cell, so that a robot can reach it.
_NEAR_FLOOR = 1.4
_PLANS, _FURNISHINGS = 200, 10


def generated_house(name: str) -> Scene | None:
    """The house of that name, if the name has the form. With no seed in it, it is built as for seed 0."""
    if not (match := _NAME.fullmatch(name.strip())):
        return None
    rooms, seed = int(match[1]), int(match[2] or 0)
    house = generate(rooms, seed)
    return house if match[2] else replace(house, name=f"House{rooms}")


def with_seed(name: str, seed: int) -> str:
    """The scene that an episode plays in: `House8` is a fresh house for each seed."""
    match = _NAME.fullmatch(name)
    return f"{name}-{seed}" if match and not match[2] else name


@lru_cache(maxsize=16)
def generate(rooms: int, seed: int, clutter: int = 1) -> Scene:
    """Houses of one size all hold the same types of thing, with `clutter` of each small one."""
    if not 1 <= rooms <= MOST_ROOMS:
        raise InputError(f"a generated house has 1 to {MOST_ROOMS} rooms, not {rooms}")
    name = f"House{rooms}-{seed}"
    rng = Random(name)
    for _ in range(_PLANS):
        with suppress(NoRoomError):
            return _attempt(name, sorted(_ROOMS[:rooms], key=_LARGEST_FIRST.index), clutter, rng)
    raise InputError(f"{name} has no room for {clutter} of each small thing")


def _attempt(name: str, kinds: list[RoomKind], clutter: int, rng: Random) -> Scene:
    plan = draw_floor_plan(len(kinds), rng)
    patches = sorted(plan.rooms, key=lambda patch: -math.prod(patch.sides))
    things = []
    for number, (kind, patch) in enumerate(zip(kinds, patches, strict=True)):
        doors = [door for door in plan.doors if door.shared(patch) == door]
        for _ in range(_FURNISHINGS):
            with suppress(NoRoomError):
                things += Furnisher(number, patch, doors, rng).furnish(kind, clutter)
                break
        else:
            raise NoRoomError
    house = build_house(
        name,
        [Area(kind, patch.ring) for kind, patch in zip(kinds, patches, strict=True)],
        [shapely.LinearRing(patch.ring) for patch in patches],
        [shapely.LineString((door[:2], door[2:])) for door in plan.doors],
        things,
        start=(0, 0),
    )
    cells, centres = Floor(house.floor).cells, np.array([thing.box.ground for thing in things])
    for patch in patches:
        here, stands = (xz[((xz > patch[:2]) & (xz < patch[2:])).all(axis=1)] for xz in (centres, cells))
        if np.linalg.norm(here[:, None] - stands, axis=2).min(axis=1, initial=np.inf).max() > _NEAR_FLOOR:
            raise NoRoomError
    return house
