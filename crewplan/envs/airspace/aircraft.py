"""One drone's autopilot: the flight that it follows, and its account of the work done."""

from collections.abc import Iterator, Mapping

import numpy as np

from crewplan.core.missions import Drone, Task, Trouble
from crewplan.geometry.flights import DRIFT, Flight, Floats, Move, Work

#: Work counts only while the drone is within this many metres of its course.
_ON_COURSE = 4 * DRIFT


class Aircraft:
    def __init__(self, drone: Drone, tasks: Mapping[str, Task]) -> None:
        self.drone, self._tasks = drone, tasks
        self.flight: Flight = ()
        self.flown_s = 0.0
        self.trouble: Trouble | None = None
        #: The deliveries on board.
        self.parcels: list[str] = []
        self.heading = 0.0
        self._rest = np.array([*drone.home, 0.0])

    def is_aloft(self, now: float) -> bool:
        return any(
            move.start_s < now < move.end_s or move.end_s == now < self.flight[-1].end_s
            for move in self.flight
        )

    def next_end(self, now: float) -> float | None:
        """The time at which the drone next finishes a leg, or else lands."""
        ends = [move.end_s for move in self.flight if move.leg and not move.braking]
        return next((end for end in [*ends, *(move.end_s for move in self.flight[-1:])] if end > now), None)

    def course(self, times: Floats) -> tuple[Floats, Floats]:
        """The drone's planned position and velocity at each time."""
        positions, velocities = np.tile(self._rest, (len(times), 1)), np.zeros((len(times), 3))
        for move in self._during(times):
            begun = times >= move.start_s
            positions[begun], velocities[begun] = move.state(times[begun])
        self._rest = positions[-1]
        return positions, velocities

    def account(self, times: Floats, errors: Floats) -> list[Work]:
        """Count the time flown, and report the work. `errors` are its distances from its course."""
        done = []
        for move in self._during(times):
            began, ended = max(move.start_s, float(times[0])), min(move.end_s, float(times[-1]))
            self.flown_s += ended - began
            if move.start[2] == 0:
                self._load_parcels()
            steady = errors[(times >= began) & (times <= ended)].max(initial=0) <= _ON_COURSE
            if not (move.task and move.leg and steady and ended > began):
                continue
            kind = self._tasks[move.task].kind
            if kind != "survey":
                if ended < move.end_s or (kind == "deliver" and move.task not in self.parcels):
                    continue
                began, self.parcels = move.start_s, [name for name in self.parcels if name != move.task]
            start, end = map(tuple, move.state([began, ended])[0].tolist())
            done.append(Work(move.task, move.leg, self.drone.id, start, end, began, ended))
        return done

    def _during(self, times: Floats) -> Iterator[Move]:
        return (move for move in self.flight if move.start_s < times[-1] and move.end_s > times[0])

    def _load_parcels(self) -> None:
        tasks = (self._tasks[move.task] for move in self.flight if move.task)
        self.parcels = list(dict.fromkeys([*self.parcels, *(t.id for t in tasks if t.kind == "deliver")]))
