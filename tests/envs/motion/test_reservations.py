from itertools import combinations

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from crewplan.envs.motion.reservations import reserve
from crewplan.geometry.routes import Roadmap
from tests.support.floors import drawn, only

MAZES = (
    "..........\n    .\n    .",
    "...   ...\n.........\n...",
    ".......\n.     .\n.     .\n.     .\n..........",
    ".\n.\n...........\n.      .\n       .\n       .",
    ".........\n.........",
)


def reachable(floor, starts):
    """Every way to stand that single steps lead to, by exhaustive search."""
    apart = (np.linalg.norm(floor.cells[:, None] - floor.cells, axis=2) > 0.4).tolist()
    steps = [[] for _ in floor.cells]
    for one, other in floor.links.tolist():
        steps[one].append(other)
        steps[other].append(one)
    seen, waiting = {starts}, [starts]
    while waiting:
        cells = waiting.pop()
        for robot, cell in enumerate(cells):
            for onward in steps[cell]:
                moved = (*cells[:robot], onward, *cells[robot + 1 :])
                if moved not in seen and all(apart[a][b] for a, b in combinations(moved, 2)):
                    seen.add(moved)
                    waiting.append(moved)
    return seen


@settings(max_examples=100)
@given(st.sampled_from(MAZES), st.integers(2, 3), st.integers(0, 10**6))
def test_as_many_arrive_as_an_exhaustive_search_can_bring(maze, robots, seed):
    floor, rng = drawn(maze)[0], np.random.default_rng(seed)
    starts = rng.choice(len(floor.cells), robots, replace=False).tolist()
    assume(all(np.linalg.norm(a - b) > 0.4 for a, b in combinations(floor.cells[starts], 2)))
    goals = [rng.choice(len(floor.cells), rng.integers(1, 3)).tolist() for _ in starts]
    plan = reserve(Roadmap(floor), starts, {i: only(floor, *goal) for i, goal in enumerate(goals)}, {})

    cells, links = list(starts), {frozenset(link) for link in floor.links.tolist()}
    for robot, origin, cell in plan.moves.tolist():
        assert cells[robot] == origin and frozenset((origin, cell)) in links
        cells[robot] = cell
        assert all(np.linalg.norm(a - b) >= 0.5 for a, b in combinations(floor.cells[cells], 2))
    assert cells == plan.cells

    def arrivals(places):
        return sum(cell in goal for cell, goal in zip(places, goals, strict=True))

    assert arrivals(cells) == max(map(arrivals, reachable(floor, tuple(starts))))
