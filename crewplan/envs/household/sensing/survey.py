"""How much of a room the team has looked at, and where to look next.

This rests on the floor plan and on furniture that the team has seen, so it gives away nothing else.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.steps import SQUARE
from crewplan.core.things import Ring
from crewplan.geometry.jit import compiled
from crewplan.geometry.sight import Floats, Ints, first_views, ground_distances, sight_lines

Bits = NDArray[np.uint64]
#: Which probes a survey has yet to see, and which viewpoints it has visited.
Coverage = tuple[NDArray[np.bool_], NDArray[np.bool_]]

_HEIGHTS = (0.03, 0.6, 1.2)
_MOST_VIEWPOINTS = 48
_VIEWPOINTS_A_ROOM = 14
#: The room counts as looked round once no viewpoint would show this many new probe points.
_WORTH_A_LOOK = 10
#: A metre of driving has to earn this share of the best view's gain.
_GAIN_PER_METRE = 0.02
#: A house has so many corners that some would hide a table. There, each probe on furniture earns a look.
_SURFACE_BONUS = _WORTH_A_LOOK


class Lookouts:
    """Probe points that fill a room, and which of them each viewpoint shows while only walls are known.

    `owners` gives each solid the number of its piece of furniture, or `walls`. In a house of several
    `rooms`, a view counts only for the room that it is taken in, and furniture has probes on top.
    """

    def __init__(
        self, outline: Ring, cells: Floats, solids: Floats, owners: Ints, walls: int, rooms: Sequence[Ring]
    ) -> None:
        self.solids, self.owners, self.walls = solids, owners, walls
        room = shapely.Polygon(outline)
        low_x, low_z, high_x, high_z = np.round(np.array(room.bounds) / SQUARE).astype(int)
        squares = np.mgrid[low_x : high_x + 1, low_z : high_z + 1].reshape(2, -1).T
        shapely.prepare(room)
        kept = shapely.contains_xy(room, squares * SQUARE)
        kept[~kept] = shapely.dwithin(room, shapely.points(squares[~kept] * SQUARE), SQUARE / 2)
        self.squares = squares[kept]
        ground = np.repeat(self.squares * SQUARE, len(_HEIGHTS), axis=0)
        in_the_air = np.column_stack((ground[:, 0], np.tile(_HEIGHTS, len(self.squares)), ground[:, 1]))
        furniture = np.flatnonzero((owners != walls) & bool(rooms))
        tops = [_on_top(self.squares * SQUARE, solids[index]) for index in furniture]
        self.points = np.concatenate([in_the_air, *tops])
        #: What must have been seen for each probe to count: the furniture that it is on, or else the walls.
        self.rests_on = np.repeat([walls, *owners[furniture]], [len(in_the_air), *map(len, tops)])
        self.exempt = np.full((len(self.points), 2), -1, dtype=np.int64)
        self._rooms = shapely.STRtree([shapely.Polygon(ring) for ring in rooms or [outline]])
        shapes = self._rooms.geometries
        #: The bounds of each room, if all are rectangles.
        self._boxes = shapely.bounds(
            shapes if shapely.equals(shapes, shapely.envelope(shapes)).all() else shapes[:0]
        )
        self.room_of_point, room_of_cell = self.rooms_at(self.points[:, ::2]), self.rooms_at(cells)
        inside = shapely.contains_xy(room, self.points[:, ::2])
        self._parts: list[tuple[slice, Ints]] = []
        viewpoints: list[int] = []
        for number in np.unique(room_of_cell):
            here = np.flatnonzero(room_of_cell == number)
            here = here[_spread(cells[here], _VIEWPOINTS_A_ROOM if rooms else _MOST_VIEWPOINTS)]
            rows = slice(len(viewpoints), len(viewpoints) + len(here))
            self._parts.append((rows, np.flatnonzero(inside & (self.room_of_point == number))))
            viewpoints += here.tolist()
        self.cells, self._eyes = np.array(viewpoints), cells[viewpoints]
        self._shadows: dict[int, list[tuple[slice, Bits]]] = {}
        in_the_room = np.zeros((len(viewpoints), len(self.points)), dtype=bool)
        for rows, probes in self._parts:
            in_the_room[rows, probes] = True
        #: A row of bits for each viewpoint.
        self.shows: Bits = _packed(in_the_room)
        self.shade(self.shows, walls)

    def shade(self, shows: Bits, owner: int) -> None:
        """Take out of `shows` the probes that one piece of furniture, or the walls, hide or contain."""
        if owner not in self._shadows:
            self._shadows[owner] = list(self._shadows_of(owner))
        for rows, hidden in self._shadows[owner]:
            shows[rows] &= ~hidden

    def around(self, probes: Ints, places: Floats) -> Ints:
        """Those of the probes that are in the rooms of these places."""
        if len(self._rooms) == 1:
            return probes
        visited = np.zeros(len(self._rooms), bool)
        visited[self.rooms_at(places)] = True
        return probes[visited[self.room_of_point[probes]]]

    def rooms_at(self, places: Floats) -> Ints:
        """Return the number of the room that each place is in, or nearest to."""
        if len(self._rooms) == 1:
            return np.zeros(len(places), dtype=np.int64)
        (xs, zs), (left, near, right, far) = places.T, self._boxes.T[..., None]
        inside = (xs >= left) & (xs <= right) & (zs >= near) & (zs <= far)
        numbers: Ints = np.arange(len(inside)) @ inside
        # The rooms' boxes settle it, but for a place that is in none of them, or in two.
        if (unsure := inside.sum(axis=0) != 1).any():
            numbers[unsure] = self._rooms.query_nearest(shapely.points(places[unsure]), all_matches=False)[1]
        return numbers

    def _shadows_of(self, owner: int) -> Iterator[tuple[slice, Bits]]:
        solids, owners = self.solids[self.owners == owner], self.owners[self.owners == owner]
        top = (solids[:, 1] + solids[:, 4]).max(initial=0)
        for rows, all_probes in self._parts if len(solids) else ():
            probes = all_probes[self.points[all_probes, 1] < top]  # The camera is higher than any probe.
            points = self.points[probes]
            away = ground_distances(points[:, ::2].copy(), solids)
            if owner == self.walls or (away < SQUARE).any():
                buried = ((away == 0) & (abs(points[:, 1:2] - solids[:, 1]) < solids[:, 4])).any(axis=1)
                clear = sight_lines(self._eyes[rows], points, self.exempt[probes], solids, owners)
                hidden = np.zeros((len(clear), len(self.points)), dtype=bool)
                hidden[:, probes] = ~clear | buried
                yield rows, _packed(hidden)


class Survey:
    """A team's or a robot's progress in looking round a room."""

    def __init__(self, lookouts: Lookouts) -> None:
        self._lookouts = lookouts
        self._known = {lookouts.walls}
        self._shows = lookouts.shows.copy()
        self._counted = lookouts.rests_on == lookouts.walls
        self._surfaces = _packed(~self._counted) if not self._counted.all() else None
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
        if lit:
            self._unexplored = self._left = None
        return list(zip(*found[:count].T.tolist(), strict=True)) if count else []

    def revealed(self) -> tuple[tuple[int, int, int], ...]:
        """Return every square that has been looked at, each with tick 0."""
        squares = self._lookouts.squares
        unseen = self._unseen[: len(squares) * len(_HEIGHTS)].reshape(len(squares), -1).all(axis=1)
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
        new = self._shows & _packed(unseen & self._counted)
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
            square = probes[index] // len(_HEIGHTS)
            new = square < len(squares)
            for height in range(len(_HEIGHTS) if new else 0):
                new &= unseen[square * len(_HEIGHTS) + height]
            if new:
                found[count, 0], found[count, 1] = squares[square, 0], squares[square, 1]
                found[count, 2], count = ticks[first[index]], count + 1
            unseen[probes[index]], lit = False, lit + 1
    return lit, count


def _packed(flags: NDArray[np.bool_]) -> Bits:
    """The last axis as bits, in whole words."""
    padded = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 64), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1).view(np.uint64)


def _on_top(ground: Floats, solid: Floats) -> Floats:
    """Return probes just above a solid, unless it is too tall for anything to be looked for there."""
    top = solid[1] + solid[4]
    over = ground[(ground_distances(ground, solid[None])[:, 0] == 0) & (top < _HEIGHTS[-1])]
    return np.column_stack((over[:, 0], np.full(len(over), top + _HEIGHTS[0]), over[:, 1]))


def _spread(cells: Floats, count: int) -> Ints:
    """Cells that lie far apart, by farthest-point sampling from the middle."""
    chosen = [int(np.argmin(np.linalg.norm(cells - cells.mean(axis=0), axis=1)))]
    gaps = np.full(len(cells), np.inf)
    while len(chosen) < min(count, len(cells)):
        gaps = np.minimum(gaps, np.linalg.norm(cells - cells[chosen[-1]], axis=1))
        chosen.append(int(np.argmax(gaps)))
    return np.array(chosen, dtype=np.int64)
