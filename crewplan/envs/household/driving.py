"""Where each driving action may end, as a penalty in metres for every cell of the floor."""

import math
from contextlib import suppress

import numpy as np

from crewplan.core.actions import ActionFailedError
from crewplan.core.things import Point
from crewplan.envs.household.vocabulary import LONGEST_WAIT, REACH
from crewplan.geometry.sight import Floats

DIRECTIONS = {"ahead": 0, "right": 90, "back": 180, "left": -90}
_STRIDE = 0.25
#: Robots stop this close to a thing where they can, which brings its neighbours into reach too.
_COMFORTABLE = 0.6
#: A robot at rest may be this far off the centre of its cell.
_PARKING_ERROR = 0.03
#: A viewpoint that another robot takes can be swapped for a cell this near.
_NEARBY = 0.8
_DETOUR_PER_METRE = 4.0


def reaching_cells(distances: Floats) -> np.ndarray:
    return distances <= REACH - _PARKING_ERROR


def near_thing(distances: Floats) -> Floats:
    reaching = reaching_cells(distances).nonzero()[0]
    if not len(reaching):
        raise ActionFailedError("no place on the floor is within reach of it")
    fees = np.full(len(distances), np.inf)
    fees[reaching] = _DETOUR_PER_METRE * np.maximum(distances[reaching] - _COMFORTABLE, 0.0)
    return fees


def near_point(cells: Floats, point: Point) -> Floats:
    away = np.linalg.norm(cells - point, axis=1)
    if away.min() > REACH:
        raise ActionFailedError("that point is not near the floor")
    return np.where(away <= away.min() + _NEARBY, _DETOUR_PER_METRE * away, np.inf)


def one_stride(cells: Floats, cell: int, route_lengths: Floats, heading: float) -> Floats:
    """The next cell along whichever axis of the grid is nearest to the heading."""
    axis = math.radians(round(heading / 90) * 90)
    wanted = cells[cell] + _STRIDE * np.array((math.sin(axis), math.cos(axis)))
    free = (np.linalg.norm(cells - wanted, axis=1) < 0.01) & (route_lengths < 1.1 * _STRIDE)
    if not free.any():
        raise ActionFailedError("something is in the way")
    return np.where(free, 0.0, np.inf)


def read_point(x: str, z: str) -> Point:
    try:
        point = float(x), float(z)
    except ValueError:
        point = math.nan, math.nan
    if not max(map(abs, point)) < 1e6 or math.isnan(sum(point)):
        raise ActionFailedError("x and z must be numbers, in metres")
    return point


def read_seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= LONGEST_WAIT:
            return float(text)
    raise ActionFailedError(f"the seconds must be a number from 0 to {LONGEST_WAIT}")


def read_direction(word: str, allowed: tuple[str, ...]) -> int:
    if word.casefold() not in allowed:
        raise ActionFailedError(f"the direction must be one of: {', '.join(map(str.title, allowed))}")
    return DIRECTIONS[word.casefold()]
