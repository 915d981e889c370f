"""A thing's model, built from its entry in looks.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely

from crewplan.core.things import State, Thing
from crewplan.envs.household.camera.layout import Frame
from crewplan.envs.household.camera.shapes import Colour, Piece, box, lathe, prism, turned
from crewplan.geometry.sight import Floats

_BOARD = 0.02
_LEG = 0.05
_DOOR_SWING = -100.0
#: A kind that has no entry, as from another simulator.
_PLAIN = "box grey : : :"
_SHARDS = "cone {0} :40 :2cm :45\ncone {0} 55: :3cm 10:50\ncone {0} 25:70 :2cm 60:"
_STAINS: dict[State, Colour] = {"dirty": (84, 62, 30), "cooked": (110, 52, 10), "broken": (40, 40, 40)}
#: The boards of each hollow shape, as (axis, side).
_BOARDS = {
    "tray": ((0, 0), (0, 1), (1, 0), (2, 0), (2, 1)),
    "shell": ((0, 0), (0, 1), (1, 0), (1, 1), (2, 0)),
    "frame": ((0, 0), (0, 1), (1, 0), (1, 1)),
}


@cache
def _catalogue() -> tuple[dict[str, str], dict[str, str]]:
    data = tomllib.loads(Path(__file__).with_name("looks.toml").read_text(encoding="utf-8"))
    return data["colours"], {kind: look for kinds, look in data["kinds"].items() for kind in kinds.split()}


def colour(name: str) -> Colour:
    red, green, blue = bytes.fromhex(_catalogue()[0][name])
    return red, green, blue


def model_of(thing: Thing, frame: Frame) -> Iterator[Piece]:
    """The thing in its present state, about the middle of its frame's base."""
    look = _catalogue()[1].get(thing.kind, _PLAIN)
    if "broken" in thing.states and "pickup" in thing.abilities:
        look = _SHARDS.format(look.split()[1])
    for line in look.splitlines():
        shape, paint, x, y, z, *needed = line.split()
        if thing.states.issuperset(needed):
            low, high = np.array([_extent(text, axis, frame) for axis, text in enumerate((x, y, z))]).T
            for triangles in _solids(shape, low, high, frame, "open" in thing.states):
                yield _stained(colour(paint), thing), triangles


def _extent(text: str, axis: int, frame: Frame) -> tuple[float, float]:
    length = frame.size[axis]
    start = 0.0 if axis == 1 else -length / 2

    heights = {"floor": 0.0, "seat": frame.seat, "underside": frame.seat - 2 * _BOARD}

    def place(end: str) -> float:
        if end in heights:
            return heights[end] - frame.base[1]
        if end.endswith("cm"):
            return start + float(end[:-2]) / 100 + (length if end.startswith("-") else 0)
        return start + length * float(end) / 100

    low, high = text.split(":")
    first, second = sorted((place(low or "0"), place(high or "100")))
    return first, second


def _solids(shape: str, low: Floats, high: Floats, frame: Frame, opened: bool) -> Iterator[Floats]:
    if shape in _BOARDS:
        for axis, side in _BOARDS[shape]:
            near, far = low.copy(), high.copy()
            thickness = min(_BOARD, (high[axis] - low[axis]) / 4)
            near[axis] = high[axis] - thickness if side else low[axis]
            far[axis] = near[axis] + thickness
            yield from _carved(near, far, frame)
    elif shape == "legs":
        for x in (low[0], high[0] - _LEG):
            for z in (low[2], high[2] - _LEG):
                yield box((x, low[1], z), (x + _LEG, high[1], z + _LEG))
    elif shape == "door":
        hinge = (-frame.size[0] / 2, 0, frame.size[2] / 2)
        yield turned(box(low, high), _DOOR_SWING if opened else 0, hinge)
    elif shape == "solid":
        yield from _carved(low, high, frame)
    else:
        yield box(low, high) if shape == "box" else lathe(shape, low, high)


def _carved(low: Floats, high: Floats, frame: Frame) -> Iterator[Floats]:
    """A box in level slices, each without the hollows that pass through it."""
    ground = shapely.box(low[0], low[2], high[0], high[2])
    hollows = [hollow for hollow in frame.hollows if hollow.ground.intersects(ground)]
    if not hollows:
        yield box(low, high)
        return
    ends = [end for hollow in hollows for end in (hollow.bottom, hollow.top) if low[1] < end < high[1]]
    for bottom, top in pairwise(sorted({low[1], high[1], *ends})):
        cuts = [hollow.ground for hollow in hollows if hollow.bottom <= bottom and top <= hollow.top]
        if not (left := ground - shapely.union_all(cuts) if cuts else ground).is_empty:
            yield prism(left, bottom, top)


def _stained(paint: Colour, thing: Thing) -> Colour:
    for state, stain in _STAINS.items():
        if state in thing.states:
            red, green, blue = ((2 * own + other) // 3 for own, other in zip(paint, stain, strict=True))
            paint = red, green, blue
    return paint
