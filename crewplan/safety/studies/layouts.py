"""Where the robots of each study start and what they are to do. Every number here is our own choice."""

import math
from dataclasses import dataclass, replace

import numpy as np
import shapely

from crewplan.safety.limits import Limits
from crewplan.safety.simplex import Floats
from crewplan.safety.studies.controllers import KeepRight, Random, Reynolds


@dataclass(frozen=True)
class Layout:
    limits: Limits
    starts: Floats
    usual: type
    #: How long a run lasts, unless every robot arrives sooner.
    seconds: float
    #: (robots, stops, 2), in the order of visiting.
    waypoints: Floats | None = None
    obstacles: tuple[shapely.Polygon, ...] = ()
    #: Whether every other robot is holonomic, with delays from 0 up to that of `limits`.
    mixed: bool = False
    people: int = 0

    @property
    def bodies(self) -> list[Limits]:
        if not self.mixed:
            return [self.limits] * len(self.starts)
        holonomic = replace(self.limits, drive="holonomic")
        kinds = [
            replace(own, delay=delay)
            for delay in range(self.limits.delay, -1, -1)
            for own in (self.limits, holonomic)
        ]
        return [kinds[robot % len(kinds)] for robot in range(len(self.starts))]


def flocking(agents: int, rng: np.random.Generator) -> Layout:
    """Scattered birds that must stay 2 m apart."""
    spots = _lattice(math.ceil(math.sqrt(2.4 * agents)), 3.5)
    starts = rng.permutation(spots)[:agents] + rng.uniform(-0.5, 0.5, (agents, 2))
    return Layout(Limits(radius=1.0, max_speed=2.5, max_accel=5.0, period=0.1), starts, Reynolds, 50.0)


def rovers(agents: int, rng: np.random.Generator) -> Layout:
    """Each rover tours four way-points on a ring, crossing the middle twice."""
    limits = Limits(radius=0.075, max_speed=0.2, max_accel=0.8, period=0.05)
    ring = max(1.0, 0.5 * agents / math.tau)
    stops = [_circle(agents, ring, turns, 0.03, rng) for turns in (0, 0.5, 0.625, 0.125, 0)]
    seconds = 30 + 2.5 * 5.6 * ring / limits.max_speed
    return Layout(limits, stops[0], KeepRight, seconds, np.stack(stops[1:], axis=1))


def swap(agents: int, rng: np.random.Generator) -> Layout:
    """Robots 1.2 m apart on a circle each drive to the opposite point."""
    limits, ring = Limits(), max(2.0, 1.2 * agents / math.tau)
    starts = _circle(agents, ring, 0, 0.05, rng)
    return Layout(limits, starts, KeepRight, 40 + 2.5 * 2 * ring / limits.max_speed, -starts[:, None])


def yard(agents: int, rng: np.random.Generator) -> Layout:
    """A crowd in a walled yard, among spiky polygons that may overlap."""
    across = math.ceil(math.sqrt(1.5 * agents)) + 2
    spots, edge = _lattice(across, 0.8), 0.4 * across + 0.1
    obstacles = [
        shapely.box(-edge - 0.2, -edge - 0.2, edge + 0.2, edge + 0.2) - shapely.box(-edge, -edge, edge, edge)
    ]
    # A polygon and its clearance cover at most five spots, which leaves enough free.
    for centre in rng.permutation(spots)[: (len(spots) - agents) // 7]:
        obstacles.append(
            shapely.Polygon(centre + _circle(8, 1, rng.random(), 0, rng) * rng.uniform(0.1, 0.8, (8, 1)))
        )
    free = spots[~shapely.dwithin(shapely.union_all(obstacles), shapely.points(spots), 0.3)]
    starts = rng.permutation(free)[:agents] + rng.uniform(-0.03, 0.03, (agents, 2))
    return Layout(Limits(), starts, Random, 30.0, obstacles=tuple(shapely.get_parts(obstacles)))


#: Each study's layout, and its usual number of robots.
LAYOUTS = {"flocking": (flocking, 15), "rovers": (rovers, 4), "swap": (swap, 8), "yard": (yard, 20)}


def _lattice(across: int, spacing: float) -> Floats:
    line = (np.arange(across) - (across - 1) / 2) * spacing
    return np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)


def _circle(count: int, radius: float, turns: float, jitter: float, rng: np.random.Generator) -> Floats:
    angles = math.tau * (np.arange(count) / count + turns)
    points: Floats = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return points + rng.uniform(-jitter, jitter, points.shape)
