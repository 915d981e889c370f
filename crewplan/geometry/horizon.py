"""How far a camera could see in each direction, by the walls alone. It only spares sight lines a test."""

import math

import numpy as np

from crewplan.geometry.jit import inner
from crewplan.geometry.sight import BURIED, EYE_HEIGHT, GRAZE, SKIN, Floats, Ints

#: A power of two.
SECTORS = 64
#: A point that is this far beyond a wall is not one that shows through it.
_WELL_BEHIND = BURIED + 0.2


def _edges() -> Floats:
    """The unit vector along which each sector starts."""
    quarter = np.arange(SECTORS) * (4 / SECTORS)
    dx = np.where(quarter <= 2, 1 - quarter, quarter - 3)
    dz = (1 - abs(dx)) * np.where(quarter <= 2, 1, -1)
    return np.column_stack((dx, dz)) / np.hypot(dx, dz)[:, None]  # type: ignore[no-any-return]


_EDGES = _edges()


@inner
def sector_of(dx: float, dz: float) -> float:
    """A number from 0 to `SECTORS` that grows with a direction's angle, and needs no trigonometry."""
    share = dx / (abs(dx) + abs(dz) + 1e-12)
    return SECTORS / 4 * (1 - share if dz >= 0 else 3 + share)


@inner
def list_walls(points: Floats, exempt: Ints, listed: Ints, boxes: Floats, owners: Ints, walls: Floats) -> int:
    """Fill `walls` with the boxes that hide any listed point behind them, if it is above the floor.

    A row has the ends of a box's middle line (x, z, x, z), and how far its skin is from that.
    """
    count, low, high = 0, math.inf, EYE_HEIGHT
    for at in listed:
        low, high = min(low, points[at, 1]), max(high, points[at, 1])
    tried, hides = -2, False
    for index in range(len(boxes)):
        box = boxes[index]
        if box[1] - box[4] <= max(low, 0.0) and box[1] + box[4] >= high and box[5] > box[3] > GRAZE / 2:
            if owners[index] != tried:
                tried, hides = owners[index], True
                for at in listed:
                    hides &= (exempt[at, 0] != tried) & (exempt[at, 1] != tried)
            dx, dz = box[7] * (box[5] - box[3]), box[6] * (box[5] - box[3])
            walls[count, 0], walls[count, 1] = box[0] - dx, box[2] - dz
            walls[count, 2], walls[count, 3] = box[0] + dx, box[2] + dz
            walls[count, 4], count = box[3] + SKIN + 1e-3, count + hides
    return count


@inner
def find_horizon(x: float, z: float, ahead_x: float, ahead_z: float, walls: Floats, horizon: Floats) -> None:
    """For each sector ahead of a place, find the squared distance past which a wall surely hides all."""
    horizon[:] = np.inf
    for wall in range(len(walls)):
        ax, az, bx, bz = walls[wall, 0] - x, walls[wall, 1] - z, walls[wall, 2] - x, walls[wall, 3] - z
        if ax * ahead_x + az * ahead_z < 0 and bx * ahead_x + bz * ahead_z < 0:
            continue
        if ax * bz < az * bx:
            ax, az, bx, bz = bx, bz, ax, az
        area, start, end, before = ax * bz - az * bx, sector_of(ax, az), sector_of(bx, bz), 0.0
        # A point is outside the wall's skin once it is this share further off than the middle line.
        depth = walls[wall, 4] * math.sqrt((bx - ax) ** 2 + (bz - az) ** 2) / area
        first = math.ceil(start)
        for edge in range(first, int(end + SECTORS * (end < start)) + 1 if area > 1e-6 else 0):
            dx, dz = _EDGES[edge & (SECTORS - 1), 0], _EDGES[edge & (SECTORS - 1), 1]
            reach = area / (dx * (bz - az) - dz * (bx - ax))
            if edge > first:
                sector, far = (edge - 1) & (SECTORS - 1), max(reach, before)
                horizon[sector] = min(horizon[sector], (far + min(far * depth, _WELL_BEHIND)) ** 2)
            before = reach
