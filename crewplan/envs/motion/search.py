"""One robot's search for a route over its chart, with tolls for the cells that others use."""

import math
from typing import Any

import numpy as np

from crewplan.envs.motion.barriers import Points, dot
from crewplan.envs.motion.tables import LONGEST_ROUTE, Chart, Scratch
from crewplan.geometry.floor import GRID
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats, Ints

#: Among routes of one length, the search keeps to the one that it has begun.
_GREED = 1.001
#: numba tests a signed index for being negative.
_index = np.uintp


@compiled
def nearest_cell(cells: Points, numbers: Ints, origin: complex, point: complex) -> int:
    """The first three arguments are a chart's."""
    square = (point - origin) * (1 / GRID)
    x, z = round(square.real), round(square.imag)
    if 0 <= x < numbers.shape[0] and 0 <= z < numbers.shape[1] and numbers[x, z] >= 0:
        return int(numbers[x, z])
    nearest, least = 0, math.inf
    for cell in range(len(cells)):
        away = dot(cells[cell] - point, cells[cell] - point)
        if away < least:
            nearest, least = cell, away
    return nearest


@inner
def charge(chart: Chart, fees: Floats, centre: complex, radius: float, fee: float) -> None:
    """Raise `fees` to `fee` on the cells within `radius` of a point."""
    _charge(chart.numbers, fees, (centre - chart.origin) * (1 / GRID), radius / GRID, fee)


@compiled
def _charge(numbers: Ints, fees: Floats, square: complex, span: float, fee: float) -> None:
    width, depth = numbers.shape
    for x in range(max(math.ceil(square.real - span), 0), min(math.floor(square.real + span) + 1, width)):
        for z in range(max(math.ceil(square.imag - span), 0), min(math.floor(square.imag + span) + 1, depth)):
            cell = numbers[_index(x), _index(z)]
            if cell >= 0 and dot(complex(x, z) - square, complex(x, z) - square) < span * span:
                fees[_index(cell)] = max(fees[_index(cell)], fee)


@inner
def charge_lane(chart: Chart, fees: Floats, cell: int, fee: float) -> None:
    """Raise `fees` to `fee` on a cell and its eight neighbours, which are the cells within `LANE` of it."""
    fees[cell] = max(fees[cell], fee)
    for way in range(8):
        beside = _index(chart.around[cell, way])
        fees[beside] = max(fees[beside], fee)


@compiled
def search(chart: Chart, scratch: Scratch, start: int, goal: Floats, to_go: Floats, has_goal: bool) -> int:
    """Find, by A*, the cell with the least sum of steps, tolls and its own fee for ending. -1 if none.

    If it `has_goal`, it adds the fee in `goal`, and `to_go` must not exceed what is left to pay from a cell.
    """
    costs, tolls, ends, parents = scratch.costs, scratch.tolls, scratch.ends, scratch.parents
    keys, cells = scratch.heap_keys, scratch.heap_cells
    costs[:] = math.inf
    costs[start], parents[start], keys[0], cells[0] = 0.0, -1, 0, start
    waiting, best, least = 1, -1, math.inf
    while waiting and keys[0] < _key(least):
        cell, waiting = cells[0], waiting - 1
        at = _index(cell)
        _pop(keys, cells, waiting)
        so_far, fee = costs[at], ends[at] + goal[at] if has_goal else ends[at]
        if so_far + fee < least:
            best, least = cell, so_far + fee
        for way in range(8):
            onward = _index(chart.around[at, way])
            cost = so_far + chart.steps[at, way] + tolls[onward]
            if cost < costs[onward] - 1e-3 and waiting < len(keys):
                costs[onward], parents[onward] = cost, cell
                left = _GREED * to_go[onward] if has_goal else 0.0
                _push(keys, cells, waiting, _key(cost + left), onward)
                waiting += 1
    return best


@inner
def take_route(me: Any, scratch: Scratch, end: int) -> None:
    """Adopt the route that the last search found to `end`, or its first part if it is long."""
    length, cell = 0, end
    while cell >= 0:
        length, cell = length + 1, scratch.parents[cell]
    me.at, me.length, me.whole, cell = 0, min(length, LONGEST_ROUTE), length <= LONGEST_ROUTE, end
    for k in range(length - 1, -1, -1):
        if k < LONGEST_ROUTE:
            me.route[k] = cell
        cell = scratch.parents[cell]


@inner
def _key(cost: float) -> int:
    """The bits of a number from 0 up, which sort as it does and are quicker to compare."""
    return np.float64(cost).view(np.int64)  # type: ignore[return-value]


@inner
def _push(keys: Ints, cells: Ints, count: int, key: int, cell: Any) -> None:
    """Add to a heap of `count` entries."""
    at = count
    while at and keys[_index((at - 1) >> 1)] > key:
        above = (at - 1) >> 1
        keys[_index(at)], cells[_index(at)], at = keys[_index(above)], cells[_index(above)], above
    keys[_index(at)], cells[_index(at)] = key, cell


@inner
def _pop(keys: Ints, cells: Ints, last: int) -> None:
    """Take the first entry from a heap whose last is `last`."""
    at, key, cell, keys[last] = 0, keys[last], cells[last], _key(math.inf)
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += keys[_index(child + 1)] < keys[_index(child)]
        if keys[_index(child)] >= key:
            break
        keys[_index(at)], cells[_index(at)], at = keys[_index(child)], cells[_index(child)], child
    keys[_index(at)], cells[_index(at)] = key, cell
