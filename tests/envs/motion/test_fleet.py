import numpy as np
import pytest

from crewplan.core.builds import Build
from crewplan.core.errors import InputError
from crewplan.envs.household.pack import load_scene, scene_names
from crewplan.envs.motion.bodies import PERIOD
from crewplan.envs.motion.drive import joined
from crewplan.envs.motion.fleet import Fleet
from crewplan.envs.motion.placement import capacity, place_robots
from crewplan.geometry.floor import Floor
from tests.support.floors import arrivals, drawn, lawful_drive, only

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
    assert np.linalg.norm(np.diff(drive.poses[:, 0, :2], axis=0), axis=1).sum() < 1.02 * np.hypot(4, 0.5)
    assert seconds(drive) < np.hypot(4, 0.5) + 1.2


def test_two_robots_that_swap_places_drive_at_once_in_a_lane_each():
    floor, at = drawn(HALL)
    goals = {0: only(floor, at["b"]), 1: only(floor, at["a"])}
    drive = lawful_drive(Fleet(floor, [at["a"], at["b"]]), floor, goals)
    assert seconds(drive) < 6.5


def test_an_idle_robot_stays_put_if_there_is_a_way_round():
    floor, at = drawn(HALL)
    drive = lawful_drive(Fleet(floor, [at["a"], at["m"]]), floor, {0: only(floor, at["b"])})
    assert seconds(drive) < 6.5
    assert not drive.poses[:, 1, 2:4].any()


@pytest.mark.parametrize(("penalty", "chosen"), [(1.9, "m"), (2.6, "b")])
def test_a_penalty_counts_as_metres_of_route(penalty, chosen):
    floor, at = drawn(HALL)
    fleet = Fleet(floor, [at["a"]])
    lawful_drive(fleet, floor, {0: np.minimum(only(floor, at["m"]) + penalty, only(floor, at["b"]))})
    assert fleet.cells == [at[chosen]]


def test_nothing_to_do_takes_no_time_and_work_takes_its_own():
    floor, at = drawn(HALL)
    fleet = Fleet(floor, [at["a"], at["b"]])
    drive = lawful_drive(fleet, floor, {0: only(floor, at["a"], at["m"]), 1: only(floor)})
    assert (seconds(drive), arrivals(fleet, (0, 1)), drive.contacts) == (0, [True, False], None)
    assert seconds(lawful_drive(fleet, floor, {}, busy={0: 0.3, 1: 1.2})) == pytest.approx(1.2)


@pytest.mark.parametrize(("starts", "ends"), [("ab", "ba"), ("abcdef", "badcfe")])
def test_robots_pass_a_one_lane_corridor_from_opposite_ends(starts, ends):
    floor, at = drawn(CORRIDOR)
    fleet = Fleet(floor, [at[mark] for mark in starts])
    lawful_drive(fleet, floor, {robot: only(floor, at[mark]) for robot, mark in enumerate(ends)})
    assert all(arrivals(fleet, range(len(ends))))


def test_a_busy_robot_finishes_its_work_backs_out_of_a_dead_end_and_returns():
    floor, at = drawn(DEAD_END)
    fleet = Fleet(floor, [at["a"], at["c"]])
    keep = {1: np.isfinite(only(floor, at["c"]))}
    drive = lawful_drive(fleet, floor, {0: only(floor, at["z"])}, keep, busy={1: 2.0})
    assert fleet.cells == [at["z"], at["c"]]
    assert not drive.poses[:21, 1, 2:4].any()
    assert drive.poses[:, 1, 0].min() < floor.cells[at["x"], 0]


def test_a_full_dead_end_is_emptied_and_filled_in_the_opposite_order():
    floor, at = drawn(DEAD_END)
    fleet = Fleet(floor, [at[mark] for mark in "zbcdx"])
    lawful_drive(fleet, floor, {robot: only(floor, at[mark]) for robot, mark in enumerate("xdcbz")})
    assert all(arrivals(fleet, range(5)))


def test_a_robot_that_cannot_get_past_reports_it():
    floor, at = drawn("a..b....c..d")
    fleet = Fleet(floor, [at["a"], at["c"]])
    drive = lawful_drive(fleet, floor, {0: only(floor, at["d"])})
    assert fleet.gave_up(0)
    assert seconds(drive) < 60


@pytest.mark.parametrize("message_loss", [0, 1])
@pytest.mark.parametrize("build", [Build(), Build(drive="wheels", delay=2), Build(delay=3, speed=0.5)])
def test_wheels_late_commands_and_a_bad_radio_cause_no_jam(build, message_loss):
    floor, at = drawn(CORRIDOR)
    fleet = Fleet(
        floor, [at[mark] for mark in "cdef"], builds=[build, Build()] * 2, message_loss=message_loss
    )
    goals = {robot: only(floor, at[mark]) for robot, mark in enumerate("fedc")}
    lawful_drive(fleet, floor, goals, wheels=build.drive == "wheels")
    assert all(arrivals(fleet, goals))


def test_a_robot_on_wheels_never_moves_sideways():
    floor, at = drawn(HALL)
    fleet = Fleet(floor, [at["a"]], builds=[Build(drive="wheels")], headings=[0])
    drive = lawful_drive(fleet, floor, {0: only(floor, at["b"])}, wheels=True)
    # It starts facing along z, and turns at 2 rad/s at most.
    assert not drive.poses[:5, 0, 2].any()


def test_a_delay_that_the_senses_cannot_cover_is_refused():
    floor, at = drawn(HALL)
    with pytest.raises(InputError, match="the proof needs"):
        Fleet(floor, [at["a"]], builds=[Build(delay=15)])


def test_five_robots_trade_places_in_every_room():
    arrived = []
    for seed, name in enumerate(scene_names()):
        scene, rng = load_scene(name), np.random.default_rng(seed)
        floor = Floor(scene.floor)
        fleet = Fleet(floor, place_robots(floor, min(capacity(floor), 5), scene.start, rng))
        goals = {robot: only(floor, cell) for robot, cell in enumerate(rng.permutation(fleet.cells))}
        lawful_drive(fleet, floor, goals)
        arrived += arrivals(fleet, goals)
    assert np.mean(arrived) > 0.98


def test_cutting_a_drive_into_pieces_changes_nothing():
    floor, at = drawn(DEAD_END)
    whole, pieces = (Fleet(floor, [at[mark] for mark in "zbc"], people=1) for _ in range(2))
    for fleet in (whole, pieces):
        for robot, mark in enumerate("cbz"):
            fleet.order(robot, only(floor, at[mark]))
    first, again = whole.run([], 140), joined([pieces.run([], 7) for _ in range(20)])
    assert np.array_equal(first.poses, again.poses)
    assert np.array_equal(first.people, again.people)
    assert first.takeovers == again.takeovers != [[], [], []]
