"""Where a robot's camera points along its track."""

import math

import numpy as np

from crewplan.envs.motion.ticking import MOVING
from crewplan.geometry.jit import compiled
from crewplan.geometry.sight import Floats, Ints

#: The camera's downward tilt, in degrees.
PITCH_START, PITCH_STEP, PITCH_RANGE = 15.0, 30.0, (-45.0, 75.0)
_TICKS_A_VIEW = 3


def views_along(poses: Floats, pitch: float, sweeps: bool) -> tuple[Floats, Ints]:
    """The camera's views along a track, and the tick of each. One that `sweeps` ends by looking all round."""
    most = len(poses) // _TICKS_A_VIEW + 2
    views, ticks = np.empty((most, 4)), np.empty(most, np.int64)
    count = _list_views(poses, float(pitch), sweeps, views, ticks)
    return views[:count], ticks[:count]


@compiled
def _list_views(poses: Floats, pitch: float, sweeps: bool, views: Floats, ticks: Ints) -> int:
    count, last = 0, len(poses) - 1
    for turn in range(0, last + _TICKS_A_VIEW, _TICKS_A_VIEW):
        tick = min(turn, last)
        x, z, heading = poses[tick, 0], poses[tick, 1], poses[tick, 4]
        # A robot that waits for the others sees nothing new.
        if 0 < tick < last and (x, z, heading) == (
            views[count - 1, 0],
            views[count - 1, 1],
            views[count - 1, 2],
        ):
            continue
        # Looking around includes up and down.
        tilts = sweeps and math.hypot(poses[tick, 2], poses[tick, 3]) <= MOVING
        views[count, 0], views[count, 1], views[count, 3] = x, z, math.nan if tilts else pitch
        views[count, 2], ticks[count] = math.nan if sweeps and tick == last else heading, tick
        count += 1
    return count
