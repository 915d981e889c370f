import pytest

from crewplan.missions.reading import read_mission
from crewplan.planner.airspace.allocate import dispatch
from crewplan.planner.airspace.legs import legs_of
from crewplan.planner.airspace.problem import Workload
from crewplan.planner.airspace.starts import Start
from tests.support.missions import at, drone, inspect, mission, save


@pytest.mark.parametrize("closed_below", [False, True])
def test_a_drone_that_cannot_get_home_lands_and_the_others_are_recalled(tmp_path, closed_below):
    crowd = [{"id": "crowd", "circle": at(0, 900) | {"radius_m": 30}, "alt_m": [0, 10]}] * closed_below
    over_home = {"id": "z", "circle": at(0, 0) | {"radius_m": 10}, "active_s": [50, 1e9]}
    read = read_mission(
        save(mission([drone(1), drone(3)], [inspect("a", (300, 0))], over_home, *crowd), tmp_path)
    )
    starts = [Start(read.fleet[0], (0, 900, 40), 100, 500), Start(read.fleet[1], (200, 0, 40), 100, 500)]
    planned = dispatch(Workload(read, 100, starts, legs_of(read.tasks[0], read), {}), {"u1": ()}, 0, 0, True)
    assert planned.flights["u1"][-1].end == (0, 900, 0)
    assert planned.unguarded == ("u1",) * closed_below
    assert planned.flights["u3"][-1].end == pytest.approx((80, 0, 0), abs=0.01)
    assert planned.unbookable == {"a/1"}
