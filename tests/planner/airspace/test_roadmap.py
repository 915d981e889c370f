import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from crewplan.missions.mission_file import MissionFile
from crewplan.missions.reading import check_mission
from crewplan.planner.airspace.roadmap import ZoneRoadmap
from tests.support.missions import at, box, drone, inspect, mission

CUP = [(-150, 100), (150, 100), (150, 400), (100, 400), (100, 150), (-100, 150), (-100, 400), (-150, 400)]
ZONES = [{"id": "cup", "polygon": [at(*c) for c in CUP]}, {"id": "bar", "polygon": box(120, 300, 400, 330)}]
MISSION = check_mission(MissionFile(**mission([drone(1)], [inspect("a", (0, 50))], *ZONES)), None)
CLOSED = shapely.Polygon(CUP) | shapely.box(120, 300, 400, 330)
points = st.tuples(st.integers(-300, 500), st.integers(0, 500))


@given(points, points)
def test_a_way_keeps_its_margin_and_is_as_long_as_stated(start, end):
    assume(start != end and CLOSED.distance(shapely.multipoints([start, end])) > 35)
    roadmap = ZoneRoadmap(MISSION, 0, [start, end])
    way = shapely.LineString([start, *roadmap.corners(0, 1), end])
    assert way.distance(CLOSED) >= 20
    assert [way.length] * 2 == pytest.approx([roadmap.lengths[0, 1], roadmap.lengths[1, 0]])
    assert len(way.coords) == roadmap.moves[0, 1] + 1
