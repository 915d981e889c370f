"""A list of points by cell, for finding what is near in constant time.

Space wraps round a table of fixed size, so far-flung points cost nothing; cells that share a slot only add
candidates. `starts[slot]` is where a slot's points begin in the sorted order.
"""

import math

import numpy as np
from numpy.typing import NDArray

from crewplan.geometry.jit import inner
from crewplan.safety.kernel.jit import compiled
from crewplan.safety.kernel.vectors import Vector, row, scaled
from crewplan.safety.simplex import Floats

Ints = NDArray[np.int64]

#: Cells side by side in a row have slots side by side, so three are read as one run. The table repeats
#: its first slots at its end, for the runs that wrap.
RUN = 3


def new_table(points: int, dimensions: int) -> tuple[Ints, int]:
    """An empty `starts`, and the number of slots in a row: odd, and such that no two near runs overlap."""
    slots = max(64, 1 << (2 * points).bit_length())
    return np.zeros(slots + RUN, np.int64), int(slots ** (1 / dimensions)) | 1


@inner
def slot_of(point: Vector, side: float, width: int) -> int:
    """The point's slot, before wrapping."""
    x, y, z = scaled(point, 1 / side)
    return math.floor(x) + width * (math.floor(y) + width * math.floor(z))


@inner
def run_near(starts: Ints, slot: int, width: int, run: int) -> tuple[int, int]:
    """The sorted places of one run round `slot`: 3 runs cover a floor, 9 a volume.

    Places past the number of points wrap round to 0.
    """
    rows = run % 3 - 1 + width * ((run // 3 + 1) % 3 - 1)
    first = (slot + rows * width - 1) & (len(starts) - RUN - 1)
    return starts[first], starts[first + RUN]


@compiled
def sort_into_cells(points: Floats, side: float, width: int, starts: Ints, slots: Ints, order: Ints) -> None:
    """Fill `starts`, and `order` with the points' indices by slot. `slots` is scratch."""
    size, count = len(starts) - RUN, len(points)
    for slot in range(size):
        starts[slot] = 0
    for index in range(count):
        slots[index] = slot_of(row(points, index), side, width) & (size - 1)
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
