"""Boxes from AI2-THOR's bounds, and their footprints on the floor."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from crewplan.core.things import Box, Point, Thing

#: One entry of `event.metadata["objects"]`.
Metadata = Mapping[str, Any]


def box_from_metadata(metadata: Metadata, floor_level: float) -> Box:
    """The tightest upright box that the metadata gives, with heights counted from `floor_level`."""
    bounds = metadata["axisAlignedBoundingBox"]
    x, y, z = (bounds["center"][axis] for axis in "xyz")
    width, height, depth = (bounds["size"][axis] for axis in "xyz")
    ground: BaseGeometry = shapely.box(x - width / 2, z - depth / 2, x + width / 2, z + depth / 2)
    if oriented := metadata.get("objectOrientedBoundingBox"):
        turned = shapely.MultiPoint([corner[::2] for corner in oriented["cornerPoints"]]).oriented_envelope
        if 0 < turned.area < ground.area:
            ground = turned
    elif sides := _sides_before_turning(width, depth, metadata["rotation"]["y"]):
        ground = footprint(Box((x, y, z), (sides[0], height, sides[1]), metadata["rotation"]["y"]))
    return box_over(ground, y - height / 2 - floor_level, y + height / 2 - floor_level)


def box_over(rectangle: BaseGeometry, bottom: float, top: float) -> Box:
    """The box that stands on a rectangle, to the millimetre, turned by 45 degrees at most."""
    corners = shapely.get_coordinates(rectangle)[:4]
    yaw = (math.degrees(math.atan2(*(corners[1] - corners[0]))) + 45) % 90 - 45
    width, depth = np.ptp(corners @ _axes(yaw).T, axis=0)
    x, z = corners.mean(axis=0)
    return Box(_rounded(x, (bottom + top) / 2, z), _rounded(width, top - bottom, depth), round(yaw, 1) + 0.0)


def footprint(box: Box) -> shapely.Polygon:
    width, _, depth = box.size
    return rectangle_in_frame((-width / 2, -depth / 2, width / 2, depth / 2), box.ground, box.yaw)


def ground_under(thing: Thing) -> BaseGeometry:
    """The footprint of a thing's true shape."""
    return shapely.union_all([footprint(box) for box in thing.shape])


def bounds_in_frame(shapes: Sequence[BaseGeometry], origin: Point, yaw: float) -> NDArray[np.float64]:
    """Each shape's left, back, right and front, as seen from `origin` when facing `yaw`."""
    turned = shapely.transform(
        np.array(shapes, dtype=object), lambda points: (points - origin) @ _axes(yaw).T
    )
    return shapely.bounds(turned).reshape(-1, 4)


def rectangle_in_frame(bounds: Iterable[float], origin: Point, yaw: float) -> shapely.Polygon:
    """The rectangle that has these `bounds_in_frame`."""
    left, back, right, front = bounds
    corners = np.array([(left, back), (right, back), (right, front), (left, front)])
    rectangle: shapely.Polygon = shapely.polygons(corners @ _axes(yaw) + origin)
    return rectangle


def _sides_before_turning(width: float, depth: float, yaw: float) -> Point | None:
    """The rectangle that spans `width` by `depth` once turned. Near 45 degrees, any number of them do."""
    if not 2 < abs((yaw + 45) % 90 - 45) < 35:
        return None
    across, along = np.linalg.solve(np.abs(_axes(yaw)), (width, depth))
    return (across, along) if min(across, along) > 0 else None


def _axes(yaw: float) -> NDArray[np.float64]:
    sine, cosine = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    return np.array([(cosine, -sine), (sine, cosine)])


def _rounded(x: float, y: float, z: float) -> tuple[float, float, float]:
    return round(float(x), 3) + 0.0, round(float(y), 3) + 0.0, round(float(z), 3) + 0.0
