"""Distances to what a robot must keep away from. Points in the plane are complex numbers, x + zi.

A barrier is a row (one end, other end, reach): a segment, and how near to it a robot's centre may come.
"""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from crewplan.geometry.jit import inner
from crewplan.geometry.routes import Floats
from crewplan.safety.kernel.vectors import Vector, shortest_between

Points = NDArray[np.complex128]


def as_points(pairs: Floats) -> Points:
    """A view of an (n, 2) array as n points."""
    return pairs.view(np.complex128)[:, 0]


def walls_of(polygon: shapely.Polygon) -> Points:
    """The two ends of each edge."""
    corners, ring = shapely.get_coordinates(shapely.get_rings(polygon), return_index=True)
    ends: Points = np.c_[corners[:-1], corners[1:]][ring[:-1] == ring[1:]].view(complex)
    return ends


@inner
def room(a: complex, b: complex, barriers: Points, enough: float) -> float:
    """How far the segment from a to b stays beyond every barrier's reach, or `enough` if that is less."""
    for k in range(len(barriers)):
        c, d, reach = barriers[k, 0], barriers[k, 1], barriers[k, 2].real
        if may_be_within(reach + enough, a, b, c, d):
            enough = min(enough, size(gap(a, b, c, d)) - reach)
    return enough


@inner
def is_clear(a: complex, b: complex, barriers: Points, needed: float) -> bool:
    """Whether the segment from a to b stays at least `needed` beyond every barrier's reach."""
    return room(a, b, barriers, needed + 1e-6) >= needed


@inner
def may_be_within(distance: float, a: complex, b: complex, c: complex, d: complex) -> bool:
    """A quick test on two segments' bounding boxes."""
    between, first, second = a + b - c - d, a - b, c - d
    across = abs(between.real) - abs(first.real) - abs(second.real)
    along = abs(between.imag) - abs(first.imag) - abs(second.imag)
    return (across < 2 * distance) & (along < 2 * distance)


@inner
def grown_to(low: complex, high: complex, point: complex) -> tuple[complex, complex]:
    """The corners of a box, grown to hold a point."""
    return (
        complex(min(low.real, point.real), min(low.imag, point.imag)),
        complex(max(high.real, point.real), max(high.imag, point.imag)),
    )


@inner
def gap(a: complex, b: complex, c: complex, d: complex) -> complex:
    """The shortest vector from the segment a-b to the segment c-d."""
    offset, own, other = (c + d - a - b) * 0.5, (b - a) * 0.5, (d - c) * 0.5
    x, z, _ = shortest_between(as_vector(offset), as_vector(own), as_vector(other))
    return complex(x, z)


@inner
def as_vector(point: complex) -> Vector:
    return point.real, point.imag, 0.0


@inner
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@inner
def size(vector: complex) -> float:
    """A vector's length, sooner than from `abs`, which guards against overflow."""
    return math.sqrt(dot(vector, vector))
