"""Teams drive to random goals in every room: how safely, directly and cheaply they go."""

import json
import time
from collections import Counter
from itertools import product

import numpy as np

import crewplan
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.household.room import room_of
from crewplan.envs.motion.bodies import BODY, PERIOD, RADIUS
from crewplan.envs.motion.fleet import Fleet
from crewplan.envs.motion.placement import capacity, place_robots
from crewplan.geometry.clearance import measure_clearance
from scripts.figures.lab import CREWPLAN, Lab, Rows, cost_of, mean, solved

REACH = 1.5
_STUDIES = [*product(("swap", "rovers"), ("ram", "usual")), ("flocking", "usual"), ("yard", "usual")]


def random_orders(scene, floor, fleet, rng):
    """55% of robots go to an object, often the same one, 15% to one cell, and 30% work where they are."""
    goals, keep = {}, {}
    targets = rng.choice(len(scene.things), len(fleet.cells))
    for robot, cell in enumerate(fleet.cells):
        draw = rng.random()
        if draw < 0.55:
            gaps = np.linalg.norm(floor.cells - scene.things[rng.choice(targets)].box.ground, axis=1)
            goals[robot] = np.where(gaps <= max(REACH, gaps.min()), 0.0, np.inf)
        elif draw < 0.7:
            goals[robot] = np.where(
                np.arange(len(floor.cells)) == rng.integers(len(floor.cells)), 0.0, np.inf
            )
        else:
            keep[robot] = np.linalg.norm(floor.cells - floor.cells[cell], axis=1) <= 0.75
    return goals, keep


def measure(scene, robots, drives):
    total = Counter()
    floor, rng = room_of(scene).floor, np.random.default_rng([robots, *scene.name.encode()])
    if robots > capacity(floor):
        return total
    fleet = Fleet(floor, place_robots(floor, robots, scene.start, rng))
    for _ in range(drives):
        goals, keep = random_orders(scene, floor, fleet, rng)
        longest = max(((fleet.distances(robot) + goal).min() for robot, goal in goals.items()), default=0)
        began = time.process_time()
        fleet.place_to_keep = keep.get
        for robot, goal in goals.items():
            fleet.order(robot, goal)
        drive = fleet.run()
        cpu = time.process_time() - began
        judged = measure_clearance(
            drive.poses[..., :2], drive.poses[..., 2:4], PERIOD, RADIUS, floor.obstacles
        )
        total.update(
            drives=1,
            cpu=cpu,
            goals=len(goals),
            arrived=sum(not fleet.gave_up(robot) for robot in goals),
            collisions=judged.collisions,
            baseline=drive.on_baseline.sum(),
            ticks=drive.on_baseline.size,
            seconds=len(drive.on_baseline) * PERIOD,
            alone=longest / BODY.max_speed,
        )
    fleet.close()
    return total + Counter(rooms=1)


def motion(lab: Lab) -> Rows:
    yield "Robots | Rooms | Arrived | Collisions | On baseline | Mean drive, s | Over the route | CPU, ms"
    scenes = [load_scene(name) for name in scene_names()[: lab.size(None, 1)]]
    measure(scenes[0], 2, 3)  # Compiles, or loads, the numba functions.
    for count in lab.size((1, 2, 3, 5, 8), (2,)):
        t = sum((measure(scene, count, 10) for scene in scenes), Counter())
        lab.expect(not t["collisions"], f"no collision with {count}")
        yield (
            f"{count} | {t['rooms']} | {t['arrived'] / t['goals']:.1%} | {t['collisions']} "
            f"| {t['baseline'] / t['ticks']:.2%} | {t['seconds'] / t['drives']:.1f} "
            f"| {t['seconds'] / t['alone']:.2f} | {1000 * t['cpu'] / t['drives']:.1f}"
        )


def bullet(lab: Lab) -> Rows:
    yield "Case | With the monitor | Without"
    for case, controller in lab.size(_STUDIES, _STUDIES[:1]):
        line = [*CREWPLAN, "safety", case, "--controller", controller, "--physics", "--json"]
        reports = (cost_of(line + switch, lab.folder).words_printed for switch in ([], ["--no-monitor"]))
        guarded, bare = (json.loads("".join(report))["contacts"] for report in reports)
        lab.expect(bare and not guarded, f"contacts only with no monitor: {case}, {controller}")
        yield f"`{case}`, controller `{controller}` | {guarded} | {bare}"
    for robots in lab.size((2, 4), (2,)):
        selection = lab.size({}, {"tasks": "kitchenware", "jobs": 1})
        results = list(crewplan.bench("map-thor", robots=robots, physics=True, model="none", **selection))
        # With physics, an episode's collisions count Bullet's contacts too.
        lab.expect(not (contacts := sum(each.collisions for each in results)), f"no contact with {robots}")
        yield f"`map-thor`, {robots} robots, {solved(results)} solved | {contacts} | not run"


def _play(lab: Lab, suite: str, **options) -> list:
    quick = {"seeds": 1, "sample": 1, "jobs": 1}
    return list(crewplan.bench(suite, model="none", **options | lab.size({"jobs": 1}, quick)))


def clocks(lab: Lab) -> Rows:
    yield "Suite | Robots | Clock | Solved | Steps | Simulated seconds | Takeovers | Collisions"
    rows = [("map-thor", robots, clock) for robots in range(1, 6) for clock in ("steps", "free")]
    rows += [("houses", 2, "free"), ("houses", 8, "free")]
    seconds = {}
    for row in lab.size(rows, rows[3:4]):
        suite, robots, clock = row
        results = _play(lab, suite, robots=robots, clock=clock, seeds=3 if suite == "houses" else 1)
        seconds[row], collisions = mean(results, "sim_time_s"), sum(each.collisions for each in results)
        lab.expect(mean(results, "success") >= 0.99 and not collisions, f"0.99 and no collision: {row}")
        yield (
            f"`{suite}` | {robots} | `{clock}` | {solved(results)} | {mean(results, 'steps'):.1f} "
            f"| {seconds[row]:.1f} | {mean(results, 'takeovers'):.1f} | {collisions}"
        )
    if not lab.quick:
        lab.expect(seconds["map-thor", 2, "free"] <= 0.75 * seconds["map-thor", 2, "steps"], "25% sooner")
        lab.expect(seconds["houses", 8, "free"] <= 259 / 2, "130 s in a house with 8 robots")
        lab.expect(seconds["houses", 2, "free"] >= 3 * seconds["houses", 8, "free"], "3x sooner with 8")


def guarded(lab: Lab) -> Rows:
    yield "Three robots, and | Monitor | Solved | Takeovers | Collisions | Episodes with one"
    cases = [
        ("a person, `steps`", {"people": 1}),
        ("a person, `free`", {"people": 1, "clock": "free"}),
        ("`--controller ram`", {"controller": "ram", "sample": 10}),
    ]
    for (name, options), monitor in product(lab.size(cases, cases[:1]), (True, False)):
        results = _play(lab, "map-thor", robots=3, monitor=monitor, **options)
        struck = sum(each.collisions > 0 for each in results)
        if monitor:
            lab.expect(not struck, f"no collision with {name}")
            lab.expect("controller" in options or mean(results, "success") >= 0.95, f"0.95 with {name}")
        else:
            lab.expect(struck > len(results) / 2 * ("controller" in options), f"collisions with {name}")
        yield (
            f"{name} | {'on' if monitor else 'off'} | {solved(results)} | {mean(results, 'takeovers'):.1f} "
            f"| {sum(each.collisions for each in results)} | {struck}"
        )
