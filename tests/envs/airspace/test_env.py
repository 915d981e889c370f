import pytest

from crewplan.core.actions import IDLE, Action
from crewplan.envs.airspace.env import Airspace
from crewplan.geometry.flights import Move, move_time
from crewplan.missions.reading import read_mission
from tests.support.missions import box, drone, inspect, mission, save

UP = Move((0, 0, 0), (0, 0, 30), 0, move_time(30, 3))
ACROSS = Move((0, 0, 30), (0, 300, 30), UP.end_s, move_time(300, 10))
HOVER = Move((0, 300, 30), (0, 300, 30), ACROSS.end_s, 10, "a", "a/1")


def _airspace(folder, monitored):
    data = mission([drone(1)], [inspect("a", (0, 300))], {"id": "wall", "polygon": box(-99, 150, 99, 170)})
    return Airspace("m", read_mission(save(data, folder)), (), deconflict=True, monitored=monitored)


@pytest.mark.parametrize("monitored", [True, False])
def test_the_monitor_stops_a_flight_through_a_zone_and_its_work_does_not_count(tmp_path, monitored):
    seen, report = _airspace(tmp_path, monitored).step(
        {"u1": Action("Inspect", ("a/1",), (UP, ACROSS, HOVER))}
    )
    assert (max(pose[1] for pose in report.tracks["u1"].poses) < 150) == monitored
    assert bool(report.tracks["u1"].baseline) == monitored
    assert bool(seen["u1"].details["work"]) != monitored


@pytest.mark.parametrize(("action", "words"), [("Land", "no flight"), ("Loop", "no such action")])
def test_a_bad_action_fails_with_a_reason(tmp_path, action, words):
    assert words in _airspace(tmp_path, True).step({"u1": Action(action)})[1].outcomes["u1"].reason


def test_a_drone_that_is_left_out_idles_as_in_every_world(tmp_path):
    seen, report = _airspace(tmp_path, True).step({})
    assert (report.outcomes["u1"].action, seen["u1"].last_action, seen["u1"].success) == ("Idle", IDLE, True)
