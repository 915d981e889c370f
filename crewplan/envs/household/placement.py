"""Whether a receptacle has room for a thing, and where in it the thing comes to rest."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from crewplan.core.things import HOLDERS, HOLLOW, PERSON, Box, Point, Thing, with_contents
from crewplan.geometry.sight import Floats, points_on

_MAX_COUNT = {"Bowl": 4, "Cup": 3, "Mug": 3, "Pan": 4, "Plate": 4, "Pot": 5, "Box": 8, "Drawer": 8}
_SHELVES = {"Fridge": 3}
#: A cabinet's box is often its door alone, and a shelf's can be its front edge.
_LEAST_DEPTH = {"Cabinet": 0.35, "Drawer": 0.25, "Shelf": 0.15}
#: One thing alone may stick out, up to this many times the receptacle's area.
_OVERHANG = 4.0
#: Nothing is balanced on these: it must go in.
_NARROW = frozenset({"Cup", "Mug"})
_SEATS = frozenset({"ArmChair", "Bed", "Chair", "Sofa"})
_SEAT_HEIGHT = 0.5
#: Things rest at the bottom of these.
_SUNKEN = HOLLOW | {"Shelf", *HOLDERS.keys() - {"StoveBurner"}}
_SPOT_SPACING = 0.12


def lack_of_room(
    thing: Thing, receptacle: Thing, things: Mapping[str, Thing], *, on_top: bool = False
) -> str | None:
    """Why `thing` does not fit, if it does not."""
    if receptacle.kind == PERSON:
        return None
    contents = _contents(receptacle, things, on_top)
    if receptacle.kind in HOLDERS:
        if thing.kind not in HOLDERS[receptacle.kind]:
            return f"takes only: {', '.join(HOLDERS[receptacle.kind])}"
        return "is full" if contents else None
    area = _area(receptacle) * (1 if on_top else _SHELVES.get(receptacle.kind, 1))
    if not contents:
        most = area if receptacle.kind in _NARROW else area * _OVERHANG
        return "is too small" if _footprint(thing) > most else None
    crowded = len(contents) >= _MAX_COUNT.get(receptacle.kind, len(things))
    return "is full" if crowded or sum(map(_footprint, [thing, *contents])) > area else None


def free_spot(
    receptacle: Thing, things: Mapping[str, Thing], towards: Point, *, on_top: bool = False
) -> Point:
    """A point of the receptacle that is near `towards` and, if it can be, clear of what lies there."""
    spots = spots_on(receptacle)
    cost = np.linalg.norm(spots - towards, axis=1) + crowding(spots, receptacle, things, on_top=on_top)
    x, z = spots[np.argmin(cost)].round(3).tolist()
    return x, z


def spots_on(receptacle: Thing) -> Floats:
    return np.concatenate([*map(_spots, receptacle.shape)])


def crowding(spots: Floats, receptacle: Thing, things: Mapping[str, Thing], *, on_top: bool) -> Floats:
    """For each spot, a penalty in metres for being close to what lies on the receptacle."""
    boxes = [other.box for other in _contents(receptacle, things, on_top)]
    if not boxes:
        return np.zeros(len(spots))
    x, z, radius = np.array([(*box.ground, max(box.size[::2]) / 2) for box in boxes]).T[..., None]
    gaps = np.sqrt((spots[:, 0] - x) ** 2 + (spots[:, 1] - z) ** 2)
    # An accumulation adds in order, so the result does not depend on how many spots there are.
    cost: Floats = np.add.accumulate(20 * np.maximum(radius + _SPOT_SPACING - gaps, 0))[-1]
    return cost


def set_down(
    thing: Thing, receptacle: Thing, at: Point, things: Mapping[str, Thing], *, on_top: bool = False
) -> list[Thing]:
    """`thing` and all that it carries, at rest on the receptacle."""
    level = receptacle.box.top if on_top else _resting_height(receptacle)
    centre = (at[0], level + thing.box.size[1] / 2, at[1])
    shift = [new - old for new, old in zip(centre, thing.box.centre, strict=True)]

    def moved(box: Box) -> Box:
        x, y, z = [round(old + by, 3) for old, by in zip(box.centre, shift, strict=True)]
        return Box((x, y, z), box.size, box.yaw)

    rested = replace(thing, box=moved(thing.box), place=receptacle.id, held_by=None, on_top=on_top)
    return [rested, *(replace(inner, box=moved(inner.box)) for inner in _carried_in(thing, things))]


def load_of(thing: Thing, things: Mapping[str, Thing]) -> float:
    """Return the thing's mass with its contents."""
    return thing.mass + sum(inner.mass for inner in _carried_in(thing, things))


def with_least_depth(receptacle: Thing) -> Box:
    """Its box, reaching back far enough to hold things. Which side is the back is not known, so both do."""
    depth, (x, y, z) = _LEAST_DEPTH.get(receptacle.kind, 0.0), receptacle.box.size
    x, z = (2 * depth if side < depth and side == min(x, z) else side for side in (x, z))
    return replace(receptacle.box, size=(x, y, z))


def _contents(receptacle: Thing, things: Mapping[str, Thing], on_top: bool) -> list[Thing]:
    lying = [other for other in things.values() if other.place == receptacle.id]
    return [other for other in lying if other.on_top == on_top and "pickup" in other.abilities]


def _carried_in(thing: Thing, things: Mapping[str, Thing]) -> list[Thing]:
    if "receptacle" not in thing.abilities:
        return []
    inside = with_contents([thing.id], things) - {thing.id}
    return [other for key, other in things.items() if key in inside] if inside else []


def _footprint(thing: Thing) -> float:
    """The least floor area that it takes, stood on end."""
    least, middle, _ = sorted(thing.box.size)
    return least * middle


def _area(receptacle: Thing) -> float:
    depth = _LEAST_DEPTH.get(receptacle.kind, 0.0)
    return sum(max(part.size[0], depth) * max(part.size[2], depth) for part in receptacle.shape)


def _resting_height(receptacle: Thing) -> float:
    box = receptacle.box
    if receptacle.kind == "Floor":
        return 0.0
    if receptacle.kind in ("Fridge", PERSON):
        return box.centre[1]
    if receptacle.kind in _SEATS:
        return min(box.top, box.bottom + _SEAT_HEIGHT)
    return box.bottom + 0.02 if receptacle.kind in _SUNKEN else receptacle.shape[0].top


@lru_cache(maxsize=256)
def _spots(part: Box) -> np.ndarray:
    along = [np.linspace(-0.5, 0.5, min(int(side / _SPOT_SPACING), 40) + 3)[1:-1] for side in part.size[::2]]
    u, v = (axis.ravel() for axis in np.meshgrid(*along))
    return points_on(part, np.column_stack((u, np.zeros_like(u), v)))[:, ::2].copy()
