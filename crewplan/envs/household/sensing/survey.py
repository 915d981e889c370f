"""How much of a room the team has looked at, and where to look next.

This rests on the floor plan and on furniture that the team has seen, so it gives away nothing else.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from crewplan.envs.household.sensing.lookouts import HEIGHTS, Bits, Lookouts, packed
from crewplan.geometry.jit import compiled
from crewplan.geometry.sight import Floats, Ints
from crewplan.geometry.views import first_views

#: Which probes a survey has yet to see, and which viewpoints it has visited.
Coverage = tuple[NDArray[np.bool_], NDArray[np.bool_]]

#: The room counts as looked round once no viewpoint would show this many new probe points.
_WORTH_A_LOOK = 10
#: A metre of driving has to earn this share of the best view's gain.
_GAIN_PER_METRE = 0.02
#: A house has so many corners that some would hide a table. There, each probe on furniture earns a look.
_SURFACE_BONUS = _WORTH_A_LOOK


class Survey:
    """A team's or a robot's progress in looking round a room."""

    def __init__(self, lookouts: Lookouts) -> None:
        self._lookouts = lookouts
        self._known = {lookouts.walls}
        self._shows = lookouts.shows.copy()
        self._counted = lookouts.rests_on == lookouts.walls
        self._surfaces = packed(~self._counted) if not self._counted.all() else None
        self._unseen = np.ones(len(lookouts.points), dtype=bool)
        self._unswept = self._unseen.copy()
        self._visited = np.zeros(len(lookouts.cells), dtype=bool)
        #: The solids that are known, and their owners.
        walls = lookouts.owners == lookouts.walls
        self._in_the_way = lookouts.solids[walls], lookouts.owners[walls]
        #: The runs of views that can show nothing more, until further furniture is known.
        self._taken: set[bytes] = set()
        self._unexplored: float | None = None
        #: The probes that count, and that some viewpoint shows.
        self._showable: NDArray[np.bool_] | None = None
        #: The probes that count, and are unseen.
        self._left: Ints | None = None

    def add_furniture(self, owners: Iterable[int]) -> None:
        """Take account of the bulk of furniture that the team has seen."""
        room, new = self._lookouts, set(owners) - self._known
        if not new:
            return
        for owner in new:
            room.shade(self._shows, owner)
        self._known |= new
        known = np.zeros(room.walls + 1, bool)
        known[list(self._known)] = True
        self._counted, solids = known[room.rests_on], known[room.owners]
        self._in_the_way = room.solids[solids], room.owners[solids]
        self._taken, self._unexplored, self._showable, self._left = set(), None, None, None

    def look(self, views: Floats, ticks: Ints) -> list[tuple[int, int, int]]:
        """Take in a robot's views. Returns the squares first looked at, each with its tick."""
        if (run := views.tobytes()) in self._taken:
            return []
        if len(views) <= 2:  # A robot that stands still. Longer runs seldom come again.
            self._taken.add(run)
        room = self._lookouts
        if self._left is None:
            self._left = (self._unseen & self._counted).nonzero()[0]
        probes = room.around(self._left, views[:, :2])
        first = first_views(views, room.points, room.exempt, probes, probes + 1, *self._in_the_way)
        found = np.empty((len(probes), 3), np.int64)
        lit, count = _mark_seen(probes, first, ticks, self._unseen, room.squares, found)
        if lit:  # Seeing more cannot make another look worth while.
            self._left, self._unexplored = None, 0.0 if self._unexplored == 0 else None
        return list(zip(*found[:count].T.tolist(), strict=True)) if count else []

    def revealed(self) -> tuple[tuple[int, int, int], ...]:
        """Return every square that has been looked at, each with tick 0."""
        squares = self._lookouts.squares
        unseen = self._unseen[: len(squares) * len(HEIGHTS)].reshape(len(squares), -1).all(axis=1)
        return tuple((i, j, 0) for i, j in squares[~unseen].tolist())

    def progress(self) -> str:
        """Return which probes are still unseen, as text for `resume`."""
        return np.packbits(self._unseen).tobytes().hex()

    def resume(self, progress: str) -> None:
        """Go on from an earlier survey of this room. If that had other probes, the team looks round anew."""
        if len(progress) == len(self.progress()):
            self._unseen = self._unpacked(np.frombuffer(bytes.fromhex(progress), np.uint8))
            self._unexplored = self._left = None

    def coverage(self) -> Coverage:
        return self._unseen.copy(), self._visited.copy()

    def add_coverage(self, coverage: Coverage) -> None:
        """Count as looked at what another survey has covered."""
        self._unseen &= coverage[0]
        self._visited |= coverage[1]
        self._unexplored = self._left = None

    def unexplored(self) -> float:
        if self._unexplored is None:
            self._unexplored = self._share_unseen()
        return self._unexplored

    def _share_unseen(self) -> float:
        if self._gains(self._unseen).max() < _WORTH_A_LOOK:
            return 0.0
        if self._showable is None:
            self._showable = self._unpacked(np.bitwise_or.reduce(self._shows)) & self._counted
        share = np.count_nonzero(self._unseen & self._showable) / np.count_nonzero(self._showable)
        return max(round(float(share), 3), 0.001)

    def choose_viewpoints(self, distances: list[Floats]) -> list[int]:
        """Choose a cell for each explorer, given its route lengths, so that together they see the most."""
        chosen: list[int] = []
        unseen, self._unexplored = self._unseen.copy(), None
        for route_lengths in distances:
            if self._visited.all():
                self._visited[:] = False
            gains = self._gains(unseen)
            if gains.max() < _WORTH_A_LOOK:
                # Things get moved, so a second look goes where the last viewpoints showed least.
                gains = _WORTH_A_LOOK * gains + self._gains(self._unswept)
            worth = gains / max(gains.max(), 1) - _GAIN_PER_METRE * route_lengths[self._lookouts.cells]
            best = int(np.argmax(worth - 10 * self._visited))
            self._visited[best] = True
            not_shown = ~self._unpacked(self._shows[best])
            unseen &= not_shown
            self._unswept &= not_shown
            if self._gains(self._unswept).max() < _WORTH_A_LOOK:
                self._unswept = not_shown
            chosen.append(int(self._lookouts.cells[best]))
        return chosen

    def _unpacked(self, bits: Bits) -> np.ndarray:
        return np.unpackbits(bits.view(np.uint8), count=len(self._unseen)).view(bool)

    def _gains(self, unseen: np.ndarray) -> Ints:
        """Return how much of what is unseen each viewpoint not yet visited would show."""
        new = self._shows & packed(unseen & self._counted)
        gains: Ints = np.bitwise_count(new).sum(axis=1, dtype=np.int64)
        if self._surfaces is not None:
            gains += _SURFACE_BONUS * np.bitwise_count(new & self._surfaces).sum(axis=1, dtype=np.int64)
        return gains * ~self._visited


@compiled
def _mark_seen(
    probes: Ints, first: Ints, ticks: Ints, unseen: NDArray[np.bool_], squares: Ints, found: Ints
) -> tuple[int, int]:
    """Tick off the probes that have a `first` view. Returns their count, and that of the squares `found`."""
    lit = count = 0
    for index in range(len(probes)):
        if first[index] >= 0:
            # A square is revealed by the first of its probes to be lit.
            square = probes[index] // len(HEIGHTS)
            new = square < len(squares)
            for height in range(len(HEIGHTS) if new else 0):
                new &= unseen[square * len(HEIGHTS) + height]
            if new:
                found[count, 0], found[count, 1] = squares[square, 0], squares[square, 1]
                found[count, 2], count = ticks[first[index]], count + 1
            unseen[probes[index]], lit = False, lit + 1
    return lit, count
