"""Weaving one more robot's route into a list of moves that the others have reserved.

A move is a row (robot, from cell, to cell). A list of moves is valid if, made one at a time, none brings a
robot onto a cell beside another's: robots then stay 0.5 m apart. Time in the search is the place in the list.
"""

import numpy as np
from numba import njit

from crewplan.geometry.routes import Floats, Ints, spread

# Prices, in metres of route, of setting out between two other robots' runs, and in the middle of one.
_SETTING_OUT = 0.05
_INTERRUPTING = 0.6
# The share that is added to a step against oncoming traffic, so that robots take a lane each.
_ONCOMING = 0.5


@njit(cache=True)
def weave(
    moves: Ints, others: Ints, robot: int, start: int, ends: Floats, around: Ints, steps: Floats
) -> tuple[Ints, int]:
    """The moves with the robot's cheapest route among them, and its last cell; -1 if it would be run over.

    `others` are the cells where the robots to avoid begin, and `ends` is the price of ending on each cell.
    """
    count, length = len(around), len(moves)
    steps = _with_lanes(steps, moves, around)
    blocked = np.empty(count, np.intp)
    costs = np.empty(count, np.float64)
    parents = np.empty((length + 1, count), np.intp)
    for cell in range(count):
        blocked[cell], costs[cell] = 0, 0.0 if cell == start else np.inf
    for cell in others:
        _occupy(cell, True, blocked, costs, around)
    for time in range(length + 1):
        for cell in range(count):
            parents[time, cell] = -1
        interrupts = 0 < time < length and moves[time - 1, 0] == moves[time, 0]
        spread(costs, parents[time], around, steps, blocked, _INTERRUPTING if interrupts else _SETTING_OUT)
        if time < length:
            _occupy(moves[time, 1], False, blocked, costs, around)
            _occupy(moves[time, 2], True, blocked, costs, around)

    end, best = -1, np.inf
    for cell in range(count):
        if costs[cell] + ends[cell] < best:
            end, best = cell, costs[cell] + ends[cell]
    return (moves if end < 0 else _trace_back(moves, parents, robot, end)), end


@njit(cache=True)
def _occupy(cell: int, arriving: bool, blocked: Ints, costs: Floats, around: Ints) -> None:
    for way in range(9):
        covered = around[cell, way] if way < 8 else cell
        blocked[covered] += 1 if arriving else -1
        costs[covered] = np.inf


@njit(cache=True)
def _with_lanes(steps: Floats, moves: Ints, around: Ints) -> Floats:
    priced = np.empty((len(steps), 8), np.float64)
    for cell in range(len(steps)):
        for way in range(8):
            priced[cell, way] = steps[cell, way]
    for move in range(len(moves)):
        cell, back = moves[move, 2], 0
        while around[cell, back] != moves[move, 1]:
            back += 1
        for side in range(9):
            covered = around[cell, side] if side < 8 else cell
            for way in range(back + 7, back + 10):
                priced[covered, way % 8] = steps[covered, way % 8] * (1 + _ONCOMING)
    return priced


@njit(cache=True)
def _trace_back(moves: Ints, parents: Ints, robot: int, end: int) -> Ints:
    row, cell = len(moves), end
    for time in range(len(moves), -1, -1):
        while parents[time, cell] >= 0:
            row, cell = row + 1, parents[time, cell]
    woven, cell = np.empty((row, 3), np.intp), end
    for time in range(len(moves), -1, -1):
        while parents[time, cell] >= 0:
            row -= 1
            woven[row, 0], woven[row, 1], woven[row, 2] = robot, parents[time, cell], cell
            cell = parents[time, cell]
        if time:
            row -= 1
            for column in range(3):
                woven[row, column] = moves[time - 1, column]
    return woven
