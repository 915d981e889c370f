"""The true shape of things whose box covers open floor, such as bent counters, desks and sofas."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from crewplan.core.things import Box, Point, Thing
from crewplan.envs.household.scenes.ithor.boxes import (
    bounds_in_frame,
    box_over,
    footprint,
    rectangle_in_frame,
)
from crewplan.envs.household.scenes.ithor.walls import ON_WALLS

#: How deep an arm is, for kinds that may be L- or U-shaped.
_ARM = {"CounterTop": 0.62, "Desk": 0.55, "Sofa": 0.95}
_BUILT_IN = frozenset({"BathtubBasin", "Cabinet", "Drawer", "SinkBasin", "StoveBurner"})
#: A gap narrower than this is taken to be a bare stretch of the top.
_SMALLEST_GAP = 0.56
#: Round things become a cross, whose bars are this share of the box.
_ROUND = frozenset({"DogBed", "Toilet"})
_FLAT = 0.6
_SLAB = 0.04
_PANE = 0.06


def parts_of(thing: Thing, things: Sequence[Thing], heading: float, start: Point) -> tuple[Box, ...]:
    """Boxes for the thing's true shape, or none if its own box will do. It faces `heading`."""
    box = thing.box
    narrowest = min(box.size[::2])
    if thing.kind in ON_WALLS and narrowest > 0.55:
        return tuple(box_over(pane, box.bottom, box.top) for pane in _panes(thing, things, start))
    if thing.kind in _ROUND:
        width, height, depth = box.size
        sizes = ((width, height, round(depth * _FLAT, 3)), (round(width * _FLAT, 3), height, depth))
        return tuple(replace(box, size=size) for size in sizes)
    if thing.kind not in _ARM or narrowest < _ARM[thing.kind] + _SMALLEST_GAP:
        return ()
    inside = _within(thing, things)
    islands = [other for other in inside if other.kind in ("CounterTop", "Fridge")]
    foreign = {other.id for island in islands for other in (island, *_within(island, inside))}
    signs = [footprint(other.box) for other in inside if other.id not in foreign and _shows_top(other, thing)]
    if abs((heading - box.yaw) % 90 - 45) < 10:
        rectangles = [_diagonal_top(box, heading, signs)]
    else:
        rectangles = _arms(thing, heading, signs)
    bottom = max(box.bottom, box.top - _SLAB) if thing.kind == "CounterTop" else box.bottom
    return tuple(box_over(rectangle, bottom, box.top) for rectangle in rectangles)


def _within(thing: Thing, things: Sequence[Thing]) -> list[Thing]:
    """The smaller things whose centre is over the thing's box."""
    ground = footprint(thing.box)
    return [
        other
        for other in things
        if other.box.size[0] * other.box.size[2] < 0.9 * ground.area
        and shapely.contains_xy(ground, *other.box.ground)
    ]


def _shows_top(other: Thing, thing: Thing) -> bool:
    """Whether `other` is built in under the thing's top, or stands on it."""
    if other.kind in _BUILT_IN:
        return other.box.bottom < thing.box.top + 0.1
    return max(0.3, thing.box.bottom - 0.05) < other.box.bottom < thing.box.top + 0.1


def _panes(thing: Thing, things: Sequence[Thing], start: Point) -> list[shapely.Polygon]:
    """A flat thing with a deep box cuts across a corner or, if furniture stands there, wraps round it."""
    corners = shapely.get_coordinates(footprint(thing.box))[:4]
    view = np.subtract(start, thing.box.ground)
    _, one, far, other = np.roll(corners, -(corners @ view).argmax(), axis=0)
    furnished = any(inner.box.bottom < 0.1 and inner.box.top > 0.3 for inner in _within(thing, things))
    line = (one, far, other) if furnished and min(thing.box.size[::2]) > 1.5 else (one, other)
    return [shapely.LineString(ends).buffer(_PANE / 2, cap_style="flat") for ends in pairwise(line)]


def _diagonal_top(box: Box, heading: float, signs: Sequence[BaseGeometry]) -> shapely.Polygon:
    """At 45 degrees a box fixes only length plus width. What stands on the top shows how they divide."""
    half_sum = (box.size[0] + box.size[2]) / math.sqrt(8)
    spread = np.abs(bounds_in_frame(signs, box.ground, heading)).reshape(-1, 2).max(axis=0, initial=0.3)
    across, along = spread * max(1, half_sum / spread.sum())
    return rectangle_in_frame((-across, -along, across, along), box.ground, heading)


def _arms(thing: Thing, heading: float, signs: Sequence[BaseGeometry]) -> list[shapely.Polygon]:
    """What is left of the box without the largest gap that opens onto one of its sides."""
    box, arm = thing.box, _ARM[thing.kind]
    best, arms = 0.0, []
    for turn in (0,) if thing.kind == "Sofa" else (0, 90, 180, 270):
        yaw = box.yaw + round((heading - box.yaw) / 90) * 90 + turn
        frame = bounds_in_frame([footprint(box), *signs], box.ground, yaw)
        left, back, right, front = frame[0]
        for low, high, edge in _gaps(frame[0], frame[1:], arm):
            if (area := (high - low) * (front - edge)) > best:
                sides = [(low, back, high, edge), (left, back, low, front), (high, back, right, front)]
                best = area
                arms = [rectangle_in_frame(side, box.ground, yaw) for side in sides if side[0] < side[2]]
    return arms


def _gaps(
    bounds: NDArray[np.float64], signs: NDArray[np.float64], arm: float
) -> Iterator[tuple[float, float, float]]:
    """The left, right and back of each empty rectangle that opens to the front and leaves an L or a U."""
    left, back, right, front = bounds
    inner = [x for x in (left + arm, right - arm, *signs[:, ::2].flat) if left + arm <= x <= right - arm]
    for low, high in combinations(sorted({left, right, *inner}), 2):
        edge = signs[(signs[:, 0] < high) & (signs[:, 2] > low), 3].max(initial=back + arm)
        if min(high - low, front - edge) >= _SMALLEST_GAP and (low, high) != (left, right):
            yield low, high, edge
