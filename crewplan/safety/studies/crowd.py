"""The people of a study. They heed nothing, and walk through obstacles and robots alike."""

import numpy as np

from crewplan.safety.limits import People
from crewplan.safety.simplex import Floats

PEOPLE = People()
#: How often a person picks a new errand, on average, in seconds.
_ERRAND = 4.0


class Crowd:
    """Each person goes at top speed to a random spot near the robots' starts, or chases a robot."""

    def __init__(self, people: int, starts: Floats, rng: np.random.Generator) -> None:
        self._rng, self._area = rng, (starts.min(axis=0) - 2, starts.max(axis=0) + 2)
        self.paths = [rng.uniform(*self._area, (people, 2))]
        self._spots, self._chased = self.paths[0].copy(), np.full(people, -1)

    def walk(self, robots: Floats, period: float) -> None:
        rng, positions = self._rng, self.paths[-1]
        bored = np.flatnonzero(rng.random(len(positions)) < period / _ERRAND)
        self._spots[bored] = rng.uniform(*self._area, (len(bored), 2))
        self._chased[bored] = np.where(
            rng.random(len(bored)) < 1 / 3, rng.integers(len(robots), size=len(bored)), -1
        )
        ahead = np.where(self._chased[:, None] >= 0, robots[self._chased], self._spots) - positions
        self.paths.append(
            positions + ahead / np.maximum(np.hypot(*ahead.T) / (PEOPLE.max_speed * period), 1)[:, None]
        )
