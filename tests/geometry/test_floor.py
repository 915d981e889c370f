from itertools import combinations

import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from crewplan.geometry.floor import CLEARANCE, GRID, Floor

ROOM = ((0, 0), (3, 0), (3, 3), (0, 3))


@st.composite
def rooms_with_a_table(draw):
    x, z = draw(st.floats(1, 2)), draw(st.floats(1, 2))
    table = shapely.box(x, z, x + draw(st.floats(0.02, 0.6)), z + draw(st.floats(0.02, 0.6)))
    return ROOM, tuple(shapely.affinity.rotate(table, draw(st.floats(0, 90))).exterior.coords)


def test_a_square_metre_has_nine_cells_and_twenty_links():
    floor = Floor([((0, 0), (1, 0), (1, 1), (0, 1))])
    assert floor.cells.tolist() == [[x, z] for x in (0.25, 0.5, 0.75) for z in (0.25, 0.5, 0.75)]
    assert len(floor.links) == 20


def test_a_floor_too_small_to_stand_on_has_no_cells():
    floor = Floor([((0, 0), (0.4, 0), (0.4, 0.4), (0, 0.4))])
    assert (floor.cells.shape, floor.links.shape) == ((0, 2), (0, 2))


def test_only_the_larger_side_of_a_narrow_gap_is_kept():
    wall = ((1, 0.1), (1.1, 0.1), (1.1, 2.9), (1, 2.9))
    assert Floor([ROOM, wall]).cells[:, 0].min() == 1.5


@given(rooms_with_a_table())
def test_links_are_exactly_the_clear_steps_and_join_all_cells(rings):
    floor = Floor(rings)
    pairs = np.array(list(combinations(range(len(floor.cells)), 2)))
    pairs = pairs[np.ptp(floor.cells[pairs], axis=1).max(axis=1) == GRID]
    gaps = shapely.distance(shapely.union_all(floor.obstacles), shapely.linestrings(floor.cells[pairs]))
    assert sorted(floor.links.tolist()) == pairs[gaps >= CLEARANCE].tolist()
    joined = np.zeros((len(floor.cells),) * 2)
    joined[tuple(floor.links.T)] = 1
    assert connected_components(joined, directed=False)[0] == 1


@given(rooms_with_a_table())
def test_obstacles_cover_all_that_is_not_floor(rings):
    floor = Floor(rings)
    around = shapely.box(-0.5, -0.5, 3.5, 3.5)
    assert (around - shapely.union_all(floor.obstacles)).symmetric_difference(floor.polygon).area < 1e-9
