"""What a robot's body and senses can do, as the proof assumes it."""

import math
from dataclasses import dataclass
from numbers import Real

from crewplan.core.errors import InputError

#: Past this many metres, or metres a second, rounding could eat the monitor's margin.
LARGEST = 1e8


@dataclass(frozen=True, slots=True)
class Limits:
    """A round robot that holds each acceleration for one `period`. Metres and seconds."""

    radius: float = 0.2
    max_speed: float = 1.0
    max_accel: float = 2.0
    period: float = 0.1
    #: How far any position that this robot measures, its own too, may be from the truth.
    position_error: float = 0.0
    #: The same for another robot's velocity. A robot knows its own exactly.
    velocity_error: float = 0.0

    def __post_init__(self) -> None:
        for name in ("radius", "max_speed", "max_accel", "period"):
            _check_range(name, getattr(self, name), 1 / LARGEST)
        for name in ("position_error", "velocity_error"):
            _check_range(name, getattr(self, name), 0)
        self.segment_error(self.braking_time)

    @property
    def braking_time(self) -> float:
        """The time constant of the gentlest brake that the proof counts on."""
        return max(self.period, self.max_speed / self.max_accel)

    def segment_error(self, braking_time: float) -> float:
        """How far a neighbour's braking segment may seem from where it is, relative to one's own."""
        error = misplacement(self.position_error, self.velocity_error, braking_time - self.period / 2)
        if 3 * error >= 2 * self.radius:
            raise InputError(
                f"the sensing errors can misplace a neighbour's braking path by {error:.3g} m, and the "
                f"proof needs less than two thirds of the radius ({self.radius:g} m). "
                "Lower position_error or velocity_error, or give a larger radius."
            )
        return error


def misplacement(position_error: float, velocity_error: float, lead_time: float) -> float:
    """The error in a neighbour's stop point, as measured from one's own position."""
    return 2 * position_error + lead_time * velocity_error


def _check_range(name: str, value: object, least: float) -> None:
    number = float(value) if isinstance(value, Real) else math.nan
    if not least <= number <= LARGEST:
        raise InputError(f"{name} must be a number from {least:g} to {LARGEST:g}, not {value!r}")
