"""What a robot's body and senses can do, as the proof assumes it."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

from crewplan.core.errors import InputError

#: Past this many metres, or metres a second, rounding could eat the monitor's margin.
LARGEST = 1e8
#: In periods. A monitor keeps that many periods' planes for each robot.
LONGEST_DELAY = 20


@dataclass(frozen=True, slots=True)
class Limits:
    """A round robot that holds each command for one `period`. Metres and seconds."""

    radius: float = 0.2
    max_speed: float = 1.0
    max_accel: float = 2.0
    period: float = 0.1
    #: How far any position that this robot measures, its own too, may be from the truth.
    position_error: float = 0.0
    #: The same for another robot's velocity. A robot knows its own exactly.
    velocity_error: float = 0.0
    #: A holonomic robot takes accelerations. One on wheels takes a speed, and a turn rate in rad/s.
    drive: Literal["holonomic", "wheels"] = "holonomic"
    max_turn_rate: float = 2.0
    #: Exactly how many periods pass before a command acts.
    delay: int = 0
    #: How far the robot senses. A monitor that needs more is refused.
    sensing_radius: float = LARGEST

    def __post_init__(self) -> None:
        for name in ("radius", "max_speed", "max_accel", "period", "max_turn_rate", "sensing_radius"):
            _check_range(name, getattr(self, name), 1 / LARGEST)
        for name in ("position_error", "velocity_error"):
            _check_range(name, getattr(self, name), 0)
        if self.drive not in ("holonomic", "wheels"):
            raise InputError(f"drive must be 'holonomic' or 'wheels', not {self.drive!r}")
        if not (isinstance(self.delay, Integral) and 0 <= self.delay <= LONGEST_DELAY):
            raise InputError(
                f"delay must be a whole number of periods from 0 to {LONGEST_DELAY}, not {self.delay!r}. "
                "The proof needs the exact delay, since too long a guess is unsafe as well. If yours varies, "
                "stamp each command and have the base hold it until a fixed number of periods has passed."
            )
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


@dataclass(frozen=True, slots=True)
class People:
    """Round things that move with no monitor, in any way, at up to `max_speed`."""

    radius: float = 0.25
    max_speed: float = 1.5

    def __post_init__(self) -> None:
        _check_range("a person's radius", self.radius, 0)
        _check_range("a person's max_speed", self.max_speed, 0)


def misplacement(position_error: float, velocity_error: float, lead_time: float) -> float:
    """The error in a neighbour's stop point, as measured from one's own position."""
    return 2 * position_error + lead_time * velocity_error


def _check_range(name: str, value: object, least: float) -> None:
    number = float(value) if isinstance(value, Real) else math.nan
    if not least <= number <= LARGEST:
        raise InputError(f"{name} must be a number from {least:g} to {LARGEST:g}, not {value!r}")
