"""From a staircase of cells to straight lines and round corners, and the speed that each point allows.

A barrier is a row (x0, z0, x1, z1, reach): a segment, and how near to it a robot's centre may come.
"""

import math

import numpy as np
from numba import njit

from crewplan.geometry.routes import Floats

#: The greatest distance between two points of a curve.
SPACING = 0.05
#: The seconds of straight driving that must be free: the monitor's stop point is 0.45 s ahead.
HORIZON = 0.5

# Room to spare beyond a barrier's reach: wanted for a line, needed by a corner, needed by the stop point.
_WANTED = 0.09
_NEEDED = 0.028
_STOPPING = 0.012
_LONGEST_CORNER = 0.7
_SIDEWAYS_ACCEL = 1.2


@njit(cache=True)
def smooth(steps: Floats, barriers: Floats) -> Floats:
    """Points along a curve from the first of `steps` to the last, without the first."""
    corners = _pull_taut(steps, barriers)
    points = np.empty((20 * len(steps), 2), np.float64)
    count, x, z = 0, steps[0, 0], steps[0, 1]
    for corner in range(1, len(corners)):
        cx, cz = corners[corner, 0], corners[corner, 1]
        following = min(corner + 1, len(corners) - 1)
        nx, nz = corners[following, 0], corners[following, 1]
        before, after = math.hypot(cx - x, cz - z), math.hypot(nx - cx, nz - cz)
        cut = min(_LONGEST_CORNER, before, after if following == len(corners) - 1 else after / 2)
        while True:
            cut = cut if cut > SPACING / 2 else 0.0
            back, on = cut / max(before, 1e-9), cut / max(after, 1e-9)
            ax, az, bx, bz = (
                cx + (x - cx) * back,
                cz + (z - cz) * back,
                cx + (nx - cx) * on,
                cz + (nz - cz) * on,
            )
            bend = _trace(points, count, x, z, (x + ax) / 2, (z + az) / 2, ax, az)
            end = _trace(points, bend, ax, az, cx, cz, bx, bz)
            clear = True
            for k in range(bend, end):
                clear = (
                    clear
                    and _room(points[k, 0], points[k, 1], points[k, 0], points[k, 1], barriers) >= _NEEDED
                )
            if clear:
                break
            cut *= 0.75
        count, x, z = end, bx, bz
    return points[:count]


@njit(cache=True)
def speed_limits(points: Floats, barriers: Floats, top_speed: float) -> Floats:
    """For each point but the first, the speed at which it can be reached with room to stop straight ahead."""
    limits = np.empty(len(points) - 1, np.float64)
    for k in range(1, len(points)):
        x, z, following = points[k, 0], points[k, 1], min(k + 1, len(points) - 1)
        dx, dz = points[following, 0] - points[k - 1, 0], points[following, 1] - points[k - 1, 1]
        scale = HORIZON / max(math.hypot(dx, dz), 1e-9)
        slow, fast, speed = 0.0, top_speed, top_speed
        while fast - slow > 0.02:
            if _room(x, z, x + dx * scale * speed, z + dz * scale * speed, barriers) >= _STOPPING:
                slow = speed
            else:
                fast = speed
            speed = (slow + fast) / 2
        limits[k - 1] = speed
    return limits


def turning_limits(points: Floats) -> Floats:
    """For each point but the two ends, the speed at which the turn there can be taken."""
    steps = np.diff(points[:, 0] + 1j * points[:, 1])
    turns, lengths = np.abs(np.angle(steps[1:] / steps[:-1])), np.abs(steps)
    return np.sqrt(_SIDEWAYS_ACCEL * (lengths[1:] + lengths[:-1]) / (2 * turns + 1e-9))


@njit(cache=True)
def _pull_taut(steps: Floats, barriers: Floats) -> Floats:
    """The steps that are left when each goes straight to the farthest that it can, with no less room."""
    corners = np.empty((len(steps), 2), np.float64)
    count = at = 0
    while True:
        x, z = corners[count, 0], corners[count, 1] = steps[at, 0], steps[at, 1]
        count += 1
        if at == len(steps) - 1:
            return corners[:count]
        wanted, farthest = _WANTED, at + 1
        for k in range(at + 1, len(steps)):
            wanted = min(wanted, _room(steps[k - 1, 0], steps[k - 1, 1], steps[k, 0], steps[k, 1], barriers))
            if _room(x, z, steps[k, 0], steps[k, 1], barriers) >= wanted - 1e-9:
                farthest = k
        at = farthest


@njit(cache=True)
def _trace(
    points: Floats, count: int, ax: float, az: float, cx: float, cz: float, bx: float, bz: float
) -> int:
    """Add the points of the Bezier curve from a, pulled by c, to b. Returns their new count."""
    pieces = math.ceil(2 * math.hypot(cx - ax, cz - az) / SPACING - 1e-6)
    for piece in range(1, pieces + 1):
        t = piece / pieces
        points[count, 0] = (1 - t) * (1 - t) * ax + 2 * t * (1 - t) * cx + t * t * bx
        points[count, 1] = (1 - t) * (1 - t) * az + 2 * t * (1 - t) * cz + t * t * bz
        count += 1
    return count


@njit(cache=True)
def _room(ax: float, az: float, bx: float, bz: float, barriers: Floats) -> float:
    """How far the segment from a to b stays beyond every barrier's reach, up to the room that is wanted."""
    room = _WANTED
    for k in range(len(barriers)):
        cx, cz, dx, dz, reach = barriers[k, 0], barriers[k, 1], barriers[k, 2], barriers[k, 3], barriers[k, 4]
        if max(min(cx, dx) - max(ax, bx), min(ax, bx) - max(cx, dx)) > reach + room:
            continue
        if max(min(cz, dz) - max(az, bz), min(az, bz) - max(cz, dz)) > reach + room:
            continue
        a, a_side = _offset(ax, az, cx, cz, dx, dz)
        b, b_side = _offset(bx, bz, cx, cz, dx, dz)
        c, c_side = _offset(cx, cz, ax, az, bx, bz)
        d, d_side = _offset(dx, dz, ax, az, bx, bz)
        crosses = a_side * b_side < -1e-12 and c_side * d_side < -1e-12
        room = min(room, (0.0 if crosses else math.sqrt(min(min(a, b), min(c, d)))) - reach)
    return room


@njit(cache=True)
def _offset(x: float, z: float, ax: float, az: float, bx: float, bz: float) -> tuple[float, float]:
    """A point's squared distance from the segment from a to b, and a number whose sign is its side."""
    x, z, dx, dz = x - ax, z - az, bx - ax, bz - az
    t = min(1.0, max(0.0, (x * dx + z * dz) / (dx * dx + dz * dz + 1e-18)))
    return (x - t * dx) * (x - t * dx) + (z - t * dz) * (z - t * dz), x * dz - z * dx
