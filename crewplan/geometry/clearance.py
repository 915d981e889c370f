"""How close recorded robots came to each other and to obstacles, between samples too.

This is the monitor's judge, so it shares no code with it. During a period a robot follows a parabola; each
close call is settled from the roots of a polynomial, not by sampling.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

#: An overlap shallower than this many metres is rounding.
TOLERANCE = 1e-9
_FEW_ROBOTS = 16


@dataclass(frozen=True)
class Clearance:
    #: The least distance between two robots' centres; None for a lone robot.
    min_separation: float | None
    #: Distinct contacts, of two robots or of a robot and the obstacles. One that lasts counts once.
    collisions: int
    #: Those of `collisions` that were with obstacles.
    obstacle_collisions: int
    #: The least distance between two centres during each period; infinite for a lone robot.
    separations: Floats


def measure_clearance(
    positions: ArrayLike,
    velocities: ArrayLike,
    period: float,
    radius: ArrayLike,
    obstacles: Iterable[shapely.Geometry] = (),
) -> Clearance:
    """Judge samples of shape (ticks, robots, 2 or 3), with constant acceleration between them.

    `radius` is one for all or one for each robot. Obstacles are polygons on the first two axes.
    """
    points, speeds = np.asarray(positions, dtype=float), np.asarray(velocities, dtype=float)
    if len(points) == 1:
        points, speeds = np.repeat(points, 2, axis=0), np.zeros((2, *points.shape[1:]))
    radii = np.broadcast_to(np.asarray(radius, dtype=float), points.shape[1])
    # arcs[tick, robot] = (c0, c1, c2), for the path c0 + c1*u + c2*u^2 with u from 0 to 1.
    glide = speeds[:-1] * period
    arcs = np.stack([points[:-1], glide, points[1:] - points[:-1] - glide], axis=2)

    separations, between_robots = _among_robots(arcs, radii)
    with_obstacles = _against_obstacles(arcs[..., :2], radii, list(obstacles))
    least = float(separations.min()) if len(radii) > 1 else None
    return Clearance(least, between_robots + with_obstacles, with_obstacles, separations)


def _among_robots(arcs: Floats, radii: Floats) -> tuple[Floats, int]:
    separations = np.full(len(arcs), np.inf)
    if len(radii) < 2:
        return separations, 0
    tick, first, second = _close_pairs(arcs, 2 * radii.max())
    relative = arcs[tick, first] - arcs[tick, second]
    contact = radii[first] + radii[second] - TOLERANCE
    at_start = _length(relative[:, 0])
    least = np.minimum(at_start, _length(relative.sum(axis=1)))
    np.minimum.at(separations, tick, least)
    doubtful = _lower_bound(relative) < np.minimum(least - 1e-12, np.maximum(separations[tick], contact))
    least[doubtful] = _closest_to_origin(relative[doubtful])
    np.minimum.at(separations, tick, least)
    return separations, int(((least < contact) & ((at_start >= contact) | (tick == 0))).sum())


def _close_pairs(arcs: Floats, contact: float) -> tuple[Ints, Ints, Ints]:
    """Ticks and pairs, among them all that touch and each period's closest."""
    ticks, robots = arcs.shape[:2]
    if robots <= _FEW_ROBOTS:
        first, second = np.triu_indices(robots, 1)
        return np.repeat(np.arange(ticks), len(first)), np.tile(first, ticks), np.tile(second, ticks)
    from scipy.spatial import KDTree

    found = []
    for tick, (middles, spread) in enumerate(zip(*_enclosing_balls(arcs), strict=True)):
        tree = KDTree(middles)
        nearest = np.min(tree.query(middles, k=[2])[0])
        pairs = tree.query_pairs(max(contact, nearest) + 2 * spread.max() + TOLERANCE, output_type="ndarray")
        found.append(np.column_stack([np.full(len(pairs), tick), pairs]))
    table = np.concatenate(found)
    return table[:, 0], table[:, 1], table[:, 2]


def _against_obstacles(arcs: Floats, radii: Floats, obstacles: list[shapely.Geometry]) -> int:
    if not obstacles:
        return 0
    polygons = shapely.get_parts(obstacles)
    corners, ring = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    edges = np.stack([corners[:-1], corners[1:]], axis=1)[ring[:-1] == ring[1:]]
    robots = len(radii)
    flat, contact = arcs.reshape(-1, 3, 2), np.tile(radii, len(arcs)) - TOLERANCE

    middles, spread = _enclosing_balls(flat)
    reach = (spread + contact)[:, None]
    boxes = shapely.box(*(middles - reach).T, *(middles + reach).T)
    arc, edge = shapely.STRtree(shapely.linestrings(edges)).query(boxes)
    origin, span = edges[edge, 0], edges[edge, 1] - edges[edge, 0]
    close = _to_segment(middles[arc] - origin, span) < reach[arc, 0]
    arc, span, relative = arc[close], span[close], flat[arc[close]]
    relative[:, 0] -= origin[close]

    touching, touching_at_start = np.zeros((2, len(flat)), dtype=bool)
    touching[arc[_closest_to_segment(relative, span) < contact[arc]]] = True
    touching_at_start[arc[_to_segment(relative[:, 0], span) < contact[arc]]] = True
    # A robot that is deep inside an obstacle touches no edge, and its contact goes on.
    unsure = np.flatnonzero((touching & ~touching_at_start) | (np.arange(len(flat)) < robots))
    inside = shapely.STRtree(polygons).query(shapely.points(flat[unsure, 0]), "intersects")[0]
    touching_at_start[unsure[inside]] = True
    return int(touching_at_start[:robots].sum() + (touching & ~touching_at_start).sum())


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("...i,...i->...", a, b)
    return product


def _length(vectors: Floats) -> Floats:
    return np.sqrt(_dot(vectors, vectors))


def _to_segment(points: Floats, span: Floats) -> Floats:
    """The distance from each point to the segment from 0 to `span`."""
    along = np.clip(_dot(points, span) / np.maximum(_dot(span, span), 1e-300), 0, 1)
    return _length(points - along[..., None] * span)


def _enclosing_balls(arcs: Floats) -> tuple[Floats, Floats]:
    """Where each arc is at half time, and how far it strays from there."""
    start, glide, bend = np.moveaxis(arcs, -2, 0)
    return start + glide / 2 + bend / 4, _length(glide + bend) / 2 + _length(bend) / 4


def _lower_bound(arcs: Floats) -> Floats:
    """A distance from the origin that each arc keeps, by its extent along the direction of its nearer end."""
    start, end = arcs[:, 0], arcs.sum(axis=1)
    nearer = np.where((_dot(start, start) < _dot(end, end))[:, None], start, end)
    extent = np.minimum(_dot(nearer, nearer), _dot(nearer, start + arcs[:, 1] / 2))
    extent = np.minimum(extent, _dot(start, end))
    return extent / np.maximum(_length(nearer), 1e-300)


def _at(arcs: Floats, times: Floats) -> Floats:
    """Each arc's points at its own row of times."""
    u = times[..., None]
    return arcs[:, None, 0] + u * (arcs[:, None, 1] + u * arcs[:, None, 2])


def _roots(a: Floats, b: Floats, c: Floats) -> Floats:
    """Both roots of a*u^2 + b*u + c, brought within [0, 1]. Where there is none, some other time."""
    with np.errstate(all="ignore"):
        q = -(b + np.copysign(np.sqrt(np.maximum(b * b - 4 * a * c, 0)), b)) / 2
        return np.fmin(np.fmax(np.stack([q / a, c / q], axis=1), 0), 1)


def _closest_to_origin(arcs: Floats) -> Floats:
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
    least: Floats = _length(_at(arcs, low)).min(axis=1)
    return least


def _closest_to_segment(arcs: Floats, span: Floats) -> Floats:
    """How near each arc comes to the segment from 0 to `span`."""
    normal = span[:, ::-1] * (1, -1)
    height, climb, bend = np.moveaxis(_dot(arcs, normal[:, None]), 1, 0)
    # Beside the segment, an arc is nearest at one of its own ends, where it crosses, or where it turns back.
    ends = np.broadcast_to((0.0, 1.0), (len(arcs), 2))
    times = np.hstack([ends, _roots(bend, climb, height), _roots(0 * bend, 2 * bend, climb)])
    least: Floats = _to_segment(_at(arcs, times), span[:, None]).min(axis=1)
    for corner in (0 * span, span):
        shifted = arcs.copy()
        shifted[:, 0] -= corner
        doubtful = _lower_bound(shifted) < least - 1e-12
        least[doubtful] = np.minimum(least[doubtful], _closest_to_origin(shifted[doubtful]))
    return least
