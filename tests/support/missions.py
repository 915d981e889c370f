"""Missions laid out in metres, and checks of their flights that share no code with the product."""

import json
import math
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import shapely
from pyproj import Geod

CONFIGS = Path(__file__).parents[2] / "configs"
FARM, FLOOD = CONFIGS / "mission-farm.yaml", CONFIGS / "mission-flood.yaml"
ORIGIN = {"lat": 47.4, "lon": 8.5}
_EARTH = Geod(ellps="WGS84")


def at(east, north):
    lon, lat, _ = _EARTH.fwd(
        ORIGIN["lon"], ORIGIN["lat"], math.degrees(math.atan2(east, north)), math.hypot(east, north)
    )
    return {"lat": lat, "lon": lon}


def metres(place, origin=ORIGIN):
    bearing, _, distance = _EARTH.inv(origin["lon"], origin["lat"], place["lon"], place["lat"])
    return distance * math.sin(math.radians(bearing)), distance * math.cos(math.radians(bearing))


def box(west, south, east, north):
    return [at(west, south), at(east, south), at(east, north), at(west, north)]


def drone(number, **changes):
    limits = {"speed_mps": 10, "climb_mps": 3, "endurance_s": 1800, "sensors": ["camera"]}
    return {"id": f"u{number}", "home": at(40 * (number - 1), 0), **limits, **changes}


def survey(name, polygon, alt_m=40, spacing_m=25, **rest):
    return {"id": name, "survey": {"polygon": polygon, "alt_m": alt_m, "spacing_m": spacing_m}, **rest}


def inspect(name, *points, alt_m=30, **rest):
    return {
        "id": name,
        "inspect": {"points": [at(*each) for each in points], "alt_m": alt_m, "hold_s": 10},
        **rest,
    }


def deliver(name, point, mass_kg=1, **rest):
    return {"id": name, "deliver": {"to": at(*point), "alt_m": 10, "mass_kg": mass_kg}, **rest}


def mission(fleet, operation, *zones):
    return {"origin": ORIGIN, "fleet": fleet, "airspace": {"no_fly": list(zones)}, "operation": operation}


def save(data, folder):
    path = Path(folder) / "mission.json"
    path.write_text(json.dumps(data, indent=1))
    return path


def random_mission(seed):
    """2 to 5 unlike drones, up to 3 zones, some with hours or tops, and every kind of task and limit."""
    rng = random.Random(seed)
    zones = []
    for number in range(rng.randint(0, 3)):
        x, y, size = rng.uniform(-350, 350), rng.uniform(170, 500), rng.uniform(15, 55)
        shape = rng.choice(
            [{"circle": at(x, y) | {"radius_m": size}}, {"polygon": box(x - size, y - 20, x + size, y + 20)}]
        )
        extent = rng.choice([{}, {}, {"alt_m": [0, 25]}, {"active_s": [0, 120]}, {"active_s": [100, 220]}])
        zones.append({"id": f"z{number}", **shape, **extent})

    def spot():
        while True:
            point = rng.uniform(-400, 400), rng.uniform(-300, 550)
            if all(_outline(zone, ORIGIN).distance(shapely.Point(point)) > 1 for zone in zones):
                return point

    fleet = [
        drone(
            n,
            speed_mps=rng.uniform(7, 16),
            endurance_s=rng.uniform(350, 1400),
            payload_kg=rng.choice([0, 1, 2]),
        )
        for n in range(1, rng.randint(2, 5) + 1)
    ]
    tasks = []
    for number in range(rng.randint(1, 2)):
        (x, y), turn, size = spot(), rng.uniform(0, 7), rng.uniform(90, 170)
        angles = [turn + 1.25 * corner for corner in range(5)]
        reach = [(size * rng.uniform(0.7, 1.2), angle) for angle in angles]
        corners = [at(x + r * math.cos(angle), y + r * math.sin(angle)) for r, angle in reach]
        tasks.append(survey(f"s{number}", corners, rng.choice([30, 40, 60]), rng.choice([18, 25, 40])))
    tasks += [
        inspect(f"i{n}", spot(), spot(), alt_m=rng.choice([15, 30, 45])) for n in range(rng.randint(0, 2))
    ]
    tasks += [deliver(f"d{n}", spot()) for n in range(rng.randint(0, 2))]
    rng.shuffle(tasks)
    for index, task in enumerate(tasks):
        if index and rng.random() < 0.25:
            task["after"] = [rng.choice(tasks[:index])["id"]]
        if rng.random() < 0.2:
            task["deadline_s"] = rng.uniform(200, 700)
    return mission(fleet, tasks, *zones)


def random_aborts(data, seed):
    """Half of the seeds lose one or two drones."""
    rng = random.Random(-seed)
    lost = rng.sample(data["fleet"], rng.choice([0, 0, 1, 2]))
    return [
        f"{each['id']}@{rng.uniform(0, 200):.1f}:{rng.choice(['link_lost', 'gps_lost'])}" for each in lost
    ]


def small_mission(seed):
    """Up to 9 legs and a zone, with no order or deadline, so that it can be solved exactly."""
    rng = random.Random(seed)
    x, y = rng.uniform(-500, 200), rng.uniform(300, 500)
    points = [(rng.uniform(-600, 600), rng.uniform(-600, 80)) for _ in range(rng.randint(3, 5))]
    tasks = [
        survey("s", box(x, y, x + rng.uniform(200, 400), y + 30 * rng.randint(2, 4)), spacing_m=30),
        inspect("i", *points),
    ]
    fleet = [drone(n, speed_mps=rng.uniform(8, 14)) for n in range(1, rng.randint(2, 3) + 1)]
    return mission(fleet, tasks, {"id": "z", "circle": at(rng.uniform(-100, 100), 190) | {"radius_m": 50}})


def sample(record, step_s=0.1):
    """The times, and each drone's east, north and up at them."""
    paths = {}
    for name, first in record.start.tracks.items():
        rows = [(*first.poses[0][:2], first.heights[0][0])]
        for track in (step.report.tracks[name] for step in record.steps):
            rows += [
                (*pose[:2], up) for pose, (up, _) in zip(track.poses[1:], track.heights[1:], strict=True)
            ]
        ticks = np.arange(len(rows)) * record.period
        times = np.arange(0, ticks[-1] + step_s, step_s)
        paths[name] = np.column_stack([np.interp(times, ticks, axis) for axis in np.transpose(rows)])
    return times, paths


def moment_of_flight(record, name, share):
    """The whole second at which a drone has flown this share of its flight."""
    times, paths = sample(record)
    launch, *_, landing = times[paths[name][:, 2] > 0.05]
    return round(launch + share * (landing - launch))


def faults(data, record):
    """Each kind of rule that the flights broke, with who broke it. The separation is the default one."""
    (times, paths), found = sample(record), []
    aloft = {name: path[:, 2] > 0.05 for name, path in paths.items()}
    for one, other in combinations(paths, 2):
        gap = abs(paths[one] - paths[other])
        if (aloft[one] & aloft[other] & (np.hypot(gap[:, 0], gap[:, 1]) < 20) & (gap[:, 2] < 10)).any():
            found.append(("separation", one, other))
    for entry in data["fleet"]:
        name, path = entry["id"], paths[entry["id"]]
        if aloft[name].sum() * times[1] > entry["endurance_s"] * (1 - entry.get("reserve", 0.2)):
            found.append(("reserve", name))
        if path[:, 2].max() > 120.1 or aloft[name][-1]:
            found.append(("height", name))
        for zone in data["airspace"]["no_fly"]:
            (low, high), (opens, closes) = zone.get("alt_m", (0, 1e9)), zone.get("active_s", (0, 1e9))
            live = (
                aloft[name]
                & (low <= path[:, 2])
                & (path[:, 2] <= high)
                & (opens <= times)
                & (times <= closes)
            )
            if shapely.contains_xy(_outline(zone, data["origin"]), *path[live, :2].T).any():
                found.append(("zone", name, zone["id"]))
    work = [thing.details for step in record.steps for thing in step.report.changed if thing.kind == "Work"]
    for task in data["operation"]:
        own = [each for each in work if each["task"] == task["id"]]
        awaited = [each["end_s"] for each in work if each["task"] in task.get("after", ())]
        if any(each["end_s"] > task.get("deadline_s", math.inf) for each in own):
            found.append(("deadline", task["id"]))
        if any(each["start_s"] < max(awaited, default=0) for each in own):
            found.append(("order", task["id"]))
    return found


def coverage(data, record, name):
    """The share of a grid of points, in the survey and clear of zones, that a drone passed at its height."""
    from scipy.spatial import KDTree

    task = next(task["survey"] for task in data["operation"] if task["id"] == name)
    area = _outline(task, data["origin"])
    for zone in data["airspace"]["no_fly"]:
        if "active_s" not in zone and zone.get("alt_m", (0, 1e9))[1] + 10 >= task["alt_m"]:
            area -= _outline(zone, data["origin"]).buffer(20)
    west, south, east, north = area.bounds
    grid = np.mgrid[west:east:3.1, south:north:3.1].reshape(2, -1).T
    track = np.vstack(list(sample(record)[1].values()))
    tree = KDTree(track[abs(track[:, 2] - task["alt_m"]) < 0.5, :2])
    return (tree.query(grid[shapely.contains_xy(area, *grid.T)])[0] <= task["spacing_m"] / 2 + 0.05).mean()


def _outline(shape, origin):
    if "circle" in shape:
        return shapely.Point(metres(shape["circle"], origin)).buffer(shape["circle"]["radius_m"])
    return shapely.Polygon([metres(corner, origin) for corner in shape["polygon"]])
