import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from crewplan.core.things import Box
from crewplan.geometry.sight import ground_distances, pack_boxes, points_on, sight_lines

metres = st.floats(-4, 4)
walls = st.builds(
    lambda x, z, width, depth, yaw: Box((x, 1.5, z), (width, 3, depth), yaw),
    metres, metres, st.floats(0.2, 3), st.floats(0.2, 3), st.floats(0, 360),
)  # fmt: skip


def footprint(box):
    corners = np.array([(-0.5, 0, -0.5), (0.5, 0, -0.5), (0.5, 0, 0.5), (-0.5, 0, 0.5)])
    return shapely.Polygon(points_on(box, corners)[:, ::2])


@given(wall=walls, eye=st.tuples(metres, metres), point=st.tuples(metres, metres))
def test_sight_lines_and_distances_agree_with_shapely(wall, eye, point):
    shape = footprint(wall)
    packed = pack_boxes([wall])
    assert ground_distances(np.array([eye]), packed)[0, 0] == pytest.approx(
        shape.distance(shapely.Point(eye)), abs=1e-9
    )
    crossing = shapely.LineString([eye, point]).intersection(shape).length
    assume(min(shape.distance(shapely.Point(end)) for end in (eye, point)) > 0.1)
    assume(crossing == 0 or crossing > 0.05)
    target = np.array([(point[0], 1.5, point[1])])
    clear = sight_lines(np.array([eye]), target, np.full((1, 2), -1), packed, np.zeros(1, dtype=np.int64))
    assert clear[0, 0] == (crossing == 0)
