"""Obstacles as the kernel reads them: edges, listed by cell."""

from collections.abc import Iterable

import numpy as np
import shapely

from crewplan.core.errors import InputError
from crewplan.safety.kernel.cells import new_cells, sort_into_cells
from crewplan.safety.kernel.tables import HALF, MIDDLE, SEGMENT_COLUMNS, Edges
from crewplan.safety.limits import LARGEST
from crewplan.safety.simplex import Floats

#: Cells grow beyond what a robot needs only when the edges would fill more than this many.
_MOST_PIECES = 200_000


class Obstacles:
    """Polygons that robots keep out of. `reach` is how far from a segment's middle an edge can matter."""

    def __init__(self, obstacles: Iterable[shapely.Geometry] | shapely.Geometry, reach: float) -> None:
        self._polygons, shape = shapely.get_parts(_as_shapes(obstacles), return_index=True)
        rings, polygon = shapely.get_rings(self._polygons, return_index=True)
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        if not (np.abs(corners) <= LARGEST).all():
            raise InputError(f"an obstacle's corners must be numbers within {LARGEST:g} m of the origin")
        joined = ring[:-1] == ring[1:]
        first, span = corners[:-1][joined], np.diff(corners, axis=0)[joined]
        #: For each edge, its obstacle's place among those given.
        self.owners = shape[polygon[ring[:-1][joined]]]

        # An edge is listed under the middle of each of its pieces, and a cell covers reach plus half a piece.
        lengths = np.hypot(*span.T)
        piece = max(reach, float(lengths.sum()) / _MOST_PIECES)
        pieces = (lengths // piece).astype(np.int64) + 1
        edge = np.repeat(np.arange(len(pieces)), pieces)
        along = (np.arange(len(edge)) - (np.cumsum(pieces) - pieces)[edge] + 0.5) / pieces[edge]
        cells = new_cells(len(edge), 2, reach + piece / 2)
        sort_into_cells(first[edge] + along[:, None] * span[edge], cells, np.empty_like(edge))

        table = np.zeros((len(span), SEGMENT_COLUMNS))
        table[:, MIDDLE : MIDDLE + 2], table[:, HALF : HALF + 2] = first + span / 2, span / 2
        self.edges = Edges(table, cells._replace(order=edge[cells.order]), np.zeros(len(span) + 1, np.int64))

    def first_inside(self, positions: Floats) -> int | None:
        """The first robot whose centre is in an obstacle."""
        inside = shapely.STRtree(self._polygons).query(shapely.points(positions[:, :2]), "intersects")[0]
        return int(inside[0]) if len(inside) else None


def _as_shapes(obstacles: Iterable[shapely.Geometry] | shapely.Geometry) -> np.ndarray:
    shapes = list(obstacles) if isinstance(obstacles, Iterable) else [obstacles]
    for number, shape in enumerate(shapes):
        if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
            raise InputError(
                f"obstacle {number} is a {type(shape).__name__}, not a shapely Polygon or MultiPolygon. "
                "Wrap corners in shapely.Polygon(...), and give a line or point some width with .buffer(...)."
            )
    return np.array(shapes, dtype=object)
