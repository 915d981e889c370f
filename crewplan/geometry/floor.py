"""The floor of a room: what a robot's body may cover, where its centre may stand, and the steps between."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.things import Ring

#: How far a robot's centre keeps from the floor's edge: the body's 0.2 m, then margin and tracking error.
CLEARANCE = 0.23
#: The distance between neighbouring cells. Every cell's x and z are multiples of it.
GRID = 0.25

_FRAME = 1.0
_STEPS = ((0, 1), (1, -1), (1, 0), (1, 1))


class Floor:
    """A floor, from its outer edge and then its holes.

    `cells` is an (n, 2) array of the grid points where a robot may stand, sorted by x and then z. `links` is
    an (m, 2) array of the neighbouring cells, diagonals too, between which it may drive straight, each pair
    once. Only the largest linked piece is kept. `obstacles` cover all else within a metre.
    """

    def __init__(self, rings: Sequence[Ring]) -> None:
        self.polygon = shapely.Polygon(rings[0], rings[1:])
        shapely.prepare(self.polygon)
        left, near, right, far = self.polygon.bounds
        frame = shapely.box(left - _FRAME, near - _FRAME, right + _FRAME, far + _FRAME)
        self.obstacles = [shapely.Polygon(frame.exterior, rings[:1]), *map(shapely.Polygon, rings[1:])]
        self.cells, self.links = _largest_piece(*_grid(self.polygon))


def _grid(polygon: shapely.Polygon) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    left, near, right, far = np.array(polygon.bounds) / GRID
    # A spare row and column on each side give every cell eight neighbours to look up.
    xs, zs = (np.arange(np.floor(low) - 1, np.ceil(high) + 2) for low, high in ((left, right), (near, far)))
    points = np.stack(np.meshgrid(xs, zs, indexing="ij"), axis=-1) * GRID + 0.0
    edge = polygon.boundary
    inside = shapely.contains_xy(polygon, points[..., 0], points[..., 1])
    room = np.zeros(inside.shape)
    room[inside] = shapely.distance(edge, shapely.points(points[inside]))
    free = room >= CLEARANCE
    cells, room = points[free], room[free]

    number = np.full(free.shape, -1, dtype=np.intp)
    number[free] = np.arange(len(cells))
    rows, columns = np.nonzero(free)
    links = np.concatenate([np.c_[number[free], number[rows + dx, columns + dz]] for dx, dz in _STEPS])
    links = links[links[:, 1] >= 0]
    # A corner can only come too near the middle of a link if it is near one of the ends too.
    doubtful = room[links].min(axis=1) < np.hypot(CLEARANCE, GRID / np.sqrt(2))
    clear = ~doubtful
    clear[doubtful] = shapely.distance(edge, shapely.linestrings(cells[links[doubtful]])) >= CLEARANCE
    return cells, links[clear]


def _largest_piece(
    cells: NDArray[np.float64], links: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    piece = np.arange(len(cells))
    while np.any(piece[links[:, 0]] != piece[links[:, 1]]):
        np.minimum.at(piece, piece[links], piece[links[:, ::-1]])
        piece = piece[piece]
    kept = piece == np.bincount(piece, minlength=1).argmax()
    number = np.cumsum(kept, dtype=np.intp) - 1
    return cells[kept], number[links[kept[links[:, 0]]]]
