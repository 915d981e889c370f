"""A mission and its flights as things in a record. There, x is east, z is north and y is up."""

from dataclasses import asdict

import numpy as np
import shapely

from crewplan.core.missions import Abort, Mission
from crewplan.core.things import Box, Details, Point, Scene, Thing
from crewplan.geometry.flights import Flight, Work, shape_of

FLIGHT, WORK = "Flight", "Work"


def scene_of(name: str, mission: Mission) -> Scene:
    things = [_thing(f"home {d.id}", "Home", d.home, {"id": d.id}) for d in mission.fleet]
    points = [drone.home for drone in mission.fleet]
    for task in mission.tasks:
        spots = [*task.points, *(corner for rings in task.area for corner in rings[0])]
        things.append(_thing(f"task {task.id}", "Task", spots[0], asdict(task)))
        points += spots
    things += [_thing(f"zone {z.id}", "Zone", z.area[0][0][0], asdict(z)) for z in mission.zones]
    # Routes go round the zones that lie between places, so the picture takes those in.
    hull = shapely.multipoints(points).convex_hull
    between = [shape for zone in mission.zones if (shape := shape_of(zone.area)).intersects(hull)]
    points += shapely.get_coordinates([shape for shape in between if not shape.covers(hull)]).tolist()
    margin = 3 * mission.separation.horizontal_m
    (west, south), (east, north) = (
        (np.min(points, 0) - margin).tolist(),
        (np.max(points, 0) + margin).tolist(),
    )
    outline = ((west, south), (east, south), (east, north), (west, north))
    return Scene(name, "airspace", outline, (outline,), points[0], tuple(things))


def flight_thing(drone: str, flight: Flight, now: float) -> Thing:
    details = {"drone": drone, "given_s": now, "moves": [asdict(move) for move in flight]}
    return _thing(f"flight {drone}", FLIGHT, flight[0].start[:2] if flight else (0, 0), details)


def work_thing(work: Work) -> Thing:
    return _thing(f"work {work.leg} {work.drone} {work.start_s:.2f}", WORK, work.end[:2], asdict(work))


def abort_thing(abort: Abort, at: Point, now: float) -> Thing:
    return _thing(f"abort {abort.drone} {now:g}", "Abort", at, asdict(abort) | {"at_s": now})


def _thing(name: str, kind: str, at: Point, details: Details) -> Thing:
    return Thing(name, kind, Box((at[0], 0.0, at[1]), (0.0, 0.0, 0.0)), details=details)
