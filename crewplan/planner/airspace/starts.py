"""Where each drone's next flight begins."""

from dataclasses import dataclass

import numpy as np

from crewplan.core.missions import Drone, Mitigation, Spot
from crewplan.geometry.flights import ACCEL, Flight, Move


@dataclass(frozen=True)
class Start:
    drone: Drone
    #: Where and when it is next at rest.
    spot: Spot
    free_at: float
    #: The seconds that it can fly from then, with its reserve untouched.
    endurance: float
    #: How it comes to rest.
    brake: Flight = ()
    #: The task that it is in the middle of.
    task: str | None = None
    #: What it must do, if it is in trouble.
    mitigation: Mitigation | None = None

    @property
    def landing(self) -> Spot:
        """Where the drone will land: at home, unless it has already come down elsewhere."""
        return self.spot if self.spot[2] == 0 else (*self.drone.home, 0.0)

    @property
    def grounded(self) -> bool:
        return self.spot[2] == 0 and not self.brake


def start_of(
    drone: Drone, flight: Flight, now: float, flown_s: float, mitigation: Mitigation | None
) -> Start:
    """Find where a drone's next flight begins. In the air it brakes, still sweeping if not in trouble."""
    left = drone.usable_s - flown_s
    move = next((move for move in flight if move.start_s <= now < move.end_s), None)
    if move is None or (move.start[2] == 0 and now == move.start_s):
        landed = flight and now >= flight[-1].end_s
        return Start(
            drone, flight[-1].end if landed else (*drone.home, 0.0), now, left, mitigation=mitigation
        )
    position, velocity = move.state(now)
    seconds = float(np.linalg.norm(velocity)) / ACCEL
    x, y, z = position.tolist()
    stop_x, stop_y, stop_z = (position + velocity * seconds / 2).tolist()
    stop = stop_x, stop_y, stop_z if stop_z > 1e-6 else 0.0
    work = (None, None) if mitigation else (move.task, move.leg)
    brake = (Move((x, y, z), stop, now, seconds, *work, braking=True),) if seconds > 1e-6 else ()
    last = next((each for each in flight[::-1] if each.task and each.start_s <= now), None)
    task = last.task if last and last.end[2] == stop[2] and not mitigation else None
    return Start(drone, stop, now + seconds, left - seconds, brake, task, mitigation)
