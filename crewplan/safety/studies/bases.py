"""The robots' bases in a study: commands act late, the motors have limits, and some robots are on wheels."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from crewplan.safety.kernel.motors import saturate
from crewplan.safety.limits import Limits
from crewplan.safety.plant import Plant
from crewplan.safety.simplex import Floats

#: With wheels, each period is recorded in this many parts, which are parabolas to within micrometres.
PARTS = 4


class Bases:
    """Drives `plant`, and records its states. The bodies differ only in drive and delay."""

    def __init__(self, plant: Plant, bodies: Sequence[Limits], headings: Floats) -> None:
        self._plant, self._limits = plant, bodies[0]
        self._delays = np.array([own.delay for own in bodies])
        kept = int(self._delays.max()) + 1
        self._sent = deque([np.zeros_like(plant.positions)] * kept, kept)
        self.wheeled = np.array([own.drive == "wheels" for own in bodies])
        #: None if no robot is on wheels.
        self.headings = headings if self.wheeled.any() else None
        self.parts = PARTS if self.wheeled.any() else 1
        self.positions, self.velocities = [plant.positions], [plant.velocities]

    def send(self, commands: Floats) -> None:
        """Queue `commands`, and let a period pass."""
        self._sent.appendleft(commands)
        late = len(self._sent) > 1
        due = np.array(self._sent)[self._delays, np.arange(len(commands))] if late else commands
        limits, accels = self._limits, due.copy()
        saturate(accels, self._plant.velocities, limits.max_speed, limits.max_accel, limits.period)
        if self.headings is None:
            self._plant.advance(accels)
            self._record()
            return
        velocity_at = self._roll(self.headings, due, accels)
        for part in range(PARTS):
            self._plant.follow(velocity_at, part * limits.period / PARTS, (part + 1) * limits.period / PARTS)
            self._record()

    def _roll(self, headings: Floats, due: Floats, accels: Floats) -> Callable[[float], Floats]:
        """Turn the wheeled robots through a period, and return every robot's velocity during it."""
        limits, start = self._limits, self._plant.velocities
        speed = start[:, 0] * np.cos(headings) + start[:, 1] * np.sin(headings)
        target = np.clip(
            np.where(np.isfinite(due[:, 0]), due[:, 0], speed), -limits.max_speed, limits.max_speed
        )
        change = np.clip(target - speed, -limits.max_accel * limits.period, limits.max_accel * limits.period)
        turn = np.clip(
            np.where(np.isfinite(due[:, 1]), due[:, 1], 0), -limits.max_turn_rate, limits.max_turn_rate
        )
        self.headings = headings + self.wheeled * turn * limits.period

        def velocity_at(time: float) -> Floats:
            angle, pace = headings + turn * time, speed + change * (time / limits.period)
            rolling = np.column_stack([pace * np.cos(angle), pace * np.sin(angle)])
            return np.where(self.wheeled[:, None], rolling, start + accels * time)

        return velocity_at

    def _record(self) -> None:
        self.positions.append(self._plant.positions)
        self.velocities.append(self._plant.velocities)
