"""What a controller in a case study is shown, and what a run leaves behind."""

from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from crewplan.safety.limits import Limits
from crewplan.safety.monitor import Takeover
from crewplan.safety.simplex import Floats
from crewplan.safety.voltage import VoltageLimits

View_contra = TypeVar("View_contra", contravariant=True)


class Controller(Protocol[View_contra]):
    def act(self, view: View_contra) -> ArrayLike:
        """A request for each agent: an acceleration, (speed, turn rate) on wheels, or a set-point."""


@dataclass(frozen=True, slots=True)
class DiscView:
    time: float
    positions: Floats
    velocities: Floats
    #: Each robot's next way-point; None in a study that has none.
    goals: Floats | None
    #: Who was on the baseline in the last period.
    on_baseline: NDArray[np.bool_]
    limits: Limits
    rng: np.random.Generator
    #: Who is on wheels, and the robots' headings in radians; None if nobody is.
    wheeled: NDArray[np.bool_]
    headings: Floats | None
    #: People's positions.
    people: Floats


@dataclass(frozen=True, slots=True)
class GridView:
    time: float
    voltages: Floats
    #: The voltage that the operator wants at each inverter.
    goals: Floats
    on_baseline: NDArray[np.bool_]
    limits: VoltageLimits
    rng: np.random.Generator


@dataclass(frozen=True)
class Run:
    period: float
    #: Distinct collisions, or distinct excursions from the band.
    violations: int
    #: (periods, agents).
    on_baseline: NDArray[np.bool_]
    #: The least separation in each period, as one column, or each inverter's voltage.
    watched: Floats
    #: What `watched` must stay above, and below.
    bounds: tuple[float, float | None]
    #: The study's own measures, by their names in `--json`.
    figures: dict[str, float | None] = field(default_factory=dict)
    #: (periods + 1, robots, 2); None for the microgrid.
    paths: Floats | None = None
    waypoints: Floats | None = None
    obstacles: tuple[shapely.Polygon, ...] = ()
    #: (periods + 1, people, 2); None if there are none.
    people: Floats | None = None
    #: None unless the proved monitor guarded robots.
    takeovers: list[Takeover] | None = None
