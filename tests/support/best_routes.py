"""A mission as a routing problem, and its exact optimum when drones need not keep apart."""

import math
from functools import cache

from crewplan.planner.airspace.legs import legs_of
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.routing import hop
from crewplan.planner.airspace.starts import start_of


def workload(mission):
    legs = [leg for task in mission.tasks for leg in legs_of(task, mission)]
    return Workload(mission, 0.0, [start_of(drone, (), 0.0, 0.0, None) for drone in mission.fleet], legs, {})


def earliest_finish(mission):
    """Held and Karp's recursion for each drone and set of legs, and then the best division of the legs."""
    p = workload(mission).problem
    legs = len(p.mass)
    travel = cache(lambda drone, start, end: hop(p, drone, start, end))

    @cache
    def rest(drone, here, left):
        if not left:
            return travel(drone, here, 2 * (legs + drone) + 1)
        return min(
            travel(drone, here, point)
            + p.work[drone, point // 2]
            + rest(drone, point ^ 1, left ^ 1 << point // 2)
            for point in range(2 * legs)
            if left >> point // 2 & 1
        )

    @cache
    def shared(drone, left):
        if drone == len(p.speed):
            return math.inf if left else 0.0
        own = (part for part in range(left + 1) if part & left == part)
        return min(max(rest(drone, 2 * (legs + drone), part), shared(drone + 1, left ^ part)) for part in own)

    return shared(0, 2**legs - 1)
