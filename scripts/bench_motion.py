"""Drive teams to random goals in every room, and print how safely, directly and cheaply they go.

Usage: python scripts/bench_motion.py [--robots 2 --robots 8] [--drives 10] [--physics]
"""

import time
from collections import Counter
from typing import Annotated

import numpy as np
import typer

from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.household.room import room_of
from crewplan.envs.motion.fleet import BODY, PERIOD, RADIUS, Fleet
from crewplan.envs.motion.placement import capacity, place_robots
from crewplan.geometry.clearance import measure_clearance

REACH = 1.5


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


def measure(scene, robots, drives, physics):
    room, total = room_of(scene), Counter()
    floor, rng = room.floor, np.random.default_rng([robots, *scene.name.encode()])
    if robots > capacity(floor):
        return total
    fleet = Fleet(floor, place_robots(floor, robots, scene.start, rng), physics=physics, solids=room.solids)
    for _ in range(drives):
        goals, keep = random_orders(scene, floor, fleet, rng)
        longest = max(((fleet.distances(robot) + goal).min() for robot, goal in goals.items()), default=0)
        began = time.process_time()
        drive = fleet.drive(goals, keep, {})
        cpu = time.process_time() - began
        judged = measure_clearance(drive.positions, drive.velocities, PERIOD, RADIUS, floor.obstacles)
        total.update(
            drives=1,
            cpu=cpu,
            goals=len(goals),
            arrived=sum(drive.arrived.values()),
            collisions=judged.collisions,
            contacts=drive.contacts or 0,
            baseline=drive.on_baseline.sum(),
            ticks=drive.on_baseline.size,
            seconds=len(drive.on_baseline) * PERIOD,
            alone=longest / BODY.max_speed,
        )
    fleet.close()
    return total + Counter(rooms=1)


def main(robots: Annotated[list[int] | None, typer.Option()] = None, drives: int = 10, physics: bool = False):
    scenes = [load_scene(name) for name in scene_names()]
    measure(scenes[0], 2, 3, physics)  # Compiles, or loads, the numba functions.
    print("robots rooms arrived collisions contacts baseline drive_s over_route cpu_ms")
    for count in robots or range(1, 9):
        t = sum((measure(scene, count, drives, physics) for scene in scenes), Counter())
        print(
            f"{count:6} {t['rooms']:5} {t['arrived'] / t['goals']:7.2%} {t['collisions']:10} "
            f"{t['contacts'] if physics else '-':>8} {t['baseline'] / t['ticks']:8.2%} "
            f"{t['seconds'] / t['drives']:7.2f} {t['seconds'] / t['alone']:10.2f} "
            f"{1000 * t['cpu'] / t['drives']:6.2f}"
        )


if __name__ == "__main__":
    typer.run(main)
