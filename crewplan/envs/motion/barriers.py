"""Distances to what a robot must keep away from. Points in the plane are complex numbers, x + zi.

A barrier is a row (one end, other end, reach): a segment, and how near to it a robot's centre may come.
"""

import math

import numpy as np
import shapely
from numba import njit
from numpy.typing import NDArray

from crewplan.geometry.routes import Floats

Points = NDArray[np.complex128]


def as_points(pairs: Floats) -> Points:
    """A view of an (n, 2) array as n points."""
    return pairs.view(np.complex128)[:, 0]


def walls_of(polygon: shapely.Polygon, reach: float) -> Points:
    """A barrier for each edge."""
    rings = [as_points(shapely.get_coordinates(ring)) for ring in shapely.get_rings(polygon)]
    return np.concatenate([np.c_[ring[:-1], ring[1:], np.full(len(ring) - 1, reach)] for ring in rings])


def discs_at(centres: Points, reach: float) -> Points:
    """A barrier for each point."""
    discs = centres.repeat(3).reshape(-1, 3)
    discs[:, 2] = reach
    return discs


@njit(cache=True)
def room(a: complex, b: complex, barriers: Points, enough: float) -> float:
    """How far the segment from a to b stays beyond every barrier's reach, or `enough` if that is less."""
    for k in range(len(barriers)):
        c, d, reach = barriers[k, 0], barriers[k, 1], barriers[k, 2].real
        if may_be_within(reach + enough, a, b, c, d):
            enough = min(enough, size(gap(a, b, c, d)) - reach)
    return enough


@njit(cache=True)
def may_be_within(distance: float, a: complex, b: complex, c: complex, d: complex) -> bool:
    """A quick test on two segments' bounding boxes."""
    between, first, second = a + b - c - d, a - b, c - d
    return (
        abs(between.real) - abs(first.real) - abs(second.real) < 2 * distance
        and abs(between.imag) - abs(first.imag) - abs(second.imag) < 2 * distance
    )


@njit(cache=True)
def gap(a: complex, b: complex, c: complex, d: complex) -> complex:
    """The shortest vector from the segment a-b to the segment c-d."""
    if _straddles(a, b, c, d) and _straddles(c, d, a, b):
        return 0j
    shortest = _towards(a, c, d)
    for vector in (_towards(b, c, d), -_towards(c, a, b), -_towards(d, a, b)):
        if dot(vector, vector) < dot(shortest, shortest):
            shortest = vector
    return shortest


@njit(cache=True)
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@njit(cache=True)
def size(vector: complex) -> float:
    """Quicker than `abs`, which guards against overflow."""
    return math.sqrt(dot(vector, vector))


@njit(cache=True)
def _straddles(a: complex, b: complex, c: complex, d: complex) -> bool:
    normal = (d - c) * 1j
    return dot(a - c, normal) * dot(b - c, normal) < -1e-12


@njit(cache=True)
def _towards(point: complex, a: complex, b: complex) -> complex:
    share = dot(point - a, b - a) / (dot(b - a, b - a) + 1e-18)
    return a + min(1.0, max(0.0, share)) * (b - a) - point
