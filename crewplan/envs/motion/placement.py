"""Choose the cells on which a team starts."""

import numpy as np

from crewplan.core.errors import InputError
from crewplan.core.things import Point
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Roadmap, roadmap_of

#: The cells that a team of each size needs, to get past one another. Packed tight, a robot takes 4.
#: Past eight, each is given ample room, as untangling a crowd takes far longer for a large team.
_CELLS_NEEDED = (1, 10, 15, 20, 25, 48, 60, 72, *(40 * robots for robots in range(9, 33)))
MOST_ROBOTS = len(_CELLS_NEEDED)
_DRAWS = 100


def capacity(floor: Floor) -> int:
    """How many robots the floor holds, with room to move."""
    return sum(len(floor.cells) >= needed for needed in _CELLS_NEEDED)


def place_robots(floor: Floor, count: int, start: Point, rng: np.random.Generator) -> list[int]:
    """A cell for each robot: the first nearest to `start`, each other drawn from those far from the rest."""
    if not 1 <= count <= MOST_ROBOTS:
        raise InputError(f"a team has 1 to {MOST_ROBOTS} robots, not {count}")
    most = capacity(floor)
    if count <= most:
        roadmap = roadmap_of(floor)
        first = int(np.linalg.norm(floor.cells - start, axis=1).argmin())
        # A draw can leave only gaps that are too small, so a crowded room may take a few.
        most = 0
        for _ in range(_DRAWS):
            cells = _spread_out(roadmap, first, count, rng)
            if len(cells) == count:
                return cells
            most = max(most, len(cells))
    raise InputError(
        f"{count} robots would have no room to move: this room holds {most}. "
        "Use fewer robots or a larger room"
    )


def _spread_out(roadmap: Roadmap, first: int, count: int, rng: np.random.Generator) -> list[int]:
    cells, nearest = [first], np.full(len(roadmap.cells), np.inf)
    while len(cells) < count:
        nearest = np.minimum(nearest, roadmap.distances(cells[-1]))
        nearest[roadmap.covered[cells[-1]]] = 0.0
        if not nearest.any():
            break
        cells.append(int(rng.choice(np.flatnonzero(nearest >= nearest.max() / 2))))
    return cells
