"""Sight lines among upright boxes."""

import math
from collections.abc import Iterable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from crewplan.core.things import Box
from crewplan.geometry.jit import cached

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EYE_HEIGHT = 1.575
HALF_VIEW = 45.0
#: A line may clip a corner by this much, since boxes overstate the shapes inside them.
_GRAZE = 0.04
#: A point inside a box (a drawer in a dresser, a mug in a sink) shows through this much of it.
_BURIED = 0.5
_SKIN = 0.05


def pack_boxes(boxes: Iterable[Box]) -> Floats:
    """One row a box: its centre, its half sizes, and the cosine and sine of its yaw."""
    rows = [
        (*box.centre, *(side / 2 for side in box.size), math.cos(yaw := math.radians(box.yaw)), math.sin(yaw))
        for box in boxes
    ]
    return np.array(rows, dtype=np.float64).reshape(-1, 8)


@njit(inline="always")
def _local(box: Floats, x: float, z: float) -> tuple[float, float]:
    dx, dz = x - box[0], z - box[2]
    return dx * box[6] - dz * box[7], dx * box[7] + dz * box[6]


@njit(inline="always")
def _clip(start: float, end: float, half: float, enter: float, leave: float) -> tuple[float, float]:
    """Narrow a stretch of a segment to where one of its coordinates is within `half` of zero."""
    run = end - start
    if abs(run) < 1e-12:
        return (enter, leave) if abs(start) <= half else (1.0, 0.0)
    near, far = (-half - start) / run, (half - start) / run
    return max(enter, min(near, far)), min(leave, max(near, far))


@cached
def _clear(x: float, z: float, point: Floats, boxes: Floats, owners: Ints, own: int, support: int) -> bool:
    length = math.sqrt((point[0] - x) ** 2 + (point[1] - EYE_HEIGHT) ** 2 + (point[2] - z) ** 2)
    for index in range(len(boxes)):
        box = boxes[index]
        height = point[1] - box[1]
        enter, leave = _clip(EYE_HEIGHT - box[1], height, box[4], 0.0, 1.0)
        if enter >= leave or owners[index] == own or owners[index] == support:
            continue
        eye_u, eye_v = _local(box, x, z)
        u, v = _local(box, point[0], point[2])
        enter, leave = _clip(eye_u, u, box[3], enter, leave)
        enter, leave = _clip(eye_v, v, box[5], enter, leave)
        inside = max(abs(u) - box[3], abs(height) - box[4], abs(v) - box[5]) < _SKIN
        if (leave - enter) * length > (_BURIED if inside else _GRAZE):
            return False
    return True


@cached
def first_views(views: Floats, points: Floats, exempt: Ints, boxes: Floats, owners: Ints) -> Ints:
    """For each point, the index of the first view that shows it, or -1.

    A view is x, z, heading and downward pitch, in degrees. A NaN angle stands for a full sweep.
    `exempt` has two owners for each point, whose boxes do not hide it.
    """
    first = np.full(len(points), -1, np.int64)
    cos_half = math.cos(math.radians(HALF_VIEW))
    for index in range(len(views)):
        x, z, heading, pitch = views[index, 0], views[index, 1], views[index, 2], views[index, 3]
        ahead_x, ahead_z = math.sin(math.radians(heading)), math.cos(math.radians(heading))
        for at in range(len(points)):
            if first[at] >= 0:
                continue
            point = points[at]
            dx, dz = point[0] - x, point[2] - z
            away = math.sqrt(dx * dx + dz * dz)
            # Both tests are false for a NaN angle.
            if dx * ahead_x + dz * ahead_z < away * cos_half:
                continue
            if (
                pitch == pitch
                and abs(math.degrees(math.atan2(EYE_HEIGHT - point[1], away)) - pitch) > HALF_VIEW
            ):
                continue
            if _clear(x, z, point, boxes, owners, exempt[at, 0], exempt[at, 1]):
                first[at] = index
    return first


@cached
def sight_lines(eyes: Floats, points: Floats, exempt: Ints, boxes: Floats, owners: Ints) -> NDArray[np.bool_]:
    """Whether each point (columns) can be seen from each place on the floor (rows), facing any way."""
    clear = np.empty((len(eyes), len(points)), np.bool_)
    for row in range(len(eyes)):
        for at in range(len(points)):
            clear[row, at] = _clear(
                eyes[row, 0], eyes[row, 1], points[at], boxes, owners, exempt[at, 0], exempt[at, 1]
            )
    return clear


def to_box_frames(places: Floats, boxes: Floats) -> tuple[Floats, Floats]:
    """The two floor coordinates of each place (rows) in the frame of each box (columns)."""
    dx, dz = places[:, :1] - boxes[:, 0], places[:, 1:] - boxes[:, 2]
    return dx * boxes[:, 6] - dz * boxes[:, 7], dx * boxes[:, 7] + dz * boxes[:, 6]


def ground_distances(places: Floats, boxes: Floats) -> Floats:
    """The distance over the floor from each place (rows) to each box (columns)."""
    u, v = to_box_frames(places, boxes)
    return np.hypot(np.maximum(np.abs(u) - boxes[:, 3], 0), np.maximum(np.abs(v) - boxes[:, 5], 0))


def points_on(box: Box, offsets: Floats) -> Floats:
    """World points for offsets in a box's frame, given as shares of its size."""
    u, y, v = (offsets * box.size).T
    cos, sin = math.cos(math.radians(box.yaw)), math.sin(math.radians(box.yaw))
    points: Floats = np.column_stack((u * cos + v * sin, y, v * cos - u * sin)) + box.centre
    return points
