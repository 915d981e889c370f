import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from crewplan.envs.household.pack import load_scene
from crewplan.geometry.floor import Floor
from crewplan.geometry.routes import Roadmap


@pytest.mark.parametrize("name", ["FloorPlan1", "FloorPlan203", "FloorPlan320", "FloorPlan425"])
def test_distances_agree_with_dijkstra(name):
    floor = Floor(load_scene(name).floor)
    count = len(floor.cells)
    lengths = np.linalg.norm(np.subtract(*floor.cells[floor.links.T]), axis=1)
    expected = dijkstra(coo_array((lengths, floor.links.T), shape=(count, count)), directed=False)
    roadmap = Roadmap(floor)
    assert np.allclose([roadmap.distances(cell) for cell in range(count)], expected)


def test_a_robot_covers_the_cells_where_another_would_touch_it():
    floor = Floor(load_scene("FloorPlan1").floor)
    for cell, covered in zip(floor.cells, Roadmap(floor).covered, strict=True):
        assert set(covered) == set(np.flatnonzero(np.linalg.norm(floor.cells - cell, axis=1) < 0.4))
