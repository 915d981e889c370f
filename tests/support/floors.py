"""Floors drawn as text, and what every drive over them must satisfy."""

import numpy as np
import shapely

from crewplan.envs.motion.fleet import PERIOD, RADIUS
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


def assert_lawful(drive, floor, before, after):
    """From rest to rest on the cells, within the limits, without jumps, and touching nothing."""
    positions, velocities = drive.positions, drive.velocities
    assert np.abs(positions[[0, -1]] - floor.cells[[before, after]]).max() < 0.01
    assert np.abs(velocities[[0, -1]]).max() < 1e-3
    assert np.linalg.norm(velocities, axis=2).max() <= 1 + 1e-9
    assert np.linalg.norm(np.diff(velocities, axis=0), axis=2).max(initial=0) <= 2 * PERIOD + 1e-9
    assert np.allclose(np.diff(positions, axis=0), (velocities[1:] + velocities[:-1]) / 2 * PERIOD, atol=1e-9)
    assert drive.on_baseline.shape == (len(positions) - 1, len(before))
    judged = measure_clearance(positions.round(4), velocities.round(4), PERIOD, RADIUS, floor.obstacles)
    assert judged.collisions == 0


def lawful_drive(fleet, floor, goals, keep=None, busy=None):
    before = list(fleet.cells)
    drive = fleet.drive(goals, keep or {}, busy or {})
    assert_lawful(drive, floor, before, fleet.cells)
    assert drive.arrived == {robot: np.isfinite(goal[fleet.cells[robot]]) for robot, goal in goals.items()}
    return drive
