"""Simple solids as triangles, in the world's own axes: y is up, and a thing's front is towards +z."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from crewplan.geometry.sight import Floats

#: Red, green and blue, from 0 to 255.
Colour = tuple[int, int, int]
#: A colour, and triangles as an (n, 3, 3) array. Each runs clockwise as seen from outside.
Piece = tuple[Colour, Floats]

_SIDES = 14
#: Outlines for `lathe`, as (radius, height) in shares of the whole, from the bottom's middle to the top's.
PROFILES = {
    "cylinder": ((0, 0), (1, 0), (1, 1), (0, 1)),
    "cone": ((0, 0), (1, 0), (0.55, 1), (0, 1)),
    "ball": tuple((math.sin(turn), (1 - math.cos(turn)) / 2) for turn in np.linspace(0, math.pi, 7)),
    "cup": ((0, 0), (0.9, 0), (1, 1), (0.86, 1), (0.78, 0.1), (0, 0.1)),
    "bowl": ((0, 0), (0.5, 0), (0.9, 0.5), (1, 1), (0.88, 1), (0.76, 0.55), (0.4, 0.2), (0, 0.2)),
    "bottle": ((0, 0), (1, 0), (1, 0.58), (0.36, 0.76), (0.36, 1), (0, 1)),
}


def lathe(profile: str, low: ArrayLike, high: ArrayLike) -> Floats:
    """A round solid that fills the box between two corners."""
    radii, heights = np.array(PROFILES[profile], dtype=float).T[:, :, None]
    turns = np.linspace(0, 2 * math.pi, _SIDES + 1)
    grid = np.stack(
        np.broadcast_arrays((1 + radii * np.cos(turns)) / 2, heights, (1 + radii * np.sin(turns)) / 2), -1
    )
    corners = np.stack((grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]), 2)
    return _stretched(quads(corners.reshape(-1, 4, 3)), low, high)


def box(low: ArrayLike, high: ArrayLike) -> Floats:
    faces = ["0231", "4576", "0154", "2673", "0462", "1375"]
    corners = [[(int(n) >> 2, int(n) >> 1 & 1, int(n) & 1) for n in reversed(face)] for face in faces]
    return _stretched(quads(np.array(corners, dtype=float)), low, high)


def prism(ground: BaseGeometry, bottom: float, top: float) -> Floats:
    """An upright solid over a shape on the floor, which may have holes."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(ground)))
    sides = [fence(shapely.get_coordinates(ring).tolist(), bottom, top) for ring in rings]
    return np.concatenate([sheet(ground, top), sheet(ground, bottom)[:, ::-1], *sides])


def sheet(ground: BaseGeometry, height: float) -> Floats:
    """A level surface that shows from above alone."""
    triangles = shapely.orient_polygons(shapely.constrained_delaunay_triangles(ground), exterior_cw=True)
    return np.insert(shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3], 1, height, axis=2)


def fence(path: Sequence[Sequence[float]], bottom: float, top: float) -> Floats:
    """An upright surface along a path of (x, z). It shows from the path's right alone."""
    low, high = (np.insert(np.array(path, dtype=float), 1, height, axis=1) for height in (bottom, top))
    return quads(np.stack((low[:-1], high[:-1], high[1:], low[1:]), 1))


def quads(corners: Floats) -> Floats:
    return np.concatenate((corners[:, [0, 1, 2]], corners[:, [0, 2, 3]]))


def turned(points: Floats, heading: float, about: ArrayLike = (0, 0, 0)) -> Floats:
    """Turned about the upright through `about`, so that +z comes to face `heading`."""
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    pivot = np.array(about, dtype=float)
    return np.asarray((points - pivot) @ np.array([(cos, 0, -sin), (0, 1, 0), (sin, 0, cos)]) + pivot)


def _stretched(unit: Floats, low: ArrayLike, high: ArrayLike) -> Floats:
    return np.asarray(unit * np.subtract(high, low) + np.asarray(low))
