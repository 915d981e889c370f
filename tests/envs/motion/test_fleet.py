import numpy as np
import pytest

from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.motion.fleet import PERIOD, Fleet, place_robots
from crewplan.envs.motion.placement import capacity
from crewplan.geometry.floor import Floor
from crewplan.safety import Monitor
from tests.support.floors import drawn, lawful_drive, only

HALL = """
.................
................c
.................
a.......m.......b
.................
.................
.................
"""
CORRIDOR = """
.....            .....
.c...            ...d.
.....            .....
a....................b
.....            .....
.e...            ...f.
"""
DEAD_END = """
......
.g....
......
a.....x.d.c.b.z
......
......
"""


def seconds(drive):
    return len(drive.on_baseline) * PERIOD


def test_an_open_floor_is_crossed_in_a_straight_line_at_top_speed():
    floor, at = drawn(HALL)
    drive = lawful_drive(Fleet(floor, [at["a"]]), floor, {0: only(floor, at["c"])})
    assert drive.routes == [(tuple(floor.cells[at["a"]]), tuple(floor.cells[at["c"]]))]
    assert seconds(drive) < np.hypot(4, 0.5) + 1.2


def test_two_robots_that_swap_places_drive_at_once_in_a_lane_each():
    floor, at = drawn(HALL)
    goals = {0: only(floor, at["b"]), 1: only(floor, at["a"])}
    drive = lawful_drive(Fleet(floor, [at["a"], at["b"]]), floor, goals)
    assert all(drive.arrived.values())
    assert seconds(drive) < 6.5


def test_an_idle_robot_stays_put_if_there_is_a_way_round():
    floor, at = drawn(HALL)
    drive = lawful_drive(Fleet(floor, [at["a"], at["m"]]), floor, {0: only(floor, at["b"])})
    assert drive.arrived == {0: True}
    assert not drive.velocities[:, 1].any()
    assert drive.routes[1] == ()


@pytest.mark.parametrize(("penalty", "chosen"), [(1.9, "m"), (2.5, "b")])
def test_a_penalty_counts_as_metres_of_route(penalty, chosen):
    floor, at = drawn(HALL)
    fleet = Fleet(floor, [at["a"]])
    lawful_drive(fleet, floor, {0: np.minimum(only(floor, at["m"]) + penalty, only(floor, at["b"]))})
    assert fleet.cells == [at[chosen]]


def test_nothing_to_do_takes_no_time_and_work_takes_its_own():
    floor, at = drawn(HALL)
    fleet = Fleet(floor, [at["a"], at["b"]])
    drive = lawful_drive(fleet, floor, {0: only(floor, at["a"], at["m"]), 1: only(floor)})
    assert (seconds(drive), drive.arrived, drive.contacts) == (0, {0: True, 1: False}, None)
    assert seconds(lawful_drive(fleet, floor, {}, busy={0: 0.3, 1: 1.2})) == pytest.approx(1.2)


@pytest.mark.parametrize("monitored", [True, False])
@pytest.mark.parametrize(("starts", "ends"), [("ab", "ba"), ("abcdef", "badcfe")])
def test_robots_pass_a_one_lane_corridor_from_opposite_ends(starts, ends, monitored):
    floor, at = drawn(CORRIDOR)
    fleet = Fleet(floor, [at[mark] for mark in starts], monitored=monitored)
    drive = lawful_drive(fleet, floor, {robot: only(floor, at[mark]) for robot, mark in enumerate(ends)})
    assert all(drive.arrived.values())
    assert drive.on_baseline.mean() < 0.05


def test_a_busy_robot_finishes_its_work_backs_out_of_a_dead_end_and_returns():
    floor, at = drawn(DEAD_END)
    fleet = Fleet(floor, [at["a"], at["c"]])
    keep = {1: np.isfinite(only(floor, at["c"]))}
    drive = lawful_drive(fleet, floor, {0: only(floor, at["z"])}, keep, busy={1: 2.0})
    assert fleet.cells == [at["z"], at["c"]]
    assert not drive.velocities[:21, 1].any()
    assert drive.positions[:, 1, 0].min() < floor.cells[at["x"], 0]


def test_a_full_dead_end_is_emptied_and_filled_in_the_opposite_order():
    floor, at = drawn(DEAD_END)
    fleet = Fleet(floor, [at[mark] for mark in "zbcdx"])
    drive = lawful_drive(fleet, floor, {robot: only(floor, at[mark]) for robot, mark in enumerate("xdcbz")})
    assert all(drive.arrived.values())


def test_as_many_arrive_as_a_shared_goal_holds():
    floor, at = drawn(DEAD_END)
    fleet = Fleet(floor, [at["a"], at["g"], at["x"], at["b"]])
    three_places = np.where(floor.cells[:, 0] >= floor.cells[at["c"], 0], 0.0, np.inf)
    drive = lawful_drive(fleet, floor, dict.fromkeys(range(4), three_places))
    assert sum(drive.arrived.values()) == 3


def test_where_robots_cannot_pass_one_arrives():
    floor, at = drawn("a..b....c..d")
    fleet = Fleet(floor, [at["a"], at["d"]])
    drive = lawful_drive(fleet, floor, {0: only(floor, at["c"]), 1: only(floor, at["b"])})
    assert sum(drive.arrived.values()) == 1


def test_delays_cause_no_jam(monkeypatch):
    rng, held, on_time = np.random.default_rng(0), np.zeros(6, bool), Monitor.filter

    def with_stops(monitor, positions, velocities, requested):
        held[:] ^= rng.random(6) < 0.05
        return on_time(monitor, positions, velocities, np.where(held[:, None], np.nan, requested))

    monkeypatch.setattr(Monitor, "filter", with_stops)
    floor, at = drawn(CORRIDOR)
    fleet = Fleet(floor, [at[mark] for mark in "abcdef"])
    for _ in range(10):
        goals = {robot: only(floor, cell) for robot, cell in enumerate(rng.permutation(fleet.cells))}
        drive = lawful_drive(fleet, floor, goals)
        assert all(drive.arrived.values())


def test_a_full_team_trades_places_in_every_room():
    on_baseline = []
    for seed, name in enumerate(scene_names()):
        scene, rng = load_scene(name), np.random.default_rng(seed)
        floor = Floor(scene.floor)
        fleet = Fleet(floor, place_robots(floor, capacity(floor), scene.start, rng))
        goals = {robot: only(floor, cell) for robot, cell in enumerate(rng.permutation(fleet.cells))}
        drive = lawful_drive(fleet, floor, goals)
        # Two robots cannot pass in a room that is nowhere three cells wide.
        assert all(drive.arrived.values()) or np.ptp(floor.cells, axis=0).min() < 0.5, name
        on_baseline.append(drive.on_baseline.ravel())
    assert np.concatenate(on_baseline).mean() < 0.01


def test_the_same_orders_give_the_same_drive():
    floor, at = drawn(DEAD_END)
    goals = {robot: only(floor, at[mark]) for robot, mark in enumerate("cbz")}
    first, again = (Fleet(floor, [at[mark] for mark in "zbc"]).drive(goals, {}, {}) for _ in range(2))
    assert np.array_equal(first.positions, again.positions)
