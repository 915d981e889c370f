"""The floor of a room: what a robot's body may cover, where its centre may stand, and the steps between."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import cast

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.core.things import Ring

#: How far a robot's centre keeps from the floor's edge: the body's 0.2 m, then margin and tracking error.
CLEARANCE = 0.23
#: The distance between neighbouring cells. Every cell's x and z are multiples of it.
GRID = 0.25

_FRAME = 1.0
_TOO_NEAR = np.nextafter(CLEARANCE, 0)
_STEPS = ((0, 1), (1, -1), (1, 0), (1, 1))


class Floor:
    """A floor, from its outer edge and then its holes.

    `cells` is an (n, 2) array of the grid points where a robot may stand, sorted by x and then z. `links` is
    an (m, 2) array of the neighbouring cells, diagonals too, between which it may drive straight, each pair
    once. Only the largest linked piece is kept. `obstacles` cover all else within a metre.
    """

    def __init__(self, rings: Sequence[Ring]) -> None:
        self.polygon = shapely.Polygon(np.array(rings[0]), [np.array(ring) for ring in rings[1:]])
        shapely.prepare(self.polygon)
        self.cells, self.links = _cells_and_links(self.polygon.wkb)

    @cached_property
    def obstacles(self) -> list[shapely.Polygon]:
        left, near, right, far = self.polygon.bounds
        frame = shapely.box(left - _FRAME, near - _FRAME, right + _FRAME, far + _FRAME)
        edge, *holes = shapely.get_rings(self.polygon)
        return [shapely.Polygon(frame.exterior, [edge]), *map(shapely.Polygon, holes)]


@lru_cache(maxsize=64)
def _cells_and_links(wkb: bytes) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """A house's builder, its room and its planner all ask for one floor, and share these arrays."""
    return _largest_piece(*_grid(cast(shapely.Polygon, shapely.from_wkb(wkb))))


def _grid(polygon: shapely.Polygon) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    left, near, right, far = np.array(polygon.bounds) / GRID
    # A spare row and column on each side give every cell eight neighbours to look up.
    xs, zs = (np.arange(np.floor(low) - 1, np.ceil(high) + 2) for low, high in ((left, right), (near, far)))
    points = np.stack(np.meshgrid(xs, zs, indexing="ij"), axis=-1) * GRID + 0.0
    edge = polygon.boundary
    shapely.prepare([polygon, edge])
    free = shapely.contains_xy(polygon, points[..., 0], points[..., 1])
    # A corner can only come too near the middle of a link if it is near one of the ends too.
    cramped = free & _beside_edges(polygon, xs * GRID, zs * GRID, np.hypot(CLEARANCE, GRID / np.sqrt(2)))
    free[cramped] = ~shapely.dwithin(edge, shapely.points(points[cramped]), _TOO_NEAR)
    cells = points[free]

    number = np.full(free.shape, -1, dtype=np.intp)
    number[free] = np.arange(len(cells))
    rows, columns = np.nonzero(free)
    links = np.concatenate([np.c_[number[free], number[rows + dx, columns + dz]] for dx, dz in _STEPS])
    links = links[links[:, 1] >= 0]
    doubtful = cramped[free][links].any(axis=1)
    clear = ~doubtful
    clear[doubtful] = ~shapely.dwithin(edge, shapely.linestrings(cells[links[doubtful]]), _TOO_NEAR)
    return cells, links[clear]


def _beside_edges(
    polygon: shapely.Polygon, xs: NDArray[np.float64], zs: NDArray[np.float64], reach: float
) -> NDArray[np.bool_]:
    """Which grid points are within `reach` of the box round some edge, along both axes."""
    beside = np.zeros((len(xs), len(zs)), bool)
    for ring in shapely.get_rings(polygon):
        corners = shapely.get_coordinates(ring)
        low, high = (
            np.minimum(corners[:-1], corners[1:]) - reach,
            np.maximum(corners[:-1], corners[1:]) + reach,
        )
        across, along = xs.searchsorted((low[:, 0], high[:, 0])), zs.searchsorted((low[:, 1], high[:, 1]))
        for left, right, near, far in zip(*across.tolist(), *along.tolist(), strict=True):
            beside[left:right, near:far] = True
    return beside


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
