"""Sight lines among upright boxes."""

import math
from collections.abc import Iterable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from crewplan.core.things import Box
from crewplan.geometry.jit import cached, compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EYE_HEIGHT = 1.575
HALF_VIEW = 45.0
#: A line may clip a corner by this much, since boxes overstate the shapes inside them.
_GRAZE = 0.04
#: A point inside a box (a drawer in a dresser, a mug in a sink) shows through this much of it.
_BURIED = 0.5
_SKIN = 0.05
_SECTORS = 128
#: A point that is this far beyond a wall is not one that shows through it.
_WELL_BEHIND = 0.7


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


@compiled
def _blocker(
    likely: int, x: float, z: float, at: int, points: Floats, exempt: Ints, boxes: Floats, owners: Ints
) -> int:
    """A box that hides point `at`, or -1. Neighbours hide behind the same box, so `likely` is tried first."""
    to_x, to_y, to_z = points[at, 0], points[at, 1], points[at, 2]
    middle_x, middle_z, half_x, half_z = (to_x + x) / 2, (to_z + z) / 2, abs(to_x - x) / 2, abs(to_z - z) / 2
    for turn in range(-1, len(boxes) if len(boxes) else -1):
        index = likely if turn < 0 else turn
        size = boxes[index, 3] + boxes[index, 5]
        if (abs(boxes[index, 0] - middle_x) > half_x + size) | (
            abs(boxes[index, 2] - middle_z) > half_z + size
        ):
            continue
        box = boxes[index]
        eye_u, eye_v = _local(box, x, z)
        u, v = _local(box, to_x, to_z)
        # Most boxes have both ends of the line beyond one side, which takes no division to tell.
        if (
            (min(eye_u, u) > box[3])
            | (max(eye_u, u) < -box[3])
            | (min(eye_v, v) > box[5])
            | (max(eye_v, v) < -box[5])
        ):
            continue
        height = to_y - box[1]
        enter, leave = _clip(EYE_HEIGHT - box[1], height, box[4], 0.0, 1.0)
        if enter >= leave or owners[index] == exempt[at, 0] or owners[index] == exempt[at, 1]:
            continue
        enter, leave = _clip(eye_u, u, box[3], enter, leave)
        enter, leave = _clip(eye_v, v, box[5], enter, leave)
        length = math.sqrt((to_x - x) ** 2 + (to_y - EYE_HEIGHT) ** 2 + (to_z - z) ** 2)
        inside = max(abs(u) - box[3], abs(height) - box[4], abs(v) - box[5]) < _SKIN
        if (leave - enter) * length > (_BURIED if inside else _GRAZE):
            return index
    return -1


@cached
def first_views(
    views: Floats, points: Floats, exempt: Ints, boxes: Floats, owners: Ints, groups: Ints
) -> Ints:
    """For each group of points, the index of the first view that shows any of them, or -1.

    `groups` numbers each point's group, below the count of points; a point in group -1 is passed over.
    A view is x, z, heading and downward pitch, in degrees. A NaN angle stands for a full sweep.
    `exempt` has two owners for each point, whose boxes do not hide it.
    """
    first, left = np.full(len(points), -1, np.int64), np.flatnonzero(groups >= 0)
    xs, zs, count, likely = points[left, 0], points[left, 2], len(left), 0
    tan_half, horizon = math.tan(math.radians(HALF_VIEW)), np.full(_SECTORS, np.inf)
    walls = _walls(points, exempt, boxes, owners)
    for index in range(len(views)):
        x, z, heading, pitch = views[index, 0], views[index, 1], views[index, 2], views[index, 3]
        ahead_x, ahead_z = math.sin(math.radians(heading)), math.cos(math.radians(heading))
        if index and x == views[index - 1, 0] and z == views[index - 1, 1]:
            if heading == views[index - 1, 2] and pitch == views[index - 1, 3]:
                continue
        elif len(walls):
            _find_horizon(x, z, walls, horizon)
        slot = count
        while slot:
            slot -= 1
            dx, dz = xs[slot] - x, zs[slot] - z
            squared = dx * dx + dz * dz
            # The tests of an angle are false if it is NaN.
            aside = (dx * ahead_x + dz * ahead_z) * tan_half < abs(dx * ahead_z - dz * ahead_x)
            if aside or squared > horizon[int(_sector(dx, dz)) % _SECTORS]:
                continue
            at = left[slot]
            if first[groups[at]] < 0:
                away, drop = math.sqrt(squared), EYE_HEIGHT - points[at, 1]
                if pitch == pitch and abs(math.degrees(math.atan2(drop, away)) - pitch) > HALF_VIEW:
                    continue
                found = _blocker(likely, x, z, at, points, exempt, boxes, owners)
                if found >= 0:
                    likely = found
                    continue
                first[groups[at]] = index
            count -= 1
            xs[slot], zs[slot], left[slot] = xs[count], zs[count], left[count]
    return first


@njit(inline="always")
def _sector(dx: float, dz: float) -> float:
    """A number from 0 to `_SECTORS` that grows with a direction's angle, and needs no trigonometry."""
    share = dx / (abs(dx) + abs(dz) + 1e-12)
    return _SECTORS / 4 * (1 - share if dz >= 0 else 3 + share)


@cached
def _walls(points: Floats, exempt: Ints, boxes: Floats, owners: Ints) -> Floats:
    """The middle lines (x, z, x, z) of the boxes that are tall enough to hide any point behind them."""
    lines, count = np.empty((len(boxes), 4)), 0
    low, high = (points[:, 1].min(), max(points[:, 1].max(), EYE_HEIGHT)) if len(points) else (0.0, 0.0)
    tried, hides = -2, False
    for index in range(len(boxes)):
        box = boxes[index]
        if box[1] - box[4] <= low + _GRAZE and box[1] + box[4] >= high and box[5] > box[3] > _GRAZE / 2:
            if owners[index] != tried:
                tried, hides = owners[index], not (exempt == owners[index]).any()
            dx, dz = box[7] * (box[5] - box[3]), box[6] * (box[5] - box[3])
            lines[count, 0], lines[count, 1] = box[0] - dx, box[2] - dz
            lines[count, 2], lines[count, 3] = box[0] + dx, box[2] + dz
            count += hides
    return lines[:count]


@cached
def _find_horizon(x: float, z: float, walls: Floats, horizon: Floats) -> None:
    """For each sector round a place, find the squared distance past which a wall surely hides all."""
    horizon[:] = np.inf
    for wall in range(len(walls)):
        ax, az, bx, bz = walls[wall, 0] - x, walls[wall, 1] - z, walls[wall, 2] - x, walls[wall, 3] - z
        if ax * bz < az * bx:
            ax, az, bx, bz = bx, bz, ax, az
        start, end, before = _sector(ax, az), _sector(bx, bz), 0.0
        first = math.ceil(start)
        for edge in range(first, int(end + _SECTORS * (end < start)) + 1 if ax * bz - az * bx > 1e-6 else 0):
            quarter = edge % _SECTORS * (4 / _SECTORS)
            dx = 1 - quarter if quarter <= 2 else quarter - 3
            dz = (1 - abs(dx)) * (1 if quarter <= 2 else -1)
            reach = (ax * bz - az * bx) / (dx * (bz - az) - dz * (bx - ax)) * math.sqrt(dx * dx + dz * dz)
            if edge > first:
                sector = (edge - 1) % _SECTORS
                horizon[sector] = min(horizon[sector], (max(reach, before) + _WELL_BEHIND) ** 2)
            before = reach


@cached
def sight_lines(eyes: Floats, points: Floats, exempt: Ints, boxes: Floats, owners: Ints) -> NDArray[np.bool_]:
    """Whether each point (columns) can be seen from each place on the floor (rows), facing any way."""
    clear = np.empty((len(eyes), len(points)), np.bool_)
    for row in range(len(eyes)):
        for at in range(len(points)):
            clear[row, at] = _blocker(0, eyes[row, 0], eyes[row, 1], at, points, exempt, boxes, owners) < 0
    return clear


@cached
def reach_distances(
    places: Floats, reach: float, shapes: Floats, shape_starts: Ints, points: Floats, point_starts: Ints,
    exempt: Ints, boxes: Floats, owners: Ints,
) -> Floats:  # fmt: skip
    """The distance from each place (rows) to each thing: infinite past `reach`, or with no sight line.

    Thing i has the `shapes` from `shape_starts[i]` up to the next start, and likewise its `points`.
    """
    distances = np.full((len(places), len(shape_starts) - 1), np.inf)
    for row in range(len(places)):
        x, z = places[row, 0], places[row, 1]
        for thing in range(len(shape_starts) - 1):
            least = np.inf
            for part in range(shape_starts[thing], shape_starts[thing + 1]):
                u, v = _local(shapes[part], x, z)
                u, v = max(abs(u) - shapes[part, 3], 0.0), max(abs(v) - shapes[part, 5], 0.0)
                least = min(least, math.sqrt(u * u + v * v))
            for at in range(point_starts[thing], point_starts[thing + 1] if least <= reach else 0):
                if _blocker(0, x, z, at, points, exempt, boxes, owners) < 0:
                    distances[row, thing] = least
                    break
    return distances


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
