"""Our reconstruction of the paper's kind of monitor, from control barrier functions. For comparison only.

A barrier h is kept at or above 0 by dh/dt + gain * h^3 >= 0. The baseline maximises the sum of (dh/dt)/h
under those conditions. It takes over when some h could reach 0 within a period, and gives way when every
h would last three. The paper's theorem assumes that this problem always has a solution; in a crowd
it often has none.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from crewplan.safety.kernel.motors import saturate
from crewplan.safety.limits import Limits
from crewplan.safety.simplex import Floats, Simplex
from crewplan.safety.voltage import VoltageLimits

_SIDES = 16
_CORNERS = [(math.cos(math.tau * k / _SIDES), math.sin(math.tau * k / _SIDES)) for k in range(_SIDES)]
_REVERSE = 3


class Pairs(NamedTuple):
    """A row for each robot and neighbour, where dh/dt = drift + away . (own acceleration - the other's)."""

    own: NDArray[np.intp]
    away: Floats
    h: Floats
    drift: Floats

    def halves(self) -> Floats:
        """Each robot's half of the condition, as (a, b, c) with a*x + b*y <= c for its acceleration."""
        return np.column_stack([-self.away, (self.drift + self.h**3) / 2])


def pair_barriers(
    positions: Floats, velocities: Floats, sensed: tuple[Floats, Floats], limits: Limits, within: float
) -> Pairs:
    """A pair's h is the closing speed that the two could still cancel, less the one that they have."""
    pairs = KDTree(positions).query_pairs(within, output_type="ndarray")
    own, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    apart, relative = positions[own] - sensed[0][other], velocities[own] - sensed[1][other]
    distance = np.maximum(np.hypot(*apart.T), 1e-9)
    away = apart / distance[:, None]
    opening = (away * relative).sum(axis=1)
    stoppable = np.sqrt(4 * limits.max_accel * np.maximum(distance - 2 * limits.radius, 1e-9))
    turning = ((relative**2).sum(axis=1) - opening**2) / distance
    return Pairs(own, away, stoppable + opening, 2 * limits.max_accel * opening / stoppable + turning)


class BarrierMonitor(Simplex):
    """For holonomic robots with no delay on an open floor, so it heeds neither headings nor people."""

    def __init__(self, limits: Limits, sensing_radius: float) -> None:
        super().__init__()
        self._limits, self._sensing_radius = limits, sensing_radius
        #: How many times the baseline's problem had no solution, so that the robot braked.
        self.infeasible = 0

    def filter(
        self,
        positions: Floats,
        velocities: Floats,
        requested: Floats,
        *,
        sensed: tuple[Floats, Floats] | None,
        headings: Floats | None = None,
        people: Floats | None = None,
    ) -> Floats:
        limits, robots = self._limits, len(positions)
        self._is_start(robots)
        pairs = pair_barriers(
            positions, velocities, sensed or (positions, velocities), limits, self._sensing_radius
        )
        own, away, h, drift = pairs
        fall = limits.period * np.maximum(2 * limits.max_accel - drift, 0)
        safe = (np.bincount(own, h < fall, robots) == 0) & np.isfinite(requested).all(axis=1)
        comfortable = np.bincount(own, h <= _REVERSE * fall, robots) == 0

        commands, halves = requested.copy(), pairs.halves()
        for robot in np.flatnonzero(self._decide(safe, comfortable)):
            mine = own == robot
            gradient = (away[mine] / np.maximum(h[mine], 1e-6)[:, None]).sum(axis=0)
            commands[robot] = self._baseline(velocities[robot], gradient, halves[mine])
        saturate(commands, velocities, limits.max_speed, limits.max_accel, limits.period)
        return commands

    def _baseline(self, velocity: Floats, gradient: Floats, halves: Floats) -> Floats:
        limits = self._limits
        speed_limit = np.column_stack([_CORNERS, (limits.max_speed - _CORNERS @ velocity) / limits.period])
        conditions = np.vstack([halves, speed_limit])
        binding = conditions[conditions[:, 2] < limits.max_accel].tolist()
        corners = _cut([(limits.max_accel * x, limits.max_accel * y) for x, y in _CORNERS], binding)
        self.infeasible += not corners
        if not corners or not gradient.any():
            return -velocity / limits.period
        return np.array(corners[np.argmax(corners @ gradient)])


def _cut(corners: list[tuple[float, float]], conditions: Iterable[list[float]]) -> list[tuple[float, float]]:
    """What is left of a convex polygon where a*x + b*y <= c for each condition."""
    for a, b, c in conditions:
        kept = []
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            over0, over1 = a * x0 + b * y0 - c, a * x1 + b * y1 - c
            if over0 <= 0:
                kept.append((x0, y0))
            if (over0 <= 0) != (over1 <= 0):
                part = over0 / (over0 - over1)
                kept.append((x0 + part * (x1 - x0), y0 + part * (y1 - y0)))
        corners = kept
    return corners


class BarrierVoltageMonitor(Simplex):
    """For inverters that also measure their droop. The two barriers are the room to the band's ends."""

    _GAIN = 300.0

    def __init__(self, limits: VoltageLimits, measure_droop: Callable[[], Floats]) -> None:
        super().__init__()
        self._limits, self._measure_droop = limits, measure_droop

    def filter(self, voltages: Floats, requested: Floats) -> Floats:
        limits, wanted = self._limits, self._limits.reachable(requested)
        self._is_start(len(voltages))
        above, below = limits.high - voltages, voltages - limits.low
        pull = np.array([wanted - voltages, voltages - wanted])
        fall = limits.period * (pull + limits.max_droop) / limits.lag
        safe = np.all([above, below] >= fall, axis=0) & np.isfinite(requested)
        comfortable = np.all([above, below] > _REVERSE * fall, axis=0)
        # The optimum leaves the nearer end as fast as the further end's condition allows.
        rate = self._GAIN * np.where(below < above, above**3, -(below**3))
        baseline = voltages - self._measure_droop() + limits.lag * rate
        return limits.reachable(np.where(self._decide(safe, comfortable), baseline, wanted))
