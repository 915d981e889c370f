"""A checked drone mission. Metres east, north and up from its origin; seconds from its start."""

from dataclasses import dataclass
from typing import Literal

from crewplan.core.things import Point, Ring

Spot = tuple[float, float, float]
#: Polygons, each as its outer edge and then its holes.
Area = tuple[tuple[Ring, ...], ...]
Trouble = Literal["abort", "low_battery", "link_lost", "gps_lost"]
Mitigation = Literal["return", "land"]

#: No work is planned later than this.
HORIZON_S = 10_800.0


@dataclass(frozen=True)
class Separation:
    """Two drones in the air are apart if they are so by either distance. Plans add `time_s` to that."""

    horizontal_m: float
    vertical_m: float
    time_s: float


@dataclass(frozen=True)
class Drone:
    id: str
    home: Point
    speed_mps: float
    climb_mps: float
    #: Its endurance less its reserve, for all of its flights together.
    usable_s: float
    payload_kg: float
    sensors: tuple[str, ...]
    mitigations: dict[Trouble, Mitigation]


@dataclass(frozen=True)
class Zone:
    """A no-fly zone, or another operator's volume."""

    id: str
    area: Area
    alt_m: tuple[float, float]
    #: None for always.
    active_s: tuple[float, float] | None

    @property
    def permanent(self) -> bool:
        return self.active_s is None or (self.active_s[0] <= 0 and self.active_s[1] >= HORIZON_S)

    def reaches(self, height: float, margin: float = 0.0) -> bool:
        return self.alt_m[0] - margin <= height <= self.alt_m[1] + margin


@dataclass(frozen=True)
class Task:
    id: str
    kind: Literal["survey", "inspect", "deliver"]
    alt_m: float
    needs: tuple[str, ...]
    after: tuple[str, ...]
    deadline_s: float | None
    priority: int
    area: Area = ()
    spacing_m: float = 0.0
    points: tuple[Point, ...] = ()
    hold_s: float = 0.0
    mass_kg: float = 0.0


@dataclass(frozen=True)
class Mission:
    #: Latitude, longitude, and height above sea level.
    origin: tuple[float, float, float]
    #: The height of sea level above the WGS 84 ellipsoid, if it was given.
    geoid_m: float | None
    #: As RFC 3339, if it was given.
    start: str | None
    separation: Separation
    #: The least height for flying from one task to another.
    transit_m: float
    ceiling_m: float
    fleet: tuple[Drone, ...]
    zones: tuple[Zone, ...]
    #: Each comes after all that it waits for.
    tasks: tuple[Task, ...]


@dataclass(frozen=True)
class Abort:
    drone: str
    at_s: float
    trouble: Trouble = "abort"
