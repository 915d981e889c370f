"""People who walk about a floor. They heed no robot's route, and like to stop in narrow places."""

from collections import deque

import numpy as np

from crewplan.core.errors import InputError
from crewplan.envs.motion.barriers import Points, as_points
from crewplan.geometry.routes import Roadmap
from crewplan.safety import People

#: What the monitors assume of them.
PEOPLE = People()
#: The least and most: a walk's speed in metres a second, and a stop's length in seconds.
_SPEEDS, _STOPS = (0.8, 1.4), (2.0, 6.0)
#: The share of walks that end in a doorway or a gap between furniture.
_TO_A_GAP = 0.3
#: A person stops this far from a robot's centre, and after so many seconds squeezes past it.
_POLITE, _SQUEEZE = 0.5, 1.0
_START_GAP = 0.7


class _Walker:
    def __init__(self, cell: int) -> None:
        self.cell, self.speed, self.pause, self.held_up = cell, 0.0, 0.0, 0.0
        self.route: deque[int] = deque()


class Crowd:
    """`count` people, who start clear of the `robots` and then walk from stop to stop."""

    def __init__(self, roadmap: Roadmap, count: int, robots: Points, rng: np.random.Generator) -> None:
        self._roadmap, self._rng, self._cells = roadmap, rng, as_points(roadmap.cells)
        self._walkers: list[_Walker] = []
        for _ in range(count):
            taken = np.append(robots, [self._cells[walker.cell] for walker in self._walkers])
            free = np.flatnonzero(np.abs(self._cells[:, None] - taken).min(axis=1) > _START_GAP)
            if not len(free):
                raise InputError(
                    f"beside these robots, the room holds {len(self._walkers)} people, not {count}. "
                    "Use fewer of either, or a larger room"
                )
            self._walkers.append(_Walker(int(rng.choice(free))))
        self.places: Points = self._cells[[walker.cell for walker in self._walkers]]
        #: Where someone has come to a stop, since the list was last emptied.
        self.stops: list[complex] = []
        self._gaps = _gaps(roadmap) if count else np.empty(0, np.intp)

    def walk(self, robots: Points, seconds: float) -> None:
        """Move everyone on."""
        for index, walker in enumerate(self._walkers):
            walker.pause -= seconds
            if walker.pause <= 0:
                if not walker.route:
                    self._set_out(walker)
                self.places[index] = self._stride(walker, complex(self.places[index]), robots, seconds)

    def _set_out(self, walker: _Walker) -> None:
        rng, roadmap = self._rng, self._roadmap
        to_a_gap = len(self._gaps) and rng.random() < _TO_A_GAP
        distances = roadmap.distances(int(rng.choice(self._gaps if to_a_gap else len(self._cells))))
        walker.route.append(cell := walker.cell)
        while distances[cell]:
            around = roadmap.around[cell]
            walker.route.append(cell := int(around[(distances[around] + roadmap.lengths[cell]).argmin()]))
        walker.speed = rng.uniform(*_SPEEDS)

    def _stride(self, walker: _Walker, place: complex, robots: Points, seconds: float) -> complex:
        ahead = self._cells[walker.route[0]]
        in_the_way = np.abs(robots - ahead).min() < _POLITE
        walker.held_up = walker.held_up + seconds if in_the_way else 0.0
        if in_the_way and walker.held_up < _SQUEEZE:
            return place
        left = walker.speed * seconds
        while walker.route and abs((ahead := self._cells[walker.route[0]]) - place) <= left:
            left, place, walker.cell = left - abs(ahead - place), ahead, walker.route.popleft()
        if walker.route:
            return complex(place + (ahead - place) * (left / abs(ahead - place)))
        if not in_the_way:  # Nobody lingers on a robot's toes.
            walker.pause = self._rng.uniform(*_STOPS)
            self.stops.append(place)
        return place


def _gaps(roadmap: Roadmap) -> np.ndarray:
    """The cells of passages that are too narrow for two: open ahead and behind, and within a cell's width."""
    open_ = np.isfinite(roadmap.lengths)
    further = open_ & np.take_along_axis(open_[roadmap.around], np.arange(8)[None, :, None], 2)[..., 0]
    narrow = [
        further[:, along] & further[:, along + 4] & ~further[:, across] & ~further[:, across + 4]
        for along, across in ((0, 2), (2, 0))
    ]
    return np.flatnonzero(narrow[0] | narrow[1])
