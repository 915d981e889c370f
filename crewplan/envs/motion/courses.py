"""From a list of moves to one smooth course for each robot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from crewplan.core.things import Point
from crewplan.envs.motion.curves import smooth, speed_limits, turning_limits
from crewplan.geometry.routes import Floats, Ints

#: How near a course comes to a robot that stands, before the room that a curve keeps to spare.
_PASSING = 0.43
#: Courses that are this far apart are separate lanes.
_LANE = 0.46


class Courses(NamedTuple):
    """Every robot's course, end to end. Robot i has the points from `first[i]` up to `first[i + 1]`."""

    first: Ints
    points: Floats
    #: The distance of each point from the start of its course.
    along: Floats
    limits: Floats
    #: A leg is a run of moves by one robot. Legs are numbered in their order, and a start has -1.
    legs: Ints

    def route(self, robot: int) -> tuple[Point, ...]:
        """Enough of a course's points to draw it, to the millimetre. Empty if the robot stays put."""
        points = self.points[self.first[robot] : self.first[robot + 1]]
        if len(points) == 1:
            return ()
        drawn = shapely.simplify(shapely.linestrings(points), 0.01, preserve_topology=False)
        return tuple(map(tuple, shapely.get_coordinates(drawn).round(3).tolist()))


def lay_courses(
    moves: Ints, cells: Floats, starts: Sequence[int], walls: Floats, top_speed: float
) -> Courses:
    """Smooth each leg so that it stays clear of `walls` (barriers) and of where the others stand meanwhile."""
    runs = np.split(moves, np.flatnonzero(np.diff(moves[:, 0])) + 1) if len(moves) else []
    runs = [run for run in runs if run[0, 1] != run[-1, 2]]
    drivers = [int(run[0, 0]) for run in runs]
    curves = [cells[[run[0, 1], *run[:, 2]]] for run in runs]
    standing = cells[list(starts)]
    pieces = [[(standing[[robot]], np.zeros(1), -1)] for robot in range(len(starts))]
    for leg, robot in enumerate(drivers):
        barriers = np.concatenate([walls, _discs(np.delete(standing, robot, axis=0))])
        theirs = [curve for curve, driver in zip(curves, drivers, strict=True) if driver != robot]
        points = smooth(curves[leg], np.concatenate([barriers, _discs(_oncoming(curves[leg], theirs))]))
        curves[leg] = np.concatenate([curves[leg][:1], points])
        pieces[robot].append((points, speed_limits(curves[leg], barriers, top_speed), leg))
        standing[robot] = points[-1]
    points, along, limits, legs = zip(*map(_joined, pieces), strict=True)
    first = np.cumsum([0, *map(len, points)])
    return Courses(first, *map(np.concatenate, (points, along, limits, legs)))


def _discs(centres: Floats) -> Floats:
    return np.concatenate([centres, centres, np.full((len(centres), 1), _PASSING)], axis=1)


def _oncoming(curve: Floats, theirs: list[Floats]) -> Floats:
    """The points where others come the opposite way in a lane of their own, which a short cut must leave them."""
    if not theirs:
        return curve[:0]
    points = np.concatenate([other[1:] for other in theirs])
    ways = np.concatenate([other[1:] - other[:-1] for other in theirs]).view(np.complex128)[:, 0]
    own = curve.view(np.complex128)[:, 0]
    gaps = np.abs(points.view(np.complex128) - own)
    turns = np.angle(ways / (own[1:] - own[:-1])[np.maximum(gaps.argmin(axis=1) - 1, 0)])
    # The steps are up to 0.35 m long, so their middles can be 0.04 m nearer than their ends.
    lane: Floats = points[(gaps.min(axis=1) >= _LANE + 0.035) & (np.abs(turns) > 2)]
    return lane


def _joined(pieces: list[tuple[Floats, Floats, int]]) -> tuple[Floats, Floats, Floats, Ints]:
    curves, speeds, legs = zip(*pieces, strict=True)
    points, limits = np.concatenate(curves), np.concatenate(speeds)
    along = np.zeros(len(points))
    if len(points) > 1:
        limits[1:-1] = np.minimum(limits[1:-1], turning_limits(points))
        along[1:] = np.hypot(*(points[1:] - points[:-1]).T).cumsum()
    return points, along, limits, np.repeat(legs, [len(curve) for curve in curves])
