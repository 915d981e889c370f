"""The bodies that a monitor's commands drive."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from crewplan.safety.simplex import Floats


class Plant(Protocol):
    """Robots that start at rest. Arrays have a row for each robot."""

    @property
    def positions(self) -> Floats: ...

    @property
    def velocities(self) -> Floats: ...

    @property
    def contacts(self) -> int | None:
        """The collisions that a physics engine has counted so far; None where there is no engine."""

    def advance(self, accelerations: Floats) -> None:
        """Hold the accelerations for one period."""


class IdealPlant:
    """The exact dynamics of the proof. Each period makes new arrays, so earlier ones can be kept."""

    contacts: int | None = None

    def __init__(self, positions: ArrayLike, period: float) -> None:
        self.positions: Floats = np.array(positions, dtype=float)
        self.velocities: Floats = np.zeros_like(self.positions)
        self.period = period

    def advance(self, accelerations: Floats) -> None:
        change = accelerations * self.period
        self.positions = self.positions + (self.velocities + change / 2) * self.period
        self.velocities = self.velocities + change
