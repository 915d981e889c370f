"""What a camera shows, in a run of views."""

import math

import numpy as np

from crewplan.geometry.horizon import SECTORS, find_horizon, list_walls, sector_of
from crewplan.geometry.jit import allocating, inner
from crewplan.geometry.sight import EYE_HEIGHT, Floats, Ints, blocker, hides

#: In degrees, to each side and up and down.
HALF_VIEW = 45.0
_TAN_HALF = math.tan(math.radians(HALF_VIEW))
#: Fewer points than this are sooner tested one by one.
_WORTH_A_HORIZON = 40
_RUN = 32


@allocating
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
    # For each slot: its point, its group, and the box that last hid it; where it is, and its leeway.
    first, slots, ground = (
        np.empty(len(starts), np.int64),
        np.empty((4, count), np.int64),
        np.empty((3, count)),
    )
    listed, groups, hiders, ahead, count = slots[0], slots[1], slots[2], slots[3], 0
    for group in range(len(starts)):
        first[group] = -1
        for at in range(starts[group], ends[group]):
            listed[count], groups[count], hiders[count] = at, group, -1
            ground[0, count], ground[1, count] = points[at, 0], points[at, 2]
            # A point below the floor may show beneath a wall, so the horizon does not bound it.
            ground[2, count], count = math.inf if points[at, 1] < 0 else 0.0, count + 1
    walls, horizon, likely = np.empty((len(boxes), 5)), np.empty(SECTORS), 0
    walls = walls[: list_walls(points, exempt, listed, boxes, owners, walls)]
    for index in range(len(views)):
        x, z, heading, pitch = views[index, 0], views[index, 1], views[index, 2], views[index, 3]
        if index and (x, z, heading, pitch) == (
            views[index - 1, 0],
            views[index - 1, 1],
            views[index - 1, 2],
            views[index - 1, 3],
        ):
            continue
        level, down = math.cos(math.radians(pitch)), math.sin(math.radians(pitch))
        for turn in range(_list_ahead(x, z, heading, ground, walls, horizon, ahead)):
            slot = ahead[turn]
            if first[groups[slot]] >= 0:
                ground[2, slot] = -math.inf
            elif _in_pitch(points, listed[slot], x, z, level, down) and not (
                hiders[slot] >= 0 and hides(boxes, hiders[slot], x, z, points, listed[slot])
            ):
                hiders[slot] = blocker(likely, x, z, listed[slot], points, exempt, boxes, owners)
                if hiders[slot] < 0:
                    first[groups[slot]] = index
                else:
                    likely = hiders[slot]
    return first


@inner
def _in_pitch(points: Floats, at: int, x: float, z: float, level: float, down: float) -> bool:
    """`level` and `down` are the cosine and sine of the pitch. The test of an angle is false if it is NaN."""
    away, drop = math.sqrt((points[at, 0] - x) ** 2 + (points[at, 2] - z) ** 2), EYE_HEIGHT - points[at, 1]
    return not (away * level + drop * down) * _TAN_HALF + 1e-12 < abs(drop * level - away * down)


@inner
def _list_ahead(
    x: float, z: float, heading: float, ground: Floats, walls: Floats, horizon: Floats, found: Ints
) -> int:
    """List the slots in the camera's wedge and within the horizon, with no branch to mispredict."""
    xs, zs, leeway = ground[0], ground[1], ground[2]
    ahead_x, ahead_z, count = math.sin(math.radians(heading)), math.cos(math.radians(heading)), 0
    for slot in range(len(xs)):
        dx, dz = xs[slot] - x, zs[slot] - z
        found[slot] = not (dx * ahead_x + dz * ahead_z) * _TAN_HALF < abs(dx * ahead_z - dz * ahead_x)
    for start in range(0, len(xs), _RUN):
        # Points that are listed together lie together, so most runs are wholly aside.
        end, any_within = min(start + _RUN, len(xs)), 0
        for slot in range(start, end):
            any_within |= found[np.uintp(slot)]
        for slot in range(start, end if any_within else start):
            within, found[np.uintp(count)] = found[np.uintp(slot)], slot
            count += within
    if count < _WORTH_A_HORIZON or not len(walls):
        return count
    find_horizon(x, z, ahead_x, ahead_z, walls, horizon)
    kept = 0
    for index in range(count):
        slot = found[np.uintp(kept)] = found[index]
        dx, dz = xs[np.uintp(slot)] - x, zs[np.uintp(slot)] - z
        kept += dx * dx + dz * dz <= horizon[int(sector_of(dx, dz)) & (SECTORS - 1)] + leeway[np.uintp(slot)]
    return kept
