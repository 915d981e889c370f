"""The monitor that keeps each inverter of a microgrid within a band of voltage. See docs/proof.md."""

import math
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike

from crewplan.core.errors import InputError
from crewplan.safety.simplex import Floats, Simplex

#: Per unit, kept inside the band against rounding.
_MARGIN = 1e-9


@dataclass(frozen=True, slots=True)
class VoltageLimits:
    """An inverter whose voltage U follows lag * dU/dt = set-point - U + droop. Per unit and seconds."""

    low: float = 0.9
    high: float = 1.1
    #: The most that the droop term can be, either way, while every voltage is in the band.
    max_droop: float = 0.075
    lag: float = 0.1
    period: float = 0.01
    lowest_setpoint: float = 0.5
    highest_setpoint: float = 1.5

    def __post_init__(self) -> None:
        if not (all(map(math.isfinite, astuple(self))) and min(self.lag, self.period) > 0 <= self.max_droop):
            raise InputError(
                "voltage limits must be finite, with a positive lag and period and max_droop >= 0"
            )
        lowest, highest = self.low + self.max_droop, self.high - self.max_droop
        if not max(lowest, self.lowest_setpoint) + 2 * _MARGIN < min(highest, self.highest_setpoint):
            raise InputError(
                f"no set-point is always safe: it would have to be at least {lowest:g} and at most "
                f"{highest:g}, and within the inverter's range. Widen the band or lower max_droop."
            )

    def reachable(self, requested: Floats) -> Floats:
        """The set-points that the inverter would hold: the middle of the band for one that is not finite."""
        finite = np.where(np.isfinite(requested), requested, (self.low + self.high) / 2)
        return np.clip(finite, self.lowest_setpoint, self.highest_setpoint)


class VoltageMonitor(Simplex):
    """Each inverter decides from its own voltage alone."""

    def __init__(self, limits: VoltageLimits) -> None:
        super().__init__()
        self.limits = limits

    def filter(self, voltages: ArrayLike, requested: ArrayLike) -> Floats:
        """The set-points to hold for the next period. A start outside the band raises `InputError`."""
        now, asked = np.asarray(voltages, dtype=float), np.asarray(requested, dtype=float)
        if now.ndim != 1 or asked.shape != now.shape or not np.isfinite(now).all():
            raise InputError("give one finite voltage and one requested set-point for each inverter")
        if self._is_start(len(now)) and not ((self.limits.low <= now) & (now <= self.limits.high)).all():
            self.reset()
            raise InputError(
                f"unsafe start: a voltage is outside {self.limits.low:g} to {self.limits.high:g}"
            )
        wanted = self.limits.reachable(asked)
        baseline = np.clip(wanted, *self._interval(now, 0.5))
        safe = np.isfinite(asked) & (np.clip(wanted, *self._interval(now, 1.0)) == wanted)
        return self.limits.reachable(np.where(self._decide(safe, baseline == wanted), baseline, wanted))

    def _interval(self, voltages: Floats, share: float) -> tuple[Floats, Floats]:
        """The set-points that use at most `share` of the room to either end, whatever the droop."""
        limits = self.limits
        low, high = limits.low + _MARGIN, limits.high - _MARGIN
        rise = -math.expm1(-limits.period / limits.lag)
        gain = share * (1 - rise) / rise
        return (
            low + limits.max_droop - gain * np.maximum(voltages - low, 0),
            high - limits.max_droop + gain * np.maximum(high - voltages, 0),
        )
