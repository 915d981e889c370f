"""How close recorded robots came to each other and to obstacles, between samples too.

This is the monitor's judge, so it shares no code with it. During a period a robot follows a parabola; each
close call is settled from the roots of a polynomial, not by sampling.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from crewplan.geometry.arcs import (
    Floats,
    closest_to_origin,
    enclosing_balls,
    length,
    lower_bound,
    to_segment,
    touches_segment,
)

Ints = NDArray[np.intp]

#: An overlap shallower than this many metres is rounding.
TOLERANCE = 1e-9
_FEW_ROBOTS = 16
#: Pairs judged at once. A pile-up of 1,000 robots has half a million in every period.
_BATCH = 50_000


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
    glide = speeds[:-1] * period
    arcs = np.stack([points[:-1], glide, points[1:] - points[:-1] - glide], axis=2)

    separations, between_robots = _among_robots(arcs, radii)
    with_obstacles = _against_obstacles(arcs[..., :2], radii, list(obstacles))
    least = float(separations.min()) if len(radii) > 1 else None
    return Clearance(least, between_robots + with_obstacles, with_obstacles, separations)


def count_moving_contacts(
    positions: ArrayLike, velocities: ArrayLike, period: float, people: Floats, contact: float
) -> int:
    """Count the distinct times that a moving robot's centre is nearer than `contact` to a person's.

    `people` has shape (ticks, people, 2). They walk straight between samples.
    """
    points, speeds = np.asarray(positions, dtype=float), np.asarray(velocities, dtype=float)
    paces = np.linalg.norm(speeds, axis=2)
    fastest, contacts = np.maximum(paces[:-1], paces[1:]), 0
    for path in np.swapaxes(people, 0, 1):
        apart, walk = points - path[:, None], np.diff(path, axis=0)
        reach = contact + 2 * fastest * period + length(walk)[:, None]
        robot, tick = np.nonzero(((fastest > TOLERANCE) & (np.linalg.norm(apart[:-1], axis=2) < reach)).T)
        start, glide = apart[tick, robot], speeds[tick, robot] * period - walk[tick]
        arcs = np.stack([start, glide, apart[tick + 1, robot] - start - glide], axis=1)
        touches = (robot * len(points) + tick)[closest_to_origin(arcs) < contact - TOLERANCE]
        contacts += int((np.diff(touches, prepend=-2) > 1).sum())
    return contacts


def _among_robots(arcs: Floats, radii: Floats) -> tuple[Floats, int]:
    separations, collisions = np.full(len(arcs), np.inf), 0
    if len(radii) < 2:
        return separations, 0
    for tick, first, second in _close_pairs(arcs, 2 * radii.max()):
        relative = arcs[tick, first] - arcs[tick, second]
        contact = radii[first] + radii[second] - TOLERANCE
        at_start = length(relative[:, 0])
        least = np.minimum(at_start, length(relative.sum(axis=1)))
        np.minimum.at(separations, tick, least)
        # Only a new contact or a new least distance needs the exact answer.
        matters = np.maximum(separations[tick], np.where(least < contact, 0, contact))
        doubtful = lower_bound(relative) < np.minimum(least - 1e-12, matters)
        least[doubtful] = closest_to_origin(relative[doubtful])
        np.minimum.at(separations, tick, least)
        collisions += int(((least < contact) & ((at_start >= contact) | (tick == 0))).sum())
    return separations, collisions


def _close_pairs(arcs: Floats, contact: float) -> Iterator[Sequence[Ints]]:
    """Batches of ticks and pairs, among them all that touch and each period's closest."""
    ticks, robots = arcs.shape[:2]
    if robots <= _FEW_ROBOTS:
        first, second = np.triu_indices(robots, 1)
        for some in np.array_split(np.arange(ticks), 1 + ticks * len(first) // _BATCH):
            yield np.repeat(some, len(first)), np.tile(first, len(some)), np.tile(second, len(some))
        return
    from scipy.spatial import KDTree

    batch, size = [], 0
    for tick in range(ticks):
        middles, spread = enclosing_balls(arcs[tick])
        tree = KDTree(middles)
        nearest = np.min(tree.query(middles, k=[2])[0])
        pairs = tree.query_pairs(max(contact, nearest) + 2 * spread.max() + TOLERANCE, output_type="ndarray")
        batch.append(np.column_stack([np.full(len(pairs), tick), pairs]))
        size += len(pairs)
        if size >= _BATCH or tick == ticks - 1:
            yield tuple(np.concatenate(batch).T)
            batch, size = [], 0


def _against_obstacles(arcs: Floats, radii: Floats, obstacles: list[shapely.Geometry]) -> int:
    if not obstacles:
        return 0
    polygons = shapely.get_parts(obstacles)
    corners, ring = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    edges = np.stack([corners[:-1], corners[1:]], axis=1)[ring[:-1] == ring[1:]]
    robots = len(radii)
    flat, contact = arcs.reshape(-1, 3, 2), np.tile(radii, len(arcs)) - TOLERANCE

    middles, spread = enclosing_balls(flat)
    reach = (spread + contact)[:, None]
    diagonals = shapely.linestrings(np.stack([middles - reach, middles + reach], axis=1))
    arc, edge = shapely.STRtree(shapely.linestrings(edges)).query(diagonals)
    origin, span = edges[edge, 0], edges[edge, 1] - edges[edge, 0]
    close = to_segment(middles[arc] - origin, span) < reach[arc, 0]
    arc, span, relative = arc[close], span[close], flat[arc[close]]
    relative[:, 0] -= origin[close]

    touching, touching_at_start = np.zeros((2, len(flat)), dtype=bool)
    if len(arc):
        touching[arc[touches_segment(relative, span, contact[arc])]] = True
        touching_at_start[arc[to_segment(relative[:, 0], span) < contact[arc]]] = True
    # A robot that is deep inside an obstacle touches no edge, and its contact goes on.
    unsure = np.flatnonzero((touching & ~touching_at_start) | (np.arange(len(flat)) < robots))
    inside = shapely.STRtree(polygons).query(shapely.points(flat[unsure, 0]), "intersects")[0]
    touching_at_start[unsure[inside]] = True
    return int(touching_at_start[:robots].sum() + (touching & ~touching_at_start).sum())
