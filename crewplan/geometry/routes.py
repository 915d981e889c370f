"""Shortest routes over a floor's cells."""

from copy import copy
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.floor import GRID, Floor
from crewplan.geometry.jit import compiled

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

#: The eight ways out of a cell, in order round the compass.
COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class Roadmap:
    """A floor's cells as a graph. Each table has a row for a cell and a column for a way of `COMPASS`.

    `around` holds the cell that lies that way, or the cell itself if there is none. `lengths` holds the
    length of the step to it, or infinity if a robot cannot take that step. `covered` is `around` and the cell
    itself: where no second robot can stand.
    """

    def __init__(self, floor: Floor) -> None:
        self.cells = floor.cells
        own = np.arange(len(self.cells))
        squares = np.rint((self.cells - self.cells.min(axis=0)) / GRID).astype(np.intp) + 1
        number = np.full(squares.max(axis=0) + 2, -1, dtype=np.intp)
        number[squares[:, 0], squares[:, 1]] = own
        beside = squares[:, None] + np.array(COMPASS)
        around = number[beside[..., 0], beside[..., 1]]
        self.around: Ints = np.where(around < 0, own[:, None], around)
        self.covered: Ints = np.column_stack([self.around, own])

        starts, ends = np.concatenate([floor.links, floor.links[:, ::-1]]).T
        ways = (self.around[starts] == ends[:, None]).argmax(axis=1)
        self.lengths: Floats = np.full(self.around.shape, np.inf)
        self.lengths[starts, ways] = np.linalg.norm(self.cells[starts] - self.cells[ends], axis=1)

    def without(self, cell: int) -> "Roadmap":
        """The graph that is left to the others by a robot that stands on `cell` for good."""
        taken = np.zeros(len(self.cells), bool)
        taken[self.covered[cell]] = True
        left = copy(self)
        left.lengths = np.where(taken[:, None] | taken[self.around], np.inf, self.lengths)
        return left

    def distances(self, cell: int | Ints) -> Floats:
        """The metres of the shortest route from `cell`, or the nearest of several, to every cell."""
        count = len(self.cells)
        costs = np.full(count, np.inf)
        costs[cell] = 0.0
        spread(costs, self.around, self.lengths, np.empty((2, count), np.intp))
        return costs


#: The roadmap of a floor, made once.
roadmap_of = lru_cache(maxsize=64)(Roadmap)


@compiled
def spread(costs: Floats, around: Ints, steps: Floats, scratch: Ints) -> None:
    """Lower `costs` in place to the cheapest way from any cell. `scratch` has two rows as long."""
    count = len(costs)
    # On a grid, a plain queue revisits few cells and is quicker than a heap.
    queue, queued = scratch[0], scratch[1]
    head = waiting = 0
    for cell in range(count):
        queued[cell] = costs[cell] < np.inf
        queue[waiting] = cell
        waiting += queued[cell]
    tail = waiting if waiting < count else 0
    while waiting:
        at = np.uintp(queue[head])  # numba tests a signed index for being negative.
        head = head + 1 if head + 1 < count else 0
        waiting, queued[at], so_far = waiting - 1, 0, costs[at]
        for way in range(8):
            onward, cost = np.uintp(around[at, way]), so_far + steps[at, way]
            if cost < costs[onward] - 1e-9:
                costs[onward] = cost
                if not queued[onward]:
                    queued[onward], queue[tail] = 1, onward
                    waiting, tail = waiting + 1, tail + 1 if tail + 1 < count else 0
