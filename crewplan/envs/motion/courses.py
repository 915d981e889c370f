"""Turn a list of moves into one smooth course for each robot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from crewplan.core.things import Point
from crewplan.envs.motion.barriers import Points, discs_at
from crewplan.envs.motion.curves import smooth
from crewplan.geometry.routes import Floats, Ints

#: How near a course comes to a robot that stands, before the room that a curve keeps to spare.
_PASSING = 0.43
#: Steps that keep this far from another robot's course are in a lane of their own.
_LANE = 0.495
#: A course is oncoming if its direction differs by more than this, in radians.
_OPPOSITE = 2.0
_SIDEWAYS_ACCEL = 1.2


class Courses(NamedTuple):
    """Every robot's course, end to end. Robot i has the points from `first[i]` up to `first[i + 1]`."""

    first: Ints
    points: Points
    #: The distance of each point from the start of its course.
    along: Floats
    #: The speed at which the turn at each point can be taken.
    speeds: Floats
    #: A leg is a run of moves by one robot. Legs are numbered in their order, and a start has -1.
    legs: Ints

    def route(self, robot: int) -> tuple[Point, ...]:
        """Enough of a course's points to draw it, to the millimetre. Empty if the robot stays put."""
        points = self.points[self.first[robot] : self.first[robot + 1]]
        if len(points) == 1:
            return ()
        drawn = shapely.simplify(shapely.linestrings(points.real, points.imag), 0.01, preserve_topology=False)
        return tuple(map(tuple, shapely.get_coordinates(drawn).round(3).tolist()))


def lay_courses(moves: Ints, cells: Points, starts: Sequence[int], walls: Points) -> Courses:
    """Smooth each leg so that it stays clear of `walls` and of where the others stand meanwhile."""
    runs = np.split(moves, np.flatnonzero(np.diff(moves[:, 0])) + 1)
    runs = [run for run in runs if len(run) and run[0, 1] != run[-1, 2]]
    drivers = [int(run[0, 0]) for run in runs]
    curves = [cells[[run[0, 1], *run[:, 2]]] for run in runs]
    standing = cells[list(starts)]
    pieces = [{-1: standing[[robot]]} for robot in range(len(starts))]
    for leg, robot in enumerate(drivers):
        theirs = [curve for curve, driver in zip(curves, drivers, strict=True) if driver != robot]
        avoided = np.concatenate([standing[:robot], standing[robot + 1 :], _oncoming(curves[leg], theirs)])
        curves[leg] = smooth(curves[leg], np.concatenate([walls, discs_at(avoided, _PASSING)]))
        pieces[robot][leg] = curves[leg][1:]
        standing[robot] = curves[leg][-1]
    points, along, speeds, legs = zip(*map(_joined, pieces), strict=True)
    first = np.cumsum([0, *map(len, points)])
    return Courses(first, *map(np.concatenate, (points, along, speeds, legs)))


def _oncoming(curve: Points, theirs: list[Points]) -> Points:
    """Find the lanes of oncoming robots, which a short cut must keep out of."""
    if not theirs:
        return curve[:0]
    points = np.concatenate([other[1:] for other in theirs])
    ways = points - np.concatenate([other[:-1] for other in theirs])
    gaps = np.abs(points[:, None] - curve[1:])
    turns = np.angle(ways / (curve[1:] - curve[:-1])[gaps.argmin(axis=1)])
    apart = np.minimum(gaps.min(axis=1), np.abs(points - curve[0])) >= _LANE
    lane: Points = points[apart & (np.abs(turns) > _OPPOSITE)]
    return lane


def _joined(legs: dict[int, Points]) -> tuple[Points, Floats, Floats, Ints]:
    points = np.concatenate(list(legs.values()))
    along, speeds = np.zeros((2, len(points)))
    if len(points) > 1:
        steps = points[1:] - points[:-1]
        along[1:] = np.abs(steps).cumsum()
        curvatures = 2 * np.abs(np.angle(steps[1:] / steps[:-1])) / (along[2:] - along[:-2])
        speeds[1:-1] = np.sqrt(_SIDEWAYS_ACCEL / (curvatures + 1e-9))
    return points, along, speeds, np.repeat(list(legs), [len(curve) for curve in legs.values()])
