"""Book the drones' routes in turn, each avoiding those booked before it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crewplan.geometry.flights import DRIFT, Flight, Move, move_time
from crewplan.planner.airspace.problem import Variant, Workload
from crewplan.planner.airspace.routing import Timing
from crewplan.planner.airspace.timetable import UntimedMove, timetable
from crewplan.planner.airspace.volumes import Bookings

#: A drone in the air keeps its place for this long, in which to get out of the way of those booked first.
_GRACE_S = 10.0
#: Times that the booking is repeated, as delays pass from tasks to those that wait for them.
_KNOCK_ONS = 6
#: Levels to try, from the transit height up.
_RUNGS = 8
#: Before take-off, a mission this small also tries changes to the way out or back alone.
_FEW_LEGS = 20

Routes = list[list[int]]


@dataclass(frozen=True)
class Setback:
    """Why a drone's route cannot be flown as it stands."""

    drone: int
    #: The leg that is blocked or late, if the drone has any.
    leg: int | None
    #: Seconds by which the flight would outlast the battery.
    excess: float = 0.0
    #: The flight, if it is at least clear of all others.
    flight: Flight = ()


class Booker:
    def __init__(self, load: Workload, apart: bool) -> None:
        self._load, self._apart = load, apart
        self._variants = _variants(load)

    def book(self, routes: Routes, timing: Timing, order: Sequence[int]) -> dict[int, Flight] | Setback:
        p = self._load.problem
        # By drone and task: when its part ends. Estimates stand in for flights that are not yet booked.
        ends = np.zeros((len(routes), len(p.waits)))
        for drone, route in enumerate(routes):
            np.maximum.at(ends[drone], p.task[route], timing.leg_end[np.array(route, int) // 2])
            self._note_ends(self._load.starts[drone].brake, ends[drone])
        for _ in range(_KNOCK_ONS):
            bookings, flights = self.holding(), {}
            for drone in order:
                flight = self.fly(drone, routes[drone], self._ready(ends, drone), bookings)
                if isinstance(flight, Setback):
                    return flight
                bookings.book(self._load.starts[drone].drone.id, flight)
                flights[drone] = flight
                ends[drone] = 0
                self._note_ends(flight, ends[drone])
            if (early := self._out_of_order(flights, ends)) is None:
                return flights
        assert early is not None
        return early

    def holding(self) -> Bookings:
        """Make bookings in which each airborne drone has room to stop and wait a little."""
        bookings = Bookings(self._load.mission, self._apart)
        for start in self._load.starts:
            if not start.grounded:
                wait = Move(start.spot, start.spot, start.free_at, _GRACE_S)
                bookings.book(start.drone.id, [*start.brake, wait])
        return bookings

    def fly(self, drone: int, route: list[int], ready: np.ndarray, bookings: Bookings) -> Flight | Setback:
        """Return the flight of the route's variant that lands first, or why there is none."""
        start = self._load.starts[drone]
        if start.spot[2] == 0 and not route:
            return start.brake
        if start.mitigation == "land" and (landing := self.land(drone, bookings)):
            return landing
        best, setbacks = None, []
        paths = [self._load.path(drone, route, Variant())]
        for number, path in enumerate(paths):
            if best and start.free_at + _seconds(path) > best[-1].end_s - 1:
                break
            flight = self._time(drone, route, path, ready, bookings)
            if isinstance(flight, Setback):
                setbacks.append(flight)
            elif not best or flight[-1].end_s < best[-1].end_s:
                best = flight
            if not number and not (best and best[-1].end_s < start.free_at + _seconds(path) + 1):
                paths += sorted(
                    (self._load.path(drone, route, variant) for variant in self._variants), key=_seconds
                )
        return best or min(setbacks, key=lambda setback: (not setback.flight, setback.excess))

    def land(self, drone: int, bookings: Bookings) -> Flight:
        """Return a flight straight down, or no flight if the way is blocked."""
        start = self._load.starts[drone]
        down = Move(start.spot, (*start.spot[:2], 0.0), 0.0, move_time(start.spot[2], start.drone.climb_mps))
        landing = timetable(start.drone.id, [UntimedMove(down)], start.free_at, bookings)
        return () if isinstance(landing, int) else start.brake + landing

    def _time(
        self, drone: int, route: list[int], path: list[Move], ready: np.ndarray, bookings: Bookings
    ) -> Flight | Setback:
        start, p = self._load.starts[drone], self._load.problem
        stages = [self._stage(move, ready) for move in path]
        timed = timetable(start.drone.id, stages, start.free_at, bookings)
        if start.grounded and not isinstance(timed, int) and self._waits_for_a_zone(timed):
            # No flight lands sooner, so one that the battery lasts for cannot leave before this.
            launch = max(timed[-1].end_s - start.endurance, start.free_at)
            if launch > timed[0].start_s and _seconds(path) <= start.endurance:
                timed = timetable(start.drone.id, stages, launch, bookings)
        last = route[-1] // 2 if route else None
        if isinstance(timed, int):
            return Setback(
                drone, next((self._load.leg_numbers[move.leg] for move in path[timed:] if move.leg), last)
            )
        for move in timed:
            if move.leg and move.end_s > p.deadline[self._load.leg_numbers[move.leg]]:
                return Setback(drone, self._load.leg_numbers[move.leg])
        excess = timed[-1].end_s - timed[0].start_s - start.endurance
        return Setback(drone, last, excess, start.brake + timed) if excess > 0 else start.brake + timed

    def _waits_for_a_zone(self, flight: Flight) -> bool:
        """Whether a zone closes and opens again while the flight is in the air."""
        hours = (zone.active_s for zone in self._load.mission.zones if zone.active_s)
        return any(flight[0].start_s < closes and opens < flight[-1].end_s for closes, opens in hours)

    def _stage(self, move: Move, ready: np.ndarray) -> UntimedMove:
        if not (move.leg and move.task):
            return UntimedMove(move)
        p, task = self._load.problem, self._load.task_numbers[move.task]
        awaited = p.waits[:, task].any()
        return UntimedMove(
            move, ready[task], -math.inf if awaited else p.deadline[self._load.leg_numbers[move.leg]]
        )

    def _ready(self, ends: np.ndarray, drone: int) -> np.ndarray:
        """By task: when the other drones have finished all that it waits for."""
        others = np.delete(ends, drone, axis=0).max(axis=0, initial=0)
        ready: np.ndarray = (self._load.problem.waits * others).max(axis=1)
        return ready

    def _note_ends(self, flight: Flight, ends: np.ndarray) -> None:
        for move in flight:
            if move.task:
                task = self._load.task_numbers[move.task]
                ends[task] = max(ends[task], move.end_s + 0.5)

    def _out_of_order(self, flights: dict[int, Flight], ends: np.ndarray) -> Setback | None:
        for drone, flight in flights.items():
            ready = self._ready(ends, drone)
            for move in flight:
                working = move.leg and move.task and not move.braking
                if working and move.start_s < ready[self._load.task_numbers[str(move.task)]] - 0.1:
                    return Setback(drone, self._load.leg_numbers[str(move.leg)])
        return None


def _variants(load: Workload) -> list[Variant]:
    mission = load.mission
    step = mission.separation.vertical_m + 2 * DRIFT
    ladder = mission.transit_m + step * np.arange(_RUNGS)
    levels: list[float] = []
    top = mission.ceiling_m - DRIFT
    for level in sorted({*ladder.tolist(), *(task.alt_m + step for task in mission.tasks), top}):
        if mission.transit_m <= level <= top and (not levels or level >= levels[-1] + step / 2):
            levels.append(level)
    variants = [Variant(level) for level in levels]
    if load.now == 0 and len(load.legs) <= _FEW_LEGS:
        for where in ("out", "back"):
            variants += [Variant(level, where=where) for level in levels[:3]]
            variants += [Variant(swerve=angle, where=where) for angle in (-0.7, 0.7)]
    return variants


def _seconds(path: list[Move]) -> float:
    return sum(move.duration for move in path)
