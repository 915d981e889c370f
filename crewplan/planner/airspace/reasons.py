"""Why a leg is in no flight."""

import math
from collections.abc import Container

from crewplan.core.missions import HORIZON_S
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.routing import hop


def why_left_out(load: Workload, number: int, unfinished: Container[str], unbookable: bool) -> str:
    """Explain why no flight has this leg. `unfinished` holds the tasks with a part left out."""
    leg, p, mission = load.legs[number], load.problem, load.mission
    task = leg.task
    equipped = [drone for drone in mission.fleet if set(task.needs) <= set(drone.sensors)]
    if not equipped:
        return f"no drone has {' and '.join(task.needs)}"
    if task.mass_kg > (most := max(drone.payload_kg for drone in equipped)):
        return f"the parcel weighs {task.mass_kg:g} kg, and no suitable drone lifts more than {most:g} kg"
    if closed := [zone for zone in (mission.zones[i] for i in load.zones_over(leg)) if zone.permanent]:
        return f"it is within the separation of the zone {closed[0].id}"
    if any(start.mitigation and start.drone.id == load.carriers.get(task.id) for start in load.starts):
        return f"the parcel is on board {load.carriers[task.id]}, which aborted"
    if awaited := [name for name in task.after if name in unfinished]:
        return f"it waits for {awaited[0]}, which cannot be finished"
    able = [
        d for d in range(len(load.starts)) if p.work[d, number] < math.inf and task.mass_kg <= p.payload[d]
    ]
    if not able:
        left = any(start.drone in equipped and not start.mitigation for start in load.starts)
        return "no drone on the ground can load the parcel" if left else "every suitable drone has aborted"
    trips = []
    for drone in able:
        start = 2 * (len(load.legs) + drone)
        for point in (2 * number, 2 * number + 1):
            out = hop(p, drone, start, point) + p.work[drone, number]
            trips.append(
                (out + hop(p, drone, point ^ 1, start + 1), p.endurance[drone], p.free_at[drone] + out)
            )
    needed, endurance, _ = min(trips, key=lambda trip: trip[0] - trip[1])
    if needed == math.inf:
        return "zones close every way to it"
    if needed > endurance:
        cause = "out of range" if all(needed > d.usable_s for d in equipped) else "too little battery"
        return f"{cause}: a leg takes {needed:.0f} s, with {max(endurance, 0):.0f} s left above the reserve"
    soonest = max(min(trip[2] for trip in trips), p.release[number])
    if soonest > p.deadline[number]:
        limit = task.deadline_s or HORIZON_S
        return f"it cannot be done by {limit:g} s: the soonest is {soonest:.0f} s"
    if unbookable:
        return "no flight to it keeps clear of the zones and the other drones, within its limits"
    limits = "endurance" if task.deadline_s is None else "endurance or time before its deadline"
    return f"the other work leaves too little {limits}"
