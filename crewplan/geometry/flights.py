"""Flights: straight moves from rest to rest, each at a set time. Planners make them for drones."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.geometry.base import BaseGeometry

from crewplan.core.missions import Area, Spot

Floats = NDArray[np.float64]

#: In m/s², for speeding up and slowing down.
ACCEL = 2.5
#: How far a drone may be from where its flight has it, in metres.
DRIFT = 0.5


def move_time(length: float, speed: float) -> float:
    """Seconds from rest to rest."""
    if length * ACCEL < speed * speed:
        return 2 * math.sqrt(length / ACCEL)
    return length / speed + speed / ACCEL


def shape_of(area: Area) -> BaseGeometry:
    return shapely.union_all([shapely.Polygon(rings[0], rings[1:]) for rings in area])


@dataclass(frozen=True, slots=True)
class Move:
    """Level, upright, or a hover."""

    start: Spot
    end: Spot
    start_s: float
    duration: float
    #: The task that it works on, and which leg of it.
    task: str | None = None
    leg: str | None = None
    #: Whether it starts at speed and only slows down, as when a flight is cut short.
    braking: bool = False

    @property
    def end_s(self) -> float:
        return self.start_s + self.duration

    def state(self, times: ArrayLike) -> tuple[Floats, Floats]:
        """Positions and velocities. Before and after the move, they are those of its ends."""
        start, span = np.array(self.start), np.subtract(self.end, self.start)
        length = math.hypot(*span)
        gone = np.clip(np.asarray(times, dtype=float) - self.start_s, 0, self.duration)[..., None]
        left = self.duration - gone
        if self.braking:
            along, speed = length - ACCEL * left**2 / 2, ACCEL * left
        else:
            ramp = (self.duration - math.sqrt(max(self.duration**2 - 4 * length / ACCEL, 0))) / 2
            rising, falling = np.minimum(gone, ramp), np.maximum(ramp - left, 0)
            along = ACCEL * (rising**2 / 2 + ramp * (gone - rising) - falling**2 / 2)
            speed = ACCEL * (rising - falling)
        direction = span / (length or 1)
        return start + along * direction, speed * direction


#: Moves with no gap between them, from a take-off or from the air, down to the ground.
Flight = tuple[Move, ...]


@dataclass(frozen=True, slots=True)
class Work:
    """What a drone reports that it did: a stretch swept, or a hover held to its end."""

    task: str
    leg: str
    drone: str
    start: Spot
    end: Spot
    start_s: float
    end_s: float
