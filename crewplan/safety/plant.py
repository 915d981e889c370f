"""The bodies that a monitor's commands drive."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from crewplan.safety.kernel.motors import accelerated
from crewplan.safety.simplex import Floats

#: The nodes and weights of Gauss-Legendre quadrature, which is exact to rounding for so gentle a curve.
_GAUSS = np.transpose(np.polynomial.legendre.leggauss(3)).tolist()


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

    def follow(self, velocity_at: Callable[[float], Floats], start: float, end: float) -> None:
        """Move at the given velocities from one time within a period to another."""


class IdealPlant:
    """The exact dynamics of the proof. Each period makes new arrays, so earlier ones can be kept."""

    contacts: int | None = None

    def __init__(self, positions: ArrayLike, period: float) -> None:
        self.positions: Floats = np.array(positions, dtype=float)
        self.velocities: Floats = np.zeros_like(self.positions)
        self.period = period

    def advance(self, accelerations: Floats) -> None:
        self.positions, self.velocities = accelerated(
            self.positions, self.velocities, accelerations, self.period
        )

    def follow(self, velocity_at: Callable[[float], Floats], start: float, end: float) -> None:
        half = (end - start) / 2
        steps = (half * weight * velocity_at(start + half * (1 + node)) for node, weight in _GAUSS)
        self.positions, self.velocities = self.positions + sum(steps), velocity_at(end)
