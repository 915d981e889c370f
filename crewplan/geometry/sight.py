"""Sight lines among upright boxes."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from crewplan.core.things import Box
from crewplan.geometry.jit import cached, compiled, inner

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EYE_HEIGHT = 1.575
#: A line may clip a corner by this much, since boxes overstate the shapes inside them.
GRAZE = 0.04
#: A point inside a box (a drawer in a dresser, a mug in a sink) shows through this much of it.
BURIED = 0.5
#: A point this near to a box counts as inside it.
SKIN = 0.05


def pack_boxes(boxes: Iterable[Box]) -> Floats:
    """One row a box: its centre, its half sizes, and the cosine and sine of its yaw."""
    rows = [
        (*box.centre, *(side / 2 for side in box.size), math.cos(yaw := math.radians(box.yaw)), math.sin(yaw))
        for box in boxes
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, 8)


@inner
def _local(box: Floats, x: float, z: float) -> tuple[float, float]:
    dx, dz = x - box[0], z - box[2]
    return dx * box[6] - dz * box[7], dx * box[7] + dz * box[6]


@inner
def _clip(start: float, end: float, half: float, enter: float, leave: float) -> tuple[float, float]:
    """Narrow a stretch of a segment to where one of its coordinates is within `half` of zero."""
    run = end - start
    if abs(run) < 1e-12:
        return (enter, leave) if abs(start) <= half else (1.0, 0.0)
    near, far = (-half - start) / run, (half - start) / run
    return max(enter, min(near, far)), min(leave, max(near, far))


@compiled
def blocker(
    likely: int, x: float, z: float, at: int, points: Floats, exempt: Ints, boxes: Floats, owners: Ints
) -> int:
    """A box that hides point `at`, or -1. Neighbours hide behind the same box, so `likely` is tried first."""
    to_x, to_z = points[at, 0], points[at, 2]
    middle_x, middle_z, half_x, half_z = (to_x + x) / 2, (to_z + z) / 2, abs(to_x - x) / 2, abs(to_z - z) / 2
    for turn in range(-1, len(boxes) if len(boxes) else -1):
        index = likely if turn < 0 else turn
        across, along = _half_bounds(boxes[index])
        apart = (abs(boxes[index, 0] - middle_x) > half_x + across) | (
            abs(boxes[index, 2] - middle_z) > half_z + along
        )
        if (
            not apart
            and hides(boxes, index, x, z, points, at)
            and owners[index] != exempt[at, 0]
            and owners[index] != exempt[at, 1]
        ):
            return index
    return -1


@inner
def hides(boxes: Floats, index: int, x: float, z: float, points: Floats, at: int) -> bool:
    """Whether a box hides a point from the camera of a robot at (x, z)."""
    box, to_x, to_y, to_z = boxes[index], points[at, 0], points[at, 1], points[at, 2]
    eye_u, eye_v = _local(box, x, z)
    u, v = _local(box, to_x, to_z)
    height = to_y - box[1]
    enter, leave = _clip(EYE_HEIGHT - box[1], height, box[4], 0.0, 1.0)
    if enter >= leave:
        return False
    enter, leave = _clip(eye_u, u, box[3], enter, leave)
    enter, leave = _clip(eye_v, v, box[5], enter, leave)
    length = math.sqrt((to_x - x) ** 2 + (to_y - EYE_HEIGHT) ** 2 + (to_z - z) ** 2)
    inside = max(abs(u) - box[3], abs(height) - box[4], abs(v) - box[5]) < SKIN
    return bool((leave - enter) * length > (BURIED if inside else GRAZE))


@inner
def _half_bounds(box: Floats) -> tuple[float, float]:
    """How far a box reaches from its centre along x and z, with a little to spare."""
    cos, sin = abs(box[6]), abs(box[7])
    return cos * box[3] + sin * box[5] + SKIN, sin * box[3] + cos * box[5] + SKIN


@cached
def sight_lines(eyes: Floats, points: Floats, exempt: Ints, boxes: Floats, owners: Ints) -> NDArray[np.bool_]:
    """Whether each point (columns) can be seen from each place on the floor (rows), facing any way."""
    clear = np.empty((len(eyes), len(points)), np.bool_)
    left, right, front, back = math.inf, -math.inf, math.inf, -math.inf
    for index in range(len(boxes)):
        across, along = _half_bounds(boxes[index])
        left, right = min(left, boxes[index, 0] - across), max(right, boxes[index, 0] + across)
        front, back = min(front, boxes[index, 2] - along), max(back, boxes[index, 2] + along)
    half_x, half_z, likely = (right - left) / 2, (back - front) / 2, 0
    for row in range(len(eyes)):
        x, z = eyes[row, 0], eyes[row, 1]
        to_x, to_z = left + half_x - x, front + half_z - z
        for at in range(len(points)):
            # Most lines miss the rectangle round all the boxes: along one of its axes, or their own normal.
            dx, dz = (points[at, 0] - x) / 2, (points[at, 2] - z) / 2
            clear[row, at] = (
                (abs(to_x - dx) > half_x + abs(dx))
                | (abs(to_z - dz) > half_z + abs(dz))
                | (abs(to_x * dz - to_z * dx) > half_x * abs(dz) + half_z * abs(dx))
            )
        for at in range(len(points)):
            if not clear[row, at]:
                found = blocker(likely, x, z, at, points, exempt, boxes, owners)
                clear[row, at], likely = found < 0, max(found, 0)
    return clear


@cached
def reach_distances(
    places: Floats, reach: float, spans: Ints, shapes: Floats, points: Floats, exempt: Ints, boxes: Floats,
    owners: Ints,
) -> Floats:  # fmt: skip
    """The distance from each place (rows) to each thing: infinite past `reach`, or with no sight line.

    A thing's row of `spans` has the start and end of its `shapes`, and then of its `points`.
    """
    distances, likely = np.empty((len(places), len(spans))), 0
    for row in range(len(places)):
        x, z = places[row, 0], places[row, 1]
        for thing in range(len(spans)):
            least = distances[row, thing] = np.inf
            for part in range(spans[thing, 0], spans[thing, 1]):
                u, v = _local(shapes[part], x, z)
                u, v = max(abs(u) - shapes[part, 3], 0.0), max(abs(v) - shapes[part, 5], 0.0)
                least = min(least, math.sqrt(u * u + v * v))
            for at in range(spans[thing, 2], spans[thing, 3] if least <= reach else 0):
                found = blocker(likely, x, z, at, points, exempt, boxes, owners)
                if found < 0:
                    distances[row, thing] = least
                    break
                likely = found
    return distances


@cached
def moved_off(points: Floats, side_x: float, side_z: float, walls: Floats, gap: float) -> Floats:
    """The points, with any that are within `gap` of a wall moved out to that gap, on the given side."""
    moved = points.copy()
    for index in range(len(walls)):
        wall, clear = walls[index], walls[index, 3] + gap
        for at in range(len(points)):
            across, along = _local(wall, points[at, 0], points[at, 2])
            if abs(across) < clear and abs(along) < wall[5] + gap:
                push = math.copysign(clear, _local(wall, side_x, side_z)[0]) - across
                moved[at, 0] += push * wall[6]
                moved[at, 2] -= push * wall[7]
    return moved


@cached
def ground_distances(places: Floats, boxes: Floats) -> Floats:
    """The distance over the floor from each place (rows) to each box (columns)."""
    distances = np.empty((len(places), len(boxes)))
    for index in range(len(boxes)):
        box = boxes[index]
        for row in range(len(places)):
            u, v = _local(box, places[row, 0], places[row, 1])
            u, v = max(abs(u) - box[3], 0.0), max(abs(v) - box[5], 0.0)
            distances[row, index] = math.hypot(u, v) if u and v else u + v
    return distances


def points_on(box: Box, offsets: Floats) -> Floats:
    """World points for offsets in a box's frame, given as shares of its size."""
    u, y, v = (offsets * box.size).T
    cos, sin = math.cos(math.radians(box.yaw)), math.sin(math.radians(box.yaw))
    points: Floats = np.column_stack((u * cos + v * sin, y, v * cos - u * sin)) + box.centre
    return points
