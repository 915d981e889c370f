"""Wheels, delay, people and takeovers, as a user of `Monitor` meets them."""

import pickle

import numba
import numpy as np
import pytest
import shapely

from crewplan.core.errors import InputError
from crewplan.geometry.clearance import count_moving_contacts
from crewplan.safety import Limits, Monitor, People, Takeover
from crewplan.safety.kernel.tables import HEADINGS, POSITIONS, REQUESTED, VELOCITIES
from crewplan.safety.kernel.team import decide_one
from crewplan.safety.plant import IdealPlant
from crewplan.safety.studies.bases import Bases

APART, REST, WHEELS = np.array([[0.0, 0], [1, 0]]), np.zeros((2, 2)), Limits(drive="wheels")


@numba.njit
def each_on_board(team, state, people, commands):
    for robot in range(len(commands)):
        command, _, _ = decide_one(team, state, robot, np.arange(len(commands)), people)
        commands[robot] = command[:2]


def test_the_team_each_robot_alone_and_a_compiled_loop_all_take_over_alike():
    limits = Limits(drive="wheels", delay=2, position_error=0.005)
    rng, walls, people = np.random.default_rng(0), shapely.box(2.5, -9, 3, 9), np.array([[-0.9, 0.5]])
    together, compiled, *alone = (Monitor(limits, walls, People()) for _ in range(8))
    plant = IdealPlant(np.indices((3, 2)).reshape(2, -1).T * 0.9, 0.1)
    bases, (team, state) = Bases(plant, [limits] * 6, rng.uniform(0, 6, 6)), compiled.on_board(6)
    reasons, on_board = set(), np.empty((6, 2))
    for _ in range(60):
        positions, velocities = plant.positions, plant.velocities
        requested = rng.uniform((0, -2), 2, (6, 2))
        commands = together.filter(positions, velocities, requested, headings=bases.headings, people=people)
        state[POSITIONS], state[VELOCITIES], state[REQUESTED] = positions, velocities, requested
        state[HEADINGS, :, 0] = bases.headings
        each_on_board(team, state, people, on_board)
        assert on_board == pytest.approx(commands, abs=1e-9)
        assert [each[:3] for each in compiled.takeovers] == [each[:3] for each in together.takeovers]
        for robot, monitor in enumerate(alone):
            distances = np.hypot(*(positions - positions[robot]).T)
            near = (distances > 0) & (distances <= monitor.sensing_radius)
            neighbours = zip(positions[near], velocities[near], strict=True)
            command = monitor.filter_one(
                positions[robot], velocities[robot], requested[robot], neighbours,
                heading=bases.headings[robot], people=people,
            )  # fmt: skip
            assert command == pytest.approx(commands[robot], abs=1e-9)
        reasons |= {each.reason for each in together.takeovers}
        bases.send(commands)
    assert reasons == {"robot", "obstacle", "person"}


def test_a_takeover_says_who_when_and_why_once():
    obstacles = [shapely.box(90, 0, 91, 1) | shapely.box(93, 0, 94, 1), shapely.box(10.21, -1, 11, 1)]
    monitor = Monitor(Limits(), obstacles, People())
    positions = np.array([[0, 0], [0.42, 0], [10, 0], [20, 0], [30, 0], [40, 0]])
    still, options = np.zeros((6, 2)), {"people": [[50, 0], [20.6, 0]], "broken": np.arange(6) == 5}
    requested = [[2, 0], [2, 0], [2, 0], [2, 0], [np.nan, 0], [2, 0]]
    monitor.filter(positions, still, still, **options)
    assert monitor.takeovers == []
    monitor.filter(positions, still, requested, **options)
    assert monitor.takeovers == [
        Takeover(0.1, 0, "robot", 1), Takeover(0.1, 2, "obstacle", 1), Takeover(0.1, 3, "person", 1),
        Takeover(0.1, 4, "not finite", None),
    ]  # fmt: skip
    monitor.filter(positions, still, requested, **options)
    assert (monitor.takeovers, monitor.on_baseline.sum()) == ([], 4)


@pytest.mark.parametrize("detours", [True, False])
@pytest.mark.parametrize("limits", [Limits(), WHEELS])
def test_the_baseline_steers_round_a_parked_robot_unless_told_not_to(limits, detours):
    monitor, plant = Monitor(limits, detours=detours), IdealPlant(APART, 0.1)
    bases = Bases(plant, [limits] * 2, np.zeros(2))
    for _ in range(60):
        bases.send(
            monitor.filter(plant.positions, plant.velocities, [[1, 0], [0, 0]], headings=bases.headings)
        )
    assert (np.hypot(*plant.positions[0]) > 2) == detours


def test_a_pickled_monitor_goes_on_as_the_original_does():
    limits, plant = Limits(delay=2), IdealPlant(APART, 0.1)
    monitor, bases = Monitor(limits), Bases(plant, [limits] * 2, np.zeros(2))
    for tick in range(20):
        if tick % 5 == 0:
            twin = pickle.loads(pickle.dumps(monitor))
        state = plant.positions, plant.velocities, [[1, 0], [-1, 0]]
        commands = monitor.filter(*state)
        assert (twin.filter(*state) == commands).all()
        assert (twin.on_baseline == monitor.on_baseline).all()
        bases.send(commands)


def test_the_baseline_ends_a_detour_when_the_controller_asks_to_stand_still():
    monitor, plant = Monitor(WHEELS), IdealPlant(APART, 0.1)
    bases = Bases(plant, [WHEELS] * 2, np.zeros(2))
    while not monitor.on_baseline.any():
        bases.send(
            monitor.filter(plant.positions, plant.velocities, [[1, 0], [0, 0]], headings=bases.headings)
        )
    for _ in range(5):
        bases.send(monitor.filter(plant.positions, plant.velocities, REST, headings=bases.headings))
    assert not plant.velocities.any()


@pytest.mark.parametrize(("speed", "miss", "contacts"), [(1, 0.44, 1), (1, 0.46, 0), (0, 0, 0)])
def test_a_contact_with_a_person_counts_between_samples_and_only_in_motion(speed, miss, contacts):
    times = np.arange(4.0)[:, None, None]
    people = (1.5 - times) * (1, 0) + (1.5 * speed, miss)
    velocities = np.full((4, 1, 2), (speed, 0.0))
    assert count_moving_contacts(times * (speed, 0), velocities, 1, people, 0.45) == contacts


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Limits(delay=None), "needs the exact delay"),
        (lambda: Limits(delay=0.2), "whole number of periods"),
        (lambda: Limits(delay=21), "from 0 to 20"),
        (lambda: Limits(drive="legs"), "'holonomic' or 'wheels'"),
        (lambda: People(max_speed=np.inf), "max_speed must be"),
        (lambda: Monitor(Limits(delay=3, sensing_radius=2)), "the proof needs 2.4"),
        (lambda: Monitor(Limits(sensing_radius=2), people=People(max_speed=3)), "the proof needs 2.6"),
        (lambda: Monitor(Limits(), people=[[0, 0]]), "must be a People"),
        (lambda: Monitor(Limits()).filter(APART, REST, REST, people=[[3, 3]]), "expects no people"),
        (lambda: Monitor(Limits(), people=People()).filter(APART, REST, REST), r"\[\] for nobody"),
        (
            lambda: Monitor(Limits(), people=People()).filter(APART, REST, REST, people=[[np.nan, 0]]),
            "finite",
        ),
        (lambda: Monitor(WHEELS).filter(APART, REST, REST), "need their headings"),
        (lambda: Monitor(WHEELS).filter_one([0, 0], [0, 0], [0, 0]), "need their headings"),
        (lambda: Monitor(Limits()).filter(APART, REST, REST, headings=[0, 0]), "drive='wheels'"),
        (lambda: Monitor(WHEELS).filter_one([0, 0], [0.3, 0.5], [0, 0], heading=0), "off its heading"),
        (lambda: Monitor(WHEELS).filter_one([0, 0, 0], [0, 0, 0], [0, 0, 0], heading=0), "keep to a floor"),
        (lambda: Monitor(Limits(delay=1)).filter_one([0, 0], [0.1, 0], [0, 0]), "is moving, and has a delay"),
        (lambda: Monitor(Limits(delay=1)).filter(APART / 3, REST, REST), "robots 0 and 1 overlap"),
    ],
)
def test_what_the_proof_does_not_cover_is_refused_with_the_reason(make, message):
    with pytest.raises(InputError, match=message):
        make()
