"""One robot's search for a route over its chart, with tolls for the cells that others use."""

import math
from typing import Any

from crewplan.envs.motion.barriers import dot
from crewplan.envs.motion.tables import LONGEST_ROUTE, Chart, Scratch
from crewplan.geometry.floor import GRID
from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats

#: Among routes of one length, the search keeps to the one that it has begun.
_GREED = 1.001


@compiled
def nearest_cell(chart: Chart, point: complex) -> int:
    square = (point - chart.origin) * (1 / GRID)
    x, z = round(square.real), round(square.imag)
    if 0 <= x < chart.numbers.shape[0] and 0 <= z < chart.numbers.shape[1] and chart.numbers[x, z] >= 0:
        return int(chart.numbers[x, z])
    nearest, least = 0, math.inf
    for cell in range(len(chart.cells)):
        away = dot(chart.cells[cell] - point, chart.cells[cell] - point)
        if away < least:
            nearest, least = cell, away
    return nearest


@compiled
def charge(chart: Chart, fees: Floats, centre: complex, radius: float, fee: float) -> None:
    """Raise `fees` to `fee` on the cells within `radius` of a point."""
    square, span = (centre - chart.origin) * (1 / GRID), radius / GRID
    width, depth = chart.numbers.shape
    for x in range(max(math.ceil(square.real - span), 0), min(math.floor(square.real + span) + 1, width)):
        for z in range(max(math.ceil(square.imag - span), 0), min(math.floor(square.imag + span) + 1, depth)):
            cell = chart.numbers[x, z]
            if cell >= 0 and dot(complex(x, z) - square, complex(x, z) - square) < span * span:
                fees[cell] = max(fees[cell], fee)


@compiled
def search(chart: Chart, scratch: Scratch, start: int, estimates: Floats, trust: float) -> int:
    """Find, by A*, the cell with the least sum of steps, tolls and its own fee for ending. -1 if none.

    `trust` times `estimates` must not exceed what is left to pay from a cell.
    """
    costs, parents = scratch.costs, scratch.parents
    costs[:] = math.inf
    costs[start], parents[start] = 0.0, -1
    waiting, best, least = _push(scratch, 0, 0.0, start), -1, math.inf
    while waiting and scratch.heap_keys[0] < least:
        cell = scratch.heap_cells[0]
        waiting = _pop(scratch, waiting)
        if costs[cell] + scratch.ends[cell] < least:
            best, least = cell, costs[cell] + scratch.ends[cell]
        for way in range(8):
            onward = chart.around[cell, way]
            cost = costs[cell] + chart.steps[cell, way] + scratch.tolls[onward]
            if cost < costs[onward] - 1e-3 and waiting < len(scratch.heap_keys):
                costs[onward], parents[onward] = cost, cell
                left = _GREED * trust * estimates[onward] if trust else 0.0
                waiting = _push(scratch, waiting, cost + left, onward)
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
def _push(scratch: Scratch, count: int, key: float, cell: int) -> int:
    keys, cells, at = scratch.heap_keys, scratch.heap_cells, count
    while at and keys[(at - 1) // 2] > key:
        keys[at], cells[at], at = keys[(at - 1) // 2], cells[(at - 1) // 2], (at - 1) // 2
    keys[at], cells[at] = key, cell
    return count + 1


@inner
def _pop(scratch: Scratch, count: int) -> int:
    keys, cells, at, last = scratch.heap_keys, scratch.heap_cells, 0, count - 1
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += child + 1 < last and keys[child + 1] < keys[child]
        if keys[child] >= keys[last]:
            break
        keys[at], cells[at], at = keys[child], cells[child], child
    keys[at], cells[at] = keys[last], cells[last]
    return last
