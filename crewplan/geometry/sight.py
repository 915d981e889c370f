"""Sight lines among upright boxes."""

import math
from collections.abc import Iterable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from crewplan.core.things import Box
from crewplan.geometry.jit import cached, compiled, inner

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EYE_HEIGHT = 1.575
HALF_VIEW = 45.0
_TAN_HALF = math.tan(math.radians(HALF_VIEW))
#: A line may clip a corner by this much, since boxes overstate the shapes inside them.
_GRAZE = 0.04
#: A point inside a box (a drawer in a dresser, a mug in a sink) shows through this much of it.
_BURIED = 0.5
_SKIN = 0.05
_SECTORS = 64
#: Fewer points than this are sooner tested one by one.
_WORTH_A_HORIZON = 40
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
    views: Floats, points: Floats, exempt: Ints, starts: Ints, ends: Ints, boxes: Floats, owners: Ints
) -> Ints:
    """For each group of points, from its start up to its end, the first view that shows any of them, or -1.

    A view is x, z, heading and downward pitch, in degrees. A NaN angle stands for a full sweep.
    `exempt` has two owners for each point, whose boxes do not hide it.
    """
    count = 0
    for group in range(len(starts)):
        count += ends[group] - starts[group]
    first, slots, ground = (
        np.empty(len(starts), np.int64),
        np.empty((4, count), np.int64),
        np.empty((3, count)),
    )
    # For each slot: its point and group, and the last place from which it was hidden.
    listed, groups, hidden_from, xs, zs, count = slots[0], slots[1], slots[2], ground[0], ground[1], 0
    for group in range(len(starts)):
        first[group] = -1
        for at in range(starts[group], ends[group]):
            listed[count], groups[count], hidden_from[count] = at, group, -1
            # A point below the floor may show beneath a wall, so the horizon does not bound it.
            ground[2, count] = math.inf if points[at, 1] < 0 else 0.0
            xs[count], zs[count], count = points[at, 0], points[at, 2], count + 1
    walls, horizon = _walls(points, exempt, listed, boxes, owners), np.empty(_SECTORS)
    near, near_owners, place = np.empty((len(boxes), 8)), np.empty(len(boxes), np.int64), -1
    for index in range(len(views)):
        x, z, heading, pitch = views[index, 0], views[index, 1], views[index, 2], views[index, 3]
        if not index or x != views[index - 1, 0] or z != views[index - 1, 1]:
            place, horizon[0] = index, math.nan
        elif heading == views[index - 1, 2] and pitch == views[index - 1, 3]:
            continue
        ahead = slots[3][: _list_ahead(x, z, heading, ground, walls, horizon, slots[3])]
        if not len(ahead):
            continue
        level, down = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
        kept, likely = _boxes_round(x, z, xs, zs, ahead, boxes, owners, near, near_owners), 0
        between, their_owners = near[:kept], near_owners[:kept]
        for slot in ahead:
            if first[groups[slot]] >= 0 or hidden_from[slot] == place:
                continue
            away, drop = (
                math.sqrt((xs[slot] - x) ** 2 + (zs[slot] - z) ** 2),
                EYE_HEIGHT - points[listed[slot], 1],
            )
            if (away * level + drop * down) * _TAN_HALF + 1e-12 < abs(drop * level - away * down):
                continue
            found = _blocker(likely, x, z, listed[slot], points, exempt, between, their_owners)
            if found >= 0:
                likely, hidden_from[slot] = found, place
            else:
                first[groups[slot]] = index
    return first


@inner
def _list_ahead(
    x: float, z: float, heading: float, ground: Floats, walls: Floats, horizon: Floats, found: Ints
) -> int:
    """List the slots in the camera's wedge and within the horizon, with no branch to mispredict."""
    xs, zs, leeway = ground[0], ground[1], ground[2]
    ahead_x, ahead_z, count = math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0
    for slot in range(len(xs)):
        dx, dz, found[np.uintp(count)] = xs[slot] - x, zs[slot] - z, slot
        # The test of an angle is false if that is NaN.
        count += not (dx * ahead_x + dz * ahead_z) * _TAN_HALF < abs(dx * ahead_z - dz * ahead_x)
    if count < _WORTH_A_HORIZON or not len(walls):
        return count
    if math.isnan(horizon[0]):
        _find_horizon(x, z, walls, horizon)
    kept = 0
    for index in range(count):
        slot = found[np.uintp(kept)] = found[index]
        dx, dz = xs[np.uintp(slot)] - x, zs[np.uintp(slot)] - z
        kept += dx * dx + dz * dz <= horizon[int(_sector(dx, dz)) & (_SECTORS - 1)] + leeway[np.uintp(slot)]
    return kept


@inner
def _half_bounds(box: Floats) -> tuple[float, float]:
    """How far a box reaches from its centre along x and z, with a little to spare."""
    cos, sin = abs(box[6]), abs(box[7])
    return cos * box[3] + sin * box[5] + _SKIN, sin * box[3] + cos * box[5] + _SKIN


@inner
def _boxes_round(
    x: float, z: float, xs: Floats, zs: Floats, slots: Ints, boxes: Floats, owners: Ints, near: Floats,
    near_owners: Ints,
) -> int:  # fmt: skip
    """List the boxes that may stand between a place and any of the slots' places, and return their count."""
    left, right, front, back, count = x, x, z, z, 0
    for slot in slots:
        left, right = min(left, xs[slot]), max(right, xs[slot])
        front, back = min(front, zs[slot]), max(back, zs[slot])
    for index in range(len(boxes)):
        box = boxes[index]
        across, along = _half_bounds(box)
        if left - across < box[0] < right + across and front - along < box[2] < back + along:
            for column in range(8):
                near[count, column] = box[column]
            near_owners[count], count = owners[index], count + 1
    return count


@njit(inline="always")
def _sector(dx: float, dz: float) -> float:
    """A number from 0 to `_SECTORS` that grows with a direction's angle, and needs no trigonometry."""
    share = dx / (abs(dx) + abs(dz) + 1e-12)
    return _SECTORS / 4 * (1 - share if dz >= 0 else 3 + share)


@cached
def _walls(points: Floats, exempt: Ints, listed: Ints, boxes: Floats, owners: Ints) -> Floats:
    """The middle lines (x, z, x, z) of the boxes that hide any listed point behind them, and their depths."""
    lines, count, low, high = np.empty((len(boxes), 5)), 0, math.inf, EYE_HEIGHT
    for at in listed:
        low, high = min(low, points[at, 1]), max(high, points[at, 1])
    tried, hides = -2, False
    for index in range(len(boxes)):
        box = boxes[index]
        if box[1] - box[4] <= max(low, 0.0) and box[1] + box[4] >= high and box[5] > box[3] > _GRAZE / 2:
            if owners[index] != tried:
                tried, hides = owners[index], True
                for at in listed:
                    hides &= (exempt[at, 0] != tried) & (exempt[at, 1] != tried)
            dx, dz = box[7] * (box[5] - box[3]), box[6] * (box[5] - box[3])
            lines[count, 0], lines[count, 1] = box[0] - dx, box[2] - dz
            lines[count, 2], lines[count, 3] = box[0] + dx, box[2] + dz
            lines[count, 4], count = box[3] + _SKIN + 1e-3, count + hides
    return lines[:count]


@compiled
def _find_horizon(x: float, z: float, walls: Floats, horizon: Floats) -> None:
    """For each sector round a place, find the squared distance past which a wall surely hides all."""
    horizon[:] = np.inf
    for wall in range(len(walls)):
        ax, az, bx, bz = walls[wall, 0] - x, walls[wall, 1] - z, walls[wall, 2] - x, walls[wall, 3] - z
        if ax * bz < az * bx:
            ax, az, bx, bz = bx, bz, ax, az
        start, end, before = _sector(ax, az), _sector(bx, bz), 0.0
        # A point is outside the wall's skin once it is this share further off than the middle line.
        depth = walls[wall, 4] * math.sqrt((bx - ax) ** 2 + (bz - az) ** 2) / (ax * bz - az * bx)
        first = math.ceil(start)
        for edge in range(first, int(end + _SECTORS * (end < start)) + 1 if ax * bz - az * bx > 1e-6 else 0):
            quarter = edge % _SECTORS * (4 / _SECTORS)
            dx = 1 - quarter if quarter <= 2 else quarter - 3
            dz = (1 - abs(dx)) * (1 if quarter <= 2 else -1)
            reach = (ax * bz - az * bx) / (dx * (bz - az) - dz * (bx - ax)) * math.sqrt(dx * dx + dz * dz)
            if edge > first:
                sector = (edge - 1) % _SECTORS
                far = max(reach, before)
                horizon[sector] = min(horizon[sector], (far + min(far * depth, _WELL_BEHIND)) ** 2)
            before = reach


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
                found = _blocker(likely, x, z, at, points, exempt, boxes, owners)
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
    distances = np.empty((len(places), len(spans)))
    for row in range(len(places)):
        x, z = places[row, 0], places[row, 1]
        for thing in range(len(spans)):
            least = distances[row, thing] = np.inf
            for part in range(spans[thing, 0], spans[thing, 1]):
                u, v = _local(shapes[part], x, z)
                u, v = max(abs(u) - shapes[part, 3], 0.0), max(abs(v) - shapes[part, 5], 0.0)
                least = min(least, math.sqrt(u * u + v * v))
            for at in range(spans[thing, 2], spans[thing, 3] if least <= reach else 0):
                if _blocker(0, x, z, at, points, exempt, boxes, owners) < 0:
                    distances[row, thing] = least
                    break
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
