"""Rough distances between what has been seen, for choosing among near-equal options."""

import math
from functools import lru_cache

from crewplan.core.things import Box, Point


def to_box(point: Point, box: Box) -> float:
    """The distance over the floor from a point to a box."""
    dx, dz = point[0] - box.centre[0], point[1] - box.centre[2]
    cos, sin = math.cos(math.radians(box.yaw)), math.sin(math.radians(box.yaw))
    across, along = abs(dx * cos - dz * sin), abs(dx * sin + dz * cos)
    return math.hypot(max(across - box.size[0] / 2, 0), max(along - box.size[2] / 2, 0))


@lru_cache(maxsize=8192)
def between(first: Box, second: Box) -> float:
    return min(to_box(first.ground, second), to_box(second.ground, first))
