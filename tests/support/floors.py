"""Floors drawn as text, and what every drive over them must satisfy."""

import numpy as np
import shapely

from crewplan.envs.motion.bodies import PERIOD, RADIUS
from crewplan.geometry.clearance import measure_clearance
from crewplan.geometry.floor import GRID, Floor


def drawn(picture):
    """A floor with a cell for each mark that is not a space, and the cell of each mark."""
    marks = [
        (mark, (x * GRID, z * GRID))
        for z, row in enumerate(picture.splitlines())
        for x, mark in enumerate(row)
        if mark != " "
    ]
    shape = shapely.union_all([shapely.Point(at).buffer(0.24, cap_style="square") for _, at in marks])
    floor = Floor([tuple(ring.coords) for ring in shapely.get_rings(shape.simplify(1e-6))])
    assert len(floor.cells) == len(marks)
    return floor, {mark: int(np.abs(floor.cells - at).sum(axis=1).argmin()) for mark, at in marks}


def only(floor, *cells):
    """A goal that allows these cells."""
    return np.where(np.isin(np.arange(len(floor.cells)), cells), 0.0, np.inf)


def lawful_drive(fleet, floor, goals, keep=None, busy=None, wheels=False):
    """Drive until all are at rest: within the limits, without jumps, and touching nothing."""
    fleet.place_to_keep = (keep or {}).get
    for robot in {*goals, *(busy or {})}:
        fleet.order(robot, goals.get(robot), (busy or {}).get(robot, 0))
    drive = fleet.run()
    positions, velocities = drive.poses[..., :2], drive.poses[..., 2:4]
    assert np.abs(velocities[[0, -1]]).max() < 1e-3
    assert np.linalg.norm(velocities, axis=2).max() <= 1 + 1e-9
    most = 3 if wheels else 2  # On wheels, a turn adds up to 2 m/s² sideways.
    assert np.linalg.norm(np.diff(velocities, axis=0), axis=2).max(initial=0) <= most * PERIOD + 1e-9
    assert np.allclose(np.diff(positions, axis=0), (velocities[1:] + velocities[:-1]) / 2 * PERIOD, atol=1e-3)
    judged = measure_clearance(positions.round(4), velocities.round(4), PERIOD, RADIUS, floor.obstacles)
    assert judged.collisions == 0
    for robot, goal in goals.items():
        off = np.linalg.norm(positions[:, robot, None] - floor.cells[np.isfinite(goal)], axis=2)
        assert fleet.gave_up(robot) or off.min() < 0.025
    return drive


def arrivals(fleet, goals):
    return [not fleet.gave_up(robot) for robot in goals]
