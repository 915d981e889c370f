"""Distances from the parabolas that constant acceleration traces.

An arc is three vectors (start, glide, bend), for the path start + glide*u + bend*u^2 with u from 0 to 1.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def length(vectors: Floats) -> Floats:
    return np.sqrt(_dot(vectors, vectors))


def to_segment(points: Floats, span: Floats) -> Floats:
    """The distance from each point to the segment from 0 to `span`."""
    along = np.clip(_dot(points, span) / np.maximum(_dot(span, span), 1e-300), 0, 1)
    return length(points - along[..., None] * span)


def enclosing_balls(arcs: Floats) -> tuple[Floats, Floats]:
    """Where each arc is at half time, and how far it strays from there."""
    start, glide, bend = np.moveaxis(arcs, -2, 0)
    return start + glide / 2 + bend / 4, length(glide + bend) / 2 + length(bend) / 4


def lower_bound(arcs: Floats) -> Floats:
    """A distance from the origin that each arc keeps, by its extent along the direction of its nearer end."""
    start, end = arcs[:, 0], arcs.sum(axis=1)
    nearer = np.where((_dot(start, start) < _dot(end, end))[:, None], start, end)
    extent = np.minimum(_dot(nearer, nearer), _dot(nearer, start + arcs[:, 1] / 2))
    extent = np.minimum(extent, _dot(start, end))
    return extent / np.maximum(length(nearer), 1e-300)


def _at(arcs: Floats, times: Floats) -> Floats:
    """Each arc's points at its own row of times."""
    u = times[..., None]
    return arcs[:, None, 0] + u * (arcs[:, None, 1] + u * arcs[:, None, 2])


def _roots(a: Floats, b: Floats, c: Floats) -> Floats:
    """Both roots of a*u^2 + b*u + c, brought within [0, 1]. Where there is none, some other time."""
    with np.errstate(all="ignore"):
        q = -(b + np.copysign(np.sqrt(np.maximum(b * b - 4 * a * c, 0)), b)) / 2
        return np.fmin(np.fmax(np.stack([q / a, c / q], axis=1), 0), 1)


def closest_to_origin(arcs: Floats) -> Floats:
    if not len(arcs):
        return np.zeros(0)
    start, glide, bend = np.moveaxis(arcs, 1, 0)
    # The distance falls and rises with this cubic. A minimum is where it climbs through 0: before its
    # first turning point or after its second.
    a, b = 2 * _dot(bend, bend), 3 * _dot(glide, bend)
    c, d = _dot(glide, glide) + 2 * _dot(start, bend), _dot(start, glide)
    turns = np.sort(_roots(3 * a, 2 * b, c), axis=1)
    low = np.column_stack([np.zeros(len(arcs)), turns])
    width = np.column_stack([turns, np.ones(len(arcs))]) - low
    a, b, c, d = a[:, None], b[:, None], c[:, None], d[:, None]
    for _ in range(34):
        width /= 2
        u = low + width
        low = np.where(((a * u + b) * u + c) * u + d < 0, u, low)
    least: Floats = length(_at(arcs, low)).min(axis=1)
    return least


def touches_segment(arcs: Floats, span: Floats, contact: Floats) -> NDArray[np.bool_]:
    """Whether each arc comes nearer than `contact` to the segment from 0 to `span`."""
    normal = span[:, ::-1] * (1, -1)
    height, climb, bend = np.moveaxis(_dot(arcs, normal[:, None]), 1, 0)
    # Beside the segment, an arc is nearest at one of its own ends, where it crosses, or where it turns back.
    ends = np.broadcast_to((0.0, 1.0), (len(arcs), 2))
    times = np.hstack([ends, _roots(bend, climb, height), _roots(0 * bend, 2 * bend, climb)])
    least: Floats = to_segment(_at(arcs, times), span[:, None]).min(axis=1)
    for corner in (0 * span, span):
        shifted = arcs.copy()
        shifted[:, 0] -= corner
        doubtful = lower_bound(shifted) < np.minimum(least - 1e-12, contact)
        least[doubtful] = np.minimum(least[doubtful], closest_to_origin(shifted[doubtful]))
    return least < contact
