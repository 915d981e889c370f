"""A list of points by cell, for finding what is near in constant time.

Space wraps round a table of fixed size, so far-flung points cost nothing; cells that share a slot only add
candidates.
"""

import math

import numpy as np

from crewplan.geometry.jit import compiled, inner
from crewplan.safety.kernel.tables import Cells, Ints
from crewplan.safety.kernel.vectors import Vector, row, scaled
from crewplan.safety.simplex import Floats

#: Cells side by side in a row have slots side by side, so three are read as one run. The table repeats
#: its first slots at its end, for the runs that wrap.
RUN = 3


def new_cells(points: int, dimensions: int, side: float) -> Cells:
    """Make empty cells. The width is odd, and such that no two near runs overlap."""
    slots = max(64, 1 << (2 * points).bit_length())
    width = int(slots ** (1 / dimensions)) | 1
    return Cells(side, width, np.zeros(slots + RUN, np.int64), np.empty(points, np.int64))


@inner
def slot_of(point: Vector, cells: Cells) -> int:
    """The point's slot, before wrapping."""
    x, y, z = scaled(point, 1 / cells.side)
    return math.floor(x) + cells.width * (math.floor(y) + cells.width * math.floor(z))


@inner
def run_near(cells: Cells, slot: int, run: int) -> tuple[int, int]:
    """The sorted places of one run round `slot`: 3 runs cover a floor, 9 a volume.

    Places past the number of points wrap round to 0.
    """
    _, width, starts, _ = cells
    rows = run % 3 - 1 + width * ((run // 3 + 1) % 3 - 1)
    first = (slot + rows * width - 1) & (len(starts) - RUN - 1)
    return starts[first], starts[first + RUN]


@compiled
def sort_into_cells(points: Floats, cells: Cells, slots: Ints) -> None:
    """Fill `cells` with the points in the first columns of `points`. `slots` is scratch."""
    _, _, starts, order = cells
    size, count = len(starts) - RUN, len(points)
    for slot in range(size):
        starts[slot] = 0
    for index in range(count):
        slots[index] = slot_of(row(points, index), cells) & (size - 1)
        starts[slots[index]] += 1
    total = 0
    for slot in range(size):
        total += starts[slot]
        starts[slot] = total
    for index in range(count):
        starts[slots[index]] -= 1
        order[starts[slots[index]]] = index
    for slot in range(RUN):
        starts[size + slot] = count + starts[slot]
