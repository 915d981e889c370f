"""The last resort for a tight puzzle: a breadth-first search of every way in which the team can stand."""

import numpy as np

from crewplan.geometry.jit import compiled, inner
from crewplan.geometry.routes import Floats, Ints, Roadmap

#: Enough for every way to stand 2 robots on 700 cells, 3 on 80, or 5 on 25.
MOST_STATES = 500_000
#: A prime, about twice as large.
_SLOTS = 1_048_573


def search_jointly(roadmap: Roadmap, cells: list[int], losses: Ints, least: int) -> tuple[Ints, list[int]]:
    """The fewest moves to the places with the smallest sum of `losses[robot, cell]`, and those places.

    It stops at a sum of `least`, or with the best of the nearest `MOST_STATES` ways to stand.
    """
    states, parents = np.empty((MOST_STATES, len(cells)), np.intp), np.empty(MOST_STATES, np.intp)
    # A state's hash is the sum of a random number for each robot's cell, so that a move is quick to add.
    tags = np.random.default_rng(0).integers(1, 2**58, losses.shape)
    hashes, seen = np.empty(MOST_STATES, np.int64), np.zeros(_SLOTS, np.int64)
    states[0], hashes[0] = cells, tags[range(len(cells)), cells].sum()
    seen[hashes[0] % _SLOTS] = hashes[0]
    graph = roadmap.around, roadmap.covered, roadmap.lengths
    blocked = np.zeros(len(roadmap.cells), np.intp)
    best = state = _search(states, parents, hashes, seen, tags, *graph, blocked, losses, least)

    moves = []
    while state:
        before, after = states[parents[state]], states[state]
        robot = (before != after).argmax()
        moves.append((robot, before[robot], after[robot]))
        state = parents[state]
    return np.array(moves[::-1], np.intp).reshape(-1, 3), states[best].tolist()


@compiled
def _search(
    states: Ints,
    parents: Ints,
    hashes: Ints,
    seen: Ints,
    tags: Ints,
    around: Ints,
    covered: Ints,
    lengths: Floats,
    blocked: Ints,
    losses: Ints,
    least: int,
) -> int:
    robots, count, state, best, best_loss = states.shape[1], 1, 0, 0, np.inf
    while state < count and best_loss > least:
        loss = 0
        for robot in range(robots):
            loss += losses[robot, states[state, robot]]
            _cover(covered[states[state, robot]], 1, blocked)
        if loss < best_loss:
            best, best_loss = state, loss
        for robot in range(robots):
            cell = states[state, robot]
            _cover(covered[cell], -1, blocked)
            for way in range(8):
                onward = around[cell, way]
                if lengths[cell, way] < np.inf and not blocked[onward] and count < len(states):
                    hashes[count] = hashes[state] - tags[robot, cell] + tags[robot, onward]
                    if _is_new(hashes[count], seen):
                        for other in range(robots):
                            states[count, other] = states[state, other]
                        states[count, robot], parents[count] = onward, state
                        count += 1
            _cover(covered[cell], 1, blocked)
        for robot in range(robots):
            _cover(covered[states[state, robot]], -1, blocked)
        state += 1
    return best


@inner
def _cover(cells: Ints, change: int, blocked: Ints) -> None:
    for cell in cells:
        blocked[cell] += change


@inner
def _is_new(key: int, seen: Ints) -> bool:
    slot = key % _SLOTS
    while seen[slot] and seen[slot] != key:
        slot = (slot + 1) % _SLOTS
    new: bool = seen[slot] == 0
    seen[slot] = key
    return new
