"""Where a robot's camera points along its track."""

import numpy as np

from crewplan.envs.motion.ticking import MOVING
from crewplan.geometry.sight import Floats, Ints

#: The camera's downward tilt, in degrees.
PITCH_START, PITCH_STEP, PITCH_RANGE = 15.0, 30.0, (-45.0, 75.0)
_TICKS_A_VIEW = 3


def views_along(poses: Floats, pitch: float, sweeps: bool) -> tuple[Floats, Ints]:
    """The camera's views along a track, and the tick of each. One that `sweeps` ends by looking all round."""
    ticks = np.array([*range(0, len(poses) - 1, _TICKS_A_VIEW), len(poses) - 1])
    views = poses[ticks[:, None], [0, 1, 4, 4]]
    views[:, 3] = pitch
    # A robot that waits for the others sees nothing new.
    fresh = np.ones(len(ticks), bool)
    fresh[1:-1] = (views[1:-1] != views[:-2]).any(axis=1)
    if sweeps:  # looking around includes up and down
        views[np.hypot(poses[ticks, 2], poses[ticks, 3]) <= MOVING, 3] = np.nan
        views[-1, 2] = np.nan
    return views[fresh], ticks[fresh]
