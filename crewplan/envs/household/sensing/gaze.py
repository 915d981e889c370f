"""Where a robot's camera points during a step."""

import math
from dataclasses import dataclass

import numpy as np

from crewplan.core.things import Point
from crewplan.geometry.sight import Floats, Ints

TURN_RATE = 180.0
#: The camera's downward tilt, in degrees.
PITCH_START, PITCH_STEP, PITCH_RANGE = 15.0, 30.0, (-45.0, 75.0)
_MOVING = 0.05
_TICKS_A_VIEW = 3


@dataclass(frozen=True)
class Gaze:
    """How a robot turns during a step. By default it keeps its heading."""

    #: Whether it faces the way that it drives.
    ahead: bool = False
    #: Once it has stopped, it turns to face this point, or through this angle.
    face: Point | None = None
    turn: float = 0.0

    @property
    def sweeps(self) -> bool:
        return abs(self.turn) >= 360

    def headings(self, heading: float, positions: Floats, velocities: Floats, period: float) -> list[float]:
        """The heading at each tick, until the robot has stopped turning."""
        most = TURN_RATE * period
        headings = [heading]
        if self.ahead:
            moving = np.flatnonzero(np.hypot(*velocities.T) > _MOVING)
            for vx, vz in velocities[1 : moving[-1] + 1 if len(moving) else 0].tolist():
                wanted = _angle_to(headings[-1], vx, vz) if math.hypot(vx, vz) > _MOVING else 0.0
                headings.append(headings[-1] + min(max(wanted, -most), most))
        turn = self.turn
        if self.face is not None:
            turn = _angle_to(headings[-1], *(self.face - positions[-1 if self.ahead else 0]))
        ticks = math.ceil(abs(turn) / most - 1e-9)
        return headings + [headings[-1] + turn * (tick + 1) / ticks for tick in range(ticks)]

    def views(self, poses: Floats, pitch: float) -> tuple[Floats, Ints]:
        """The camera's views along a track, and the tick of each."""
        ticks = np.append(np.arange(0, len(poses) - 1, _TICKS_A_VIEW), len(poses) - 1)
        views = np.column_stack((poses[ticks][:, [0, 1, 4]], np.full(len(ticks), pitch)))
        if self.sweeps:  # looking around includes up and down
            views[np.hypot(poses[ticks, 2], poses[ticks, 3]) <= _MOVING, 3] = np.nan
            views[-1, 2] = np.nan
        # A robot that waits for the others sees nothing new.
        fresh = np.r_[True, np.diff(np.nan_to_num(views, nan=-1e3), axis=0).any(axis=1)]
        fresh[-1] = True
        return views[fresh], ticks[fresh]


def turn_between(heading: float, wanted: float) -> float:
    """The shorter way round, in degrees."""
    return (wanted - heading + 180) % 360 - 180


def _angle_to(heading: float, dx: float, dz: float) -> float:
    return turn_between(heading, math.degrees(math.atan2(dx, dz)))
