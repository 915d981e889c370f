"""Weave one more robot's route into a list of moves that the others have reserved.

A move is a row (robot, from cell, to cell). A list of moves is valid if, made one at a time, none brings a
robot onto a cell beside another's: robots then stay 0.5 m apart. Time in the search is the place in the list.
"""

import numpy as np

from crewplan.geometry.jit import compiled
from crewplan.geometry.routes import Floats, Ints, Roadmap, spread

# Prices, in metres of route, of setting out between two other robots' runs, and in the middle of one.
_SETTING_OUT = 0.05
_INTERRUPTING = 0.6
#: The factor on a step against oncoming traffic, so that robots take a lane each.
_ONCOMING = 1.5


def weave(
    roadmap: Roadmap, moves: Ints, others: Ints, robot: int, start: int, ends: Floats, steps: Floats
) -> tuple[Ints, int] | None:
    """The moves with the robot's cheapest route among them, and its last cell. None if it would be run over.

    `others` are the cells where the robots to avoid begin. `ends` is the price of ending on each cell, and
    `steps` that of each step.
    """
    count = len(roadmap.cells)
    costs, parents = np.full(count, np.inf), np.full((len(moves) + 1, count), -1)
    costs[start] = 0.0
    blocked = np.bincount(roadmap.covered[others].ravel(), minlength=count)
    steps = _with_lanes(steps, moves, roadmap)
    _sweep(
        costs, parents, blocked, moves, roadmap.around, roadmap.covered, steps, np.ones((3, count), np.intp)
    )
    end = int((costs + ends).argmin())
    return None if costs[end] == np.inf else (_trace_back(moves, parents, robot, end), end)


@compiled
def _sweep(
    costs: Floats,
    parents: Ints,
    blocked: Ints,
    moves: Ints,
    around: Ints,
    covered: Ints,
    steps: Floats,
    scratch: Ints,
) -> None:
    """Before each move and after the last, let the robot go wherever it can."""
    promising = scratch[2]
    for time in range(len(moves) + 1):
        interrupts = 0 < time < len(moves) and moves[time - 1, 0] == moves[time, 0]
        toll = _INTERRUPTING if interrupts else _SETTING_OUT
        spread(costs, parents[time], around, steps, blocked, toll, scratch)
        # After the cheaper toll, only a way that a move has cleared can lead to anything new.
        if not interrupts:
            for cell in range(len(costs)):
                promising[cell] = 0
        if time < len(moves):
            for side in range(covered.shape[1]):
                left, taken = covered[moves[time, 1], side], covered[moves[time, 2], side]
                blocked[left] -= 1
                blocked[taken] += 1
                costs[taken] = np.inf
                for way in range(8):
                    promising[around[left, way]] = 1


def _with_lanes(steps: Floats, moves: Ints, roadmap: Roadmap) -> Floats:
    if not len(moves):
        return steps
    back = (roadmap.around[moves[:, 2]] == moves[:, 1:2]).argmax(axis=1)
    against = roadmap.covered[moves[:, 2], :, None], (back[:, None, None] + np.array([-1, 0, 1])) % 8
    priced = steps.copy()
    priced[against] = steps[against] * _ONCOMING
    return priced


def _trace_back(moves: Ints, parents: Ints, robot: int, cell: int) -> Ints:
    woven = moves.tolist()
    for time in range(len(moves), -1, -1):
        while (previous := parents.item(time, cell)) >= 0:
            woven.insert(time, [robot, previous, cell])
            cell = previous
    return np.array(woven, np.intp).reshape(-1, 3)
