"""Numbered states, the edges between them, and the one search that every operator uses."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crewplan.geometry.jit import cached

#: A set of states, as a flag for each.
States = NDArray[np.bool_]
Numbers = NDArray[np.int64]


class Graph:
    """Transitions, or a social or trust relation given pair by pair."""

    def __init__(self, size: int, sources: ArrayLike, targets: ArrayLike) -> None:
        self.size = size
        self.sources, self.targets = np.asarray(sources, np.int64), np.asarray(targets, np.int64)

    def before(self, states: States) -> States:
        """The states with an edge into these."""
        return self.only(self.sources[states[self.targets]])

    def after(self, states: States) -> States:
        return self.only(self.targets[states[self.sources]])

    def only(self, numbers: ArrayLike) -> States:
        states = np.zeros(self.size, np.bool_)
        states[np.asarray(numbers, np.int64)] = True
        return states

    def keeping(self, edges: NDArray[np.bool_]) -> "Graph":
        return Graph(self.size, self.sources[edges], self.targets[edges])

    @cached_property
    def reverse(self) -> "Graph":
        return Graph(self.size, self.targets, self.sources)

    def successors(self, state: int) -> Numbers:
        starts, targets = self._rows
        return targets[starts[state] : starts[state + 1]]

    def distances(self, goal: States, through: States | None = None, *, every_path: bool = False) -> Numbers:
        """The steps from each state to the goal, by some path or by every one; -1 if it is not reached."""
        through = np.ones(self.size, np.bool_) if through is None else through
        needed = (
            np.bincount(self.sources, minlength=self.size) if every_path else np.ones(self.size, np.int64)
        )
        return _search_back(self.sources, self.targets, goal, through, needed)

    def reaching(self, goal: States, through: States | None = None) -> States:
        return self.distances(goal, through) >= 0 if goal.any() else goal

    def path(self, start: int, goal: States, through: States | None = None) -> list[int]:
        """A shortest path, both ends included. There must be one."""
        distances, path = self.distances(goal, through), [start]
        while distances[path[-1]] > 0:
            options = self.successors(path[-1])
            path.append(int(options[distances[options] == distances[path[-1]] - 1][0]))
        return path

    @cached_property
    def _rows(self) -> tuple[Numbers, Numbers]:
        starts = np.concatenate(([0], np.cumsum(np.bincount(self.sources, minlength=self.size))))
        return starts, self.targets[np.argsort(self.sources, kind="stable")]


@cached
def _search_back(
    sources: Numbers, targets: Numbers, goal: States, through: States, needed: Numbers
) -> Numbers:
    """Breadth first. A state joins once `needed` of its successors have, so each edge is read once."""
    # The edges into each state, as linked lists, which need no sorting.
    last, previous = np.empty_like(needed), np.empty_like(sources)
    for state in range(len(goal)):
        last[state] = -1
    for edge in range(len(sources)):
        previous[edge], last[targets[edge]] = last[targets[edge]], edge
    distances = np.empty_like(needed)
    queue = np.empty_like(needed)
    head = tail = 0
    for state in range(len(goal)):
        distances[state] = 0 if goal[state] else -1
        if goal[state]:
            queue[tail] = state
            tail += 1
    while head < tail:
        state = queue[head]
        head += 1
        edge = last[state]
        while edge >= 0:
            source, edge = sources[edge], previous[edge]
            needed[source] -= 1
            if needed[source] == 0 and through[source] and distances[source] < 0:
                distances[source] = distances[state] + 1
                queue[tail] = source
                tail += 1
    return distances
