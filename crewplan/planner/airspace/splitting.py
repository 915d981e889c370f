"""First routes for a large mission: one tour of all the legs, cut into even shares."""

import numpy as np

from crewplan.geometry.jit import compiled
from crewplan.planner.airspace.roadmap import Ints
from crewplan.planner.airspace.routing import Problem, before, hop


def split_tour(p: Problem) -> Ints:
    """Cut one tour into routes. Legs with an order, a mass or a deadline are left to the search."""
    legs = len(p.mass)
    plain = ~p.waits[p.task[: 2 * legs : 2]].any(axis=1) & (p.mass == 0) & (p.release == 0)
    left = np.repeat(plain & (p.deadline == p.deadline.max()) & np.isfinite(p.work).any(axis=0), 2)
    tour, here = [], 2 * legs
    while left.any():
        points = np.flatnonzero(left)
        tour.append(points[p.lengths[here, points].argmin()])
        here = tour[-1] ^ 1
        left[[tour[-1], here]] = False
    order, routes = np.array(tour, np.int64), np.zeros((len(p.speed), legs + 2), np.int64)
    early, late = p.free_at.min(), min((p.free_at + p.endurance).max(), p.deadline.max())
    while late - early > 1:
        middle = (early + late) / 2
        early, late = (early, middle) if _cut(p, order, middle, routes) else (middle, late)
    _cut(p, order, late, routes)
    return routes


@compiled
def _cut(p: Problem, tour: Ints, limit: float, routes: Ints) -> bool:
    """Give each next stretch to the nearest free drone. Returns whether the tour is used up by `limit`."""
    for drone in range(len(routes)):
        routes[drone, 0] = 0
    drone, clock = -1, 0.0
    for point in tour:
        if drone >= 0 and p.work[drone, point // 2] == np.inf:
            continue
        if drone < 0 or _done_at(p, routes, drone, clock, point, limit) == np.inf:
            drone, soonest = -1, np.inf
            for other in range(len(routes)):
                done = _done_at(p, routes, other, p.free_at[other], point, limit)
                if routes[other, 0] == 0 and done < soonest:
                    drone, soonest, clock = other, done, p.free_at[other]
            if drone < 0:
                return False
        clock = _done_at(p, routes, drone, clock, point, limit)
        routes[drone, 0] += 1
        routes[drone, routes[drone, 0]] = point
    return True


@compiled
def _done_at(p: Problem, routes: Ints, drone: int, clock: float, point: int, limit: float) -> float:
    """When the drone would finish this further leg; infinite if it could not then land in time."""
    done: float = clock + hop(p, drone, before(p, routes, drone, routes[drone, 0] + 1), point)
    done += p.work[drone, point // 2]
    landed = done + hop(p, drone, point ^ 1, 2 * (len(p.mass) + drone) + 1)
    return done if landed <= min(limit, p.free_at[drone] + p.endurance[drone]) else np.inf
