"""Smooth a staircase of cells into straight lines and round corners."""

import math

import numpy as np

from crewplan.envs.motion.barriers import Points, room, size
from crewplan.geometry.jit import compiled, inner

#: The greatest distance between two points of a curve.
_SPACING = 0.05
# Room to spare beyond a barrier's reach: what a line keeps if the steps did, and what a corner must keep.
_WANTED = 0.09
_NEEDED = 0.028
#: How far before a corner the turn may begin.
_LONGEST_CUT = 0.7


def smooth(steps: Points, barriers: Points) -> Points:
    """Points along a curve from the first of `steps` to the last, both included."""
    corners, points = np.empty_like(steps), np.empty(20 * len(steps), np.complex128)
    corners = corners[: _pull_taut(steps, barriers, corners)]
    return points[: _round_off(corners, barriers, points)]


@compiled
def _pull_taut(steps: Points, barriers: Points, corners: Points) -> int:
    """Go from each corner straight to the farthest step that leaves no less room. Returns their count."""
    corners[0], count, at = steps[0], 1, 0
    while at < len(steps) - 1:
        wanted, farthest = _WANTED, at + 1
        for k in range(at + 1, len(steps)):
            wanted = room(steps[k - 1], steps[k], barriers, wanted)
            if room(steps[at], steps[k], barriers, wanted) >= wanted - 1e-9:
                farthest = k
        corners[count], count, at = steps[farthest], count + 1, farthest
    return count


@compiled
def _round_off(corners: Points, barriers: Points, points: Points) -> int:
    """Fill `points`, cutting each corner as widely as there is room for. Returns their count."""
    points[0], count = corners[0], len(corners[:1])
    last = len(corners) - 1
    for k in range(1, last + 1):
        start, corner = points[count - 1], corners[k]
        back, on = start - corner, corners[min(k + 1, last)] - corner
        cut = min(_LONGEST_CUT, min(size(back), size(on) if k + 1 == last else size(on) / 2))
        while True:
            cut = cut if cut > _SPACING / 2 else 0.0
            entry = corner + back * (cut / max(size(back), 1e-9))
            bend = _trace(points, count, (start + entry) * 0.5, entry)
            end = _trace(points, bend, corner, corner + on * (cut / max(size(on), 1e-9)))
            spare = _NEEDED
            for point in range(bend, end):
                spare = room(points[point], points[point], barriers, spare)
            if spare >= _NEEDED:
                break
            cut *= 0.75
        count = end
    return count


@inner
def _trace(points: Points, count: int, pull: complex, end: complex) -> int:
    """Go on from the last point to `end`, on the Bezier curve that `pull` shapes. Returns the new count."""
    start = points[count - 1]
    pieces = math.ceil(2 * size(pull - start) / _SPACING - 1e-6)
    for piece in range(pieces):
        t = (piece + 1) / pieces
        points[count + piece] = (1 - t) * (1 - t) * start + 2 * t * (1 - t) * pull + t * t * end
    return count + pieces
