"""The closed loop of a study with robots: sense, request, guard, move, and at the end judge."""

from copy import copy
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

from crewplan.geometry.clearance import count_moving_contacts, measure_clearance
from crewplan.safety.limits import Limits
from crewplan.safety.monitor import Monitor, Takeover
from crewplan.safety.plant import Plant
from crewplan.safety.simplex import Floats
from crewplan.safety.studies.bases import Bases
from crewplan.safety.studies.crowd import PEOPLE, Crowd
from crewplan.safety.studies.layouts import Layout
from crewplan.safety.studies.views import Controller, DiscView, Run


class Guard(Protocol):
    """A `Monitor`, or what stands in its place for comparison."""

    @property
    def on_baseline(self) -> NDArray[np.bool_]: ...

    def filter(
        self,
        positions: Floats,
        velocities: Floats,
        requested: Floats,
        *,
        sensed: tuple[Floats, Floats] | None,
        headings: Floats | None,
        people: Floats | None,
    ) -> Floats: ...


def run_discs(
    layout: Layout, controller: Controller[DiscView], guard: Guard | None, plant: Plant, seed: int
) -> Run:
    """Drive `plant`, which starts at `layout.starts`. Collisions are judged on its true states."""
    limits, robots = layout.limits, len(layout.starts)
    rng, noise = np.random.default_rng([seed, 1]), np.random.default_rng([seed, 2])
    tour = None if layout.waypoints is None else _Tour(layout.waypoints, limits.radius / 2)
    bases = Bases(plant, layout.bodies, np.arctan2(-layout.starts[:, 1], -layout.starts[:, 0]))
    crowd = Crowd(layout.people, layout.starts, np.random.default_rng([seed, 3]))
    held, takeovers = [np.zeros(robots, dtype=bool)], list[Takeover]()
    for tick in range(max(1, round(layout.seconds / limits.period))):
        measured, sensed = _sense(plant, limits, noise)
        people = crowd.paths[-1] + limits.position_error * _directions(noise, crowd.paths[-1].shape)
        view = DiscView(
            tick * limits.period, measured.copy(), plant.velocities.copy(), tour.goals if tour else None,
            held[-1].copy(), limits, rng, bases.wheeled.copy(), copy(bases.headings), people.copy(),
        )  # fmt: skip
        commands = np.array(controller.act(view), dtype=float)
        if guard is not None:
            seen = people if layout.people else None
            commands = guard.filter(
                measured, plant.velocities, commands, sensed=sensed, headings=bases.headings, people=seen
            )
        held.append(held[0] if guard is None else guard.on_baseline)
        takeovers += guard.takeovers if isinstance(guard, Monitor) else []
        bases.send(commands)
        if layout.people:
            crowd.walk(plant.positions, limits.period)
        if tour and tour.finished(plant.positions, (tick + 1) * limits.period):
            break

    samples = np.array(bases.positions), np.array(bases.velocities), limits.period / bases.parts
    clearance = measure_clearance(*samples, limits.radius, layout.obstacles)
    walks, hits = np.array(crowd.paths) if layout.people else None, 0
    figures = {"min_separation": clearance.min_separation, "required_separation": 2 * limits.radius}
    if tour:
        figures |= tour.figures(layout.starts, limits.max_speed)
    if walks is not None:
        between = make_interp_spline(np.arange(len(walks)) * bases.parts, walks, k=1)(
            np.arange(len(samples[0]))
        )
        figures["people_hit"] = hits = count_moving_contacts(*samples, between, limits.radius + PEOPLE.radius)
    if plant.contacts is not None:
        figures["contacts"] = plant.contacts
    return Run(
        period=limits.period,
        violations=clearance.collisions + hits,
        on_baseline=np.array(held[1:]),
        watched=clearance.separations.reshape(-1, bases.parts).min(axis=1, keepdims=True),
        bounds=(2 * limits.radius, None),
        figures=figures,
        paths=samples[0][:: bases.parts],
        waypoints=layout.waypoints,
        obstacles=layout.obstacles,
        people=walks,
        takeovers=takeovers if isinstance(guard, Monitor) else None,
    )


def _sense(
    plant: Plant, limits: Limits, rng: np.random.Generator
) -> tuple[Floats, tuple[Floats, Floats] | None]:
    """Each robot's own fix, and its state as others measure it. Every error is as large as it may be."""
    if not (limits.position_error or limits.velocity_error):
        return plant.positions, None
    own, seen, speed = _directions(rng, (3, *plant.positions.shape))
    sensed = plant.positions + limits.position_error * seen, plant.velocities + limits.velocity_error * speed
    return plant.positions + limits.position_error * own, sensed


def _directions(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    vectors = rng.normal(size=shape)
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths


class _Tour:
    """Each robot's progress along its way-points."""

    def __init__(self, waypoints: Floats, tolerance: float) -> None:
        self._waypoints, self._tolerance = waypoints, tolerance
        self._reached = np.zeros(len(waypoints), dtype=int)
        self._arrival = np.full(len(waypoints), np.nan)

    @property
    def goals(self) -> Floats:
        last = self._waypoints.shape[1] - 1
        goals: Floats = self._waypoints[np.arange(len(self._reached)), np.minimum(self._reached, last)]
        return goals

    def finished(self, positions: Floats, time: float) -> bool:
        """Take note of arrivals, and say whether every robot has now made its last."""
        under_way = np.isnan(self._arrival)
        self._reached += under_way & (np.hypot(*(self.goals - positions).T) <= self._tolerance)
        self._arrival[under_way & (self._reached == self._waypoints.shape[1])] = time
        return not np.isnan(self._arrival).any()

    def figures(self, starts: Floats, max_speed: float) -> dict[str, float | None]:
        legs = np.diff(self._waypoints, axis=1, prepend=starts[:, None])
        ratios = self._arrival / (np.linalg.norm(legs, axis=2).sum(axis=1) / max_speed)
        arrived = ~np.isnan(ratios)
        return {
            "waypoints": self._waypoints[..., 0].size,
            "waypoints_reached": int(self._reached.sum()),
            "arrived": int(arrived.sum()),
            "time_ratio": float(ratios[arrived].mean()) if arrived.any() else None,
        }
